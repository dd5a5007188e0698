use asrmark_core::Result;
use asrmark_core::jobs::live;
use asrmark_core::settings::Settings;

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
    bench: BenchArgs,

    /// Simultaneous calls; in a search, the first level after one call [default: 1]
    #[arg(long, value_name = "N", help_heading = "Calls")]
    calls: Option<u32>,

    /// The audio in each message [default: 100]
    #[arg(long, value_name = "N", help_heading = "Calls")]
    chunk_ms: Option<u32>,

    /// Loop for this long, not once through the corpus; in a search, a level's length (60)
    #[arg(long, value_name = "SECONDS", help_heading = "Calls")]
    duration: Option<f64>,

    /// Search for the most calls within the budgets and with no loss of accuracy
    #[arg(long, help_heading = "Calls")]
    find_capacity: bool,

    /// How long after the audio the final text may come [default in a search: 1000]
    #[arg(long, value_name = "N", help_heading = "Calls")]
    budget_ms: Option<f64>,

    /// How long after the start of the audio the first text may come
    #[arg(long, value_name = "N", help_heading = "Calls")]
    first_text_budget_ms: Option<f64>,

    /// The most calls that a search tries [default: 256]
    #[arg(long, value_name = "N", help_heading = "Calls")]
    max_calls: Option<u32>,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let own = Settings {
        calls: args.calls,
        chunk_ms: args.chunk_ms,
        duration: args.duration,
        find_capacity: args.find_capacity.then_some(true),
        budget_ms: args.budget_ms,
        first_text_budget_ms: args.first_text_budget_ms,
        max_calls: args.max_calls,
        ..Settings::default()
    };
    args.bench.perform(own, |settings| live::run(settings, &[], console), console)
}
