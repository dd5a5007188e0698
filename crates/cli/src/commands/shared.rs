//! Flags and output that several commands have in common.

use asrmark_core::Result;
use asrmark_core::render::terminal;
use asrmark_core::summary::Report;

use super::Verdict;
use crate::console::Console;

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Show an aligned diff of this many of the worst recordings
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(help_heading = "What to show", display_order = 0)]
    pub worst: usize,
}

/// Prints the ranking with `worst` diffs, or the summary under `--json`.
pub fn print_report(report: &Report, worst: usize, console: &Console) -> Result<Verdict> {
    console.result(&report.summary, || terminal::report(report, worst))?;
    Ok(Verdict::good_if(report.summary.is_good()))
}
