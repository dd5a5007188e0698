use std::time::Duration;

use asrmark_core::engines::{EngineSpec, Protocol, protocols};
use asrmark_core::jobs::engines::{Trial, try_engines};
use asrmark_core::{Result, render};
use serde_json::json;

use super::Verdict;
use crate::console::Console;

/// List the kinds of engine, or try engines on a short English clip
#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 if an engine that was tried gave no transcript.

Example:
  asrmark engines local=openai:http://127.0.0.1:8000/v1,model=whisper-1")]
pub struct Args {
    /// Engines to try, each as NAME=KIND:TARGET[,key=value...]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,

    /// The same, as `run` takes it
    #[arg(long, value_name = "SPEC")]
    engine: Vec<String>,

    /// How long each engine may take, loading included
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let specs = args.specs.iter().chain(&args.engine).map(|text| text.parse());
    let specs: Vec<EngineSpec> = specs.collect::<Result<_, _>>()?;
    if specs.is_empty() {
        let kinds = protocols::ALL.iter().map(|Protocol { name, what, live, example, .. }| {
            json!({"kind": name, "what": what, "live": live, "example": example})
        });
        console.result(&json!({"kinds": Vec::from_iter(kinds)}), list)?;
        return Ok(Verdict::Good);
    }
    let trials = try_engines(&specs, Duration::from_secs(args.timeout.into()), console)?;
    console.result(&json!({"engines": trials}), || trials.iter().map(describe).collect())?;
    Ok(Verdict::good_if(trials.iter().all(|trial| trial.ok)))
}

fn list() -> String {
    let entries = protocols::ALL.iter().map(|Protocol { name, what, live, example, .. }| {
        let takes = if *live { "files and live audio" } else { "files" };
        format!("{name}: {what}; {takes}\n    {example}\n\n")
    });
    entries.collect::<String>() + "Try one with `asrmark engines SPEC`."
}

fn describe(trial: &Trial) -> String {
    let milliseconds = |time: f64| format!("{time:.1} ms");
    let model = trial.model.as_ref().map(|model| {
        let known = [&model.name, &model.version, &model.dtype, &model.device];
        known.into_iter().flatten().cloned().collect::<Vec<_>>().join(", ")
    });
    let facts = [
        ("text", trial.text.clone()),
        ("error", trial.error.clone()),
        (
            "request",
            trial.request_ms.map(|time| {
                format!("{} (cold) for {:.1} s of audio", milliseconds(time), trial.audio_s)
            }),
        ),
        ("decode", trial.decode_ms.map(milliseconds)),
        ("input", trial.input_check.map(str::to_owned)),
        ("model", model),
    ];
    let lines = facts
        .into_iter()
        .filter_map(|(label, fact)| Some(format!("  {label:8} {}\n", render::clean_line(&fact?))));
    format!(
        "{}: {}\n{}",
        trial.engine,
        if trial.ok { "works" } else { "failed" },
        lines.collect::<String>()
    )
}
