//! Audio that nobody has transcribed.

use serde_json::{Value, json};

use crate::run::write_corpus;
use crate::support::Scratch;

/// `c/r0.wav` to `c/r2.wav`, with nothing beside them.
fn audio_alone() -> Scratch {
    let scratch = Scratch::new();
    write_corpus(&scratch, &[20; 3]);
    std::fs::remove_file(scratch.path("c/corpus.json")).unwrap();
    scratch
}

#[test]
fn every_source_tells_silence_from_what_is_not_transcribed() {
    let (mixed, none) = (json!(["one", null, ""]), json!([null, null, null]));
    let own = r#"{"recordings": [{"id": "0", "audio": "r0.wav", "text": "one"},
        {"id": "1", "audio": "r1.wav"}, {"id": "2", "audio": "r2.wav", "text": ""}]}"#;
    let lines = |texts: [Value; 3]| {
        let line = |(n, text)| format!("{}\n", json!({"audio": format!("r{n}.wav"), "text": text}));
        texts.into_iter().enumerate().map(line).collect::<String>()
    };
    let sources: [(&[(&str, &str)], &Value); 9] = [
        (&[], &none),
        (&[("r0.txt", "one"), ("r2.txt", "")], &mixed),
        (&[("corpus.json", own)], &mixed),
        (&[("t.csv", "audio;text\r\nr0.wav;one\r\nr1.wav; \r\nr2.wav;[SILENCE]\r\n")], &mixed),
        (&[("t.csv", "audio,text,no_speech\nr0.wav,one,\nr1.wav,,no\nr2.wav,,yes\n")], &mixed),
        (&[("t.csv", "audio,speaker\nr0.wav,a\nr1.wav,a\nr2.wav,b\n")], &none),
        (&[("m.jsonl", &lines([json!("one"), Value::Null, json!("")]))], &mixed),
        (&[("m.jsonl", &lines([""; 3].map(Value::from)))], &none),
        (&[("wav.scp", "a r0.wav\nb r1.wav\nc r2.wav\n")], &none),
    ];
    for (files, texts) in sources {
        let scratch = audio_alone();
        files.iter().for_each(|(name, text)| drop(scratch.write(&format!("c/{name}"), text)));
        let said = scratch.run("corpus import c --out in".split(' ')).exits(0).stderr;
        assert!(said.contains("not transcribed"), "{said}");
        scratch.run("corpus verify in".split(' ')).exits(0);
        scratch.run("corpus degrade in --telephone --out copy".split(' ')).exits(0);
        for folder in ["in", "copy"] {
            let corpus: Value =
                serde_json::from_str(&scratch.read(&format!("{folder}/corpus.json"))).unwrap();
            let found = corpus["recordings"].as_array().unwrap().iter().map(|it| &it["text"]);
            assert_eq!(json!(Vec::from_iter(found)), *texts, "{files:?}");
        }
    }
}

#[test]
fn a_folder_of_audio_runs_and_can_get_its_references_later() {
    let scratch = audio_alone();
    let engines = ["--engine", "a=command:echo open the gate", "--engine", "b=command:echo open"];
    let run = scratch.run("run --corpus c --out out".split(' ').chain(engines)).exits(0);
    assert!(run.stdout.contains("No winner yet") && run.stdout.contains("Disagreement"));
    assert!(run.stdout.contains("asrmark review out"), "{}", run.stdout);

    scratch.write("c/r1.txt", "open the gate");
    let summary = scratch.run("report out --corpus c --json".split(' ')).exits(0).json();
    assert_eq!((&summary["winner"], &summary["corpus"]["untranscribed"]), (&json!("a"), &json!(2)));
}

#[test]
fn score_passes_over_a_blank_cell_but_not_over_silence() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "id,reference,hypothesis\n1,a b,a b\n2,,c d e\n3,[silence],f\n");
    let summary =
        scratch.run("score --ref t.csv --normalize none --json".split(' ')).exits(0).json();
    assert_eq!(summary["engines"][0]["wer"]["rate"], 0.5);
    assert_eq!(summary["corpus"]["untranscribed"], 1);
}
