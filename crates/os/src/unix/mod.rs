//! Linux and macOS.

pub mod files;
pub mod interrupt;
pub mod machine;
pub mod process;
pub mod watchdog;
