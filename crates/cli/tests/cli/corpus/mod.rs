mod cut;
mod degrade;
mod import;
mod layouts;
mod mixdown;
mod segments;
mod verify;

use asrmark_core::audio::{Part, Pcm, decode_file};
use serde_json::Value;

use crate::support::{Finished, Scratch};

fn tone(hz: f32, amplitude: f32, seconds: f32) -> Pcm {
    let at = |n: u32| amplitude * (std::f32::consts::TAU * hz * n as f32 / 16_000.0).sin();
    Pcm::from_f32(&(0..(seconds * 16_000.0) as u32).map(at).collect::<Vec<_>>())
}

/// Runs `asrmark corpus` with space-separated arguments.
fn corpus(scratch: &Scratch, arguments: &str) -> Finished {
    scratch.run(["corpus"].into_iter().chain(arguments.split(' ')))
}

fn manifest(scratch: &Scratch, folder: &str) -> Value {
    serde_json::from_str(&scratch.read(&format!("{folder}/corpus.json"))).unwrap()
}

/// What a JSON pointer finds in each recording.
fn each(scratch: &Scratch, folder: &str, pointer: &str) -> Value {
    let manifest = manifest(scratch, folder);
    let recordings = manifest["recordings"].as_array().unwrap();
    recordings
        .iter()
        .map(|recording| recording.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

fn audio(scratch: &Scratch, folder: &str, index: usize) -> Pcm {
    let name = each(scratch, folder, "/audio")[index].as_str().unwrap().to_owned();
    decode_file(&scratch.path(folder).join(name), &Part::default()).unwrap()
}

/// A scratch folder with `a.wav` (1 s) and `b.wav` (2 s) under `prefix`.
fn two_files(prefix: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(&format!("{prefix}a.wav"), tone(300.0, 0.2, 1.0).to_wav());
    scratch.write(&format!("{prefix}b.wav"), tone(410.0, 0.2, 2.0).to_wav());
    scratch
}
