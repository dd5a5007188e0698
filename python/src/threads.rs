//! Running long work without the GIL, while Ctrl-C still stops it.

use asrmark_align::threads::{is_small, run_cancellable};
use pyo3::prelude::*;

/// Runs `work` on `bytes` of text, references and hypotheses together. Small work runs at once, so
/// it must not use rayon; pass `usize::MAX` for any that might.
pub fn run<T: Send>(py: Python, bytes: usize, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    if is_small(bytes) {
        return Ok(work());
    }
    py.detach(|| run_cancellable(bytes, work, || Python::attach(|py| py.check_signals())))
}
