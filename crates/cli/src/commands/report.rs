use std::path::PathBuf;

use asrmark_core::jobs::report::{self, ReportSettings};
use asrmark_core::outputs::{DEFAULT_AUDIO_MB, Outputs};
use asrmark_core::{Observer, Result};

use super::Verdict;
use super::shared::{AudioArgs, ExportArgs, TextArgs, ViewArgs, print_report};
use crate::console::Console;

/// Rebuild the results from journals alone: no engine, no network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark report runs/monday runs/tuesday --html report.html")]
pub struct Args {
    /// Run folders; those measured under the first one's conditions merge with it
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,

    /// Score against this corpus's corrected references, for the same audio
    #[arg(long, value_name = "PATH")]
    corpus: Option<PathBuf>,

    #[command(flatten)]
    text: TextArgs,

    #[command(flatten)]
    view: ViewArgs,

    #[command(flatten)]
    export: ExportArgs,

    /// Write summary.json, report.md and report.html into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    audio: AudioArgs,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let in_folder = args.out.as_deref().map(Outputs::in_folder).unwrap_or_default();
    let outputs = Outputs { audio_mb: args.audio.megabytes(), ..args.export.over(in_folder) };
    if outputs.html.is_none() && outputs.audio_mb != DEFAULT_AUDIO_MB {
        console.warn("no page is written, so none loses its audio; add --out DIR or --html FILE");
    }
    let settings = ReportSettings {
        dirs: args.dirs,
        corpus: args.corpus,
        text: args.text.into(),
        options: args.view.options(),
    };
    print_report(&report::run(&settings, &outputs, console)?, args.view.worst, console)
}
