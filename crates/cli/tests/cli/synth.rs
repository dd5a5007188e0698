use std::collections::BTreeMap;
use std::fs;

use asrmark_core::audio::{Part, decode_file};
use asrmark_testing::{has_piper_voice, has_program, has_whisper};
use serde_json::{Value, json};

use crate::support::{Finished, Scratch};

const PIPER_RECIPE: &str = r#"
voices = ["piper:en_US-ljspeech-medium"]
phrases = ["Open the QQQ and close the door.", "Good morning."]
[terms]
QQQ = "window"
"#;

fn synth(scratch: &Scratch, arguments: &str) -> Finished {
    scratch.run(["corpus", "synth"].into_iter().chain(arguments.split(' ')))
}

fn manifest(scratch: &Scratch, folder: &str) -> Value {
    serde_json::from_str(&scratch.read(&format!("{folder}/corpus.json"))).unwrap()
}

fn recordings(corpus: &Value) -> &Vec<Value> {
    corpus["recordings"].as_array().unwrap()
}

#[test]
fn piper_says_the_spoken_form_and_the_reference_keeps_the_written_one() {
    if !has_piper_voice() || !has_whisper("openai/whisper-tiny") {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("r.toml", PIPER_RECIPE);
    synth(&scratch, "r.toml").exits(0);
    let corpus = manifest(&scratch, "r");
    assert_eq!(recordings(&corpus)[0]["text"], "Open the QQQ and close the door.");
    assert_eq!((&corpus["language"], &corpus["synthetic"]), (&json!("en"), &json!(true)));
    let voice = &corpus["provenance"]["synth"]["voices"][0];
    assert_eq!(voice["model_sha256"].as_str().unwrap().len(), 64);

    let engine = "tiny=whisper:openai/whisper-tiny";
    let run = scratch.run(["run", "--corpus", "r", "--engine", engine, "--warmup", "0", "--json"]);
    let tiny = &run.exits(0).json()["engines"][0];
    assert_eq!((&tiny["terms"]["spoken"], &tiny["wer"]["errors"]), (&json!(1), &json!(1)));
}

#[test]
fn a_seed_gives_the_same_bytes_on_any_number_of_threads() {
    if !has_piper_voice() {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("r.toml", PIPER_RECIPE);
    for (out, seed, threads) in [("a", "7", "1"), ("b", "7", "3"), ("c", "8", "3")] {
        let mut command = scratch.command();
        command.args(["corpus", "synth", "r.toml", "--out", out, "--seed", seed]);
        Finished::of(command.env("RAYON_NUM_THREADS", threads)).exits(0);
    }
    let audio = |out| fs::read(scratch.path(&format!("{out}/audio/r01.wav"))).unwrap();
    assert_eq!(scratch.read("a/corpus.json"), scratch.read("b/corpus.json"));
    assert!(audio("a") == audio("b") && audio("a") != audio("c"));
}

#[test]
fn russian_and_persian_control_corpora_have_the_control_shape() {
    if !has_program("espeak-ng") {
        return;
    }
    let scratch = Scratch::new();
    for language in ["ru", "fa"] {
        let name = format!("control-{language}");
        synth(&scratch, &format!("{name} --voice espeak:{language} --voice espeak:{language}+f3"))
            .exits(0);
        scratch.run(["corpus", "verify", &name]).exits(0);
        let mut levels = BTreeMap::new();
        for recording in recordings(&manifest(&scratch, &name)) {
            *levels.entry(recording["tags"]["snr_db"].to_string()).or_insert(0) += 1;
        }
        assert_eq!(json!(levels), json!({"null": 2, "20": 2, "12": 2, "6": 2, "0": 2}));
    }
}

#[test]
fn crossed_recordings_differ_only_in_their_noise() {
    if !has_program("espeak-ng") {
        return;
    }
    let scratch = Scratch::new();
    let recipe =
        "voices = ['espeak:en']\nnoises = ['fan']\nsnr_db = ['clean', 30, 20]\nphrases = ['Go on']";
    scratch.write("r.toml", recipe);
    synth(&scratch, "r.toml --cross").exits(0);
    let [clean, at_30, at_20] = [1, 2, 3].map(|number| {
        decode_file(&scratch.path(&format!("r/audio/r0{number}.wav")), &Part::default())
            .unwrap()
            .to_f32()
    });
    let noise = |mix: &[f32]| mix.iter().zip(&clean).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
    assert!((10.0 * (noise(&at_20) / noise(&at_30)).log10() - 10.0).abs() < 0.1);
}

#[test]
fn a_voice_that_cannot_be_had_is_never_replaced() {
    if !has_program("espeak-ng") {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("lone.onnx", "not a model");
    for (voice, expected) in [
        ("espeak:ru+nobody", "espeak-ng --voices"),
        ("espeak:ru-xx", "espeak-ng --voices"),
        ("piper:irina", "en_US-ljspeech-medium"),
        ("piper:gone.onnx", "gone.onnx"),
        ("piper:lone.onnx", "lone.onnx.json"),
        ("irina", "piper:NAME"),
    ] {
        synth(&scratch, &format!("control-ru --voice espeak:ru --voice {voice}"))
            .refused(&[voice, expected]);
    }
    let mut offline = scratch.command();
    offline.env("HF_HUB_CACHE", scratch.path("empty")).env("HF_HUB_OFFLINE", "1");
    Finished::of(offline.args(["corpus", "synth", "control-ru"])).refused(&["irina", "--voice"]);
    assert!(!scratch.path("control-ru").exists());
}

#[test]
fn a_missing_espeak_ng_says_how_to_install_it() {
    let scratch = Scratch::new();
    let mut command = scratch.command();
    command.args(["corpus", "synth", "control-en"]).env("PATH", scratch.path("nothing"));
    Finished::of(&mut command).refused(&["apt install espeak-ng"]);
}

#[test]
fn a_corpus_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.write("out/corpus.json", "mine");
    synth(&scratch, "control-en --out out").refused(&["already exists"]);
    assert_eq!(scratch.read("out/corpus.json"), "mine");
}
