use asrmark_core::Result;
use asrmark_core::jobs::report::{self, ReportSettings};

use super::Verdict;
use super::shared::{ViewArgs, print_report};
use crate::console::Console;

/// Rebuild the results from journals alone: no engine, no network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark report runs/monday runs/tuesday --html report.html")]
pub struct Args {
    #[command(flatten)]
    settings: ReportSettings,

    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    print_report(&report::run(&args.settings, console)?, args.view.worst, console)
}
