//! asrmark's jobs, each from start to end.
