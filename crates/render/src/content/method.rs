//! Failed attempts, runs kept apart, and the method as it was run.

use std::collections::BTreeMap;

use asrmark_journal::Hardware;
use asrmark_summary::{Engine, Failure, InputCheck, Report, RunInfo, Setup, Summary};
use serde_json::Value;

use super::glossary as means;
use super::{groups, ranking, speed, verdict};
use crate::clean::shorten;
use crate::document::{Block, Entry, Table};
use crate::evidence::Evidence;
use crate::figures::{bytes, count, minutes, short_list, value};

const MOST_KINDS_OF_FAILURE: usize = 100;

pub fn blocks(Report { summary, details }: &Report) -> Vec<Block> {
    let mut blocks = failures(&details.failures);
    blocks.extend(summary.apart.iter().flat_map(apart));
    blocks.extend([Block::Heading("As it was run".into()), Block::Facts(facts(summary))]);
    blocks.extend(engines(summary));
    blocks.extend([
        Block::Heading("What this does not show".into()),
        Block::List(limits(summary).into_iter().map(Into::into).collect()),
    ]);
    blocks.extend(summary.run.iter().flat_map(commands));
    blocks
}

fn commands(run: &RunInfo) -> Vec<Block> {
    let quoted = |words: &Vec<String>| shlex::try_join(words.iter().map(String::as_str)).ok();
    let commands = run.commands.iter().filter(|words| !words.is_empty()).filter_map(quoted);
    let mut blocks: Vec<Block> = commands.map(Block::Command).collect();
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading("To repeat it".into()));
        blocks.push(Block::Note(
            "Give --out a new folder to measure again; the same one resumes.".into(),
        ));
    }
    blocks
}

/// One row for each engine and error, commonest first.
fn failures(failures: &[Failure]) -> Vec<Block> {
    let mut alike: BTreeMap<(&str, &str), Vec<&Failure>> = BTreeMap::new();
    for failure in failures {
        alike.entry((&failure.engine, &failure.error)).or_default().push(failure);
    }
    let mut kinds: Vec<Vec<&Failure>> = alike.into_values().collect();
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.len()));

    let unlisted: usize = kinds.iter().skip(MOST_KINDS_OF_FAILURE).map(Vec::len).sum();
    let note = match unlisted {
        0 => "The journal, raw.jsonl, holds each answer as it came.".into(),

        _ => format!("{unlisted} more are in the journal, raw.jsonl, with each answer as it came."),
    };
    Table::of(kinds.iter().take(MOST_KINDS_OF_FAILURE))
        .text("Engine", means::ENGINE, |kind| kind[0].engine.clone())
        .figures(
            "Attempts",
            "",
            "How many calls ended in this error. A warm-up is a practice call, and is not \
             scored.",
            |kind| {
                let own = Evidence::find("failures", &kind[0].engine).with("error", &kind[0].error);
                let has_recording = kind.iter().any(|failure| !failure.recording.is_empty());
                Entry::from(attempts(kind)).leading_to(has_recording.then_some(own))
            },
        )
        .text("Error", "What went wrong.", |kind| shorten(&kind[0].error, 300).into_owned())
        .text("Recordings", "The recordings on which it happened.", |kind| recordings(kind))
        .text("First answer", "What the engine sent back the first time.", |kind| answer(kind[0]))
        .titled("Failed attempts", &note)
}

/// Warm-ups stand apart, since the ranking does not count them.
fn attempts(failures: &[&Failure]) -> String {
    let warm_ups = failures.iter().filter(|failure| failure.recording.is_empty()).count();
    match (failures.len() - warm_ups, warm_ups) {
        (counted, 0) => counted.to_string(),
        (0, _) => count(warm_ups, "warm-up"),
        (counted, _) => format!("{counted} + {}", count(warm_ups, "warm-up")),
    }
}

fn recordings(failures: &[&Failure]) -> String {
    let ids = failures.iter().map(|failure| failure.recording.as_str());
    let mut ids: Vec<&str> = ids.filter(|id| !id.is_empty()).collect();
    ids.sort_unstable();
    ids.dedup();
    short_list(&ids)
}

