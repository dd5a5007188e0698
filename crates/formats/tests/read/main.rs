//! Files as users have them, read through the crate's public functions.

mod answers;
mod cues;
mod fuzz;
mod gzip;
mod headerless;
mod ids;
mod nist;
mod pairs;
mod speakers;
mod stray_quotes;
mod support;
mod tables;
mod whole_files;
mod words;
