//! Flags and output that several commands have in common.

use std::path::PathBuf;

use asrmark_core::Result;
use asrmark_core::outputs::{DEFAULT_AUDIO_MB, Outputs};
use asrmark_core::render::terminal;
use asrmark_core::summary::{Options, Report};
use asrmark_core::text::rules::RuleSet;
use asrmark_core::text_settings::TextSettings;

use super::Verdict;
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Text rules")]
pub struct TextArgs {
    /// The language, such as en, ru or fa [default: the corpus's, or told from the references]
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,

    /// none, standard, lenient or whisper-en [default: standard]
    #[arg(long, value_name = "RULES")]
    pub normalize: Option<RuleSet>,

    /// Your own replacements and fillers, one "from => to" a line
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
}

impl From<TextArgs> for TextSettings {
    fn from(args: TextArgs) -> Self {
        Self { language: args.language, normalize: args.normalize, rules_file: args.rules }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "What to show")]
pub struct ViewArgs {
    /// Show an aligned diff of this many of the worst recordings
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub worst: usize,

    /// Give rates by this tag (repeatable) [default: each tag with a few values]
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    pub group_by: Vec<String>,

    /// Say whether the lenient rules would change the winner
    #[arg(long)]
    pub check_lenient: bool,
}

impl ViewArgs {
    pub fn options(&self) -> Options {
        let (group_by, check_lenient) = (self.group_by.clone(), self.check_lenient);
        Options { group_by, check_lenient, ..Options::default() }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files to write")]
pub struct ExportArgs {
    /// The report as one page that works offline
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// The report as Markdown
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,

    /// A row for each engine and recording, with both texts
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

impl ExportArgs {
    /// These files, and those of `others` that no flag names.
    pub fn over(self, others: Outputs) -> Outputs {
        Outputs {
            html: self.html.or(others.html),
            markdown: self.markdown.or(others.markdown),
            csv: self.csv.or(others.csv),
            ..others
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files to write")]
pub struct AudioArgs {
    /// Leave the audio out of the page
    #[arg(long, conflicts_with = "audio_mb")]
    no_audio: bool,

    /// How much audio the page may hold, worst recordings first
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_AUDIO_MB)]
    audio_mb: f64,
}

impl AudioArgs {
    pub fn megabytes(&self) -> f64 {
        if self.no_audio { 0.0 } else { self.audio_mb }
    }
}

/// Prints the ranking with `worst` diffs, or the summary under `--json`.
pub fn print_report(report: &Report, worst: usize, console: &Console) -> Result<Verdict> {
    console.result(&report.summary, || terminal::report(report, &terminal::Options { worst }))?;
    Ok(Verdict::good_if(report.summary.is_good()))
}
