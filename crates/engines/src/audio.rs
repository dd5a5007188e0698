//! One recording in every form that an engine may ask for.

use std::sync::{Arc, OnceLock};

use asrmark_audio::{Pcm, SAMPLE_RATE, resample, sha256_hex};
use bytes::Bytes;

/// The form in which audio leaves for an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Mono PCM16 16 kHz WAV.
    Wav,
    /// Ogg Opus.
    Opus,
    /// Bare 16-bit samples at 16 kHz.
    Pcm,
    /// Bare 16-bit samples at 24 kHz, the only PCM that the Realtime protocol takes.
    Pcm24k,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Format::Wav => "wav",
            Format::Opus => "opus",
            Format::Pcm => "pcm",
            Format::Pcm24k => "pcm-24k",
        }
    }

    pub(crate) fn content_type(self) -> &'static str {
        if self == Format::Opus { "audio/ogg" } else { "audio/wav" }
    }

    pub(crate) fn file_name(self) -> &'static str {
        if self == Format::Opus { "audio.ogg" } else { "audio.wav" }
    }
}

/// Bytes that go to an engine, with their hash.
#[derive(Clone, Debug)]
pub struct Payload {
    pub format: Format,
    pub bytes: Bytes,
    pub sha256: String,
}

impl Payload {
    fn new(format: Format, bytes: Bytes) -> Self {
        Payload { format, sha256: sha256_hex(&bytes), bytes }
    }
}

/// What every engine is to hear. Clones share the forms, each of which is made and hashed once.
#[derive(Clone)]
pub struct Audio(Arc<Forms>);

struct Forms {
    pcm: Pcm,
    opus: Option<Payload>,
    wav: OnceLock<Payload>,
    bare: OnceLock<Payload>,
    bare_24k: OnceLock<Payload>,
}

impl Audio {
    pub fn new(pcm: Pcm) -> Self {
        Self::with_forms(pcm, None)
    }

    /// Ogg Opus for the engines that take it, and those packets decoded for the rest.
    pub fn opus(ogg: Bytes, decoded: Pcm) -> Self {
        Self::with_forms(decoded, Some(Payload::new(Format::Opus, ogg)))
    }

    fn with_forms(pcm: Pcm, opus: Option<Payload>) -> Self {
        let (wav, bare, bare_24k) = Default::default();
        Audio(Arc::new(Forms { pcm, opus, wav, bare, bare_24k }))
    }

    pub fn pcm(&self) -> &Pcm {
        &self.0.pcm
    }

    /// Whether [`Audio::payload`] has nothing left to compute.
    pub fn has(&self, format: Format) -> bool {
        match format {
            Format::Opus if self.0.opus.is_some() => true,
            Format::Opus | Format::Wav => self.0.wav.get().is_some(),
            Format::Pcm => self.0.bare.get().is_some(),
            Format::Pcm24k => self.0.bare_24k.get().is_some(),
        }
    }

    /// The audio in `format`. Asking for Opus gives WAV unless the audio was made with [`Audio::opus`].
    pub fn payload(&self, format: Format) -> &Payload {
        let Forms { pcm, opus, wav, bare, bare_24k } = &*self.0;
        match (format, opus) {
            (Format::Opus, Some(opus)) => opus,
            (Format::Opus | Format::Wav, _) => {
                wav.get_or_init(|| Payload::new(Format::Wav, pcm.to_wav()))
            }
            (Format::Pcm, _) => bare.get_or_init(|| Payload {
                format,
                bytes: pcm.le_bytes(),
                sha256: pcm.sha256().to_owned(),
            }),
            (Format::Pcm24k, _) => bare_24k.get_or_init(|| Payload::new(format, at_24_khz(pcm))),
        }
    }
}

fn at_24_khz(pcm: &Pcm) -> Bytes {
    let mut samples = resample(&pcm.to_f32(), SAMPLE_RATE, 24_000);
    samples.resize(pcm.samples().len() * 3 / 2, 0.0);
    Pcm::from_f32(&samples).le_bytes()
}
