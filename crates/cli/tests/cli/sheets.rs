//! Spreadsheets of calls, as teams keep them.

use asrmark_core::audio::Pcm;
use serde_json::{Value, json};

use crate::support::Scratch;

fn score(header: &str, rows: impl Iterator<Item = String>) -> Value {
    let scratch = Scratch::new();
    scratch.write("t.csv", format!("{header},a,b\n{}", Vec::from_iter(rows).join("\n")));
    scratch.run("score --ref t.csv --hyp-column a --hyp-column b --json".split(' ')).json()
}

/// Runs an engine that writes the language that it is told, on `0.wav` to `7.wav`.
fn run(header: &str, rows: impl Iterator<Item = String>) -> (Scratch, Value) {
    let scratch = Scratch::new();
    for file in 0..8 {
        let samples =
            Vec::from_iter((0..8000).map(|n| ((n * (file + 1)) as f32 / 9.0).sin() / 4.0));
        scratch.write(&format!("{file}.wav"), Pcm::from_f32(&samples).to_wav());
    }
    scratch.write("t.csv", format!("{header}\n{}", Vec::from_iter(rows).join("\n")));
    let engine = "--engine=e=command:sh -c 'echo $0' {language} {audio}";
    let arguments = "run --corpus t.csv --out run --no-audio --json".split(' ');
    let summary = scratch.run(arguments.chain([engine])).exits(0).json();
    (scratch, summary)
}

fn engine<'a>(summary: &'a Value, name: &str) -> &'a Value {
    summary["engines"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

/// The errors and the reference's words.
fn wer(summary: &Value, name: &str) -> [u64; 2] {
    ["errors", "reference"].map(|field| engine(summary, name)["wer"][field].as_u64().unwrap())
}

fn groups(summary: &Value) -> Value {
    json!([summary["statistics"]["grouped_by"], summary["statistics"]["groups"]])
}

#[test]
fn a_placeholder_is_no_reference() {
    let notes = ["TODO", "-", "N/A", "#NAME?", "?", "Не расшифровано", "[not transcribed]"];
    let undone = notes.iter().map(|note| format!("{note},we go to the shop,we"));
    let summary = score("text", undone.chain(["go home,go home,go".into()]));
    assert_eq!((&summary["winner"], wer(&summary, "a")), (&json!("a"), [0, 2]));

    let rows = notes.iter().chain(&["hi"]).enumerate().map(|(n, text)| format!("{n}.wav,{text}"));
    assert_eq!(run("file,text", rows).1["corpus"]["untranscribed"], 7);
}

#[test]
fn a_failure_in_a_cell_and_a_column_that_stops_early_are_missing_results() {
    let covered = |cell: fn(usize) -> &'static str| {
        let summary = score("text", (0..20).map(|n| format!("error one,{},error won", cell(n))));
        engine(&summary, "a")["covered"].clone()
    };
    assert_eq!(covered(|n| ["error one", "#N/A"][n / 18]), 18);
    assert_eq!(covered(|n| ["error one", ""][n / 14]), 14);
    // An engine that often hears nothing, and a dictated message.
    assert_eq!(covered(|n| if n % 2 == 0 && n < 15 { "error one" } else { "" }), 20);
    assert_eq!(covered(|_| "Error: one"), 20);
    let summary =
        score("text", ["go,ERROR: 429 Too Many Requests,go".into(), "go,go,go".into()].into_iter());
    assert_eq!(engine(&summary, "a")["covered"], 1);
}

#[test]
fn the_turns_of_a_call_count_as_one_unless_their_speakers_are_people() {
    let grouping = |speakers: [&str; 2], is_merged: bool| {
        let row = |n: usize| {
            let call = if is_merged && !n.is_multiple_of(4) {
                String::new()
            } else {
                format!("c-{}", n / 4)
            };
            format!("{call},{},go {n},go {n},no {n}", speakers[n % 2])
        };
        groups(&score("Call ID,Speaker,text", (0..24).map(row)))
    };
    assert_eq!(grouping(["", ""], false), json!(["call", 6]));
    assert_eq!(grouping(["", ""], true), json!(["call", 6]));
    assert_eq!(grouping(["Оператор", "Клиент"], false), json!(["call", 6]));
    assert_eq!(grouping(["Ann", "Bob"], false), json!(["speaker", 2]));

    let kinds = (0..8).map(|n| format!("u{n},{},go,go,no", ["inbound", "outbound"][n % 2]));
    assert_eq!(groups(&score("id,Call,text", kinds)), json!(["recording", 8]));

    let ranges = (0..6).map(|n| format!("{}.wav,0.{},0.{},go {n}", n / 3, n % 3, n % 3 + 1));
    assert_eq!(groups(&run("file,start,end,text", ranges).1), json!(["call", 2]));
}

