use asrmark_core::Result;
use asrmark_core::engines::Limits;
use asrmark_core::jobs::serve::{ServeSettings, serve};
use clap::value_parser;

use super::Verdict;
use crate::console::Console;

/// Put an engine behind the worker protocol, which reports decode time and the input's hash
#[derive(clap::Args)]
#[command(after_help = "\
Prints its URL once the model is loaded. Other runs reach it as NAME=worker:URL.

Example:
  asrmark serve --engine tiny=whisper:openai/whisper-tiny --listen 127.0.0.1:8700")]
pub struct Args {
    /// The engine, as NAME=KIND:TARGET[,key=value...]
    #[arg(long, value_name = "SPEC")]
    engine: String,

    /// Where to listen; port 0 takes a free one. Anything but loopback needs --key-env
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8700")]
    listen: String,

    /// The environment variable that holds the key which clients must send
    #[arg(long, value_name = "VARIABLE")]
    key_env: Option<String>,

    /// Requests that are with the engine at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    concurrency: u16,

    /// Requests that may wait; the next gets status 503
    #[arg(long, value_name = "N", default_value_t = 64)]
    queue: u16,

    /// The largest body, in megabytes; an hour of WAV takes 110
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u16).range(1..))]
    max_mb: u16,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let Args { engine, listen, key_env, concurrency, queue, max_mb } = args;
    let body_bytes = usize::from(max_mb) << 20;
    let limits = Limits { concurrency: concurrency.into(), queue: queue.into(), body_bytes };
    let settings = ServeSettings { engine: engine.parse()?, listen, key_env, limits };
    serve(&settings, console, |listening| {
        console
            .result(listening, || format!("{} is listening on {}", listening.engine, listening.url))
    })?;
    Ok(Verdict::Good)
}
