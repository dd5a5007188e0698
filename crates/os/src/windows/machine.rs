//! Limits, timers, and where things are installed.

use std::path::PathBuf;

use windows_sys::Win32::Media::{timeBeginPeriod, timeEndPeriod};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, PROCESS_POWER_THROTTLING_CURRENT_VERSION,
    PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION, PROCESS_POWER_THROTTLING_STATE,
    ProcessPowerThrottling, SetProcessInformation,
};

/// The interpreter, from the folder of a virtual environment.
pub const VENV_PYTHON: &str = r"Scripts\python.exe";
/// The command that installs `uv`.
pub const INSTALL_UV: &str = "winget install --id=astral-sh.uv -e";
const MOST_HANDLES: u64 = 1 << 24;
const TIMER_STEP_MS: u32 = 1;

pub(super) fn system_folder() -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os("SystemRoot")?).join("System32"))
}

pub fn has_nvidia_driver() -> bool {
    system_folder().is_some_and(|folder| folder.join("nvcuda.dll").exists())
}

/// Returns the limit on open files, which is fixed.
pub fn raise_descriptor_limit(_wanted: u64) -> u64 {
    MOST_HANDLES
}

/// While it lives, the thread that made it wakes from a timed wait as soon as the system can.
#[must_use]
pub struct PunctualThread(());

impl PunctualThread {
    /// Timers otherwise go in steps of 15.6 ms.
    pub fn begin() -> Self {
        // Windows 11 would go back to those while our window is hidden.
        let never = PROCESS_POWER_THROTTLING_STATE {
            Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
            ControlMask: PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION,
            StateMask: 0,
        };
        let (state, bytes) = ((&raw const never).cast(), size_of_val(&never) as u32);
        // SAFETY: the first call reads only `never`, and the second touches no memory.
        unsafe {
            SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, state, bytes);
            timeBeginPeriod(TIMER_STEP_MS);
        }
        Self(())
    }
}

impl Drop for PunctualThread {
    fn drop(&mut self) {
        // SAFETY: the call touches no memory.
        unsafe { timeEndPeriod(TIMER_STEP_MS) };
    }
}
