//! Voices: `piper:NAME` and `espeak:NAME`.

pub mod espeak;
mod piper;

use std::path::Path;

use asrmark_audio::{Pcm, SAMPLE_RATE};
use asrmark_formats::excerpt;
use asrmark_hub::Progress;
use asrmark_types::Language;
use piper::{Piper, PiperFiles, phonemize};
use serde_json::{Value, json};

use crate::{Error, Result};

/// 3 dB under full scale, for every voice alike.
const PEAK: f32 = 0.7;
const QUIETEST_PEAK: f32 = 0.001;
/// Silence at each end, as a person's recording has.
const MARGIN_SAMPLES: usize = SAMPLE_RATE as usize * 15 / 100;

/// A voice whose files are on this machine.
pub struct Voice {
    pub name: String,
    /// Its name in espeak-ng, such as `ru+f3` or `en-us`.
    espeak_voice: String,
    /// `None` for the few of espeak-ng's languages that have no ISO 639 code.
    pub language: Option<Language>,
    piper: Option<PiperFiles>,
}

impl Voice {
    /// Finds or downloads the voice. A file's path is relative to `folder`.
    pub fn locate(name: &str, folder: &Path, progress: Progress) -> Result<Self> {
        let (kind, target) = name.split_once(':').unwrap_or_default();
        let piper = match kind.to_lowercase().as_str() {
            "piper" => Some(PiperFiles::locate(target, folder, progress)?),
            "espeak" => None,
            _ => {
                return Err(Error::voice(name, "write piper:NAME, piper:FILE.onnx or espeak:NAME"));
            }
        };
        let espeak_voice = piper.as_ref().map_or(target, |files| &files.config.espeak.voice);
        let tag = espeak::language_of(espeak_voice)?.ok_or_else(|| {
            let cause = format!(
                "espeak-ng has no voice {espeak_voice:?}; `espeak-ng --voices` lists them, and \
                 `espeak-ng --voices=variant` what may follow a +"
            );
            Error::voice(name, cause)
        })?;
        let language = tag.split('-').next().and_then(|code| code.parse().ok());
        Ok(Self { name: name.to_owned(), espeak_voice: espeak_voice.to_owned(), language, piper })
    }

    pub fn load(&self, seed: u64) -> Result<Speaker<'_>> {
        let piper = self.piper.as_ref().map(|files| Piper::load(files, seed)).transpose();
        Ok(Speaker { voice: self, piper: piper.map_err(|cause| Error::voice(&self.name, cause))? })
    }
}

/// A voice with its model in memory.
pub struct Speaker<'a> {
    pub voice: &'a Voice,
    piper: Option<Piper<'a>>,
}

impl Speaker<'_> {
    pub fn say(&self, text: &str) -> Result<Pcm> {
        let Voice { name, espeak_voice, .. } = self.voice;
        let fault = |cause| Error::voice(name, format!("cannot say {}: {cause}", excerpt(text)));
        let samples = match &self.piper {
            Some(piper) => piper.speak(&phonemize(espeak_voice, text)?).map_err(fault)?,
            None => espeak::speak(espeak_voice, text)?,
        };
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        if peak < QUIETEST_PEAK {
            return Err(fault(
                "it came out silent; choose a voice of the phrase's language".into(),
            ));
        }
        let margin = [0.0; MARGIN_SAMPLES];
        let scaled: Vec<_> = samples.iter().map(|sample| sample * PEAK / peak).collect();
        Ok(Pcm::from_f32(&[&margin[..], &scaled, &margin].concat()))
    }

    /// What a corpus's provenance says of it.
    pub fn provenance(&self) -> Value {
        let piper = self.piper.as_ref();
        json!({
            "name": self.voice.name,
            "model_sha256": piper.map(|piper| &piper.model_sha256),
            "config_sha256": piper.map(|piper| &piper.files.config_sha256),
            "revision": piper.map(|piper| &piper.files.revision),
        })
    }

    /// A warning about sounds that the voice has had to leave out so far.
    pub fn skipped_sounds(&self) -> Option<String> {
        let skipped = self.piper.as_ref()?.skipped.lock().expect("no holder panics");
        let name = &self.voice.name;
        (!skipped.is_empty()).then(|| {
            format!("voice {name} does not know the phoneme symbols {skipped:?}, and left them out")
        })
    }
}
