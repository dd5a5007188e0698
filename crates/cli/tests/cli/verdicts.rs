//! What the verdict says to a reader, and leaving recordings out.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Finished, Scratch, shared_data};

fn run(scratch: &Scratch, line: &str) -> Finished {
    scratch.run(line.split_whitespace())
}

#[track_caller]
fn assert_says(finished: &Finished, words: &str) {
    let text = finished.words();
    assert!(text.contains(words), "{words:?} is not in: {}", finished.stdout);
}

const SCORE_TABLE: &str = "score --ref t.csv --hyp-column a --hyp-column b";

/// A table of `count` rows, each with a language, a reference and the texts of `a` and `b`.
fn table(count: usize, row: impl Fn(usize) -> String) -> Scratch {
    let rows: String = (0..count).map(|number| format!("u{number},{}\n", row(number))).collect();
    let scratch = Scratch::new();
    scratch.write("t.csv", format!("id,language,reference,a,b\n{rows}"));
    scratch
}

#[test]
fn the_headline_says_when_the_winner_differs_by_language() {
    let rows = ["ru,иди домой,иди домой,там тут", "fa,سلام دوست,سلام در,سلام دوست"];
    let finished = run(&table(20, |number| rows[number % 2].into()), SCORE_TABLE).exits(0);
    assert_says(&finished, "differs by language: a is best in Russian (ru); b is best in Persian");
    assert_says(&finished, "Pick: a for Russian (ru); b for Persian (fa).");
    assert_says(&finished, "First by language: fa (b 0.0%, real lead)");
}

#[test]
fn too_close_to_call_says_what_is_possible_and_what_would_settle_it() {
    let rows = ["en,go on,go on,go in", "en,go on,go on,go in", "en,go on,go in,go on"];
    let finished = run(&table(12, |number| rows[number % 3].into()), SCORE_TABLE).exits(0);
    assert_says(
        &finished,
        "b may still be up to 48.0 percentage points worse than a, or up to 14.6",
    );
    assert_says(&finished, "more recordings like these would show it.");
}

#[test]
fn a_gap_leaves_no_winner_until_its_recording_is_left_out() {
    let scratch = Scratch::new();
    scratch.write("ref.txt", "u1 go on\nu2 go on\nu3 go on\n");
    scratch.write("good.txt", "u1 go on\nu3 go on\n");
    scratch.write("mute.txt", "u1\nu2\nu3\n");
    let score = "score --format kaldi --ref ref.txt --hyp good.txt --hyp mute.txt";
    assert_says(&run(&scratch, score).exits(1), "No winner: good has no result for 1 recording");

    scratch.write("bad.txt", "\u{feff}u2\r\nu9\r\n");
    let finished = run(&scratch, &format!("{score} --exclude bad.txt --json")).exits(0);
    assert!(finished.stderr.contains("u9"), "{}", finished.stderr);
    let summary = finished.json();
    assert_eq!(
        (&summary["winner"], &summary["corpus"]["excluded"]),
        (&json!("good"), &json!(["u2"]))
    );

    for (ids, cause) in [("u9", "u9"), ("u1\nu2\nu3", "every recording")] {
        scratch.write("bad.txt", ids);
        run(&scratch, &format!("{score} --exclude bad.txt")).refused(&["bad.txt", cause]);
    }
}

#[test]
fn a_run_is_reported_and_gated_without_a_bad_recording() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1");
    let read = |name| fs::read_to_string(stored.join(name)).unwrap();
    let (scratch, journal) = (Scratch::new(), read("files/raw.jsonl"));
    let is_bad = |line: &&str| line.contains("\"recording\":\"r02\"");
    let without: String = journal.split_inclusive('\n').filter(|line| !is_bad(line)).collect();
    scratch.write("base/raw.jsonl", &journal);
    scratch.write("new/raw.jsonl", without);
    scratch.write("bad.txt", "r02\n");
    let left_out = "Every figure leaves out 1 recording: r02.";
    for command in ["report new", "compare base new"] {
        run(&scratch, command).exits(1);
        assert_says(&run(&scratch, &format!("{command} --exclude bad.txt")).exits(0), left_out);
    }
    run(&scratch, "report new --exclude bad.txt --csv bad.txt").refused(&["bad.txt"]);

    let mut corpus: Value = serde_json::from_str(&read("corpus/corpus.json")).unwrap();
    corpus["recordings"].as_array_mut().unwrap().remove(1);
    scratch.write("corpus.json", corpus.to_string());
    assert_says(&run(&scratch, "report new --corpus corpus.json").exits(0), left_out);
}

#[test]
fn an_id_that_is_a_path_is_left_out_by_its_short_name_or_its_whole_one() {
    let scratch = Scratch::new();
    scratch.write("t.txt", "/no/a.wav one\n/no/b.wav two\n/no/c.wav three\n");
    scratch.write("bad.txt", "a.wav\n/no/b.wav\n");
    let score = "score --format kaldi --ref t.txt --hyp t.txt --exclude bad.txt --json";
    assert_eq!(run(&scratch, score).json()["corpus"]["recordings"], 1);
}

#[test]
fn gaps_in_real_calls_are_found_and_only_a_cutting_engine_is_called_out() {
    let Some(calls) = shared_data("transcripts/en-earnings21-eval10") else { return };
    let scratch = Scratch::new();
    let edited = |name: &str, edit: fn(&mut Vec<&str>)| {
        let text = fs::read_to_string(calls.join(name)).unwrap();
        let line = |line: &str| {
            let mut words = line.split_whitespace().collect();
            edit(&mut words);
            words.join(" ") + "\n"
        };
        text.lines().skip(5).take(3).map(line).collect::<String>()
    };
    scratch.write("ref.txt", edited("ref.txt", |_| ()));
    scratch.write("google.txt", edited("hyp.google.txt", |_| ()));
    scratch.write("whole.txt", edited("hyp.microsoft.txt", |_| ()));
    scratch.write("gap.txt", edited("hyp.microsoft.txt", |words| drop(words.drain(900..1049))));
    scratch.write("half.txt", edited("hyp.microsoft.txt", |words| words.truncate(words.len() / 2)));
    let score = "score --format kaldi --ref ref.txt --hyp google.txt --hyp whole.txt --hyp gap.txt \
        --hyp half.txt --markdown report.md --json";
    let summary = run(&scratch, score).exits(0).json();
    let engines = summary["engines"].as_array().unwrap();
    let dropped = |name| &engines.iter().find(|it| it["name"] == name).unwrap()["dropped"];
    assert_eq!(dropped("whole")["recordings"], 0);
    assert_eq!(dropped("google")["ids"], json!(["4366522", "4367535"]));
    assert!((135..165).contains(&(dropped("gap")["words"].as_u64().unwrap() / 3)));
    let report = scratch.read("report.md");
    assert_eq!(report.matches("cuts long recordings").count(), 1, "{report}");
    assert!(report.contains("half cuts long recordings"), "{report}");
}