#[test]
fn a_calls_id_is_not_stored() {
    let rows = (0..4).map(|n| format!("{n}.wav,+1555012{},go", n / 2));
    let (scratch, summary) = run("file,Call ID,text", rows);
    assert_eq!(groups(&summary), json!(["call", 2]));
    assert!(!scratch.read("run/raw.jsonl").contains("+1555012"));
}

#[test]
fn copies_of_a_recording_are_no_new_evidence() {
    let (scratch, _) = run("file,text", ["0.wav,go".into()].into_iter());
    let rows = (0..10).map(|n| {
        std::fs::copy(scratch.path(&format!("{}.wav", n % 2)), scratch.path(&format!("c{n}.wav")))
            .unwrap();
        format!("{},go\n", scratch.path(&format!("c{n}.wav")).display())
    });
    assert_eq!(groups(&run("file,text", rows).1), json!(["distinct recording", 2]));
}

#[test]
fn hypotheses_of_whole_calls_are_scored_against_whole_calls() {
    let turns = ["hello there", "good morning", "my order"];
    for is_repeated in [false, true] {
        let row = |n: usize| {
            let whole =
                if is_repeated || n.is_multiple_of(3) { turns.join(" ") } else { String::new() };
            format!("c{},{},{whole},{}", n / 3, turns[n % 3], turns[n % 3].replace("my", "by"))
        };
        let summary = score("Call ID,text", (0..6).map(row));
        assert_eq!([wer(&summary, "a"), wer(&summary, "b")], [[0, 12], [2, 12]]);
    }
}

#[test]
fn turns_that_name_a_whole_file_are_one_recording() {
    let row = |n: usize| format!("t{n},{}.wav,{},word{n}", n / 2, ["Agent", "Customer"][n % 2]);
    let (scratch, summary) = run("id,file,speaker,text", (0..6).map(row));
    assert_eq!(summary["corpus"]["recordings"], 3);
    assert!(scratch.read("run/raw.jsonl").contains("word2 word3"));
}

#[test]
fn engines_are_told_the_language_that_a_cell_means() {
    let cells = [("KZ", "kk"), ("IR", "fa"), ("JP", "ja"), ("рус.", "ru"), ("mix", "auto")];
    let rows = cells.iter().enumerate().map(|(n, (cell, told))| format!("{n}.wav,{cell},{told}"));
    assert_eq!(wer(&run("file,Язык,text", rows).1, "e"), [0, 5]);
}

#[test]
fn the_numbers_interval_stays_open_where_every_number_is_wrong() {
    let summary = score("text", (0..6).map(|_| "pay 15 now,pay 50 now,pay 15 now".into()));
    let low = engine(&summary, "a")["numbers"]["ci95"][0].as_f64().unwrap();
    assert!((low - 0.54).abs() < 0.01, "{low}");
}

#[test]
fn a_name_before_a_colon_is_speech_where_the_other_side_has_it() {
    let scratch = Scratch::new();
    let cues = "1\n00:00:01,000 --> 00:00:02,000\nParis: The capital.\n\n\
                2\n00:00:02,000 --> 00:00:03,000\nLyon: A port.\n";
    scratch.write("cues.srt", cues);
    scratch.write("all.txt", "paris the capital lyon a port");
    scratch.write("some.txt", "the capital a port");
    let score = |files: &str| scratch.run(format!("score --json {files}").split(' ')).json();
    let both = score("--ref cues.srt --hyp all.txt --hyp some.txt");
    assert_eq!([wer(&both, "all"), wer(&both, "some")], [[0, 6], [2, 6]]);
    assert_eq!(wer(&score("--ref all.txt --hyp cues.srt"), "cues"), [0, 6]);
    assert_eq!(wer(&score("--ref cues.srt --hyp some.txt"), "some"), [0, 4]);
}

