use asrmark_core::Result;
use asrmark_core::jobs::compare::{self, CompareSettings};
use asrmark_core::render::{markdown, terminal};

use super::Verdict;
use crate::console::Console;

/// Fail if a new run is worse than a base run
#[derive(clap::Args)]
#[command(after_help = "\
With no thresholds, only a significant rise in WER, lost coverage or a lost engine fails.

Example:
  asrmark compare runs/base runs/new --max-wer-increase 0.01 --max-slowdown 1.2")]
pub struct Args {
    /// Print Markdown, for a pull request or a job summary
    #[arg(long, display_order = 800)]
    markdown: bool,

    #[command(flatten)]
    settings: CompareSettings,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let comparison = compare::run(&args.settings, console)?;
    let draw = if args.markdown { markdown::comparison } else { terminal::comparison };
    console.result(&comparison, || draw(&comparison))?;
    Ok(Verdict::good_if(comparison.passed))
}
