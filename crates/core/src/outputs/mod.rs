//! The files that a report is saved as.

mod clips;
mod destination;

use std::path::{Path, PathBuf};

use asrmark_render::{csv, html, markdown};
use asrmark_summary::Report;

use self::destination::Destination;
use crate::{Error, Observer, Result};

/// Some twelve minutes of speech, and a page that still goes by mail.
pub const DEFAULT_AUDIO_MB: f64 = 4.0;

/// Which files to write. The default is none.
#[derive(Debug, Clone, Default)]
pub struct Outputs {
    pub json: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub csv: Option<PathBuf>,
    /// How much audio may add to the page.
    pub audio_mb: f64,
}

impl Outputs {
    /// What stands in a run folder beside the journal.
    pub fn in_folder(dir: &Path) -> Self {
        Self {
            json: Some(dir.join("summary.json")),
            markdown: Some(dir.join("report.md")),
            html: Some(dir.join("report.html")),
            csv: None,
            audio_mb: DEFAULT_AUDIO_MB,
        }
    }

    /// Refuses, before any work, files that would replace an input, a journal or each other.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        if !(self.audio_mb.is_finite() && self.audio_mb >= 0.0) {
            return Err(Error::usage("--audio-mb takes a number of megabytes, 0 or more"));
        }
        let mut earlier = Vec::new();
        for path in [&self.json, &self.markdown, &self.html, &self.csv].into_iter().flatten() {
            let destination = Destination::new(path);
            destination.check(inputs)?;
            if earlier.contains(&destination) {
                return Err(Error::output(path, "two outputs name this file; give each its own"));
            }
            earlier.push(destination);
        }
        Ok(())
    }

    /// Writes each file whole or not at all.
    pub fn write(&self, report: &Report, observer: &dyn Observer) -> Result<()> {
        let corpora: Vec<PathBuf> = report.details.corpus_paths.iter().map(PathBuf::from).collect();
        self.check(&corpora)?;
        save(&self.json, || Ok(serde_json::to_string_pretty(&report.summary)? + "\n"))?;
        save(&self.markdown, || Ok(markdown::report(report)))?;
        save(&self.csv, || Ok(csv::report(report)?))?;
        if let Some(path) = &self.html {
            let audio = clips::gather(&report.details, self.audio_mb);
            save(&self.html, || html::report(report, &audio.clips))?;
            audio.announce(path, observer);
        }
        Ok(())
    }
}

fn save<T: AsRef<[u8]>>(
    path: &Option<PathBuf>,
    draw: impl FnOnce() -> std::io::Result<T>,
) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let written = draw().and_then(|contents| Destination::new(path).write(contents.as_ref()));
    written.map_err(|error| Error::output(path, error))
}
