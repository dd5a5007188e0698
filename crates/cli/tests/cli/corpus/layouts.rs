//! Public data sets' layouts, and transcripts beside audio.

use std::io::Write;

use serde_json::json;

use super::*;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Writes the files under `in/`: the two tones where their content is `1` or `2`.
fn layout(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for &(name, content) in files {
        let bytes = match content {
            "1" => tone(300.0, 0.2, 1.0).to_wav().to_vec(),
            "2" => tone(410.0, 0.2, 2.0).to_wav().to_vec(),
            text => text.into(),
        };
        scratch
            .write(&format!("in/{name}"), if name.ends_with(".gz") { gzip(&bytes) } else { bytes });
    }
    scratch
}

/// Imports the two tones with the texts `one` and `two`, and gives the scratch folder and stderr.
#[track_caller]
fn gives_both(arguments: &str, files: &[(&str, &str)]) -> (Scratch, String) {
    let scratch = layout(files);
    let stderr = corpus(&scratch, &format!("import {arguments} --out out")).exits(0).stderr;
    assert_eq!(each(&scratch, "out", "/text"), json!(["one", "two"]), "{files:?}");
    let hashes = [tone(300.0, 0.2, 1.0), tone(410.0, 0.2, 2.0)].map(|pcm| pcm.sha256().to_owned());
    assert_eq!(each(&scratch, "out", "/pcm_sha256"), json!(hashes), "{files:?}");
    (scratch, stderr)
}

#[test]
fn ljspeech_and_fleurs_need_no_header() {
    let table = "LJ-1|One|one|\n\"LJ-2\"|\"2\"|\"two\"\n";
    gives_both("in", &[("metadata.csv", table), ("wavs/LJ-1.wav", "1"), ("wavs/LJ-2.wav", "2")]);

    let table =
        "7\t1.wav\t\"One\tone\to n e |\t16000\tMALE\n7\t2.wav\tTwo\"\ttwo\tt w o |\t32000\tMALE\n";
    let files = [
        ("fa_ir/test.tsv", table),
        ("fa_ir/dev.tsv", table),
        ("fa_ir/audio/test/1.wav", "1"),
        ("fa_ir/audio/test/2.wav", "2"),
    ];
    for source in ["in", "in/fa_ir", "in/fa_ir/test.tsv"] {
        let (scratch, _) = gives_both(source, &files);
        assert_eq!(manifest(&scratch, "out")["language"], "fa");
    }
}

#[test]
fn mls_and_libritts_give_their_speakers() {
    let mls = [
        ("test/transcripts.txt", "5_9_01\tone\n6_9_02\ttwo\n"),
        ("test/segments.txt", "5_9_01\tchapter.mp3\t3.5\t4.5\n"),
        ("test/audio/5/9/5_9_01.flac", "1"),
        ("test/audio/6/9/6_9_02.flac", "2"),
        ("train/transcripts.txt", "7_9_01\tthree\n"),
        ("train/audio/7/9/7_9_01.flac", "1"),
    ];
    let libritts = [
        ("5/9/5_9_01.wav", "1"),
        ("5/9/5_9_01.original.txt", "I."),
        ("5/9/5_9_01.normalized.txt", "one"),
        ("6/9/6_9_02.wav", "2"),
        ("6/9/6_9_02.normalized.txt", "two"),
        ("5/9/5_9.trans.tsv", "5_9_01\tI.\tone\n"),
        ("6/9/6_9.trans.tsv", "6_9_02\tII.\ttwo\n"),
    ];
    for (arguments, files) in [
        ("in/test", &mls[..]),
        ("in/test/transcripts.txt", &mls),
        ("in --split test", &mls),
        ("in", &libritts),
        ("in", &libritts[..5]),
    ] {
        let (scratch, stderr) = gives_both(arguments, files);
        assert_eq!((each(&scratch, "out", "/tags/speaker"), &*stderr), (json!(["5", "6"]), ""));
    }
    let scratch = layout(&mls);
    assert!(corpus(&scratch, "import in --out out").stderr.contains("test, train are all read"));
    assert_eq!(each(&scratch, "out", "/tags/split"), json!(["test", "test", "train"]));
}

