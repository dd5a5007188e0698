use std::path::PathBuf;

use asrmark_core::synth::Overrides;
use asrmark_core::{Result, jobs};

use super::Verdict;
use super::corpus::print_written;
use crate::console::Console;

/// Speak a list of phrases with synthetic voices, clean and in noise
#[derive(clap::Args)]
#[command(after_help = "Needs the espeak-ng program.\n\nExample:\n  \
                        asrmark corpus synth control-en --cross --out control-en")]
pub struct Args {
    /// A TOML recipe, a .txt file with a phrase on each line, or control-ru, control-fa or control-en
    recipe: PathBuf,
    /// The folder to write; it must not hold a corpus yet [default: named after the recipe]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let Args { recipe, out, overrides } = args;
    let out = out.unwrap_or_else(|| recipe.file_stem().unwrap_or_default().into());
    print_written(console, &jobs::synth::synth(&recipe, &overrides, &out, console)?)
}
