//! cpWER, tcpWER and DER, and the systems that would fool them.

use serde_json::{Value, json};

use super::{engine, score};
use crate::support::{Scratch, shared_data};

/// Ten calls with these segments: a speaker, a start, an end and words.
fn seglst(segments: &[(&str, f64, f64, &str)]) -> String {
    let rows = (0..10).flat_map(|call| {
        segments.iter().map(move |(speaker, start, end, words)| {
            json!({"session_id": format!("c{call}"), "speaker": speaker, "start_time": start,
                "end_time": end, "words": words})
        })
    });
    Value::from_iter(rows).to_string()
}

fn rttm(calls: usize, turns: &[(&str, f64, f64)]) -> String {
    let lines = (0..calls).flat_map(|call| {
        turns.iter().map(move |(speaker, start, length)| {
            format!("SPEAKER c{call} 1 {start} {length} <NA> <NA> {speaker} <NA> <NA>\n")
        })
    });
    lines.collect()
}

fn parts(der: &Value) -> [f64; 4] {
    ["missed_s", "false_alarm_s", "confusion_s", "reference_s"].map(|it| der[it].as_f64().unwrap())
}

fn scored_calls(flags: &str) -> crate::support::Finished {
    let said =
        seglst(&[("Ann", 0.0, 4.0, "It's $25, please."), ("Bob", 4.0, 6.0, "Fine, thanks.")]);
    let heard = |first, second, late_s: f64| {
        let ann = (first, late_s, late_s + 4.0, "it's twenty five dollars please");
        seglst(&[ann, (second, late_s + 4.0, late_s + 6.0, "fine thanks")])
    };
    let plain = String::from_iter((0..10).map(|n| format!("c{n} it's $25 please fine thanks\n")));
    let files = [
        ("ref.json", &*said),
        ("good.json", &heard("2", "1", 0.0)),
        ("lumps.json", &heard("1", "1", 0.0)),
        ("late.json", &heard("1", "2", 60.0)),
        ("plain.txt", &plain),
    ];
    let systems = "--hyp plain.txt --hyp lumps.json --hyp late.json --hyp good.json";
    score(&files, &format!("--ref ref.json {systems} {flags}"))
}

#[test]
fn speakers_stand_beside_wer_and_a_system_without_them_is_said_to_lack_them() {
    let summary = scored_calls("--json").exits(0).json();
    let errors = |name| {
        let own = engine(&summary, name);
        json!(["wer", "cpwer", "tcpwer"].map(|metric| &own[metric]["errors"]))
    };
    let words = engine(&summary, "good")["wer"]["reference"].as_u64().unwrap();
    assert_eq!(summary["ranked_by"], "wer");
    assert_eq!(errors("good"), json!([0, 0, 0]));
    assert_eq!(errors("lumps"), json!([0, 40, 40]));
    assert_eq!(errors("late"), json!([0, 0, 2 * words]));
    assert_eq!(errors("plain"), json!([0, null, null]));
    assert_eq!(parts(&engine(&summary, "lumps")["der"]), [0.0, 0.0, 20.0, 60.0]);
    assert!(!summary["notes"].to_string().contains("good and lumps"), "{}", summary["notes"]);

    let table = scored_calls("").exits(0).words();
    for words in ["collar ±5 s", "collar ±0 s", "no timed speakers", "DER: good"] {
        assert!(table.contains(words), "{table}");
    }
}

#[test]
fn a_speaker_metric_that_is_named_alone_ranks_with_its_collar() {
    let summary = scored_calls("--json --metrics tcpwer").json();
    assert_eq!(json!([summary["ranked_by"], summary["winner"]]), json!(["tcpwer", "good"]));
    assert_eq!(engine(&summary, "lumps")["versus_winner"]["significant"], true);
    assert!(engine(&summary, "lumps")["tcpwer"]["ci95"].is_array());
    assert!(engine(&summary, "plain")["rank"].is_null());
    let wide = scored_calls("--json --metrics tcpwer --collar 100").json();
    assert_eq!(engine(&wide, "late")["tcpwer"]["errors"], 0);
}

#[test]
fn rttm_ranks_by_der_within_its_regions_and_outside_its_collars() {
    let said = rttm(12, &[("A", 0.0, 7.0), ("A", 4.0, 6.0), ("B", 8.0, 12.0)]);
    let (good, deaf) =
        (rttm(12, &[("x", 0.0, 10.0), ("y", 10.0, 11.0)]), rttm(12, &[("x", 0.0, 1.0)]));
    let uem = String::from_iter((0..11).map(|call| format!("c{call} 1 0 9\n")));
    let files =
        [("ref.rttm", &*said), ("good.rttm", &good), ("deaf.rttm", &deaf), ("part.uem", &uem)];
    let flags = "--ref ref.rttm --hyp deaf.rttm --hyp good.rttm --json";
    let der = |more: &str| {
        let finished = score(&files, &format!("{flags} {more}")).exits(0);
        let summary = finished.json();
        assert_eq!(json!([summary["ranked_by"], summary["winner"]]), json!(["der", "good"]));
        assert!(summary["engines"][0]["wer"].is_null());
        (parts(&summary["engines"][0]["der"]), finished.stderr)
    };
    assert_eq!(der(""), ([24.0, 12.0, 0.0, 264.0], String::new()));
    assert_eq!(der("--collar 0.5").0, [12.0, 6.0, 0.0, 216.0]);
    let (within, warning) = der("--uem part.uem");
    assert_eq!(within, [11.0, 0.0, 0.0, 110.0]);
    assert!(warning.contains("no region for 1 recording (c11)"), "{warning}");

    let beside = score(&[&files[..], &[("ref.uem", &uem)]].concat(), flags).exits(0).json();
    assert_eq!(parts(&beside["engines"][0]["der"]), within);
    score(&files, &format!("{flags} --metrics wer")).refused(&["only speakers' turns", "der"]);
}

