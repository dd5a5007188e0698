use asrmark_core::Result;
use asrmark_core::jobs::live;
use asrmark_core::settings::{LiveSettings, Settings};

use super::Verdict;
use super::run::BenchArgs;
use crate::console::Console;

/// Stream a corpus at the pace of speech: how soon text comes, and how many calls an engine holds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  asrmark live --corpus calls/ --engine vosk=vosk:ws://127.0.0.1:2700 --calls 8
  asrmark live --corpus calls/ --engine vosk=vosk:ws://127.0.0.1:2700 \\
    --find-capacity --budget-ms 800")]
pub struct Args {
    #[command(flatten)]
    bench: BenchArgs<Settings<(), LiveSettings>>,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    args.bench.perform(|settings| live::run(settings, &[], console), console)
}
