//! Running one of the library's jobs, with its messages and progress passed on to Python.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use asrmark_align::threads::run_cancellable;
use asrmark_core::{Observer, Result, Stage};
use pyo3::prelude::*;

use crate::errors::exception;

/// Holds what a job says until the calling thread passes it on. A job's own threads never wait for
/// the GIL, which would put that wait into the times that they measure.
#[derive(Default)]
struct BufferedObserver {
    pending: Mutex<Pending>,
    cancelled: AtomicBool,
}

#[derive(Default)]
struct Pending {
    /// Each with the name of the function of `asrmark._console` that shows it.
    messages: Vec<(&'static str, String)>,
    progress: Option<(String, u64, u64)>,
}

impl BufferedObserver {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pass_on(&self, py: Python) -> PyResult<()> {
        let Pending { messages, progress } = std::mem::take(&mut *self.pending());
        let console = || py.import("asrmark._console");
        for (function, message) in messages {
            console()?.call_method1(function, (asrmark_core::render::clean(&message),))?;
        }
        if let Some((label, done, total)) = progress {
            console()?.call_method1(
                "progress",
                (asrmark_core::render::clean_line(&label), done, total),
            )?;
        }
        Ok(())
    }
}

impl Observer for BufferedObserver {
    fn progress(&self, stage: Stage<'_>) {
        self.pending().progress = Some((stage.label.to_owned(), stage.done, stage.total));
    }

    fn note(&self, message: &str) {
        self.pending().messages.push(("note", message.to_owned()));
    }

    fn warn(&self, message: &str) {
        self.pending().messages.push(("warn", message.to_owned()));
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// Runs a job without the GIL. Ctrl-C asks it to stop, and is raised once it has.
pub fn run<T: Send>(
    py: Python,
    job: impl FnOnce(&dyn Observer) -> Result<T> + Send,
) -> PyResult<T> {
    let observer = BufferedObserver::default();
    let poll = || {
        let polled = Python::attach(|py| py.check_signals().and_then(|()| observer.pass_on(py)));
        polled.inspect_err(|_| observer.cancelled.store(true, Ordering::Relaxed))
    };
    let result = py.detach(|| run_cancellable(usize::MAX, || job(&observer), poll));
    observer.pass_on(py)?;
    result?.map_err(exception)
}

/// Runs a job that is over at once, and uses no other thread, where it is.
pub fn run_here<T>(py: Python, job: impl FnOnce(&dyn Observer) -> Result<T>) -> PyResult<T> {
    let observer = BufferedObserver::default();
    let result = job(&observer);
    observer.pass_on(py)?;
    result.map_err(exception)
}
