//! The `asrmark` program: arguments, progress and exit status. The work is `asrmark_core`'s.
//!
//! It is a library so that the Python package can run it too.
//!
//! ```
//! assert_eq!(asrmark::main(["asrmark", "rtf", "120:30"].map(Into::into)), 0);
//! assert_eq!(asrmark::main(["asrmark", "rtf", "120:0"].map(Into::into)), 2);
//! ```

mod anonymise;
mod commands;
mod console;

use std::ffi::OsString;

use asrmark_core::ErrorKind;
use asrmark_os::interrupt;
use clap::Parser;

use crate::commands::{Command, Verdict};
use crate::console::Console;

const BAD_VERDICT: u8 = 1;
const BAD_INPUT: u8 = 2;

/// Tells you which speech recogniser to use, with numbers you can defend.
#[derive(Parser)]
#[command(name = "asrmark", bin_name = "asrmark", version, max_term_width = 100)]
#[command(after_help = "\
Exit status: 0 done; 1 done, but the verdict is bad; 2 bad usage or bad input.

Example:
  asrmark demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON document and nothing else on stdout
    #[arg(long, global = true, display_order = 900)]
    json: bool,

    /// Print every table, and not only the verdict, the ranking, the cautions and the next step
    #[arg(long, short, global = true, display_order = 901)]
    verbose: bool,
}

/// Runs the program on `args`, the first of which is its name, and returns its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(anonymise::join_names(args)) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { BAD_INPUT } else { 0 };
        }
    };
    let console = Console::new(cli.json, cli.verbose);
    match cli.command.run(&console) {
        Ok(Verdict::Good) => 0,
        Ok(Verdict::Bad) => BAD_VERDICT,
        Err(error) if error.kind == ErrorKind::Cancelled => {
            console.tell("stopped: ", &error.to_string());
            interrupt::exit_status()
        }
        Err(error) => {
            console.tell("error: ", &error.to_string());
            BAD_INPUT
        }
    }
}
