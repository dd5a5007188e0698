//! A first Ctrl-C or Ctrl-Break asks the job to stop; a second ends the process.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// Runs on a thread of its own, and returns whether the process may go on.
extern "system" fn remember(event: u32) -> BOOL {
    let is_first = !HAS_COME.swap(true, Ordering::Relaxed);
    // A closing console ends the process when this returns, or else some seconds later.
    if !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        std::thread::sleep(std::time::Duration::from_secs(60));
    }
    is_first.into()
}

/// Whether the user has asked. Keys are caught only from the first call on, so that a job that
/// never asks is simply ended by them.
pub fn requested() -> bool {
    static CATCH: Once = Once::new();
    // SAFETY: the handler lives as long as the process, and does not unwind.
    CATCH.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(remember), true.into()) });
    HAS_COME.load(Ordering::Relaxed)
}

/// That of Ctrl-C on Unix, so that scripts have one number to know.
pub fn exit_status() -> u8 {
    130
}
