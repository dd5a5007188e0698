use asrmark_core::{Error, Result};
use clap::CommandFactory;

use super::Verdict;
use crate::Cli;
use crate::console::Console;

/// Print a script that completes asrmark's commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(asrmark completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "asrmark", &mut script);
    let script = String::from_utf8(script).map_err(Error::usage)?;
    console.result(&script, || script.clone())?;
    Ok(Verdict::Good)
}
