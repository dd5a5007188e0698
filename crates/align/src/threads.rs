//! Sharing pairs among threads, and stopping them.

use std::cell::OnceCell;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// With less text than this, waking another thread takes longer than the work.
const BYTES_PER_THREAD: usize = 16 << 10;
const SHARES_PER_THREAD: usize = 16;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Finding this out reads several files.
static CORES: LazyLock<usize> = LazyLock::new(|| {
    let chosen = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    chosen.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
});

thread_local! {
    static CANCELLED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Whether aligning this many bytes of text, both sides together, stays on the caller's thread.
pub fn is_small(bytes: usize) -> bool {
    bytes < BYTES_PER_THREAD
}

/// Maps pairs that hold about `bytes` of text, in order. `state` makes a thread's buffers.
pub fn map_pairs<R: Sync, H: Sync, S, T: Send>(
    references: &[R],
    hypotheses: &[H],
    bytes: usize,
    state: impl Fn() -> S + Sync + Send,
    map: impl Fn(&mut S, &R, &H) -> T + Sync + Send,
) -> Vec<T> {
    if is_small(bytes) {
        let mut state = state();
        return references.iter().zip(hypotheses).map(|(r, h)| map(&mut state, r, h)).collect();
    }
    let map = |state: &mut S, (reference, hypothesis)| {
        stop_if_cancelled();
        map(state, reference, hypothesis)
    };
    // Without a least size, rayon would split cancelled work down to single pairs, and unwind each.
    let share = references.len() / (SHARES_PER_THREAD * rayon::current_num_threads());
    references.par_iter().zip(hypotheses).with_min_len(share).map_init(state, map).collect()
}

/// Runs `work` on about `bytes` of text, and cancels it as soon as `poll` fails.
///
/// The threads are its own, so this is safe in a forked process, where rayon's global ones are gone.
pub fn run_cancellable<T: Send, E>(
    bytes: usize,
    work: impl FnOnce() -> T + Send,
    mut poll: impl FnMut() -> Result<(), E>,
) -> Result<T, E> {
    let cancelled = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&cancelled);
    let pool = ThreadPoolBuilder::new()
        .num_threads((bytes / BYTES_PER_THREAD).clamp(1, *CORES))
        .start_handler(move |_| CANCELLED.with(|own| _ = own.set(Arc::clone(&flag))))
        .build()
        .expect("threads can be started");
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(outcome) => return Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic))),
                Err(RecvTimeoutError::Timeout) => {
                    poll().inspect_err(|_| cancelled.store(true, Ordering::Relaxed))?;
                }
                Err(RecvTimeoutError::Disconnected) => unreachable!("the work always reports"),
            }
        }
    })
}

/// Unwinds, without a message, to the [`run_cancellable`] that has cancelled this thread's work.
#[inline]
pub fn stop_if_cancelled() {
    if CANCELLED.with(|flag| flag.get().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        resume_unwind(Box::new(()));
    }
}