/// What came back, unless the error already quotes it.
fn answer(failure: &Failure) -> Option<String> {
    let raw = failure.raw.as_ref()?;
    let parts = [Some(raw.body.as_str()), raw.stderr.as_deref()];
    let parts: Vec<_> = parts
        .into_iter()
        .flatten()
        .filter(|part| !failure.error.contains(part.trim()))
        .map(|part| shorten(part.trim(), 300))
        .collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

fn apart(summary: &Summary) -> Vec<Block> {
    let why = summary.apart_because.as_deref().unwrap_or("other conditions");
    let mut blocks = vec![
        Block::Heading(format!("Kept apart: {}", why.trim_end_matches('.'))),
        Block::Note(verdict::scope(summary)),
    ];
    blocks.extend(ranking::table(summary));
    blocks.extend(super::cautions::block(summary));
    blocks.into_iter().map(Block::without_evidence).collect()
}

fn hardware(machine: &Hardware) -> String {
    let (cores, memory) = (count(machine.cores as usize, "core"), bytes(machine.memory_bytes));
    let parts = [&machine.cpu, &cores, &memory, &machine.os].into_iter().chain(&machine.gpus);
    parts.filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(", ")
}

fn settings(settings: &BTreeMap<String, Value>) -> Option<String> {
    let set = settings.iter().filter(|(_, setting)| !setting.is_null());
    let set: Vec<String> =
        set.map(|(name, setting)| format!("{name}={}", value(setting))).collect();
    (!set.is_empty()).then(|| set.join(", "))
}

fn facts(summary: &Summary) -> Vec<(String, String)> {
    let (corpus, statistics) = (&summary.corpus, &summary.statistics);
    let size = [Some(count(corpus.recordings, "recording")), corpus.audio_s.map(minutes)];
    let mut facts = vec![
        ("Corpus", Some(corpus.name.clone()).filter(|name| !name.is_empty())),
        ("Size", Some(size.into_iter().flatten().collect::<Vec<_>>().join(", "))),
        ("Language", corpus.language.clone()),
        ("Audio checksum (SHA-256)", corpus.sha256.clone()),
        ("References checksum (SHA-256)", corpus.references_sha256.clone()),
        ("Text rules", Some(summary.rules.clone())),
        ("Ranking", Some(ranking_rule(summary))),
        ("Independent groups", Some(groups(statistics))),
        ("Intervals and tests", Some(statistics.method.clone())),
    ];
    facts.extend(summary.run.iter().flat_map(run_facts));
    facts.into_iter().filter_map(|(name, text)| Some((name.into(), text?))).collect()
}

fn ranking_rule(summary: &Summary) -> String {
    format!(
        "The lowest {} is first. Fewer character errors break a tie, and then the lower median \
         time. Only an engine with a result for every recording, on the right input, is ranked.",
        means::spelt_out(summary.ranked_by)
    )
}

fn run_facts(run: &RunInfo) -> Vec<(&'static str, Option<String>)> {
    let conditions = &run.conditions;
    let load = match &conditions.live {
        Some(live) => live.to_string(),
        None => format!("whole files, {}", speed::load(conditions)),
    };
    let mut boundary =
        format!("{}: {}", conditions.boundary, means::of_boundary(conditions.boundary));
    if conditions.live.is_some() {
        boundary += ", for whole files. A live turn's waits count from when its audio was due";
    }
    let mut facts = vec![
        ("Boundary", Some(boundary)),
        ("Codec", Some(conditions.codec.to_string())),
        ("Sample rate", Some(format!("{} Hz", conditions.sample_rate_hz))),
        ("Load", Some(load)),
        ("Phase", Some(conditions.phase.to_string())),
        (
            "Shards",
            run.shards
                .as_ref()
                .map(|s| format!("{} of {}", s.count as usize - s.missing.len(), s.count)),
        ),
        ("Settings", settings(&run.settings)),
        ("Started", run.started_at.as_deref().map(to_the_second)),
        ("asrmark", Some(run.asrmark_versions.join(", "))),
    ];
    facts.extend(run.hardware.iter().map(|machine| ("Measured on", Some(hardware(machine)))));
    facts
}

/// An RFC 3339 time, as a person would write it.
fn to_the_second(time: &str) -> String {
    match (time.get(..19), time.ends_with('Z')) {
        (Some(start), true) => format!("{} UTC", start.replace('T', " ")),
        _ => time.into(),
    }
}

fn engines(summary: &Summary) -> Vec<Block> {
    let described = |engine: &Engine| Some((engine.name.clone(), setup(engine.setup.as_ref()?)));
    let engines: Vec<_> = summary.engines.iter().filter_map(described).collect();
    if engines.is_empty() {
        return Vec::new();
    }
    vec![Block::Heading("Engines, and the models that they reported".into()), Block::Facts(engines)]
}

fn setup(setup: &Setup) -> String {
    // An anonymised report has no target.
    let colon = if setup.target.is_empty() { "" } else { ":" };
    let mut parts = vec![format!("{}{colon}{}", setup.kind, setup.target)];
    parts.extend(settings(&setup.options));
    let reported = setup.model.iter().flat_map(|model| {
        [
            ("model", &model.name),
            ("version", &model.version),
            ("data type", &model.dtype),
            ("device", &model.device),
        ]
    });
    let reported: Vec<String> =
        reported.filter_map(|(name, text)| Some(format!("{name} {}", text.as_ref()?))).collect();
    parts.push(if reported.is_empty() { "no model reported".into() } else { reported.join(", ") });
    parts.join(" · ")
}

fn limits(summary: &Summary) -> Vec<String> {
    let mut limits = vec![
        "Accuracy on other speakers, microphones, noise or subjects than this corpus has."
            .to_owned(),
    ];
    let Some(run) = &summary.run else {
        limits.push(
            "Speed, cost, or that the engines heard the same audio: only transcripts were scored."
                .into(),
        );
        return limits;
    };
    if summary.corpus.synthetic == Some(true) {
        limits.push("Accuracy on people's speech: these voices are synthetic.".into());
    }
    limits.push("Speed on other hardware, or over another network.".into());
    match &run.conditions.live {
        None => limits.push(
            "Latency or capacity on live calls: speed on whole files says nothing of either."
                .into(),
        ),
        Some(live) if !live.find_capacity => {
            limits.push("How many calls an engine holds: no capacity was searched for.".into())
        }
        Some(_) => {}
    }
    let no_tail = |engine| {
        speed::declared(summary, engine).is_some_and(|times| times.spread.p95_ms.is_none())
    };
    if summary.engines.iter().any(no_tail) {
        limits.push("How slow the slowest calls are: the 95th percentile needs 60 recordings, and the 99th \
             needs 300.".into());
    }
    let unverified =
        summary.engines.iter().filter(|engine| engine.input_check == Some(InputCheck::Unverified));
    let unverified: Vec<&str> = unverified.map(|engine| engine.name.as_str()).collect();
    if !unverified.is_empty() {
        limits.push(format!(
            "That the audio reached the model unchanged in {}: no checksum confirms it.",
            short_list(&unverified)
        ));
    }
    limits
}
