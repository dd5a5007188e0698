use std::f64::consts::TAU;
use std::path::Path;

use asrmark_audio::{AudioFile, Part, Pcm, Result, StoredAudio, collect};
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

pub const COMPRESSED: [&str; 7] =
    ["sweep.flac", "sweep.mp3", "sweep.m4a", "sweep.ogg", "sweep.opus", "sweep.webm", "sweep.mp4"];

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/audio/data").join(name))
        .unwrap()
}

pub fn open(bytes: &[u8]) -> Result<AudioFile> {
    AudioFile::from_bytes(bytes.to_vec().into())
}

pub fn decode_part(bytes: &[u8], part: Part) -> Result<Pcm> {
    Ok(collect(|sink| open(bytes)?.stream(&part, sink))?.0)
}

pub fn decode(bytes: &[u8]) -> Result<Pcm> {
    decode_part(bytes, Part::default())
}

pub fn stored(pcm: &Pcm) -> StoredAudio {
    StoredAudio::from_samples(pcm.samples()).unwrap()
}

pub fn loaded(audio: StoredAudio) -> Pcm {
    Pcm::from_samples(audio.blocks().flat_map(|block| block.unwrap().into_owned()).collect())
}

pub fn range(start_s: f64, end_s: f64) -> Part {
    Part { channel: None, start_s: Some(start_s), end_s: Some(end_s) }
}

pub fn tone(hz: f64, amplitude: f64, rate: u32, samples: usize) -> Vec<f32> {
    (0..samples)
        .map(|n| (amplitude * (TAU * hz * n as f64 / f64::from(rate)).sin()) as f32)
        .collect()
}

/// The signal that the fixtures encode.
pub fn sweep() -> Vec<f32> {
    let at = |t: f64| (0.5 * (TAU * (300.0 + 200.0 * t) * t).sin()) as f32;
    (0..16_000).map(|n| at(f64::from(n) / 16_000.0)).collect()
}

pub fn power(samples: &[f32]) -> f64 {
    samples.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>() / samples.len() as f64
}

pub fn difference(a: &[f32], b: &[f32]) -> Vec<f32> {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

pub fn decibels(ratio: f64) -> f64 {
    10.0 * ratio.log10()
}

/// How closely `heard` follows `wanted`, in dB.
pub fn fidelity_db(wanted: &[f32], heard: &[f32]) -> f64 {
    decibels(power(wanted) / power(&difference(wanted, heard)))
}

/// A function from a band in Hz to its share of the power.
pub fn spectrum(pcm: &Pcm) -> impl Fn(f64, f64) -> f64 + use<> {
    let mut bins: Vec<_> = pcm.to_f32().iter().map(|&x| Complex64::new(x.into(), 0.0)).collect();
    FftPlanner::new().plan_fft_forward(bins.len()).process(&mut bins);
    let duration_s = pcm.duration_s();
    let band = move |low: f64, high: f64| -> f64 {
        bins[(low * duration_s) as usize..(high * duration_s) as usize]
            .iter()
            .map(|bin| bin.norm_sqr())
            .sum()
    };
    move |low, high| band(low, high) / band(0.0, 8000.0)
}

/// A WAV file around `data`, with an odd-sized chunk before it.
pub fn wav(codec: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let frame = channels * bits / 8;
    let body = [
        &b"WAVEfmt \x10\0\0\0"[..],
        &codec.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(frame)).to_le_bytes(),
        &frame.to_le_bytes(),
        &bits.to_le_bytes(),
        b"note\x01\0\0\0x\0data",
        &(data.len() as u32).to_le_bytes(),
        data,
    ]
    .concat();
    [&b"RIFF"[..], &(body.len() as u32).to_le_bytes(), &body].concat()
}

pub fn float_wav(channels: u16, rate: u32, samples: &[f32]) -> Vec<u8> {
    wav(3, channels, rate, 32, bytemuck::cast_slice(samples))
}
