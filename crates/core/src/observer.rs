//! How a job tells its caller what is happening, and learns that it should stop.

/// A piece of work whose size is known.
#[derive(Debug, Clone, Copy)]
pub struct Stage<'a> {
    pub label: &'a str,
    pub unit: Unit,
    pub done: u64,
    pub total: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Items,
    Bytes,
    Seconds,
}

pub trait Observer: Send + Sync {
    /// A new label begins a new stage; `done == total` ends it.
    fn progress(&self, _stage: Stage<'_>) {}

    /// Something that the user would like to know.
    fn note(&self, _message: &str) {}

    /// Something that the user should not miss.
    fn warn(&self, _message: &str) {}

    /// Polled during long work; the job then ends as soon as it safely can.
    fn cancelled(&self) -> bool {
        false
    }
}

impl dyn Observer + '_ {
    /// The callback that the lower crates take: `(done, total)`, and `false` to stop.
    pub fn stage<'a>(
        &'a self,
        label: &'a str,
        unit: Unit,
    ) -> impl Fn(u64, u64) -> bool + Sync + 'a {
        move |done, total| {
            self.progress(Stage { label, unit, done, total });
            !self.cancelled()
        }
    }
}

/// Ignores every message and never cancels.
pub struct Silent;

impl Observer for Silent {}
