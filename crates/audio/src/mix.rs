//! Speech and noise at a signal-to-noise ratio.

use crate::activity::{active_power, energy};
use crate::error::{Error, Result};
use crate::noise::{Noise, Stretch, correlation};
use crate::pcm::{FULL_SCALE, quantize};
use crate::store::StoredAudio;

/// The highest sample of a mix that had to be scaled down.
const CEILING: f32 = 0.99 * FULL_SCALE;
/// Below this mean square, rounding to 16 bits changes a signal's power by over 0.005 dB.
const ROUNDING_MATTERS: f64 = 75.0;
/// 0.02 dB as a ratio of powers.
const TOLERANCE: f64 = 0.0046;
const CORRECTIONS: usize = 40;
/// A correlation this small moves an SNR of 0 dB, however it is measured, by about 0.02 dB.
const UNRELATED: f64 = 0.002;

struct Mix {
    audio: StoredAudio,
    /// What the whole was multiplied by so as not to clip; 1 for most.
    scale: f32,
}

/// Speech and a stretch of noise, measured once and mixed at any number of levels.
pub struct Mixer<'a> {
    speech: &'a StoredAudio,
    speech_power: f64,
    noise: Stretch<'a>,
}

impl<'a> Mixer<'a> {
    /// `seed` picks the stretch of noise. Silent speech is refused.
    pub fn new(speech: &'a StoredAudio, noise: &'a Noise, seed: u64) -> Result<Self> {
        let speech_power = active_power(speech)?;
        Ok(Self { speech, speech_power, noise: unrelated_stretch(speech, noise, seed)? })
    }

    /// `snr_db` is the power of the active speech over the power of the noise, as written.
    pub fn at(&self, snr_db: f64) -> Result<StoredAudio> {
        let wanted = self.speech_power / libm::exp10(snr_db / 10.0);
        let mut gain = (wanted / self.noise.power).sqrt();
        for _ in 0..CORRECTIONS {
            let mix = self.with_gain(gain as f32)?;
            let wanted = wanted * f64::from(mix.scale * mix.scale);
            let excess =
                if wanted > ROUNDING_MATTERS { 1.0 } else { self.added_power(&mix)? / wanted };
            if (excess - 1.0).abs() < TOLERANCE {
                return Ok(mix.audio);
            }
            // Short steps: near one bit, the rounded power grows much faster than the gain.
            gain /= libm::pow(excess.clamp(0.1, 10.0), 0.125);
        }
        Err(Error::TooQuiet(snr_db))
    }

    fn with_gain(&self, gain: f32) -> Result<Mix> {
        let (audio, peak) = self.render(gain, 1.0)?;
        if peak < FULL_SCALE - 1.0 {
            return Ok(Mix { audio, scale: 1.0 });
        }
        drop(audio);
        let scale = CEILING / peak;
        Ok(Mix { audio: self.render(gain, scale)?.0, scale })
    }

    /// The rounded mix, and its peak before rounding.
    fn render(&self, gain: f32, scale: f32) -> Result<(StoredAudio, f32)> {
        let mut mix = StoredAudio::default();
        // The bits of positive floats sort as the floats do, and an integer maximum vectorises.
        let mut peak_bits = 0;
        for block in self.speech.blocks() {
            let mut samples = block?.into_owned();
            for (place, piece) in self.noise.pieces(mix.samples(), samples.len()) {
                for (sample, noise) in samples[place].iter_mut().zip(piece) {
                    let sum = (f32::from(*sample) + gain * noise) * scale;
                    peak_bits = peak_bits.max(sum.abs().to_bits() as i32);
                    *sample = quantize(sum);
                }
            }
            mix.push(&samples)?;
        }
        Ok((mix, f32::from_bits(peak_bits as u32)))
    }

    fn added_power(&self, mix: &Mix) -> Result<f64> {
        let mut added = 0.0;
        for (mixed, speech) in mix.audio.blocks().zip(self.speech.blocks()) {
            for (&mixed, &speech) in mixed?.iter().zip(speech?.iter()) {
                let difference = f64::from(mixed) - f64::from(mix.scale) * f64::from(speech);
                added += difference * difference;
            }
        }
        Ok(added / self.speech.samples() as f64)
    }
}

/// Low-pitched noise can correlate with a short recording by chance, and would then strengthen or cancel the
/// speech by tenths of a decibel. This takes the first stretch that does not, or else the best.
fn unrelated_stretch<'a>(speech: &StoredAudio, noise: &'a Noise, seed: u64) -> Result<Stretch<'a>> {
    let speech_energy: f64 = speech.blocks().map(|block| Ok(energy(&block?))).sum::<Result<_>>()?;
    let scale = speech_energy * speech.samples() as f64;
    let mut best: Option<(f64, Stretch)> = None;
    for stretch in noise.stretches(speech.samples(), seed) {
        let likeness = shared_energy(speech, &stretch)?.abs() / (scale * stretch.power).sqrt();
        if likeness < UNRELATED {
            return Ok(stretch);
        }
        if best.as_ref().is_none_or(|(least, _)| likeness < *least) {
            best = Some((likeness, stretch));
        }
    }
    Ok(best.expect("there is at least one stretch").1)
}

fn shared_energy(speech: &StoredAudio, noise: &Stretch) -> Result<f64> {
    let (mut shared, mut offset) = (0.0, 0);
    for block in speech.blocks() {
        let block = block?;
        for (place, piece) in noise.pieces(offset, block.len()) {
            shared += correlation(&block[place], piece);
        }
        offset += block.len();
    }
    Ok(shared)
}

/// Noise with no speech, at an RMS level relative to full scale, or lower if that would clip.
pub fn noise_alone(
    noise: &Noise,
    samples: usize,
    level_dbfs: f64,
    seed: u64,
) -> Result<StoredAudio> {
    let stretch = noise.stretches(samples, seed).next().expect("there is at least one stretch");
    let gain = f64::from(FULL_SCALE) * libm::exp10(level_dbfs / 20.0) / stretch.power.sqrt();
    let speech = &StoredAudio::from_samples(&vec![0; samples])?;
    Ok(Mixer { speech, speech_power: 0.0, noise: stretch }.with_gain(gain as f32)?.audio)
}
