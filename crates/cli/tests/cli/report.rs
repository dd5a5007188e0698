//! `report` and `compare`, on journals and a corpus that a release wrote.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Scratch;

/// Files of format 1, which every later release must open whole. Never change them.
fn stored(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1");
    folder.join(name).display().to_string()
}

fn with_journal(edit: impl FnOnce(String) -> String) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("run/raw.jsonl", edit(fs::read_to_string(stored("files/raw.jsonl")).unwrap()));
    scratch
}

/// Every field that the release wrote must still be there, with the same value.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => {
            fields
                .iter()
                .for_each(|(key, then)| assert_holds(&now[key], then, &format!("{path}.{key}")));
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}");
            items
                .iter()
                .enumerate()
                .for_each(|(index, then)| assert_holds(&now[index], then, path));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn stored_journals_give_the_figures_that_they_gave() {
    for run in ["files", "live", "../format-2/files"] {
        let figures = fs::read_to_string(stored(&format!("{run}/figures.json"))).unwrap();
        let summary = Scratch::new()
            .run(["report", &stored(run), "--normalize=standard", "--json"])
            .exits(0)
            .json();
        assert_holds(&summary, &serde_json::from_str(&figures).unwrap(), run);
    }
}

#[test]
fn a_stored_run_is_ranked_by_hearing_unless_it_is_the_control_run() {
    let rules = |name: &str| {
        let scratch = with_journal(|journal| journal.replacen("\"stored\"", name, 1));
        scratch.run(["report", "run", "--json"]).exits(0).json()["rules"].to_string()
    };
    assert!(rules("\"stored\"").contains("lenient/ru"));
    assert!(rules("\"control-ru\"").contains("standard/ru"));
}

#[test]
fn a_stored_corpus_still_verifies() {
    Scratch::new().run(["corpus", "verify", &stored("corpus")]).exits(0);
}

#[test]
fn report_writes_only_what_is_named_and_never_over_the_journal() {
    let scratch = with_journal(|journal| journal);
    scratch.run(["report", "run", "--csv", "run/raw.jsonl"]).refused(&["raw.jsonl"]);
    assert!(scratch.run(["report", "run", "--no-audio"]).exits(0).stderr.contains("--out"));
    let printed = scratch.run(["report", "run", "--json", "--out", "again"]).exits(0).json();
    assert_eq!(
        serde_json::from_str::<Value>(&scratch.read("again/summary.json")).unwrap(),
        printed
    );
    assert_eq!(fs::read_dir(scratch.path("run")).unwrap().count(), 1);
}

#[test]
fn corrected_references_are_scored_for_the_same_audio_only() {
    let scratch = with_journal(|journal| journal);
    let manifest = fs::read_to_string(stored("corpus/corpus.json")).unwrap();
    let mut corpus: Value = serde_json::from_str(&manifest).unwrap();
    for recording in corpus["recordings"].as_array_mut().unwrap() {
        recording["text"] = json!("corrected");
    }
    scratch.write("corpus.json", corpus.to_string());
    let summary =
        scratch.run(["report", "run", "--corpus", "corpus.json", "--json"]).exits(0).json();
    assert_eq!(summary["engines"][0]["wer"]["reference"], summary["corpus"]["recordings"]);

    corpus["recordings"][0]["pcm_sha256"] = json!("0".repeat(64));
    scratch.write("corpus.json", corpus.to_string());
    scratch.run(["report", "run", "--corpus", "corpus.json"]).refused(&["other audio"]);
}

#[test]
fn a_damaged_newer_or_absent_journal_is_refused() {
    let damaged =
        with_journal(|journal| journal.replacen("\"type\":\"recording\"", "\"type\":", 1));
    damaged.run(["report", "run"]).refused(&["raw.jsonl", "line 3"]);
    let newer = with_journal(|journal| journal.replacen("\"format\":1", "\"format\":99", 1));
    newer.run(["report", "run"]).refused(&["newer", "Upgrade"]);
    newer.run(["report", "nowhere"]).refused(&["nowhere"]);
}

#[test]
fn compare_exits_by_its_verdict() {
    let base = stored("files");
    let same = with_journal(|journal| journal);
    assert_eq!(same.run(["compare", &base, "run", "--json"]).exits(0).json()["passed"], true);

    let worse = with_journal(|journal| {
        journal.replace("\"ok\":true,\"text\":\"", "\"ok\":true,\"text\":\"no no ")
    });
    let failed = worse.run(["compare", &base, "run", "--max-wer-increase", "0.01"]).exits(1);
    assert!(failed.stdout.contains("WER rose by"), "{}", failed.stdout);

    let other =
        with_journal(|journal| journal.replacen("\"codec\":\"pcm\"", "\"codec\":\"opus\"", 1));
    other.run(["compare", &base, "run"]).refused(&["codec is opus, not pcm"]);
    same.run(["compare", &base, "run", "--max-wer-increase", "-1"]).refused(&["fraction"]);
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let scratch = Scratch::new();
    let help = scratch.run(["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names =
        names.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let corpus_jobs = ["synth", "degrade", "import", "verify"].map(|job| vec!["corpus", job]);
    let commands: Vec<_> = names.map(|name| vec![name]).chain(corpus_jobs).collect();
    assert!(commands.len() > 12, "{help}");
    let completions = scratch.run(["completions", "bash"]).exits(0).stdout;
    for command in commands {
        let name = command.join(" ");
        let help = scratch.run(command.iter().chain(&["--help"])).exits(0).stdout;
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("asrmark {name}")), "{name} has no example");
        assert!(completions.contains(command[command.len() - 1]), "{name} does not complete");
    }
}
