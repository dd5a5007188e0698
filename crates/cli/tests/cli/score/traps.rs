//! Faults that scorers are known for, each with its right answer.

use serde_json::{Value, json};

use super::{counts, score};
use crate::support::Finished;

fn kaldi(reference: &str, hypothesis: &str, flags: &str) -> Finished {
    score(
        &[("ref.txt", reference), ("hyp.txt", hypothesis)],
        &format!("--ref ref.txt --hyp hyp.txt --format kaldi {flags}"),
    )
}

#[track_caller]
fn scored(reference: &str, hypothesis: &str, flags: &str) -> Value {
    kaldi(reference, hypothesis, &format!("--json {flags}")).exits(0).json()["engines"][0].clone()
}

#[test]
fn an_empty_text_is_a_result_and_no_text_is_none() {
    let run = |row| score(&[("m.jsonl", row)], "--ref m.jsonl --json");
    let empty = run(r#"{"text": "open the gate", "pred_text": ""}"#).exits(0).json();
    assert_eq!(counts(&empty["engines"][0]["wer"]), [0, 3, 0, 3]);
    let none = run(r#"{"text": "open the gate", "pred_text": null}"#).exits(1).json();
    assert_eq!(none["engines"][0]["covered"], 0);
}

#[test]
fn a_gap_stays_in_the_denominator_and_is_named() {
    let finished =
        kaldi("u1 red fox\nu2 old grey owl\n", "u1 red fox\nu7 stray\n", "--json").exits(1);
    let engine = &finished.json()["engines"][0];
    assert_eq!(counts(&engine["wer"]), [0, 3, 0, 5]);
    assert_eq!(
        json!([engine["rank"], engine["missing"], engine["extra"]]),
        json!([null, ["u2"], ["u7"]])
    );
    assert!(
        finished.stderr.contains("u2") && finished.stderr.contains("u7"),
        "{}",
        finished.stderr
    );
}

#[test]
fn a_table_with_the_wrong_separator_is_refused() {
    score(&[("t.csv", "id,ref,hyp\nu1;a;b\n")], "--ref t.csv")
        .refused(&["t.csv, line 2", "separator"]);
    score(&[("t.csv", "id~ref~hyp\nu1~a~b\n")], "--ref t.csv")
        .refused(&["t.csv, line 1", "separated by"]);
}

#[test]
fn text_on_silence_is_inserted_and_invented() {
    let engine = scored("u1 go home\nu2\n", "u1 go home\nu2 thank you\n", "");
    assert_eq!(counts(&engine["wer"]), [0, 0, 2, 2]);
    assert_eq!(engine["invented"]["ids"], json!(["u2"]));
}

#[test]
fn totals_are_pooled() {
    let nine = "u2 a b c d e f g h i\n";
    assert_eq!(
        scored(&format!("u1 yes\n{nine}"), &format!("u1 no\n{nine}"), "")["wer"]["rate"],
        0.1
    );
}

#[test]
fn a_loop_is_flagged_and_not_capped() {
    let engine = scored("u1 stop\n", "u1 stop stop stop stop stop stop\n", "");
    assert_eq!(engine["wer"]["rate"], 5.0);
    assert_eq!(engine["loops"]["ids"], json!(["u1"]));
}

#[test]
fn a_long_transcript_is_exact() {
    let text = |changed: &str| -> String {
        let words =
            (0..130_000).map(|n| format!(" {}{n}", if n % 100 == 0 { changed } else { "w" }));
        ["u1".to_owned()].into_iter().chain(words).collect()
    };
    assert_eq!(
        counts(&scored(&text("w"), &text("x"), "--metrics wer")["wer"]),
        [1300, 0, 0, 130_000]
    );
}

#[test]
fn the_totals_and_the_confusions_agree() {
    let engine = scored("u1 a b\n", "u1 b c\n", "");
    let confusions = engine["confusions"].as_array().unwrap();
    let lacking =
        |side: &str| confusions.iter().filter(|confusion| confusion[side] == "").count() as u64;
    let (deleted, inserted) = (lacking("hypothesis"), lacking("reference"));
    assert_eq!(confusions.len(), 2);
    assert_eq!(counts(&engine["wer"]), [2 - deleted - inserted, deleted, inserted, 2]);
}

#[test]
fn pairs_are_joined_by_id() {
    assert_eq!(scored("u1 a\nu2 b\n", "u2 b\nu1 a\n", "")["wer"]["errors"], 0);
    kaldi("u1 a\nu2 b\n", "u1 a\nu1 b\n", "").refused(&["hyp.txt, line 2", "`u1`", "repeated"]);
}

#[test]
fn scripts_and_numbers_are_counted_as_they_are_read() {
    assert_eq!(counts(&scored("u1 今 天 下 雨\n", "u1 今天下雪\n", "")["wer"]), [1, 0, 0, 4]);
    assert_eq!(counts(&scored("u1 दिन\n", "u1 दान\n", "")["wer"]), [1, 0, 0, 1]);
    let lenient =
        scored("u1 fifty four cats\n", "u1 54 cats\n", "--normalize lenient --language en");
    assert_eq!(lenient["wer"]["errors"], 0);
}

#[test]
fn spellings_of_one_speakers_name_are_one_group_as_in_a_run() {
    let table = "ref,hyp,speaker\na,a,Ann Lee\nb,x,ann  lee\nc,c,ANN LEE\nd,d,Bob\n";
    let summary = score(&[("t.csv", table)], "--ref t.csv --json").exits(0).json();
    assert_eq!(summary["statistics"]["groups"], 2);
}
