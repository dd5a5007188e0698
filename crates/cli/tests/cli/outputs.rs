//! What a person reads: the terminal's text, the Markdown and the CSV, and where they may be saved.

use serde_json::json;

use crate::support::{Finished, Scratch};

const HOSTILE: &str =
    "=cmd|' /C calc'!A0 \x1b[2J\u{9b}1m\u{202e} ``` <img src=x> [a](b)\n| x | y |";

fn score(scratch: &Scratch, pairs: &[[&str; 3]], flags: &[&str]) -> Finished {
    for (name, side) in [("ref.jsonl", 1), ("hyp.jsonl", 2)] {
        let lines =
            pairs.iter().map(|pair| json!({"id": pair[0], "text": pair[side]}).to_string() + "\n");
        scratch.write(name, lines.collect::<String>());
    }
    scratch.run(["score", "--ref=ref.jsonl", "--hyp=a|*b*=hyp.jsonl"].iter().chain(flags))
}

fn score_hostile(scratch: &Scratch, flags: &[&str]) -> Finished {
    let flags = [flags, &["--normalize=none"]].concat();
    score(
        scratch,
        &[[HOSTILE, "one two", HOSTILE], ["u2", "-ещё «раз»", "می\u{200c}روم, \"بله\""]],
        &flags,
    )
    .exits(0)
}

