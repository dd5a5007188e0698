use asrmark_core::jobs::engines::{EnginesSettings, Found, Kind, Trial, engines};
use asrmark_core::{Result, render};

use super::Verdict;
use crate::console::Console;

/// List the kinds of engine, or try engines on a short English clip
#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 if an engine that was tried gave no transcript.

Example:
  asrmark engines local=openai:http://127.0.0.1:8000/v1,model=whisper-1")]
pub struct Args {
    #[command(flatten)]
    settings: EnginesSettings,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let found = engines(&args.settings, console)?;
    match &found {
        Found::Kinds(kinds) => console.result(&found, || list(kinds)).map(|()| Verdict::Good),
        Found::Engines(trials) => {
            console.result(&found, || trials.iter().map(describe).collect())?;
            Ok(Verdict::good_if(trials.iter().all(|trial| trial.ok)))
        }
    }
}

fn list(kinds: &[Kind]) -> String {
    let entries = kinds.iter().map(|Kind { kind, what, live, example }| {
        let takes = if *live { "files and live audio" } else { "files" };
        format!("{kind}: {what}; {takes}\n    {example}\n\n")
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
