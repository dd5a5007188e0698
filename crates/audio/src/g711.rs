//! G.711 companding, and the telephone line built on it.

use crate::error::Result;
use crate::pcm::{SAMPLE_RATE, TELEPHONE_RATE, rounded, to_f32};
use crate::resample::Resampler;
use crate::store::StoredAudio;

const MU_BIAS: i32 = 0x84;

/// µ-law is used in North America and Japan, A-law elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    Mu,
    A,
}

impl Law {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mu => "mulaw",
            Self::A => "alaw",
        }
    }

    pub(crate) fn expand(self, code: u8) -> i16 {
        let bits = match self {
            Self::Mu => !code,
            Self::A => code ^ 0xD5,
        };
        let (segment, step) = (bits >> 4 & 7, i32::from(bits & 15));
        let magnitude = match (self, segment) {
            (Self::Mu, _) => (((step << 3) + MU_BIAS) << segment) - MU_BIAS,
            (Self::A, 0) => (step << 4) + 8,
            (Self::A, _) => ((step << 4) + 0x108) << (segment - 1),
        };
        (if bits & 0x80 == 0 { magnitude } else { -magnitude }) as i16
    }

    pub(crate) fn compress(self, sample: i16) -> u8 {
        let sign = if sample < 0 { 0x80 } else { 0 };
        let magnitude = i32::from(sample).abs();
        let biased = if self == Self::Mu { magnitude + MU_BIAS } else { magnitude }.min(0x7FFF);
        let segment = (biased | 0x80).ilog2() - 7;
        let shift = if self == Self::A { segment.max(1) } else { segment } + 3;
        let bits = sign | (segment << 4) as u8 | (biased >> shift & 15) as u8;
        match self {
            Self::Mu => !bits,
            Self::A => bits ^ 0xD5,
        }
    }
}

/// The audio after a telephone line: 8 kHz, G.711, and back to 16 kHz at the same length.
pub fn telephone(speech: &StoredAudio, law: Law) -> Result<StoredAudio> {
    let mut down = Resampler::new(SAMPLE_RATE, TELEPHONE_RATE);
    let mut up = Resampler::new(TELEPHONE_RATE, SAMPLE_RATE);
    let mut heard = StoredAudio::default();
    let mut blocks = speech.blocks().peekable();
    while let Some(block) = blocks.next() {
        let is_last = blocks.peek().is_none();
        let through = |resampler: &mut Resampler, input: &[i16]| -> Vec<i16> {
            let mut output = Vec::new();
            resampler.push(&to_f32(input), &mut output);
            if is_last {
                resampler.finish(&mut output);
            }
            rounded(&output).collect()
        };
        let mut line = through(&mut down, &block?);
        line.iter_mut().for_each(|sample| *sample = law.expand(law.compress(*sample)));
        let mut samples = through(&mut up, &line);
        samples.truncate(speech.samples() - heard.samples());
        heard.push(&samples)?;
    }
    Ok(heard)
}