#[test]
fn an_audiofolder_gives_its_test_split_unless_another_is_named() {
    let files = [
        ("data/test/metadata.csv", "file_name,text\na.wav,one\nb.wav,two\n"),
        ("data/test/a.wav", "1"),
        ("data/test/b.wav", "2"),
        ("data/train/metadata.jsonl", r#"{"file_name": "a.wav", "text": "three"}"#),
        ("data/train/a.wav", "2"),
    ];
    let (scratch, stderr) = gives_both("in", &files);
    assert!(stderr.contains("only test is read"), "{stderr}");
    corpus(&scratch, "import in --split all --out all").exits(0);
    assert_eq!(each(&scratch, "all", "/id"), json!(["data/test/a", "data/test/b", "data/train/a"]));
    corpus(&scratch, "verify in --split dev").refused(&["test, train"]);

    let table = "path,text,split\na.wav,one,test\nc.wav,three,train\nb.wav,two,test\n";
    gives_both("in/t.csv --split test", &[("t.csv", table), ("a.wav", "1"), ("b.wav", "2")]);
}

#[test]
fn lhotse_gives_its_supervisions() {
    let recording = |id: &str, duration: u32| {
        let source = json!({"type": "file", "channels": [0], "source": format!("in/{id}.wav")});
        json!({"id": id, "sources": [source], "sampling_rate": 16000, "duration": duration})
    };
    let said = |id: &str, duration: u32, text: &str| json!({"id": text, "recording_id": id, "start": 0, "duration": duration, "text": text});
    let recordings = format!("{}\n{}", recording("a", 1), recording("b", 2));
    let supervisions = format!("{}\n{}", said("a", 1, "one"), said("b", 2, "two"));
    let files = [("recordings.jsonl.gz", &*recordings), ("supervisions.jsonl.gz", &supervisions)];
    gives_both("in", &[&files[..], &[("a.wav", "1"), ("b.wav", "2")]].concat());
}

#[test]
fn any_file_may_be_gzip() {
    let table = "audio,text\na.wav,one\nb.wav.gz,two\n";
    gives_both("in", &[("metadata.csv.gz", table), ("a.wav.gz", "1"), ("b.wav.gz", "2")]);
    let (audio, own) = (
        [("a.wav", "1"), ("b.wav", "2")],
        r#"{"recordings": [
        {"id": "a", "audio": "a.wav", "text": "one"},
        {"id": "b", "audio": "b.wav", "segments": [{"start_s": 0, "end_s": 1, "text": "two"}]}]}"#,
    );
    for texts in [
        &[("wav.scp.gz", "a a.wav\nb b.wav\n"), ("text.gz", "a one\nb two\n")][..],
        &[("a.txt.gz", "one"), ("b.txt", "two")],
        &[("corpus.json.gz", own)],
    ] {
        gives_both("in", &[texts, &audio].concat());
    }
}

#[test]
fn subtitles_and_an_stm_beside_audio_give_their_words_and_speakers() {
    let vtt = "WEBVTT\n\n00:00.500 --> 00:01.000\n<v Ann><i>two</i>\n";
    let srt = "1\n00:00:00,000 --> 00:00:01,000\none\n";
    let files = [("a.wav", "1"), ("a.srt", srt), ("b.mov", "2"), ("B.en.vtt", vtt)];
    let (scratch, _) = gives_both("in", &files);
    let segment = json!({"speaker": "Ann", "start_s": 0.5, "end_s": 1.0, "text": "two"});
    assert_eq!(each(&scratch, "out", "/segments/0")[1], segment);

    let stm = "a 1 Bob 0 1 <o,f0,male> one\nb 1 Ann 0.5 1 two\n";
    for arguments in ["in", "in/stm/all.stm --audio-dir in/sph"] {
        let files = [("sph/a.wav", "1"), ("sph/b.wav", "2"), ("stm/all.stm", stm)];
        assert_eq!(each(&gives_both(arguments, &files).0, "out", "/segments/0")[1], segment);
    }
}

