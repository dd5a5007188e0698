//! The files that a report is saved as.

mod clip_folder;
mod clips;
mod destination;
mod ours;
mod page;

use std::path::{Path, PathBuf};

use asrmark_render::{csv, markdown};
use asrmark_summary::Report;

pub(crate) use self::clip_folder::make_folder_for_voices;
pub(crate) use self::clips::corpus_at;
pub(crate) use self::destination::Destination;
use crate::{Error, Observer, Result};

/// Some twelve minutes of speech, which is quick to encode and small enough to send by mail.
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

    #[command(flatten)]
    pub page: Page,
}

/// What a report gives away.
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(next_help_heading = "Audio and privacy")]
pub struct Page {
    /// Give the page no audio
    #[arg(long)]
    pub no_audio: bool,

    /// Put the audio inside the page, not in a folder beside it; whoever gets the file gets the voices
    #[arg(long)]
    pub embed_audio: bool,

    /// How much audio the page may play, worst recordings first
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_AUDIO_MB, value_parser = megabytes)]
    pub audio_mb: f64,

    /// A report for outsiders: figures and charts alone, with all engines but these shown as letters
    #[arg(long, alias = "anonymize", value_name = "ENGINE,...", value_delimiter = ',')]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub anonymise: Option<Vec<String>>,
}

impl Default for Page {
    fn default() -> Self {
        Self { no_audio: false, embed_audio: false, audio_mb: DEFAULT_AUDIO_MB, anonymise: None }
    }
}

impl Page {
    /// The engines that keep their names, if the report is for outsiders.
    pub fn named_engines(&self) -> Option<Vec<String>> {
        let names = self.anonymise.as_ref()?.iter().map(|name| name.trim().to_owned());
        Some(names.filter(|name| !name.is_empty()).collect())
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

    /// Refuses, before any work, files that would replace the user's, a journal or each other.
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
        let page = self.html.as_ref().filter(|_| self.page.may_play() && !self.page.embed_audio);
        page.and_then(|path| self.page.folder(path)).map_or(Ok(()), |folder| folder.check())
    }

    /// As [`Self::write`], and gives the report as it was written.
    pub fn publish(&self, report: Report, observer: &dyn Observer) -> Result<Report> {
        let report = self.anonymised(&report)?.unwrap_or(report);
        self.write(&report, observer)?;
        Ok(report)
    }

    fn anonymised(&self, report: &Report) -> Result<Option<Report>> {
        let named = self.page.named_engines().filter(|_| !report.details.is_anonymous);
        named.map(|named| report.anonymised(&named).map_err(Error::usage)).transpose()
    }

    /// Writes each file whole or not at all.
    pub fn write(&self, report: &Report, observer: &dyn Observer) -> Result<()> {
        self.check(&Vec::from_iter(report.details.corpora.iter().map(|at| at.path.clone())))?;
        let anonymised = self.anonymised(report)?;
        let report = anonymised.as_ref().unwrap_or(report);
        save(&self.json, || Ok(serde_json::to_string_pretty(&report.summary)? + "\n"))?;
        save(&self.markdown, || Ok(markdown::report(report)))?;
        save(&self.csv, || Ok(csv::report(report)?))?;
        let Some(path) = &self.html else { return Ok(()) };
        self.page.write(path, report, observer).map_err(|error| Error::output(path, error))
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