#[test]
fn no_escape_sequence_reaches_the_terminal() {
    let finished = score_hostile(&Scratch::new(), &["--verbose"]);
    assert!(finished.stdout.contains("␛[2J"), "{}", finished.stdout);
    assert!(!finished.stdout.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'));
}

#[test]
fn the_terminal_shows_the_worst_recording_word_under_word() {
    let pairs =
        [["good", "all is well", "all is well"], ["bad", "open the garden gate", "open a garden"]];
    let finished = score(&Scratch::new(), &pairs, &["--worst=1"]).exits(0);
    let diff = "  ref open [the] garden [gate]\n  hyp open [a]   garden []\n";
    assert!(finished.stdout.contains(diff), "{}", finished.stdout);
    assert!(finished.stdout.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn markdown_keeps_its_tables_and_gains_no_markup() {
    let scratch = Scratch::new();
    score_hostile(&scratch, &["--markdown=report.md"]);
    let markdown = scratch.read("report.md");
    assert!(markdown.contains(r"| **a\|\*b\*** |"), "{markdown}");

    let outside_fences = markdown.split("````").step_by(2);
    for paragraph in outside_fences.flat_map(|part| part.split("\n\n")) {
        assert!(!paragraph.contains("<img") && !paragraph.contains("[a]"), "{paragraph}");
        let borders = |line: &str| line.replace(r"\\", "").replace(r"\|", "").matches('|').count();
        let columns: Vec<usize> = paragraph.trim().lines().map(borders).collect();
        assert!(columns.iter().all(|count| *count == columns[0]), "{paragraph}");
    }
}

#[test]
fn the_csv_opens_in_a_spreadsheet_and_fires_no_formula() {
    let scratch = Scratch::new();
    score_hostile(&scratch, &["--csv=rows.csv"]);
    let text = scratch.read("rows.csv");
    let mut reader = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();

    assert_eq!(rows.len(), 2);
    assert!(rows[0]["hypothesis"].starts_with("'=cmd|"));
    assert!(
        rows.iter()
            .flat_map(|row| row.values())
            .all(|cell| !cell.starts_with(['=', '+', '-', '@']))
    );
    let cells = ["engine", "recording", "word_errors", "reference", "hypothesis"]
        .map(|name| &rows[1][name]);
    assert_eq!(cells, ["a|*b*", "u2", "2", "'-ещё «раз»", "می\u{200c}روم, \"بله\""]);
}

#[test]
fn an_output_never_replaces_an_input_a_journal_or_another_output() {
    let scratch = Scratch::new();
    let pairs = [["u", "a b", "a c"]];
    scratch.write("run/raw.jsonl", "kept");
    score(&scratch, &pairs, &["--csv=run/../ref.jsonl"]).refused(&["ref.jsonl", "input"]);
    score(&scratch, &pairs, &["--html=run/raw.jsonl"]).refused(&["journal"]);
    score(&scratch, &pairs, &["--html=x", "--csv=./x"]).refused(&["two outputs"]);
    score(&scratch, &pairs, &["--html=run"]).refused(&["folder"]);
    assert_eq!(scratch.read("run/raw.jsonl"), "kept");
    assert!(scratch.read("ref.jsonl").contains("a b"));
}

#[test]
fn a_csv_is_written_again_unless_the_user_has_worked_in_it() {
    let (scratch, pairs) = (Scratch::new(), [["u", "a b", "a c"]]);
    for _ in 0..2 {
        score(&scratch, &pairs, &["--csv=rows.csv"]).exits(0);
    }
    let written = scratch.read("rows.csv");
    for (from, to) in [("\r\n", ",notes\r\n"), (",rules,", ",rules,,"), (",true,", ",TRUE,")] {
        let edited = written.replace(from, to);
        scratch.write("rows.csv", &edited);
        score(&scratch, &pairs, &["--csv=rows.csv"]).refused(&["rows.csv", "edited"]);
        assert_eq!(scratch.read("rows.csv"), edited);
    }
}

#[cfg(unix)]
#[test]
fn an_output_sent_to_stdout_joins_the_log_and_does_not_replace_it() {
    let scratch = Scratch::new();
    scratch.write("text.txt", "one two\n");
    let log =
        std::fs::File::options().append(true).open(scratch.write("log", "earlier\n")).unwrap();
    let flags =
        ["score", "--ref=text.txt", "--hyp=text.txt", "--format=lines", "--markdown=/dev/stdout"];
    Finished::of(scratch.command().args(flags).stdout(log)).exits(0);
    let log = scratch.read("log");
    assert!(log.starts_with("earlier\n# Speech recognition") && log.contains("───"), "{log}");
}

/// Scores two engines on `lines` like recordings, and returns the terminal's text on one line.
fn two_engines(reference: &str, first: &str, second: &str, lines: usize) -> String {
    let scratch = Scratch::new();
    for (name, text) in [("ref", reference), ("a", first), ("b", second)] {
        let line = |n| json!({"id": format!("u{n}"), "text": text}).to_string() + "\n";
        scratch.write(&format!("{name}.jsonl"), (0..lines).map(line).collect::<String>());
    }
    let finished =
        scratch.run(["score", "--ref=ref.jsonl", "--hyp=a.jsonl", "--hyp=b.jsonl"]).exits(0);
    finished.words()
}

#[test]
fn an_untested_lead_is_put_down_to_its_real_cause() {
    let few = two_engines("one two", "one two", "one", 3);
    assert!(few.contains("that takes 5 recordings, and the corpus has 3"), "{few}");
    let silent = two_engines("", "", "thank you", 6);
    assert!(silent.contains("cannot be tested: every reference is empty"), "{silent}");
    assert!(silent.contains("1 a 0 2 b 12"), "{silent}");
}

#[cfg(unix)]
#[test]
fn a_rise_that_cannot_be_tested_fails_all_the_same() {
    let scratch = Scratch::new();
    crate::run::write_corpus(&scratch, &[500, 600]);
    for (out, words) in [("base", 1), ("new", 9)] {
        let engine = format!("--engine=a=command:sh -c 'echo {}' {{audio}}", "no ".repeat(words));
        scratch.run(["run", "--corpus=c", "--out", out, &engine]).exits(0);
    }
    let lead = |base, status| scratch.run(["compare", base, "new"]).exits(status).stdout;
    assert!(lead("base", 1).starts_with("Failed: a regression in a"));
    assert!(lead("new", 0).starts_with("Passed: no regression"));
}
