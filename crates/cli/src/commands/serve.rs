use asrmark_core::Result;
use asrmark_core::jobs::serve::{ServeSettings, serve};

use super::Verdict;
use crate::console::Console;

/// Put an engine behind the worker protocol, which reports decode time and the input's hash
#[derive(clap::Args)]
#[command(after_help = "\
Prints its URL once the model is loaded. Other runs reach it as NAME=worker:URL.

Example:
  asrmark serve --engine tiny=whisper:openai/whisper-tiny --listen 127.0.0.1:8700")]
pub struct Args {
    #[command(flatten)]
    settings: ServeSettings,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    serve(&args.settings, console, |listening| {
        console
            .result(listening, || format!("{} is listening on {}", listening.engine, listening.url))
    })?;
    Ok(Verdict::Good)
}
