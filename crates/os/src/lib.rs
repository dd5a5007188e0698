//! What asrmark does differently on Linux, macOS and Windows.
//!
//! `unix` and `windows` have the same files and the same names in them, so no other crate asks which
//! system it is on.

mod programs;
#[cfg(feature = "sockets")]
pub mod sockets;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
mod watchdog;

use std::process::ExitStatus;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// A path with its links resolved, in the form that users and other programs know: on Windows,
/// without the `\\?\` that `Path::canonicalize` puts first.
pub use dunce::canonicalize as real_path;

pub use self::programs::{backslash_escapes, find_program, search_path, split_words};
pub use self::system::files::{
    link_or_move, lock_file, read_exact_at, try_lock_file, write_all_at,
};
pub use self::system::interrupt;
pub use self::system::machine::{
    INSTALL_UV, PunctualThread, VENV_PYTHON, has_nvidia_driver, raise_descriptor_limit,
};
pub use self::system::process::{ProcessTree, has_crashed};
pub use self::watchdog::{Watchdog, Watched};

/// How a [`ProcessTree`]'s first process ended.
pub struct Ended {
    pub status: ExitStatus,
    pub at: Instant,
    /// Of the process and its descendants; on Unix, of those that it waited for.
    pub cpu_ms: f64,
    /// Of the largest single process.
    pub peak_memory_bytes: Option<u64>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
