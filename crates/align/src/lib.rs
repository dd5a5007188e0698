//! Exact edit distance and alignment over symbol sequences.
