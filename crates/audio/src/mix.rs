//! Speech and noise at a signal-to-noise ratio.

use crate::activity::active_power;
use crate::error::{Error, Result};
use crate::noise::{Noise, Stretch};
use crate::pcm::{FULL_SCALE, Pcm, quantize};

/// The highest sample of a mix that had to be scaled down.
const CEILING: f32 = 0.99 * FULL_SCALE;
/// Below this mean square, rounding to 16 bits changes a signal's power by over 0.005 dB.
const ROUNDING_MATTERS: f64 = 75.0;
/// 0.02 dB as a ratio of powers.
const TOLERANCE: f64 = 0.0046;
const CORRECTIONS: usize = 40;

/// Speech in noise.
#[derive(Debug)]
pub struct Mix {
    pub pcm: Pcm,
    /// What the whole was multiplied by so as not to clip; 1 for most.
    pub scale: f32,
}

/// Speech and one stretch of noise, measured once and mixed at any number of levels.
pub struct Mixer<'a> {
    speech: &'a [i16],
    speech_power: f64,
    noise: Stretch<'a>,
}

impl<'a> Mixer<'a> {
    /// `seed` picks the stretch of noise. Silent speech is refused.
    pub fn new(speech: &'a Pcm, noise: &'a Noise, seed: u64) -> Result<Self> {
        let speech = speech.samples();
        let speech_power = active_power(speech).ok_or(Error::Silent)?;
        Ok(Self { speech, speech_power, noise: noise.stretch(speech.len(), seed) })
    }

    /// `snr_db` is the power of the active speech over the power of the noise, as written.
    pub fn at(&self, snr_db: f64) -> Result<Mix> {
        let wanted = self.speech_power / libm::exp10(snr_db / 10.0);
        let mut gain = (wanted / self.noise.power).sqrt();
        for _ in 0..CORRECTIONS {
            let mix = self.with_gain(gain as f32);
            let squared_scale = f64::from(mix.scale * mix.scale);
            if wanted * squared_scale > ROUNDING_MATTERS {
                return Ok(mix);
            }
            let excess = self.added_power(&mix) / (wanted * squared_scale);
            if (excess - 1.0).abs() < TOLERANCE {
                return Ok(mix);
            }
            // Short steps: near one bit, the rounded power grows much faster than the gain.
            gain /= excess.clamp(0.1, 10.0).sqrt().sqrt().sqrt();
        }
        Err(Error::TooQuiet(snr_db))
    }

    fn with_gain(&self, gain: f32) -> Mix {
        let (samples, peak) = self.render(gain, 1.0);
        if peak < FULL_SCALE - 1.0 {
            return Mix { pcm: Pcm::from_samples(samples), scale: 1.0 };
        }
        drop(samples);
        let scale = CEILING / peak;
        Mix { pcm: Pcm::from_samples(self.render(gain, scale).0), scale }
    }

    /// The rounded mix, and its peak before rounding.
    fn render(&self, gain: f32, scale: f32) -> (Vec<i16>, f32) {
        let mut samples = self.speech.to_vec();
        // The bits of positive floats sort as the floats do, and an integer maximum vectorises.
        let (mut peak_bits, mut at) = (0, 0);
        for piece in &self.noise.pieces {
            for (sample, noise) in samples[at..].iter_mut().zip(*piece) {
                let sum = (f32::from(*sample) + gain * noise) * scale;
                peak_bits = peak_bits.max(sum.abs().to_bits() as i32);
                *sample = quantize(sum);
            }
            at += piece.len();
        }
        (samples, f32::from_bits(peak_bits as u32))
    }

    fn added_power(&self, mix: &Mix) -> f64 {
        let added = mix.pcm.samples().iter().zip(self.speech).map(|(&mixed, &speech)| {
            let difference = f64::from(mixed) - f64::from(mix.scale) * f64::from(speech);
            difference * difference
        });
        added.sum::<f64>() / self.speech.len() as f64
    }
}

/// Noise with no speech, at an RMS level relative to full scale, or lower if that would clip.
pub fn noise_alone(noise: &Noise, samples: usize, level_dbfs: f64, seed: u64) -> Pcm {
    let stretch = noise.stretch(samples, seed);
    let gain = f64::from(FULL_SCALE) * libm::exp10(level_dbfs / 20.0) / stretch.power.sqrt();
    Mixer { speech: &vec![0; samples], speech_power: 0.0, noise: stretch }
        .with_gain(gain as f32)
        .pcm
}
