use asrmark_core::Result;
use asrmark_core::jobs::calibrate;
use clap::value_parser;

use super::Verdict;
use crate::console::Console;

/// Measure this machine's timing error, and the most live calls that it can pace
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  asrmark calibrate --max-calls 1000")]
pub struct Args {
    /// The most calls to try
    #[arg(long, value_name = "N", default_value_t = 4096)]
    #[arg(value_parser = value_parser!(u32).range(1..=20_000))]
    max_calls: u32,

    /// The length of each call
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u32).range(1..=60))]
    duration: u32,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let calibration = calibrate::run(args.max_calls, args.duration, console)?;
    console.result(&calibration, || calibration.to_string())?;
    Ok(Verdict::good_if(calibration.max_calls > 0))
}