#[test]
fn a_caller_may_say_a_word_that_looks_like_a_placeholder_or_a_failure() {
    let rows = ["pending,Pending.,bending", "pending,we go to the shop,pending", "go,go,go"];
    let summary = score("text", rows.map(Into::into).into_iter());
    assert_eq!([wer(&summary, "a"), wer(&summary, "b")], [[0, 2], [1, 2]]);

    let rows = ["Null.,NULL,NULL", "0,NULL,null", "an error timeout,AN ERROR,Error: timeout"];
    let summary = score("text", rows.map(Into::into).into_iter());
    assert_eq!([&engine(&summary, "a")["covered"], &engine(&summary, "b")["covered"]], [3, 3]);
}

#[test]
fn without_text_rules_every_cell_is_a_text() {
    let scratch = Scratch::new();
    let blanks = "go,\n".repeat(5);
    scratch.write("t.csv", format!("text,hyp\npending,pending\n-,a\n?,?\ngo,ERROR: a b\n{blanks}"));
    let arguments = "score --ref t.csv --hyp-column hyp --normalize none --json";
    let summary = scratch.run(arguments.split(' ')).json();
    assert_eq!((wer(&summary, "t"), &engine(&summary, "t")["covered"]), ([9, 9], &json!(9)));
}

#[test]
fn rows_with_no_calls_id_are_calls_of_their_own() {
    let calls = |ids: [&str; 6]| {
        let rows = ids.into_iter().enumerate().map(|(n, id)| format!("u{n},{id},go,go,no"));
        groups(&score("id,call_id,text", rows))
    };
    assert_eq!(calls(["7", "7", "", "", "", ""]), json!(["call", 5]));
    assert_eq!(calls(["", "7", "7", "N/A", "N/A", "-"]), json!(["call", 5]));
}

#[test]
fn joining_a_calls_turns_hides_no_failure_and_no_loop() {
    let summary = |a: fn(usize) -> String, b: fn(usize) -> String| {
        let row = |n: usize| format!("u{n},c{},turn {n},{},{}", n / 2, a(n), b(n));
        score("id,call_id,text", (0..12).map(row))
    };
    let whole = |n: usize| [format!("turn {n} turn {}", n + 1), String::new()][n % 2].clone();
    let failing =
        summary(whole, |n| if n == 3 { "ERROR: 429".into() } else { format!("turn {n}") });
    assert_eq!(engine(&failing, "b")["covered"], 5);

    let stuck = summary(|_| "thank you for watching".into(), |n| format!("turn {n}"));
    assert_eq!(wer(&stuck, "a"), [48, 24]);

    let one_in_parts = |n: usize| match n {
        0 | 1 => format!("turn {n}"),
        _ => format!("turn {} turn {}", n / 2 * 2, n / 2 * 2 + 1),
    };
    assert_eq!(wer(&summary(one_in_parts, whole), "a"), [0, 24]);
    assert_eq!(wer(&summary(one_in_parts, |n| format!("turn {n}")), "a"), [0, 24]);
}

#[test]
fn rows_that_were_pasted_twice_are_no_new_evidence() {
    let grouping = |text: &str| {
        let row = |n: usize| format!("u{n},{text} {0},{text} {0},{text}", n % 3);
        groups(&score("id,text", (0..12).map(row)))
    };
    assert_eq!(grouping("i would like to move my visit to"), json!(["distinct recording", 3]));
    assert_eq!(grouping("press"), json!(["recording", 12]));
}

#[test]
fn a_language_is_not_believed_of_a_text_in_another_script() {
    let said = "I think that I need twenty five of them by the end of the week";
    let heard = said.replace("twenty five", "25");
    let summary = score("language,text", [format!("UK,{said},{heard},{said}")].into_iter());
    assert_eq!((&summary["corpus"]["language"], wer(&summary, "a")[0]), (&json!("en"), 0));

    let rows = (0..4).map(|n| format!("{n}.wav,UK,{said}"));
    let (scratch, _) = run("file,language,text", rows);
    let journal = scratch.read("run/raw.jsonl");
    assert!(journal.contains(r#""text":"en"#) && !journal.contains(r#""uk"#), "{journal}");
}

#[test]
fn a_folder_of_references_is_read_as_a_corpus_reads_it() {
    let scratch = Scratch::new();
    scratch.write("said/a.srt", "1\n00:00:01,000 --> 00:00:02,000\nwrong\n");
    scratch.write("said/a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nright\n");
    scratch.write("heard/a.txt", "right");
    let summary = scratch.run("score --ref said --hyp heard --json".split(' ')).json();
    assert_eq!(wer(&summary, "heard"), [0, 1]);
}
