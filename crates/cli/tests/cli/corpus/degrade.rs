use serde_json::json;

use super::*;

fn source() -> Scratch {
    let scratch = two_files("");
    scratch.write("t.csv", "audio,text,speaker,terms\na.wav,open JSON,ann,JSON\nb.wav,two,bob,\n");
    scratch
}

fn power(samples: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = samples.len() as f32;
    samples.map(|sample| sample * sample).sum::<f32>() / count
}

#[test]
fn written_files_have_the_snr_of_their_tags() {
    let scratch = source();
    scratch.write("hum.wav", tone(50.0, 0.9, 0.3).to_wav());
    corpus(&scratch, "degrade t.csv --noise rumble,fan --noise hum.wav --snr 3,12.5 --out out")
        .exits(0);
    let tags = each(&scratch, "out", "/tags");
    assert_eq!(tags[0], json!({"noise": "rumble", "snr_db": 3, "source": "a", "speaker": "ann"}));
    assert_eq!(
        tags[11],
        json!({"noise": "hum.wav", "snr_db": 12.5, "source": "b", "speaker": "bob"})
    );
    assert_eq!(each(&scratch, "out", "/terms/0/written")[0], "JSON");
    let clean = tone(300.0, 0.2, 1.0).to_f32();
    for index in 0..6 {
        let noise = audio(&scratch, "out", index)
            .to_f32()
            .into_iter()
            .zip(&clean)
            .map(|(mixed, clean)| mixed - clean);
        let snr_db = 10.0 * (power(clean.iter().copied()) / power(noise)).log10();
        assert!(
            (f64::from(snr_db) - tags[index]["snr_db"].as_f64().unwrap()).abs() < 0.05,
            "{index}: {snr_db}"
        );
    }
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let scratch = source();
    scratch.write("b.csv", "audio,text\nb.wav,two\n");
    let hashes = |arguments: &str, out: &str| {
        corpus(
            &scratch,
            &format!("degrade {arguments} --snr 6 --opus 12 --packet-loss 10% --out {out}"),
        )
        .exits(0);
        each(&scratch, out, "/pcm_sha256")
    };
    let first = hashes("t.csv --seed 1", "first");
    assert_eq!(first[1], hashes("b.csv --seed 1", "alone")[0]);
    assert_ne!(first[1], hashes("t.csv --seed 2", "other")[1]);
    hashes("t.csv --seed 1", "again");
    assert_eq!(scratch.read("first/corpus.json"), scratch.read("again/corpus.json"));
}

#[test]
fn lines_and_recordings_with_no_speech_are_tagged() {
    let scratch = source();
    corpus(
        &scratch,
        "degrade t.csv --telephone alaw --opus 8 --silence-only 1 --noise-only 1 --out out",
    )
    .exits(0);
    assert_eq!(each(&scratch, "out", "/text"), json!(["open JSON", "two", "", ""]));
    assert_eq!(each(&scratch, "out", "/tags/no_speech"), json!([null, null, "silence", "noise"]));
    assert_eq!(
        each(&scratch, "out", "/tags")[0],
        json!({"noise": null, "snr_db": null, "source": "a", "speaker": "ann", "telephone": "alaw", "opus_kbps": 8, "packet_loss": 0})
    );
    assert_eq!(audio(&scratch, "out", 0).duration_s(), 1.0);
    assert!(power(audio(&scratch, "out", 3).to_f32().into_iter()) > 1e-5);
    corpus(&scratch, "verify out").exits(0);
}

#[test]
fn degrading_twice_keeps_the_clean_source_and_the_earlier_noise() {
    let scratch = source();
    corpus(&scratch, "degrade t.csv --snr clean,20 --out once").exits(0);
    assert_eq!(audio(&scratch, "once", 0), tone(300.0, 0.2, 1.0));
    let warning = corpus(&scratch, "degrade once --noise fan --snr 6 --out twice").exits(0).stderr;
    assert!(warning.contains("earlier noise"), "{warning}");
    assert_eq!(each(&scratch, "twice", "/tags/source"), json!(["a", "a", "b", "b"]));
    assert_eq!(each(&scratch, "twice", "/tags/earlier_snr_db"), json!([null, 20, null, 20]));
}

#[test]
fn silence_and_impossible_settings_are_refused() {
    let scratch = source();
    scratch.write("hush.wav", tone(300.0, 0.0, 1.0).to_wav());
    scratch.write("hush.csv", "audio,text\na.wav,one\nhush.wav,two\n");
    scratch.write("both.csv", "id,audio,text\nq1,gone.wav,a\nq2,hush.wav,b\nq3,hush.wav,c\n");
    let cases: [(&str, &[&str]); 10] = [
        ("both.csv", &["q1", "q2", "q3"]),
        ("t.csv --noise hush.wav", &["hush.wav", "silent"]),
        ("hush.csv", &["hush.wav", "silent"]),
        ("t.csv --noise pnik", &["pnik", "pink, fan, rumble"]),
        ("t.csv --snr -200", &["-200"]),
        ("t.csv --snr nan", &["NaN"]),
        ("t.csv --snr 6,6", &["twice"]),
        ("t.csv --opus 16000", &["kbit/s"]),
        ("t.csv --packet-loss 0.1", &["--opus"]),
        ("t.csv --silence-only 99999999", &["fewer"]),
    ];
    for (arguments, words) in cases {
        corpus(&scratch, &format!("degrade {arguments} --out out")).refused(words);
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn a_pause_has_its_length_and_noise_does_not_hide_where_the_speech_ends() {
    let scratch = Scratch::new();
    let (word, quiet) = (tone(300.0, 0.2, 0.5).to_f32(), vec![0.0; 1600]);
    let speech = [&word[..], &quiet, &word, &quiet, &quiet].concat();
    scratch.write("c/a.wav", Pcm::from_f32(&speech).to_wav());
    let segments = json!([{"start_s": 0, "end_s": 0.5}, {"start_s": 0.6, "end_s": 1.1}]);
    let recording = json!({"id": "a", "audio": "a.wav", "text": "a b", "segments": segments});
    scratch.write("c/corpus.json", json!({"recordings": [recording]}).to_string());
    corpus(&scratch, "degrade c --pause 0.4,900ms --snr clean,0 --out out").exits(0);
    let ms = |at| {
        let seconds = serde_json::from_value::<Vec<f64>>(each(&scratch, "out", at)).unwrap();
        Vec::from_iter(seconds.iter().map(|seconds| (seconds * 1e3).round() as u32))
    };
    assert_eq!(ms("/tags/pause_s"), [400, 400, 900, 900]);
    assert_eq!(ms("/speech_end_s"), [1400, 1400, 1900, 1900]);
    assert_eq!(ms("/segments/1/start_s"), [900, 900, 1400, 1400]);
    let pauses = audio(&scratch, "out", 2).pauses();
    assert_eq!((pauses.len(), pauses[0].start_s, pauses[0].end_s), (1, 0.5, 1.4));
    corpus(&scratch, "degrade c --pause 800 --out other").refused(&["--pause", "seconds"]);
}
