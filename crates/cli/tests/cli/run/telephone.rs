//! `--sample-rate 8000`.

use std::time::Duration;

use asrmark_core::audio::{Pcm, sha256_hex};
use asrmark_core::measure::loopback::{Behaviour, Loopback};
use serde_json::json;

use super::{TEXT, lines, scratch_with};
use crate::support::Scratch;

/// Writes the hash of the WAV file that it is given.
const HASHER: &str = "sum=command:sha256sum";

fn telephone_corpus() -> (Scratch, Pcm) {
    let (scratch, call) = (Scratch::new(), Pcm::new((0..4000).map(|at| at * 7).collect(), 8000));
    scratch.write("c/a.wav", call.to_wav());
    // A corpus's hashes are of 16 kHz audio, in a run at any rate.
    let hash = asrmark_core::audio::decode_bytes(call.to_wav()).unwrap().sha256().to_owned();
    let recording = json!({"id": "a", "audio": "a.wav", "text": TEXT, "pcm_sha256": hash});
    scratch.write("c/corpus.json", json!({"recordings": [recording]}).to_string());
    (scratch, call)
}

#[test]
fn telephone_audio_is_sent_bit_for_bit_and_ranked_apart() {
    let (scratch, call) = telephone_corpus();
    let run = |flags: &str| scratch.run(format!("run --corpus c --json {flags}").split(' '));
    let flags = format!("--out out --sample-rate 8000 --engine {HASHER}");
    let outcome = run(&flags).exits(0);
    assert!(!outcome.stderr.contains("resampled"), "{}", outcome.stderr);
    assert_eq!(outcome.json()["run"]["sample_rate_hz"], 8000);
    let attempt = &lines(&scratch, "attempt")[0];
    assert!(attempt["text"].as_str().unwrap().starts_with(&sha256_hex(&call.to_wav())));
    assert_eq!(attempt["sent"]["pcm_sha256"], call.sha256());
    assert!(scratch.read("out/report.md").contains("8000 Hz"));
    run(&flags).exits(0);

    run(&format!("--out out --engine {HASHER}")).refused(&["sample rate is 16000 Hz, not 8000 Hz"]);
    run(&format!("{flags} --codec opus")).refused(&["--codec opus"]);
    run("--sample-rate 44100").refused(&["8000"]);
    run("--out wide --engine wide=command:sha256sum").exits(0);
    let both = scratch.run("report out wide --corpus c --json".split(' ')).json();
    assert_eq!(both["engines"].as_array().unwrap().len(), 1);
    assert!(both["apart"].to_string().contains("sample rate is"), "{}", both["apart"]);
}

#[test]
fn other_audio_is_resampled_and_named() {
    let scratch = scratch_with(&[500]);
    scratch.write(
        "BENCH.toml",
        format!("corpus = 'c'\nout = 'out'\nsample_rate = 8000\nengines = ['{HASHER}']"),
    );
    let outcome = scratch.run(["run", "BENCH.toml"]).exits(0);
    assert!(outcome.stderr.contains("resampled: r0"), "{}", outcome.stderr);
}

#[test]
fn a_live_turn_takes_as_long_as_its_audio() {
    let (scratch, call) = telephone_corpus();
    let partial_every = Some(Duration::from_millis(250));
    let engine =
        Loopback::start(Behaviour { text: TEXT.into(), partial_every, ..Behaviour::default() })
            .unwrap();
    let flags = "live --corpus c --out out --sample-rate 8000 --engine";
    scratch.run(format!("{flags} a=linto:ws://{}", engine.address).split(' ')).exits(0);
    let attempt = &lines(&scratch, "attempt")[0];
    let at = |name: &str| attempt["live"][name].as_u64().unwrap();
    assert_eq!(at("audio_end_ns") - at("audio_start_ns"), 500_000_000);
    assert_eq!(attempt["sent"]["bytes_sha256"], call.at_rate(16_000).sha256());
    // Two partial texts show that half a second arrived at the 16 kHz that LinTO takes.
    assert_eq!(lines(&scratch, "event").len(), 3);
}
