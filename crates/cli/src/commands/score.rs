use std::mem::ManuallyDrop;

use asrmark_core::Result;
use asrmark_core::jobs::score::{ScoreSettings, score};

use super::Verdict;
use super::shared::{ViewArgs, print_report};
use crate::console::Console;

/// Score transcripts that already exist, and test whether a lead is real
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  asrmark score --ref ref.txt --hyp old=a.txt --hyp new=b.txt --format kaldi --groups utt2spk
  asrmark score --ref calls.stm --hyp calls.ctm --html report.html
  asrmark score --ref manifest_with_pred_text.jsonl --language fa")]
pub struct Args {
    #[command(flatten)]
    settings: ScoreSettings,

    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    // The program ends here, and freeing a million rows one by one would only delay that.
    let report = ManuallyDrop::new(score(&args.settings, console)?);
    print_report(&report, args.view.worst, console)
}
