//! A damaged journal is refused or judged, and never brings a panic or a figure out of proportion.

use std::fs;

use asrmark_journal::{Event, Level, LiveConditions, Record, Shard, Turn, Update};
use asrmark_summary::{Options, RunReader, Thresholds, compare, merge};
use asrmark_types::{Model, Term};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::journal::*;

fn files() -> Journal {
    let mut journal = Journal::of(&["open the file", "", "go", "stop it", "red fox", "an owl"]);
    journal.recordings[0].terms.push(Term { written: "file".into(), spoken: vec!["fail".into()] });
    for (number, engine) in (0..6).flat_map(|number| [(number, "a"), (number, "b")]) {
        journal.recordings[number].tags.insert("speaker".into(), number.into());
        let attempt = journal.call(engine, number, Some("open a fail"), 20);
        attempt.input_sha256 = Some(attempt.sent.pcm_sha256.clone());
        attempt.model = Some(Model { version: Some("1".into()), ..Model::default() });
        (attempt.reported.decode_ms, attempt.model_calls) = (Some(9.0), Some(1));
    }
    journal.call("a", 0, None, 5);
    journal
}

fn shard() -> Journal {
    let mut journal = files();
    journal.run.shard = Some(Shard { index: 0, count: 2 });
    (0..).zip(&mut journal.recordings).for_each(|(number, each)| each.shard = Some(number % 2));
    journal
}

fn search() -> Journal {
    let mut journal = Journal::of(&["go home"]);
    (journal.recordings[0].duration_s, journal.recordings[0].pauses_s) = (90.0, vec![30.0]);
    let (budget_ms, first_text_budget_ms) = (Some(500.0), None);
    journal.run.conditions.live = Some(LiveConditions {
        endpointing: Default::default(),
        chunk_ms: 100,
        calls: 2,
        find_capacity: true,
        budget_ms,
        first_text_budget_ms,
    });
    for calls in 1..3 {
        let updates =
            vec![Update { segment: 0, text: "go".into(), is_final: true, audio_s: Some(30.0) }];
        journal.records.push(Record::Event(Event { at_ns: MS, updates, ..Event::default() }));
        journal.call("a", 0, Some("go"), 20).live =
            Some(Turn { level: calls, lateness_ns: vec![5], ..Turn::default() });
        let level = Level { engine: "a".into(), level: calls, calls, ..Level::default() };
        journal.records.push(Record::Level(level));
    }
    journal
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, found)),
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        leaf => found.push(leaf),
    }
}

/// Most changes keep a value's type, so that they get past the reader.
fn change_a_value(line: &mut Value, random: &mut ChaCha8Rng) {
    let mut found = Vec::new();
    leaves(line, &mut found);
    let leaf = found.swap_remove(random.random_range(..found.len()));
    let choices = match leaf {
        Value::Number(number) if number.is_f64() => json!([0.0, -1.0, 1e308, -1e308, 5e-324]),
        Value::Number(_) => json!([0, 1, 2, u32::MAX, u64::MAX]),
        Value::String(_) => json!(["", "a", "b", "r1", "warmup", "decode", "\n\u{200c}"]),
        _ => json!([true, false, null, 0, 1e308]),
    };
    *leaf = choices.as_array().unwrap().choose(random).unwrap().clone();
}

fn damaged(journal: &Journal, random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut lines: Vec<_> = journal.lines().iter().map(|record| json!(record)).collect();
    for _ in 0..random.random_range(1..4) {
        let [one, another] = [(); 2].map(|()| random.random_range(..lines.len()));
        match random.random_range(0..10) {
            0 => drop(lines.remove(one)),
            1 => lines.insert(another, lines[one].clone()),
            2 => lines.swap(one, another),
            _ => change_a_value(&mut lines[one], random),
        }
    }
    let mut bytes: Vec<u8> =
        lines.iter().flat_map(|line| format!("{line}\n").into_bytes()).collect();
    let place = random.random_range(..bytes.len());
    match random.random_range(0..10) {
        0 => bytes.truncate(place),
        1 => bytes[place] = random.random(),
        _ => {}
    }
    bytes
}

#[test]
fn damaged_journals_are_refused_with_a_line_or_judged() {
    const CASES: u64 = 1500;
    let (dir, journals) = (tempfile::tempdir().unwrap(), [files(), shard(), search()]);
    let (path, rules) = (dir.path().join("damaged.jsonl"), rules());
    let mut judged = 0;
    for (seed, journal) in (0..CASES).zip(journals.iter().cycle()) {
        fs::write(&path, damaged(journal, &mut ChaCha8Rng::seed_from_u64(seed))).unwrap();
        let read = || RunReader::open(&path).map(RunReader::into_measured);
        let runs = match merge([read(), Ok(journal.measured())]) {
            Ok(runs) => runs,
            Err(error) => {
                assert!(error.to_string().contains("damaged.jsonl, line "), "seed {seed}: {error}");
                continue;
            }
        };
        for run in runs.into_iter().chain(read()) {
            let summary = run.judge(&rules, &Options::default()).unwrap().summary;
            assert!(json!(summary).to_string().len() < 50_000, "seed {seed}");
            let mut ranked = summary.engines.iter().filter(|engine| engine.rank.is_some());
            assert!(
                ranked.all(|engine| engine.covered == summary.corpus.recordings),
                "seed {seed}"
            );
        }
        // A run is never worse than itself.
        let strict = Thresholds { max_wer_increase: Some(0.0), ..Default::default() };
        let itself = compare(read().unwrap(), read().unwrap(), &rules, strict, &Default::default());
        assert!(itself.ok().is_none_or(|gate| gate.passed), "seed {seed}");
        judged += 1;
    }
    assert!((CASES / 4..CASES).contains(&judged), "{judged} were judged");
}
