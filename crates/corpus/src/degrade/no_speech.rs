//! Recordings with nothing said, in which any text is invented.

use std::ops::Range;

use asrmark_audio::{self as audio, SAMPLE_RATE, StoredAudio, noise_alone};
use rayon::prelude::*;
use serde_json::Value;

use super::{DegradeSettings, Line, Plan};
use crate::condition::{NamedNoise, seed_for};
use crate::error::{Error, Result};
use crate::{CorpusWriter, Recording, Tags};

/// About as loud as noise is under ordinary speech at 6 dB.
const NOISE_DBFS: f64 = -30.0;
const LENGTHS_MS: Range<u64> = 3_000..10_000;

pub(super) fn add(
    plan: &Plan,
    settings: &DegradeSettings,
    corpus_name: &str,
    writer: &CorpusWriter,
) -> Result<Vec<Recording>> {
    let mut wanted: Vec<_> =
        (1..=settings.silence_only).map(|number| (format!("silence-{number}"), None)).collect();
    for noise in &plan.noises {
        wanted.extend(
            (1..=settings.noise_only)
                .map(|number| (format!("{}-only-{number}", noise.name), Some(&**noise))),
        );
    }
    let on_each_line = wanted.par_iter().flat_map_iter(|(name, noise)| {
        let seed = seed_for(plan.seed, &[corpus_name, name]);
        plan.lines.iter().map(move |line| {
            let sent = sound(*noise, seed).map_err(Error::Noise)?;
            let heard = line.apply(&sent, seed).map_err(Error::Noise)?;
            writer.add(describe(name, *noise, line), &heard.unwrap_or(sent))
        })
    });
    on_each_line.collect()
}

fn sound(noise: Option<&NamedNoise>, seed: u64) -> audio::Result<StoredAudio> {
    let length_ms = LENGTHS_MS.start + seed % (LENGTHS_MS.end - LENGTHS_MS.start);
    let samples = (length_ms * u64::from(SAMPLE_RATE) / 1000) as usize;
    match noise {
        Some(noise) => noise_alone(&noise.sound, samples, NOISE_DBFS, seed),
        None => StoredAudio::from_samples(&vec![0; samples]),
    }
}

fn describe(name: &str, noise: Option<&NamedNoise>, line: &Line) -> Recording {
    let mut tags = Tags::from([
        ("no_speech".into(), if noise.is_some() { "noise" } else { "silence" }.into()),
        ("noise".into(), noise.map(|noise| noise.name.as_str()).into()),
        ("snr_db".into(), Value::Null),
        ("source".into(), name.into()),
    ]);
    line.tag(&mut tags);
    let id = line.labels().fold(name.to_owned(), |id, label| format!("{id}_{label}"));
    Recording { id, text: Some(String::new()), tags, ..Recording::default() }
}
