//! The records of a run, and their append-only file.
