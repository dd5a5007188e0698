use serde_json::json;

use super::*;

#[test]
fn segments_are_kept_in_order_of_time_with_one_spelling_for_each_speaker() {
    let segments = json!([
        {"speaker": "ann", "start_s": 1.0, "end_s": 2.0, "text": "three"},
        {"speaker": 7, "start_s": 0.5, "end_s": 1.0, "text": "two"},
        {"speaker": "Ann", "start_s": 0.0, "end_s": 0.5, "text": "one"},
    ]);
    let row = json!({"id": "b", "audio": "b.wav", "text": "one two three", "segments": segments});
    let cell = segments.to_string().replace('"', "\"\"");
    for (name, source) in [
        ("corpus.json", json!({"recordings": [row]}).to_string()),
        ("rows.jsonl", row.to_string()),
        ("rows.csv", format!("audio,text,segments\nb.wav,one two three,\"{cell}\"\n")),
    ] {
        let scratch = two_files("");
        scratch.write(name, source);
        corpus(&scratch, &format!("import {name} --out out")).exits(0);
        let kept = each(&scratch, "out", "/segments")[0].clone();
        assert_eq!(kept[1], json!({"speaker": "7", "start_s": 0.5, "end_s": 1.0, "text": "two"}));
        assert_eq!([&kept[0]["speaker"], &kept[2]["speaker"]], ["Ann", "Ann"]);

        scratch
            .run(["run", "--corpus", "out", "--out", "run", "--engine", "e=command:echo {audio}"])
            .exits(0);
        let journal = scratch.read("run/raw.jsonl");
        assert!(journal.contains(&format!("\"segments\":{kept}")), "{journal}");
    }
}

#[test]
fn a_segment_that_runs_backwards_is_refused() {
    let scratch = two_files("");
    let row = json!({"audio": "b.wav", "text": "a", "segments": [{"start_s": 2, "end_s": 1}]});
    scratch.write("rows.jsonl", row.to_string());
    corpus(&scratch, "verify rows.jsonl").refused(&["segment 1", "end_s"]);
}
