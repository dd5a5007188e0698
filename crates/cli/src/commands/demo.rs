use std::path::PathBuf;

use asrmark_core::{Observer, Result, jobs};

use super::Verdict;
use super::shared::print_report;
use crate::console::Console;

/// Rank whisper-tiny against whisper-base on ten built-in English commands
#[derive(clap::Args)]
#[command(after_help = "The first run downloads the two models (440 MB).\n\nExample:\n  \
                        asrmark demo --out first-run")]
pub struct Args {
    /// The run folder [default: asrmark-demo, or asrmark-demo-2 if that holds a run, and so on]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let measured = jobs::demo::demo(args.out, console)?;
    let verdict = print_report(&measured.report, 0, console)?;
    let page = measured.out.join("report.html");
    console
        .note(&format!("Open {} to hear each recording beside its transcripts.", page.display()));
    Ok(verdict)
}
