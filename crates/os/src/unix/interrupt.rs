//! A first SIGINT, SIGTERM, SIGQUIT or SIGHUP asks the job to stop; a second ends the process.

use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};

static SIGNAL: AtomicI32 = AtomicI32::new(0);

extern "C" fn remember(signal: libc::c_int) {
    SIGNAL.store(signal, Ordering::Relaxed);
    // A closing terminal may send two hang-ups, and nobody means the second.
    if signal != libc::SIGHUP {
        // SAFETY: `signal` is async-signal-safe, and restores the default action.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// Whether a signal has come. Signals are caught only from the first call on, so that a job that
/// never asks is simply ended by them.
pub fn requested() -> bool {
    static CATCH: Once = Once::new();
    CATCH.call_once(|| {
        // `nohup` works by having the hang-up ignored.
        let hang_up = (!is_ignored(libc::SIGHUP)).then_some(libc::SIGHUP);
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGQUIT].into_iter().chain(hang_up) {
            // SAFETY: the handler only stores to an atomic and calls `signal`.
            unsafe { libc::signal(signal, remember as *const () as libc::sighandler_t) };
        }
    });
    SIGNAL.load(Ordering::Relaxed) != 0
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// What a shell reports for a process that the signal ended.
pub fn exit_status() -> u8 {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => 128 + libc::SIGINT as u8,
        signal => 128 + signal as u8,
    }
}
