//! `review`: a person checks a run's items, on a page or through a spreadsheet.
//!
//! What to check and what it shows is `asrmark_summary::review`'s. This moves items and decisions.

mod checked_corpus;
mod export;
mod guard;
mod import;
mod run_audio;
mod server;
mod sheet;
mod state;

use std::fmt;
use std::path::{Path, PathBuf};

use asrmark_render::figures::count;
use asrmark_summary::review::{Clip, Review};
use clap::value_parser;
use serde::Serialize;

use self::run_audio::{RunAudio, Sources};
use super::corpus::Written;
use super::report;
use crate::text_settings::TextSettings;
use crate::{Error, Observer, Result};

/// Nobody can keep a longer stretch in mind while checking it.
const LONGEST_EASY_ITEM_S: f64 = 60.0;

#[derive(Debug, Clone, clap::Args)]
pub struct ReviewSettings {
    /// The run folder; decisions are added to review.jsonl there
    #[arg(value_name = "RUN")]
    pub run: PathBuf,

    /// Where the page is served, on this machine only; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0")]
    #[arg(conflicts_with_all = ["export", "import", "out"])]
    pub listen: String,

    /// Seeds the draw of items and the order of their readings
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Offer doubted references first, even if some recordings have no reference
    #[arg(long)]
    pub suspects: bool,

    /// Where the run's corpus is, if it has moved
    #[arg(long, value_name = "PATH")]
    pub corpus: Option<PathBuf>,

    /// Write the next items to this CSV, and their clips to a folder beside it
    #[arg(long, value_name = "FILE.csv", help_heading = "Without the page")]
    pub export: Option<PathBuf>,

    /// How many items to export
    #[arg(long, value_name = "N", default_value_t = 100, requires = "export")]
    #[arg(value_parser = value_parser!(u32).range(1..), help_heading = "Without the page")]
    pub count: u32,

    /// Take an exported file back, with its column `text` filled in; CSV or Excel
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["export", "out"])]
    #[arg(help_heading = "Without the page")]
    pub import: Option<PathBuf>,

    /// The imported file's encoding, such as windows-1251 [default: UTF-8]
    #[arg(long, value_name = "NAME", requires = "import", help_heading = "Without the page")]
    pub encoding: Option<String>,

    /// Write the references, as corrected, and the checked items to this folder as a corpus
    #[arg(long, value_name = "DIR", conflicts_with = "export", help_heading = "Without the page")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub text: TextSettings,
}

/// The page's address, with its token.
#[derive(Debug, Serialize)]
pub struct Listening {
    pub url: String,
}

/// What the command did.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Done {
    Served { review: Standing },
    Exported(export::Exported),
    Imported(import::Imported),
    Corpus(Written),
}

/// How far a review has come.
#[derive(Debug, Serialize)]
pub struct Standing {
    pub items: usize,
    pub decided: bool,
    #[serde(skip)]
    obstacle: Option<String>,
    #[serde(skip)]
    report_command: String,
}

/// Does what the settings ask for. The page is served, after `ready`, until the observer cancels.
pub fn review(
    settings: &ReviewSettings,
    observer: &dyn Observer,
    ready: impl FnOnce(&Listening) -> Result<()>,
) -> Result<Done> {
    let address = server::loopback_address(&settings.listen)?;
    let run = report::read(&settings.run)?;
    let rules = report::rules_for(&run, &settings.text.choice(&run.text_choice())?, observer)?;
    let sources = Sources::of(&run, settings);
    let mut review = Review::open(run, &rules, settings.seed).map_err(Error::journal)?;
    if let Some(path) = &settings.import {
        return import::import(&mut review, path, &sources, settings).map(Done::Imported);
    }
    let audio = RunAudio::find(sources)?;
    match (&settings.export, &settings.out) {
        (Some(path), _) => {
            export::export(&mut review, &audio, path, settings, observer).map(Done::Exported)
        }
        (_, Some(out)) => {
            checked_corpus::write(&mut review, &audio, out, observer).map(Done::Corpus)
        }
        _ => server::serve(review, audio, address, settings, observer, ready)
            .map(|review| Done::Served { review }),
    }
}

/// The next items, or with `suspects` the doubted references while any is left.
fn upcoming(review: &mut Review, count: usize, suspects: bool) -> Result<Vec<Clip>> {
    let doubted = if suspects { review.suspects(count) } else { Ok(Vec::new()) };
    let next = doubted.and_then(|it| if it.is_empty() { review.next(count) } else { Ok(it) });
    next.map_err(Error::journal)
}

fn warn_if_long(clips: &[Clip], observer: &dyn Observer) {
    if let Some(clip) = clips.iter().find(|it| it.end_s - it.start_s > LONGEST_EASY_ITEM_S) {
        observer.warn(&format!(
            "an item of {} lasts {:.0} s, since no engine's word times show where to split it. For \
             short items, run the engines on a corpus made by `asrmark corpus import --cut 15`",
            clip.recording,
            clip.end_s - clip.start_s
        ));
    }
}

fn report_command(run: &Path) -> String {
    format!("asrmark report {}", shlex::try_quote(&run.to_string_lossy()).unwrap_or_default())
}

impl Standing {
    fn of(review: &mut Review, run: &Path) -> Result<Self> {
        let progress = review.progress().map_err(Error::journal)?;
        let (items, decided) = (progress.items, progress.decided);
        Ok(Self {
            items,
            decided,
            obstacle: state::obstacle(&progress),
            report_command: report_command(run),
        })
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.items, self.decided) {
            (0, _) => {}
            (items, true) => write!(f, "Decided, on {}. ", count(items, "checked item"))?,
            (items, false) => write!(f, "Not decided yet, on {}. ", count(items, "checked item"))?,
        }
        self.obstacle.iter().try_for_each(|obstacle| write!(f, "{obstacle} "))?;
        write!(f, "For the results: {}", self.report_command)
    }
}

impl fmt::Display for Done {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Served { review } => review.fmt(f),
            Self::Exported(exported) => exported.fmt(f),
            Self::Imported(imported) => imported.fmt(f),
            Self::Corpus(Written { path, recordings, .. }) => {
                write!(f, "Wrote {}: {}.", path.display(), count(*recordings, "recording"))
            }
        }
    }
}
