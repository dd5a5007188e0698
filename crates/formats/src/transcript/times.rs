//! Times that run backwards.

use std::path::Path;

use crate::Error;

pub(super) fn backwards(path: &Path, line: u32, start_s: f64, end_s: f64) -> Error {
    let message = format!(
        "these times run backwards, or start before the recording: from {start_s} s to {end_s} s; \
         mend them"
    );
    Error::at_line(path, line, message)
}

/// Engines do write such times, which is no reason to refuse their words unless times are scored.
#[derive(Default)]
pub(super) struct BadTimes {
    pub first: Option<Error>,
    pub count: usize,
}

impl BadTimes {
    /// The end, or the start in its place if the end comes before it.
    pub fn end(
        &mut self,
        path: &Path,
        line: u32,
        [start_s, end_s]: [Option<f64>; 2],
    ) -> Option<f64> {
        match start_s.zip(end_s) {
            Some((start_s, end_s)) if end_s < start_s => {
                self.first.get_or_insert_with(|| backwards(path, line, start_s, end_s));
                self.count += 1;
                Some(start_s)
            }
            _ => end_s,
        }
    }
}
