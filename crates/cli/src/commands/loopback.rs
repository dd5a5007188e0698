use std::time::Duration;

use asrmark_core::measure::loopback::{Behaviour, Loopback};
use asrmark_core::{Error, Result, measure};

use super::Verdict;
use crate::console::Console;

/// Serve an engine with known delays on 127.0.0.1, for benchmarks, until standard input ends
#[derive(clap::Args)]
#[command(after_help = "\
It prints its address. Reach it as openai:http://ADDRESS or linto:ws://ADDRESS.

Example:
  asrmark loopback --delay-ms 50")]
pub struct Args {
    /// What it hears in any audio
    #[arg(long, default_value = "hello world")]
    text: String,

    /// From the end of the audio to the final text
    #[arg(long, value_name = "N", default_value_t = 0)]
    delay_ms: u64,

    /// Send a partial text after each stretch of this much audio
    #[arg(long, value_name = "N")]
    partial_ms: Option<u64>,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    measure::calls_possible(100_000, 1);
    let behaviour = Behaviour {
        text: args.text,
        delay: Duration::from_millis(args.delay_ms),
        partial_every: args.partial_ms.map(Duration::from_millis),
        ..Behaviour::default()
    };
    let engine = Loopback::start(behaviour).map_err(Error::engine)?;
    console.result(&engine.address, || engine.address.to_string())?;
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    Ok(Verdict::Good)
}
