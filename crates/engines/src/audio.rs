//! One recording in every form that an engine may ask for.

use std::sync::{Arc, OnceLock};

use asrmark_audio::{Pcm, SAMPLE_RATE, sha256_hex};
use bytes::Bytes;

/// The form in which audio leaves for an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Mono PCM16 WAV, whose header states the audio's own rate.
    Wav,
    /// Ogg Opus.
    Opus,
    /// Bare 16-bit samples at 16 kHz, resampled if the audio has another rate.
    Pcm,
    /// Bare 16-bit samples at the audio's own rate, for a protocol that tells its engine the rate.
    PcmAtOwnRate,
    /// Bare 16-bit samples at 24 kHz, the only PCM that the Realtime protocol takes.
    Pcm24k,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Format::Wav => "wav",
            Format::Opus => "opus",
            Format::Pcm | Format::PcmAtOwnRate => "pcm",
            Format::Pcm24k => "pcm-24k",
        }
    }

    /// The rate in Hz at which audio of `own_rate` leaves.
    pub fn rate(self, own_rate: u32) -> u32 {
        match self {
            Format::Pcm => SAMPLE_RATE,
            Format::Pcm24k => 24_000,
            Format::Wav | Format::Opus | Format::PcmAtOwnRate => own_rate,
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
    /// The rate of the samples, in Hz.
    pub rate: u32,
}

impl Payload {
    fn file(format: Format, bytes: Bytes, rate: u32) -> Self {
        Payload { format, sha256: sha256_hex(&bytes), bytes, rate }
    }

    fn bare(format: Format, pcm: &Pcm) -> Self {
        Payload { format, bytes: pcm.le_bytes(), sha256: pcm.sha256().to_owned(), rate: pcm.rate() }
    }
}

/// What every engine is to hear. Clones share the forms, each of which is made and hashed once.
#[derive(Clone)]
pub struct Audio(Arc<Forms>);

struct Forms {
    pcm: Pcm,
    opus: Option<Payload>,
    wav: OnceLock<Payload>,
    at_16k: OnceLock<Pcm>,
    bare: OnceLock<Payload>,
    bare_16k: OnceLock<Payload>,
    bare_24k: OnceLock<Payload>,
}

impl Audio {
    pub fn new(pcm: Pcm) -> Self {
        Self::with_forms(pcm, None)
    }

    /// Ogg Opus for the engines that take it, and those packets decoded for the rest.
    pub fn opus(ogg: Bytes, decoded: Pcm) -> Self {
        let ogg = Payload::file(Format::Opus, ogg, decoded.rate());
        Self::with_forms(decoded, Some(ogg))
    }

    fn with_forms(pcm: Pcm, opus: Option<Payload>) -> Self {
        let (wav, at_16k, bare, bare_16k, bare_24k) = Default::default();
        Audio(Arc::new(Forms { pcm, opus, wav, at_16k, bare, bare_16k, bare_24k }))
    }

    pub fn pcm(&self) -> &Pcm {
        &self.0.pcm
    }

    /// The samples of [`Format::Pcm`].
    pub(crate) fn at_16_khz(&self) -> &Pcm {
        self.0.at_16k.get_or_init(|| self.0.pcm.at_rate(SAMPLE_RATE))
    }

    /// Whether [`Audio::payload`] has nothing left to compute.
    pub fn has(&self, format: Format) -> bool {
        match format {
            Format::Opus if self.0.opus.is_some() => true,
            Format::Opus | Format::Wav => self.0.wav.get().is_some(),
            Format::PcmAtOwnRate => self.0.bare.get().is_some(),
            Format::Pcm => self.0.bare_16k.get().is_some(),
            Format::Pcm24k => self.0.bare_24k.get().is_some(),
        }
    }

    /// The audio in `format`. Asking for Opus gives WAV unless the audio was made with [`Audio::opus`].
    pub fn payload(&self, format: Format) -> &Payload {
        let Forms { pcm, opus, wav, bare, bare_16k, bare_24k, .. } = &*self.0;
        match (format, opus) {
            (Format::Opus, Some(opus)) => opus,
            (Format::Opus | Format::Wav, _) => {
                wav.get_or_init(|| Payload::file(Format::Wav, pcm.to_wav(), pcm.rate()))
            }
            (Format::PcmAtOwnRate, _) => bare.get_or_init(|| Payload::bare(format, pcm)),
            (Format::Pcm, _) => bare_16k.get_or_init(|| Payload::bare(format, self.at_16_khz())),
            (Format::Pcm24k, _) => bare_24k.get_or_init(|| Payload::bare(format, &at_24_khz(pcm))),
        }
    }
}

fn at_24_khz(pcm: &Pcm) -> Pcm {
    let rate = Format::Pcm24k.rate(pcm.rate());
    let mut samples = pcm.at_rate(rate).samples().to_vec();
    samples.resize(pcm.samples().len() * rate as usize / pcm.rate() as usize, 0);
    Pcm::new(samples, rate)
}

/// The length of `bytes` of bare samples.
pub(crate) fn seconds_in(bytes: u64, rate: u32) -> f64 {
    (bytes / 2) as f64 / f64::from(rate)
}
