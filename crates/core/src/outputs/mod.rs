//! The files that a report is saved as.

mod clips;
mod destination;

use std::path::{Path, PathBuf};

use asrmark_render::{csv, html, markdown};
use asrmark_summary::Report;

use self::destination::Destination;
use crate::{Error, Observer, Result};

/// Some twelve minutes of speech, in a page small enough to send by mail.
const DEFAULT_AUDIO_MB: f64 = 4.0;

/// Which files to write. The default is none.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Files to write")]
pub struct Outputs {
    /// The report as one page that works offline
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// The report as Markdown
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,

    /// A row for each engine and recording, with both texts
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,

    #[arg(skip)]
    pub json: Option<PathBuf>,

    #[arg(skip)]
    pub page: Page,
}

/// What the HTML page of a run holds.
#[derive(Debug, Clone, PartialEq, clap::Args)]
pub struct Page {
    /// Leave the audio out of the page
    #[arg(long)]
    pub no_audio: bool,

    /// How much audio the page may hold, worst recordings first
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_AUDIO_MB, value_parser = megabytes)]
    pub audio_mb: f64,
}

impl Default for Page {
    fn default() -> Self {
        Self { no_audio: false, audio_mb: DEFAULT_AUDIO_MB }
    }
}

fn megabytes(text: &str) -> Result<f64, &'static str> {
    let size = text.parse().ok().filter(|size| (0.0..f64::INFINITY).contains(size));
    size.ok_or("give a number of megabytes, 0 or more")
}

impl Outputs {
    /// These files, and in `dir` those of a run folder that are not named.
    pub fn or_in(self, dir: Option<&Path>) -> Self {
        let or = |path: Option<PathBuf>, name| path.or_else(|| Some(dir?.join(name)));
        Self {
            json: or(self.json, "summary.json"),
            markdown: or(self.markdown, "report.md"),
            html: or(self.html, "report.html"),
            ..self
        }
    }

    /// Refuses, before any work, files that would replace an input, a journal or each other.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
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
            let audio_mb = if self.page.no_audio { 0.0 } else { self.page.audio_mb };
            let audio = clips::gather(&report.details, audio_mb);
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
