//! How a job tells its caller what is happening, and learns that it should stop.

use std::sync::{Mutex, MutexGuard, PoisonError};

use asrmark_types::fold::{Fold, fold};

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

    /// What is going on now. The result makes it stale, so a terminal need not keep it.
    fn status(&self, message: &str) {
        self.note(message);
    }

    /// Set where the caller will print the report's cautions, to how briefly it words them.
    fn prints_cautions(&self) -> Option<Fold> {
        None
    }

    /// Polled during long work; the job then ends as soon as it safely can.
    fn cancelled(&self) -> bool {
        false
    }
}

impl dyn Observer + '_ {
    /// A warning that the report has among its cautions, and so is given only where those are not.
    pub fn caution(&self, message: &str) {
        match self.prints_cautions() {
            Some(_) => self.status(message),
            None => self.warn(message),
        }
    }

    /// An observer for work that goes through `names`, each of which is a `noun`.
    pub fn folding<'a>(
        &'a self,
        noun: &'static str,
        names: impl IntoIterator<Item = impl ToString>,
    ) -> Folding<'a> {
        let names = names.into_iter().map(|name| name.to_string()).collect();
        Folding { observer: self, noun, names, notes: Mutex::default(), warnings: Mutex::default() }
    }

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

/// Holds notes and warnings until it is dropped, and then passes on each kind once.
pub struct Folding<'a> {
    observer: &'a dyn Observer,
    noun: &'static str,
    names: Vec<String>,
    notes: Mutex<Vec<String>>,
    warnings: Mutex<Vec<String>>,
}

fn held(messages: &Mutex<Vec<String>>) -> MutexGuard<'_, Vec<String>> {
    messages.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Observer for Folding<'_> {
    fn progress(&self, stage: Stage<'_>) {
        self.observer.progress(stage);
    }

    fn note(&self, message: &str) {
        held(&self.notes).push(message.into());
    }

    fn warn(&self, message: &str) {
        held(&self.warnings).push(message.into());
    }

    fn status(&self, message: &str) {
        self.observer.status(message);
    }

    fn prints_cautions(&self) -> Option<Fold> {
        self.observer.prints_cautions()
    }

    fn cancelled(&self) -> bool {
        self.observer.cancelled()
    }
}

impl Drop for Folding<'_> {
    fn drop(&mut self) {
        let how = self.prints_cautions().unwrap_or(Fold::Lossless);
        let folded = |messages| fold(&held(messages), &self.names, self.noun, how);
        folded(&self.notes).iter().for_each(|note| self.observer.note(&note.text));
        folded(&self.warnings).iter().for_each(|warning| self.observer.warn(&warning.text));
    }
}

/// Ignores every message and never cancels.
pub struct Silent;

impl Observer for Silent {}