#[test]
fn audio_that_a_folders_table_does_not_list_is_named() {
    for split in ["", "test/"] {
        let names =
            ["metadata.csv", "a.wav", "b.wav", "b.mp3", "c.wav"].map(|it| format!("{split}{it}"));
        let contents = ["file_name,text\na.wav,one\nb.wav,two\n", "1", "2", "2", "1"];
        let files = Vec::from_iter(names.iter().map(String::as_str).zip(contents));
        let (_, said) = gives_both("in", &files);
        assert!(said.contains(&format!("no row for them: {split}c.wav\n")), "{said}");
    }
}

#[test]
fn the_alternatives_of_an_stm_are_not_dropped_in_silence() {
    let stm = "a 1 Bob 0 1 { one / won }\nb 1 Ann 0 1 two\n";
    let (_, said) = gives_both("in", &[("a.wav", "1"), ("b.wav", "2"), ("all.stm", stm)]);
    assert!(said.contains("only its first reading counts as right, in: a."), "{said}");
}

#[test]
fn what_an_stm_ignores_is_cut_out() {
    let stm = "b 1 A 0 0.5 one\nb 1 gap 0.5 1 ignore_time_segment_in_scoring\nb 1 A 1 2 two\n";
    let scratch = layout(&[("b.wav", "2"), ("b.stm", stm)]);
    corpus(&scratch, "import in --out out").exits(0);
    assert_eq!(each(&scratch, "out", "/text"), json!(["one", "two"]));
    assert_eq!(audio(&scratch, "out", 1).samples(), &tone(410.0, 0.2, 2.0).samples()[16_000..]);
    assert_eq!(each(&scratch, "out", "/segments/0/start_s"), json!([0.0, 0.0]));
}

#[test]
fn nothing_in_a_folder_is_dropped_in_silence() {
    let files = [
        ("a.mpga", "1"),
        ("a.txt", "0 16000 one"),
        ("b.rec", "2"),
        ("b.txt", "two"),
        ("c.txt", "x"),
    ];
    assert!(gives_both("in", &files).1.contains("c.txt"));
    let subtitles = "WEBVTT\n\n00:00.000 --> 00:01.000\none\n";
    let scratch = layout(&[("a.wav", "1"), ("a.en.vtt", subtitles), ("a.ru.vtt", subtitles)]);
    corpus(&scratch, "verify in").refused(&["a.en.vtt", "a.ru.vtt"]);
}

#[test]
fn a_name_matches_whatever_its_case_and_the_encoding_of_its_accents() {
    let audio = [("Clips/и\u{306}.wav", "1"), ("Clips/я.WAV", "2")];
    let table = [("t.csv", "audio,text,speaker\nclips/й.wav,one,Ann\nclips/Я,two,ann\n")];
    let (scratch, _) = gives_both("in", &[&audio[..], &table].concat());
    assert_eq!(each(&scratch, "out", "/tags/speaker"), json!(["Ann", "Ann"]));
    gives_both("in", &[&audio[..], &[("Clips/й.txt", "one"), ("Clips/Я.txt", "two")]].concat());
}

#[test]
fn two_paths_never_come_to_one_file_of_the_audio_folder() {
    let lists = [("wav.scp", "a /old/s1/1.wav\nb /old/s2/1.wav\n"), ("text", "a one\nb two\n")];
    gives_both(
        "in --audio-dir in",
        &[&lists[..], &[("s1/1.wav", "1"), ("s2/1.wav", "2")]].concat(),
    );
    let scratch = layout(&[&lists[..], &[("1.wav", "1")]].concat());
    corpus(&scratch, "verify in --audio-dir in").refused(&["/old/s1/1.wav", "/old/s2/1.wav"]);
}

