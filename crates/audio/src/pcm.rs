use std::fmt;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use sha2::{Digest, Sha256};

use crate::activity::{self, Pause};
use crate::resample::resample;

const _: () = assert!(cfg!(target_endian = "little"), "samples are used as little-endian bytes");

/// The rate of prepared audio where no other is asked for, in Hz.
pub const SAMPLE_RATE: u32 = 16_000;
pub const TELEPHONE_RATE: u32 = 8_000;
pub const WAV_HEADER_BYTES: usize = 44;
pub(crate) const FULL_SCALE: f32 = 32_768.0;

/// Prepared audio: mono, signed 16-bit. Clones share the samples and their hash.
#[derive(Clone)]
pub struct Pcm(Arc<Shared>);

struct Shared {
    samples: Vec<i16>,
    rate: u32,
    sha256: OnceLock<String>,
}

impl Pcm {
    /// `rate` is in Hz, and above 0.
    pub fn new(samples: Vec<i16>, rate: u32) -> Self {
        Self(Arc::new(Shared { samples, rate, sha256: OnceLock::new() }))
    }

    /// From 16 kHz samples.
    pub fn from_samples(samples: Vec<i16>) -> Self {
        Self::new(samples, SAMPLE_RATE)
    }

    /// Rounds 16 kHz samples whose full scale is 1, clipping any beyond it.
    pub fn from_f32(samples: &[f32]) -> Self {
        Self::from_samples(rounded(samples).collect())
    }

    pub fn samples(&self) -> &[i16] {
        &self.0.samples
    }

    pub fn rate(&self) -> u32 {
        self.0.rate
    }

    /// The audio resampled, or shared if it is at that rate already.
    pub fn at_rate(&self, rate: u32) -> Self {
        if rate == self.rate() {
            return self.clone();
        }
        Self::new(rounded(&resample(&self.to_f32(), self.rate(), rate)).collect(), rate)
    }

    /// The samples with no header, shared rather than copied.
    pub fn le_bytes(&self) -> Bytes {
        Bytes::from_owner(self.clone())
    }

    /// SHA-256 of [`Self::le_bytes`] in lower-case hex, computed at the first call.
    pub fn sha256(&self) -> &str {
        self.0.sha256.get_or_init(|| sha256_hex(self.as_ref()))
    }

    pub fn duration_s(&self) -> f64 {
        seconds_at(self.samples().len() as u64, self.rate())
    }

    pub fn to_f32(&self) -> Vec<f32> {
        to_f32(self.samples())
    }

    pub fn to_wav(&self) -> Bytes {
        [&wav_header(self.samples().len() as u64, self.rate()), self.as_ref()].concat().into()
    }

    /// When the last speech ends; 0 for silence.
    pub fn speech_end_s(&self) -> f64 {
        activity::speech_end_s(self.at_rate(SAMPLE_RATE).samples()).min(self.duration_s())
    }

    /// The gaps of 0.3 s or more between stretches of speech.
    pub fn pauses(&self) -> Vec<Pause> {
        activity::pauses(self.at_rate(SAMPLE_RATE).samples())
    }
}

impl AsRef<[u8]> for Pcm {
    fn as_ref(&self) -> &[u8] {
        le_bytes(self.samples())
    }
}

impl PartialEq for Pcm {
    fn eq(&self, other: &Self) -> bool {
        self.rate() == other.rate() && self.samples() == other.samples()
    }
}

impl fmt::Debug for Pcm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Pcm({} samples at {} Hz, {})", self.samples().len(), self.rate(), self.sha256())
    }
}

/// The hash of [`Pcm::sha256`], for audio that is never whole in memory.
#[derive(Default)]
pub struct PcmHasher(Sha256);

impl PcmHasher {
    pub fn update(&mut self, samples: &[i16]) {
        self.0.update(le_bytes(samples));
    }

    pub fn finish(self) -> String {
        hex::encode(self.0.finalize())
    }
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn le_bytes(samples: &[i16]) -> &[u8] {
    bytemuck::cast_slice(samples)
}

/// The length of a number of 16 kHz samples.
pub fn seconds(samples: u64) -> f64 {
    seconds_at(samples, SAMPLE_RATE)
}

pub(crate) fn seconds_at(samples: u64, rate: u32) -> f64 {
    samples as f64 / f64::from(rate)
}

/// The header of a mono PCM16 WAV file.
pub fn wav_header(samples: u64, rate: u32) -> [u8; WAV_HEADER_BYTES] {
    let data_bytes = u32::try_from(samples * 2).unwrap_or(u32::MAX);
    let mut header = *b"RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....";
    let fields = [(4, data_bytes.saturating_add(36)), (24, rate), (28, rate * 2), (40, data_bytes)];
    for (at, value) in fields {
        header[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }
    header
}

pub(crate) fn to_f32(samples: &[i16]) -> Vec<f32> {
    samples.iter().map(|&sample| f32::from(sample) / FULL_SCALE).collect()
}

/// Samples whose full scale is 1, in 16 bits.
pub(crate) fn rounded(samples: &[f32]) -> impl Iterator<Item = i16> {
    samples.iter().map(|sample| quantize(sample * FULL_SCALE))
}

/// Rounds to the nearest 16-bit value, ties to even, and clips.
#[inline]
pub(crate) fn quantize(value: f32) -> i16 {
    // Adding 1.5 * 2^23 leaves the rounded value in the low bits. Unlike `round`, it vectorises.
    (value.clamp(-FULL_SCALE, FULL_SCALE - 1.0) + 12_582_912.0).to_bits() as i16
}
