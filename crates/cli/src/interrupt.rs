//! A first Ctrl-C or SIGTERM asks the job to stop; a second ends the process.

use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};

static SIGNAL: AtomicI32 = AtomicI32::new(0);

extern "C" fn remember(signal: libc::c_int) {
    SIGNAL.store(signal, Ordering::Relaxed);
    // SAFETY: `signal` is async-signal-safe, and restores the default action.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

/// Whether a signal has come. Signals are caught only from the first call on, so that a job that
/// never asks is simply ended by them.
pub fn requested() -> bool {
    static CATCH: Once = Once::new();
    CATCH.call_once(|| {
        for signal in [libc::SIGINT, libc::SIGTERM] {
            // SAFETY: the handler only stores to an atomic and calls `signal`.
            unsafe { libc::signal(signal, remember as *const () as libc::sighandler_t) };
        }
    });
    SIGNAL.load(Ordering::Relaxed) != 0
}

/// What a shell reports for a process that the signal ended.
pub fn exit_status() -> u8 {
    128 + SIGNAL.load(Ordering::Relaxed).max(libc::SIGINT) as u8
}
