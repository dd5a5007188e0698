//! Test corpora: load, import, degrade and verify.
