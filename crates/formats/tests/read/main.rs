//! Files as users have them, read through the crate's public functions.

mod fuzz;
mod nist;
mod pairs;
mod support;
mod tables;
mod whole_files;
mod words;
