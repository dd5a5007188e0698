//! An aligner that a thread keeps between jobs, since making one costs more than a short pair does.

use std::cell::RefCell;
use std::mem;
use std::ops::{Deref, DerefMut};

use crate::Aligner;

/// Buffers that have held more symbols than this are freed rather than kept.
const MAX_KEPT_SYMBOLS: usize = 1 << 16;

thread_local! {
    static KEPT: RefCell<Aligner> = RefCell::default();
}

/// This thread's aligner, which is kept for the thread's next job when dropped.
pub struct ThreadAligner(Aligner);

impl ThreadAligner {
    pub fn take() -> Self {
        Self(KEPT.take())
    }
}

impl Drop for ThreadAligner {
    fn drop(&mut self) {
        let is_small =
            self.0.reference.capacity() + self.0.hypothesis.capacity() < MAX_KEPT_SYMBOLS;
        if is_small && !std::thread::panicking() {
            // This fails only while the thread is ending.
            let _ = KEPT.try_with(|kept| kept.replace(mem::take(&mut self.0)));
        }
    }
}

impl Deref for ThreadAligner {
    type Target = Aligner;

    fn deref(&self) -> &Aligner {
        &self.0
    }
}

impl DerefMut for ThreadAligner {
    fn deref_mut(&mut self) -> &mut Aligner {
        &mut self.0
    }
}