#[test]
fn a_recording_on_one_side_only_is_named_and_never_flatters() {
    let turns = [("A", 0.0, 5.0), ("B", 5.0, 5.0)];
    let (three, two, four) = (rttm(3, &turns), rttm(2, &turns), rttm(4, &turns));
    let files = [("ref.rttm", &*three), ("short.rttm", &two), ("long.rttm", &four)];
    let finished = score(&files, "--ref ref.rttm --hyp short.rttm --hyp long.rttm --json");
    let summary = finished.json();
    assert_eq!(parts(&engine(&summary, "short")["der"]), [10.0, 0.0, 0.0, 30.0]);
    assert!(engine(&summary, "short")["rank"].is_null());
    assert!(
        finished.stderr.contains("c2") && finished.stderr.contains("c3"),
        "{}",
        finished.stderr
    );
}

#[test]
fn an_stm_is_read_as_whole_recordings_with_its_optional_words() {
    let said = "f 1 ann 0 2 (uh) good day\nf 1 bob 2 4 { hi / hello } there\nf 1 ann 4 5 bye\n";
    let heard = "f 1 x 0 2 good day\nf 1 y 2 4 hello there\nf 1 y 4 5 bye\n";
    let flags = "--ref r.stm --hyp h.stm --json --normalize standard --metrics cpwer,tcpwer";
    let summary = score(&[("r.stm", said), ("h.stm", heard)], flags).exits(0).json();
    let own = &summary["engines"][0];
    assert_eq!(json!([own["cpwer"]["errors"], own["tcpwer"]["errors"]]), json!([2, 2]));
}

#[test]
fn an_unspaced_script_is_counted_in_characters() {
    let said = seglst(&[("A", 0.0, 2.0, "สวัสดี"), ("B", 2.0, 4.0, "ครับ")]);
    let heard = seglst(&[("1", 0.0, 2.0, "สวัส ดี"), ("2", 2.0, 4.0, "ครบ")]);
    let files = [("r.json", &*said), ("h.json", &heard)];
    let summary = score(&files, "--ref r.json --hyp h.json --json --metrics cpwer").json();
    let cpwer = &summary["engines"][0]["cpwer"];
    assert_eq!(json!([cpwer["errors"], cpwer["reference"]]), json!([10, 100]));
}

#[test]
fn labels_that_cannot_be_speakers_are_refused_at_once() {
    let lines = (0..1100).map(|at| format!("SPEAKER c 1 {at} 1 <NA> <NA> s{at} <NA> <NA>\n"));
    let turns = String::from_iter(lines);
    score(&[("r.rttm", &turns), ("h.rttm", &turns)], "--ref r.rttm --hyp h.rttm")
        .refused(&["1100 speakers"]);
}

#[test]
fn the_published_totals_are_matched() {
    let Some(folder) = shared_data("speakers") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let scored = |flags: &str| {
        let mut command = Scratch::new().command();
        let command = command.current_dir(&folder).arg("score").args(flags.split(' '));
        crate::support::Finished::of(command).exits(0).json()
    };
    let calls = scored(
        "--ref earnings21/ref.seglst.json --hyp earnings21/hyp.seglst.json --json \
         --normalize none --metrics cpwer,tcpwer",
    );
    for metric in ["cpwer", "tcpwer"] {
        let own = &calls["engines"][0][metric];
        assert_eq!(
            json!([own["errors"], own["reference"]]),
            expected["earnings21"][metric]["total"]
        );
    }
    let meetings = scored("--ref ami/ref.rttm --hyp ami/sc.rttm --hyp ami/dl.rttm --json");
    assert_eq!(meetings["winner"], "dl");
    for name in ["sc", "dl"] {
        let der = &engine(&meetings, name)["der"];
        let [missed, false_alarm, confusion, all] = parts(der);
        let percent = |share: f64| (1e4 * share).round() / 100.0;
        let found = json!({"missed": percent(missed / all), "false_alarm": percent(false_alarm / all),
            "confusion": percent(confusion / all), "der": percent(der["rate"].as_f64().unwrap())});
        assert_eq!(found, expected["ami"][name]);
    }
}

#[test]
fn few_recordings_of_turns_are_not_called_empty() {
    let turns = rttm(2, &[("Ann", 0.0, 4.0), ("Bob", 4.0, 2.0)]);
    let shown = score(&[("ref.rttm", &turns), ("a.rttm", &turns)], "--ref ref.rttm --hyp a.rttm");
    let shown = shown.exits(0).words();
    assert!(shown.contains("that takes 5 recordings"), "{shown}");
}

#[test]
fn a_recording_on_one_side_is_named_with_its_file_and_line() {
    let said = rttm(3, &[("Ann", 0.0, 4.0), ("Bob", 4.0, 2.0)]);
    let heard = said.replace("c1", "other");
    let files = [("ref.rttm", &*said), ("a.rttm", &heard)];
    let notes = score(&files, "--ref ref.rttm --hyp a.rttm").stderr;
    assert!(notes.contains("a lacks: see ref.rttm, line 3"), "{notes}");
    let warnings = score(&files, "--ref ref.rttm --hyp a.rttm --json").stderr;
    assert!(warnings.contains("c1 (see ref.rttm, line 3)"), "{warnings}");
    assert!(warnings.contains("other (see a.rttm, line 3)"), "{warnings}");
}
