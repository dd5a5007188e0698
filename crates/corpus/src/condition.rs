//! Noise at an SNR, as `corpus degrade` and `corpus synth` apply and label it.

use std::path::Path;
use std::sync::Arc;

use asrmark_audio::{
    self as audio, Mixer, Noise, NoiseKind, Part, Pcm, StoredAudio, decode_file, sha256_hex,
};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::model::{Tags, number_tag};

const SNRS_DB: std::ops::RangeInclusive<f64> = -30.0..=80.0;

/// A seed for one use, so that no recording's randomness depends on the others or their order.
pub fn seed_for(seed: u64, uses: &[&str]) -> u64 {
    let hash = sha256_hex(format!("{seed}\0{}", uses.join("\0")).as_bytes());
    u64::from_str_radix(&hash[..16], 16).expect("a hash is hex")
}

/// A noise and the name that tags give it.
pub struct NamedNoise {
    pub name: String,
    pub(crate) sound: Noise,
    /// The PCM hash of a user's file.
    sha256: Option<String>,
}

impl NamedNoise {
    /// `pink`, `fan`, `rumble`, or the path of an audio file, relative to `folder`.
    pub fn load(name: &str, folder: &Path, seed: u64) -> Result<Arc<Self>> {
        if let Some(kind) = NoiseKind::named(name) {
            let sound = Noise::synthetic(kind, seed_for(seed, &[kind.name()]));
            return Ok(Arc::new(Self { name: kind.name().into(), sound, sha256: None }));
        }
        let path = folder.join(name);
        if !path.exists() {
            let message = format!(
                "there is no noise `{name}`; give pink, fan, rumble or the path of an audio file"
            );
            return Err(Error::Setting(message));
        }
        let pcm = decode_file(&path, &Part::default()).map_err(Error::Noise)?;
        let sound = Noise::recorded(&pcm).map_err(|error| Error::Noise(error.in_file(&path)))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Arc::new(Self { name, sound, sha256: Some(pcm.sha256().into()) }))
    }

    /// What a corpus's provenance says of it.
    pub fn provenance(&self) -> Value {
        json!({"name": self.name, "pcm_sha256": self.sha256})
    }
}

/// Clean speech, or speech in a noise at an SNR.
#[derive(Clone)]
pub struct Condition(Option<(Arc<NamedNoise>, f64)>);

impl Condition {
    pub const CLEAN: Self = Self(None);

    pub fn noisy(noise: &Arc<NamedNoise>, snr_db: f64) -> Result<Self> {
        if !SNRS_DB.contains(&snr_db) {
            let (lowest, highest) = SNRS_DB.into_inner();
            return Err(Error::Setting(format!(
                "an SNR is from {lowest} to {highest} dB, not {snr_db}"
            )));
        }
        Ok(Self(Some((Arc::clone(noise), snr_db))))
    }

    pub fn is_clean(&self) -> bool {
        self.0.is_none()
    }

    /// For ids: `clean`, or such as `pink-12dB`.
    pub fn label(&self) -> String {
        self.0
            .as_ref()
            .map_or("clean".into(), |(noise, snr_db)| format!("{}-{snr_db}dB", noise.name))
    }

    /// Sets `noise` and `snr_db`; both are `null` when clean.
    pub fn tag(&self, tags: &mut Tags) {
        tags.insert("noise".into(), self.0.as_ref().map(|(noise, _)| noise.name.as_str()).into());
        tags.insert("snr_db".into(), self.0.as_ref().map(|(_, snr_db)| number_tag(*snr_db)).into());
    }

    /// The same `seed` and `source` take the same stretch of noise at every SNR, so that only the
    /// level differs between them. The error does not name the recording.
    pub fn apply(&self, speech: &Pcm, seed: u64, source: &str) -> audio::Result<StoredAudio> {
        let speech = StoredAudio::from_samples(speech.samples())?;
        let noisy = self.mix(&mut None, &speech, seed, source)?;
        Ok(noisy.unwrap_or(speech))
    }

    /// As [`Self::apply`], or `None` when clean. `last` keeps the mixer, to be used again for the
    /// same speech and noise at another SNR.
    pub(crate) fn mix<'a>(
        &'a self,
        last: &mut Option<(&'a str, Mixer<'a>)>,
        speech: &'a StoredAudio,
        seed: u64,
        source: &str,
    ) -> audio::Result<Option<StoredAudio>> {
        let Some((noise, snr_db)) = &self.0 else { return Ok(None) };
        let mixer = match last.take() {
            Some((name, mixer)) if name == noise.name => mixer,
            _ => Mixer::new(speech, &noise.sound, seed_for(seed, &[&noise.name, source]))?,
        };
        last.insert((&noise.name, mixer)).1.at(*snr_db).map(Some)
    }
}
