//! Limits, timers, and where things are installed.

use std::path::Path;

/// The interpreter, from the folder of a virtual environment.
pub const VENV_PYTHON: &str = "bin/python";
/// The command that installs `uv`.
pub const INSTALL_UV: &str = "curl -LsSf https://astral.sh/uv/install.sh | sh";

pub fn has_nvidia_driver() -> bool {
    Path::new("/dev/nvidiactl").exists()
}

/// Raises the limit on open files towards `wanted`, and returns the limit.
pub fn raise_descriptor_limit(wanted: u64) -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls only read or write the one valid `rlimit` that they are given.
    unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
        if limit.rlim_cur < wanted {
            limit.rlim_cur = wanted.min(limit.rlim_max).min(kernel_descriptor_limit());
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
            libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
        }
    }
    limit.rlim_cur
}

/// macOS calls the hard limit infinite, and keeps to this one.
#[cfg(target_os = "macos")]
fn kernel_descriptor_limit() -> u64 {
    let (mut most, mut size) = (libc::c_int::MAX, size_of::<libc::c_int>());
    let (name, unchanged) = (c"kern.maxfilesperproc".as_ptr(), std::ptr::null_mut());
    // SAFETY: the call writes at most `size` bytes, which `most` has.
    unsafe { libc::sysctlbyname(name, (&raw mut most).cast(), &mut size, unchanged, 0) };
    most as u64
}

#[cfg(not(target_os = "macos"))]
fn kernel_descriptor_limit() -> u64 {
    u64::MAX
}

/// While it lives, the thread that made it wakes from a timed wait as soon as the system can.
#[must_use]
pub struct PunctualThread(());

impl PunctualThread {
    pub fn begin() -> Self {
        // macOS delays the timers of other threads, to wake them together.
        #[cfg(target_os = "macos")]
        // SAFETY: the call touches no memory.
        unsafe {
            libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_USER_INTERACTIVE, 0);
        }
        Self(())
    }
}
