use asrmark_core::audio::{decode_bytes, opus};
use asrmark_core::corpus::{Corpus, EmbeddedAudio, Recording};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::*;

const TABLE: &str = "audio,text\na.wav,one\nb.wav,two\n";

fn stereo(left: &Pcm, right: &Pcm) -> Vec<u8> {
    let frames =
        left.samples().iter().zip(right.samples()).flat_map(|(&left, &right)| [left, right]);
    let mut wav = Pcm::from_samples(frames.collect()).to_wav().to_vec();
    (wav[22], wav[32]) = (2, 4);
    wav
}

#[test]
fn every_kind_of_source_gives_the_same_corpus() {
    let nemo = "{\"audio_filepath\":\"a.wav\",\"text\":\"one\",\"duration\":0.99}\n{\"audio_filepath\":\"b.wav\",\"text\":\"two\"}\n";
    let own = r#"{"recordings":[{"id":"a","audio":"a.wav","text":"one"},{"id":"b","audio":"b.wav","text":"two"}]}"#;
    let sources: [(&str, &[(&str, &str)]); 9] = [
        ("in", &[("corpus.json", own)]),
        ("in/other.json", &[("other.json", own)]),
        ("in/train.json", &[("train.json", nemo)]),
        ("in", &[("metadata.csv", "file_name,transcription\na.wav,one\nb.wav,two\n")]),
        (
            "in/t.csv",
            &[("t.csv", "\u{feff}Calls\r\n\r\nFile;Transcript\r\na;one\r\n;\r\n.\\b.wav;two\r\n")],
        ),
        (
            "in/t.csv --audio-column Rec --text-column Said",
            &[("t.csv", "Said,Rec\none,a.wav\ntwo,b.wav\n")],
        ),
        (
            "in/t.csv --audio-dir in",
            &[("t.csv", "path,text\nC:\\calls\\a.wav,one\n/gone/b.wav,two\n")],
        ),
        ("in", &[("wav.scp", "b in/b.wav\na in/a.wav\n"), ("text", "a one\nb two\n")]),
        (
            "in",
            &[
                ("a.txt", "one\n"),
                ("b.wav.TXT", "two"),
                ("._a.wav", "macOS litter"),
                ("README.txt", ""),
            ],
        ),
    ];
    for (arguments, files) in sources {
        let scratch = two_files("in/");
        files.iter().for_each(|(name, text)| drop(scratch.write(&format!("in/{name}"), text)));
        let outcome = corpus(&scratch, &format!("import {arguments} --out out --json")).exits(0);
        assert_eq!((outcome.json()["audio_s"].as_f64(), outcome.stderr.as_str()), (Some(3.0), ""));
        assert_eq!(each(&scratch, "out", "/id"), json!(["a", "b"]), "{files:?}");
        assert_eq!(each(&scratch, "out", "/text"), json!(["one", "two"]));
        assert_eq!(each(&scratch, "out", "/pcm_sha256")[1], tone(410.0, 0.2, 2.0).sha256());
        assert_eq!(audio(&scratch, "out", 1), tone(410.0, 0.2, 2.0));
    }
}

#[test]
fn common_voice_keeps_its_quotes_speakers_and_labels() {
    let scratch = two_files("cv/clips/");
    scratch.write("cv/test.tsv", "client_id\tpath\tsentence\tage\tlocale\nx\ta.wav\t\"Да, он\tteens\tru\ny\tb.wav\t\"Нет\" — нет\t\tru\n");
    corpus(&scratch, "import cv --tag age --out out").exits(0);
    assert_eq!(each(&scratch, "out", "/text"), json!(["\"Да, он", "\"Нет\" — нет"]));
    assert_eq!(each(&scratch, "out", "/tags/speaker"), json!(["x", "y"]));
    assert_eq!(each(&scratch, "out", "/tags/age"), json!(["teens", null]));
    assert_eq!(manifest(&scratch, "out")["language"], "ru");
    scratch.write("cv/dev.tsv", "");
    corpus(&scratch, "import cv --out again").refused(&["dev.tsv", "test.tsv"]);
}

#[test]
fn librispeech_gives_speakers() {
    let scratch = Scratch::new();
    scratch.write("ls/19/198/19-198-0000.wav", tone(300.0, 0.2, 1.0).to_wav());
    scratch.write("ls/19/198/19-198.trans.txt", "19-198-0000 NORTHANGER ABBEY\n");
    corpus(&scratch, "import ls --out out").exits(0);
    assert_eq!(each(&scratch, "out", "/text"), json!(["NORTHANGER ABBEY"]));
    assert_eq!(each(&scratch, "out", "/tags"), json!([{"speaker": "19"}]));
}

