//! Sharing pairs among threads.

use rayon::prelude::*;

/// With less text than this, waking other threads takes longer than the work.
pub const MIN_SHARED_BYTES: usize = 8 << 10;

/// Maps pairs that hold about `bytes` of text, in order. `state` makes a thread's buffers.
pub fn map_pairs<R: Sync, H: Sync, S, T: Send>(
    references: &[R],
    hypotheses: &[H],
    bytes: usize,
    state: impl Fn() -> S + Sync + Send,
    map: impl Fn(&mut S, &R, &H) -> T + Sync + Send,
) -> Vec<T> {
    if bytes < MIN_SHARED_BYTES {
        let mut state = state();
        return references.iter().zip(hypotheses).map(|(r, h)| map(&mut state, r, h)).collect();
    }
    references
        .par_iter()
        .zip(hypotheses)
        .map_init(state, |state, (r, h)| map(state, r, h))
        .collect()
}
