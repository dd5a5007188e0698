//! Files as users have them, read through the crate's public functions.

mod answers;
mod cues;
mod fuzz;
mod ids;
mod nist;
mod pairs;
mod speakers;
mod support;
mod tables;
mod whole_files;
mod words;