#[test]
fn ranges_are_cut_to_the_sample() {
    let scratch = two_files("");
    scratch.write("k/wav.scp", "call b.wav\n");
    scratch.write("k/segments", "u1 call 0 0.5\nu2 call 1.25 -1\n");
    scratch.write("k/text", "u1 one\nu2\n");
    scratch.write("k/utt2spk", "u1 ann\nu2 bob\n");
    scratch.write("t.csv", "file;start;end;text\nb.wav;0;0,5;one\nb.wav;1,25;2;[silence]\n");
    scratch.write(
        "m.jsonl",
        "{\"audio_filepath\":\"b.wav\",\"duration\":0.5,\"text\":\"one\"}\n\
         {\"audio_filepath\":\"b.wav\",\"offset\":1.25,\"duration\":0.75,\"text\":\"\"}\n",
    );
    scratch.write(
        "clock.csv",
        "file,start,end,text\nb.wav,0:00,0:00.5,one\nb.wav,0:00:01.25,0:02,[Silence]\n",
    );
    let whole = tone(410.0, 0.2, 2.0);
    for source in ["k", "t.csv", "clock.csv", "m.jsonl"] {
        let out = format!("{source}.out");
        let warning = corpus(&scratch, &format!("import {source} --out {out}")).exits(0).stderr;
        assert_eq!(
            warning.contains("the reference is empty"),
            !source.ends_with("csv"),
            "{warning}"
        );
        assert_eq!(audio(&scratch, &out, 0).samples(), &whole.samples()[..8000]);
        assert_eq!(audio(&scratch, &out, 1).samples(), &whole.samples()[20_000..]);
        assert_eq!(each(&scratch, &out, "/text"), json!(["one", ""]));
    }
    assert_eq!(each(&scratch, "k.out", "/tags/speaker"), json!(["ann", "bob"]));
}

#[test]
fn a_column_named_as_the_reference_wins_over_a_text_unless_it_holds_something_else() {
    for (table, expected) in [
        ("audio,text,reference\na.wav,won,one\nb.wav,too,two\n", ["one", "two"]),
        ("audio,text,ref\na.wav,one,C-17\nb.wav,two,C-18\n", ["one", "two"]),
        ("audio,text,target\na.wav,one,eins\nb.wav,two,zwei\n", ["one", "two"]),
        ("audio,target\na.wav,1\nb.wav,2\n", ["1", "2"]),
    ] {
        let scratch = two_files("");
        let read = Corpus::load(&scratch.write("t.csv", table), &Default::default()).unwrap();
        let texts = Vec::from_iter(read.recordings.into_iter().filter_map(|each| each.text));
        assert_eq!(texts, expected, "{table}");
    }
}

#[test]
fn a_compressed_file_is_decoded_once_for_all_its_ranges() {
    let scratch = Scratch::new();
    let ogg = opus::encode_ogg(&tone(410.0, 0.2, 2.0), 24_000).unwrap();
    let (file, whole) = (scratch.write("call.opus", &ogg), decode_bytes(ogg).unwrap());
    let rows: String =
        (0..200).map(|n| format!("call.opus,{},2,word\n", n as f64 / 200.0)).collect();
    let table = scratch.write("t.csv", format!("file,start,end,text\n{rows}"));
    let source = Corpus::load(&table, &Default::default()).unwrap();
    let remove_once_begun = |done, _| done != 1 || std::fs::remove_file(&file).is_ok();
    let decoded = source.decode_at(16_000, &Default::default(), &remove_once_begun).unwrap();
    assert!(!file.exists() && decoded.len() == 200);
    for (number, (checked, audio)) in decoded.iter().enumerate() {
        let pcm = audio.to_pcm().unwrap();
        assert_eq!(pcm.samples(), &whole.samples()[number * 80..]);
        assert_eq!(pcm.sha256(), checked.sha256);
    }
}

#[test]
fn recordings_inside_one_file_each_have_their_own_audio() {
    #[derive(Debug)]
    struct Cell(Pcm);
    impl EmbeddedAudio for Cell {
        fn bytes(&self) -> std::io::Result<bytes::Bytes> {
            Ok(opus::encode_ogg(&self.0, 24_000).unwrap())
        }
    }
    let recordings = [0.5, 1.0].map(|seconds| Recording {
        id: seconds.to_string(),
        audio: "absent.parquet".into(),
        embedded: Some(std::sync::Arc::new(Cell(tone(410.0, 0.2, seconds)))),
        ..Recording::default()
    });
    let scratch = Scratch::new();
    let source = Corpus::new("set", recordings.into());
    let imported = source.import(&scratch.path("out"), &|_, _| true).unwrap();
    assert_eq!(imported.map_audio(|pcm| pcm.duration_s()), [Some(0.5), Some(1.0)]);
}

