//! G.711 companding, and the telephone line built on it.

use crate::pcm::{FULL_SCALE, Pcm, SAMPLE_RATE, quantize};
use crate::resample::resample;

const LINE_RATE: u32 = 8_000;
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
pub fn telephone(pcm: &Pcm, law: Law) -> Pcm {
    let mut line = resample(&pcm.to_f32(), SAMPLE_RATE, LINE_RATE);
    for sample in &mut line {
        *sample = f32::from(law.expand(law.compress(quantize(*sample * FULL_SCALE)))) / FULL_SCALE;
    }
    Pcm::from_f32(&resample(&line, LINE_RATE, SAMPLE_RATE)[..pcm.samples().len()])
}
