use std::path::PathBuf;

use asrmark_core::Result;
use asrmark_core::jobs::compare::{self, CompareSettings};
use asrmark_core::render::{markdown, terminal};
use asrmark_core::summary::Thresholds;

use super::Verdict;
use super::shared::TextArgs;
use crate::console::Console;

/// Fail if a new run is worse than a base run
#[derive(clap::Args)]
#[command(after_help = "\
With no thresholds, only a significant rise in WER, lost coverage or a lost engine fails.

Example:
  asrmark compare runs/base runs/new --max-wer-increase 0.01 --max-slowdown 1.2")]
pub struct Args {
    /// The run folder to hold the new one against
    base: PathBuf,

    /// A run folder of the same corpus, under the same conditions
    new: PathBuf,

    /// The most that WER may rise: 0.01 is one point
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    max_wer_increase: Option<f64>,

    /// The most that total time may grow: 1.2 is a fifth more
    #[arg(long, value_name = "RATIO", allow_negative_numbers = true)]
    max_slowdown: Option<f64>,

    /// Print Markdown, for a pull request or a job summary
    #[arg(long)]
    markdown: bool,

    #[command(flatten)]
    text: TextArgs,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let Args { base, new, max_wer_increase, max_slowdown, .. } = args;
    let thresholds = Thresholds { max_wer_increase, max_slowdown };
    let settings = CompareSettings { base, new, thresholds, text: args.text.into() };
    let comparison = compare::run(&settings, console)?;
    let draw = if args.markdown { markdown::comparison } else { terminal::comparison };
    console.result(&comparison, || draw(&comparison))?;
    Ok(Verdict::good_if(comparison.passed))
}