#[test]
fn a_start_column_is_a_place_in_the_audio_unless_it_is_the_time_of_day() {
    let scratch = two_files("");
    let cases = [
        ("0.5,1.5", 1.0),
        ("0:00.5,0:01.5", 1.0),
        ("00:00:01,00:00:02", 1.0),
        ("10:03,10:04", 2.0),
        ("1714557780,1714557782", 2.0),
    ];
    for (number, (times, duration_s)) in cases.into_iter().enumerate() {
        scratch.write("t.csv", format!("file,start,end,text\nb.wav,{times},one\n"));
        corpus(&scratch, &format!("import t.csv --out {number}")).exits(0);
        assert_eq!(audio(&scratch, &number.to_string(), 0).duration_s(), duration_s, "{times}");
    }
}

#[test]
fn a_stop_is_heard_from_the_start_and_leaves_nothing() {
    let scratch = two_files("");
    let source = Corpus::load(&scratch.write("t.csv", TABLE), &Default::default()).unwrap();
    for stop_at in [0, 1] {
        assert!(source.import(&scratch.path("out"), &|done, _| done != stop_at).is_err());
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn a_kaldi_pipe_is_never_run() {
    let scratch = Scratch::new();
    scratch.write("k/wav.scp", "a touch ran |\n");
    scratch.write("k/text", "a one\n");
    corpus(&scratch, "import k --out out").refused(&["wav.scp, line 1", "pipe"]);
    assert!(!scratch.path("ran").exists() && !scratch.path("k/ran").exists());
}

#[test]
fn two_sides_of_a_call_are_pointed_out_picked_or_split() {
    let scratch = Scratch::new();
    let (agent, customer) = (tone(300.0, 0.2, 1.0), tone(410.0, 0.2, 1.0));
    scratch.write("call.wav", stereo(&agent, &customer));
    scratch.write("copy.wav", stereo(&agent, &agent));
    scratch.write("t.csv", "file,text,agent,customer\ncall.wav,hi bye,hi,bye\ncopy.wav,hi,hi,hi\n");
    let warning = corpus(&scratch, "import t.csv --out mix").exits(0).stderr;
    assert!(warning.contains("channels differ") && warning.contains("in: call."), "{warning}");
    let said = corpus(&scratch, "import t.csv --channel 1 --out one").exits(0).stderr;
    assert_eq!(said, "columns left out: agent, customer; --tag COLUMN keeps one\n");
    assert_eq!(audio(&scratch, "one", 0), customer);
    let warning = corpus(&scratch, "import t.csv --channel split --out both").exits(0).stderr;
    assert!(warning.contains("whole reference"), "{warning}");
    corpus(&scratch, "import t.csv --channel split --text-column agent,customer --out sides")
        .exits(0);
    assert_eq!(each(&scratch, "sides", "/id"), each(&scratch, "both", "/id"));
    assert_eq!(each(&scratch, "sides", "/text"), json!(["hi", "bye", "hi", "hi"]));
    assert_eq!((audio(&scratch, "sides", 0), audio(&scratch, "sides", 1)), (agent, customer));
    corpus(&scratch, "import t.csv --channel 2 --out none").refused(&["no channel 2"]);
}

#[test]
fn all_bad_files_are_named_at_once_and_nothing_is_left() {
    let scratch = two_files("");
    scratch.write("page.wav", "<html>");
    scratch.write("cut.wav", &tone(300.0, 0.2, 1.0).to_wav()[..9000]);
    scratch.write("t.csv", format!("{TABLE}page.wav,x\ngone.wav,x\ncut.wav,x\n"));
    corpus(&scratch, "import t.csv --out new/out").refused(&[
        "3 recordings",
        "page.wav",
        "not audio",
        "gone.wav",
        "cut short",
    ]);
    assert!(!scratch.path("new").exists());
}

#[test]
fn a_corpus_is_never_overwritten() {
    let scratch = two_files("");
    scratch.write("t.csv", TABLE);
    corpus(&scratch, "import t.csv --out out").exits(0);
    let before = scratch.read("out/corpus.json");
    corpus(&scratch, "import t.csv --out out").refused(&["never overwritten"]);
    corpus(&scratch, "degrade out --out out").refused(&["never overwritten"]);
    assert_eq!(scratch.read("out/corpus.json"), before);
}

#[test]
fn an_id_never_becomes_a_path_outside_the_folder() {
    let scratch = two_files("");
    let outside = scratch.path("outside");
    let ids = [
        "../../outside",
        outside.to_str().unwrap(),
        "..",
        "a/b",
        "a_b",
        "a\\b",
        "a\0",
        &"я".repeat(300),
    ];
    let recordings = ids.map(|id| json!({"id": id, "audio": "a.wav", "text": ""}));
    scratch.write("corpus.json", json!({"recordings": recordings}).to_string());
    corpus(&scratch, "import . --out out").exits(0);
    let mut stored = ids;
    stored[1] = "outside";
    assert_eq!(each(&scratch, "out", "/id"), json!(stored));
    assert_eq!(scratch.path("out/audio").read_dir().unwrap().count(), ids.len());
    assert!(!scratch.path("outside.wav").exists());
}

#[test]
fn bad_sources_are_refused_with_the_place_and_the_way_out() {
    let one = |fields: &str| {
        format!("{{\"recordings\": [\n{{\"id\": \"a\", \"audio\": \"a.wav\", {fields}}}]}}")
    };
    let cases: [(&str, String, &[&str]); 14] = [
        (
            "corpus.json",
            one(r#""text": "x""#).replacen('{', r#"{"language": "rusian","#, 1),
            &["rusian"],
        ),
        ("t.csv", "clip,words\na.wav,x\n".into(), &["no header", "--audio-column"]),
        ("corpus.json", one(r#""txet": "x""#), &["line 2", "`txet`", "did you mean `text`"]),
        ("corpus.json", r#"{"recordings": [{"id": "a"}]}"#.into(), &["missing field `audio`"]),
        ("corpus.json", one(r#""text": "x","#), &["line 2", "not valid JSON"]),
        ("corpus.json", one(r#""text": "x", "start_s": 2, "end_s": 1"#), &["`a`", "no range"]),
        ("corpus.json", one(r#""text": "x", "end_s": 5"#), &["a.wav", "1.00 s long"]),
        (
            "corpus.json",
            one(r#""text": ""}, {"id": "a", "audio": "b.wav", "text": """#),
            &["`a`", "repeated"],
        ),
        ("corpus.json", r#"{"format": 3, "clips": []}"#.into(), &["format 3", "newer asrmark"]),
        ("corpus.json", r#"{"recordings": []}"#.into(), &["no recordings"]),
        ("t.csv", "audio,words\na.wav,x\n".into(), &["words", "--text-column"]),
        ("t.csv", format!("{TABLE}a.wav,again\n"), &["line 4", "repeated from line 2"]),
        (
            "m.jsonl",
            "{\"audio\":\"a.wav\",\"text\":\"x\"}\n{\"audio\":\"b.wav\",\"text\":[]}".into(),
            &["line 2", "`text`"],
        ),
        ("1.trans.txt", "a one".into(), &["lists this audio", "b.wav"]),
    ];
    for (name, contents, words) in cases {
        let scratch = two_files("");
        scratch.write(name, contents);
        corpus(&scratch, "import . --out out").refused(words);
    }
}

#[test]
fn damaged_sources_never_panic() {
    let scratch = two_files("");
    let files = [
        (
            "corpus.json",
            r#"{"format":1,"recordings":[{"id":"a","audio":"a.wav","text":"я","terms":["я"],"start_s":0.1,"end_s":0.9}]}"#,
        ),
        (
            "m.jsonl",
            r#"{"audio_filepath":"a.wav","text":"я","offset":0.1,"duration":0.5,"channel":0,"lang":"ru"}"#,
        ),
        ("t.csv", "id,audio,text,start,end\n1,a.wav,я,0.1,0.5\n2,a.wav,я,0.5,1\n"),
        ("segments", "u a 0.1 0.5 0\n"),
    ];
    scratch.write("wav.scp", "a a.wav\n");
    scratch.write("text", "u я\n");
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (name, whole) in files {
        for _ in 0..300 {
            let mut bytes = whole.as_bytes().to_vec();
            for _ in 0..random.random_range(1..4) {
                let marks = b"\"',:{}[]-9e.\n\t \\/";
                let at = random.random_range(0..bytes.len());
                bytes[at] = marks[random.random_range(0..marks.len())];
            }
            let path = scratch.write(name, bytes);
            let checked = Corpus::load(&path, &Default::default())
                .and_then(|corpus| corpus.check(&|_, _| true));
            assert!(checked.map_or_else(
                |error| !error.to_string().is_empty(),
                |checked| checked.iter().all(|one| one.streamed.samples > 0)
            ));
        }
    }
}
