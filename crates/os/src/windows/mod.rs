//! Windows 10 and later.

pub mod files;
pub mod interrupt;
pub mod machine;
pub mod process;
pub mod watchdog;

/// Most calls return 0 for a failure.
fn check(result: windows_sys::core::BOOL) -> std::io::Result<()> {
    if result == 0 { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}