#[test]
fn time_columns_are_a_range_under_any_usual_name() {
    for (names, [first, second]) in [
        ("from,to", ["0,0.5", "0.5,2"]),
        ("From,To", ["0:00,0:00.5", "0:00.5,0:02"]),
        ("onset,offset", ["0,0.5", "0.5,2"]),
        ("start_ts,end_ts", ["0,0.5", "0.5,2"]),
        ("Begin time (ms),End time (ms)", ["0,500", "500,2000"]),
    ] {
        let table = format!("id,audio,{names},text\nx,b.wav,{first},one\ny,b.wav,{second},two\n");
        let scratch = layout(&[("t.csv", &table), ("b.wav", "2")]);
        corpus(&scratch, "import in --out out").exits(0);
        assert_eq!(each(&scratch, "out", "/duration_s"), json!([0.5, 1.5]), "{names}");
    }
    let table = "id,audio,a,b,text\nx,b.wav,0,0.5,one\ny,b.wav,0.5,2,two\n";
    corpus(&layout(&[("t.csv", table), ("b.wav", "2")]), "verify in")
        .refused(&["line 3", "start_s"]);
}

#[test]
fn telephone_numbers_and_the_times_of_clips_that_are_cut_are_no_range() {
    for (names, [first, second]) in [
        ("from,to", ["79001234567,79007654321", "+1 555 0100,911"]),
        ("from,to", ["101,205", "310,101"]),
        ("begin_time,end_time", ["0.1,1.1", "61.5,63.5"]),
        ("start_s,end_s", ["10,11", "1,3"]),
    ] {
        let table = format!("audio,{names},text\na.wav,{first},one\nb.wav,{second},two\n");
        gives_both("in", &[("t.csv", &table), ("a.wav", "1"), ("b.wav", "2")]);
    }
}

#[test]
fn a_wav_with_a_wrong_size_is_read_whole_with_a_warning() {
    let scratch = layout(&[("a.txt", "one")]);
    let mut wav = tone(300.0, 0.2, 3.0).to_wav().to_vec();
    wav[40..44].copy_from_slice(&3200_u32.to_le_bytes());
    scratch.write("in/a.wav", wav);
    assert!(corpus(&scratch, "import in --out out").exits(0).stderr.contains("header misstates"));
    assert_eq!(audio(&scratch, "out", 0), tone(300.0, 0.2, 3.0));
}

#[test]
fn a_bad_cell_among_ranges_is_named() {
    let table = "id,audio,from,to,text\nx,b.wav,0,0.5,one\ny,b.wav,n/a,2,two\n";
    corpus(&layout(&[("t.csv", table), ("b.wav", "2")]), "verify in").refused(&["line 3", "n/a"]);
}

#[test]
fn a_list_with_the_name_that_mls_uses_is_still_a_table() {
    let list = ("transcripts.txt", "file\ttext\na.wav\tone\nb.wav\ttwo\n");
    gives_both("in/transcripts.txt", &[list, ("audio/a.wav", "1"), ("audio/b.wav", "2")]);
}

#[test]
fn every_corpus_command_takes_a_sample_and_a_language() {
    let scratch = layout(&[("a.wav", "1"), ("a.txt", "one"), ("b.wav", "2"), ("b.txt", "two")]);
    for command in ["import --out a", "degrade --snr 10 --out b", "verify"] {
        let arguments = format!("{command} in --sample 1 --seed 4 --language fa --json");
        assert_eq!(corpus(&scratch, &arguments).exits(0).json()["recordings"], 1);
    }
    assert_eq!(manifest(&scratch, "b")["language"], "fa");
}
