//! Whisper's front end: a log-mel spectrogram of 30 s.

use std::f64::consts::TAU;
use std::sync::Arc;

use rayon::prelude::*;
use realfft::{RealFftPlanner, RealToComplex};

pub const SAMPLE_RATE: usize = 16_000;
pub const WINDOW_SAMPLES: usize = 30 * SAMPLE_RATE;
pub const FRAMES: usize = WINDOW_SAMPLES / HOP;
const FFT_SIZE: usize = 400;
const HOP: usize = 160;
const LOG_FLOOR: f32 = -10.0;
/// Everything more than 80 dB below the peak is raised to that level.
const LOG_RANGE: f32 = 8.0;

pub struct MelFrontEnd {
    fft: Arc<dyn RealToComplex<f32>>,
    hann: Vec<f32>,
    filters: Vec<Filter>,
}

/// A triangle over neighbouring frequency bins.
struct Filter {
    first_bin: usize,
    weights: Vec<f32>,
}

impl MelFrontEnd {
    pub fn new(bands: usize) -> Self {
        let hann = |i| (0.5 - 0.5 * (TAU * i as f64 / FFT_SIZE as f64).cos()) as f32;
        Self {
            fft: RealFftPlanner::new().plan_fft_forward(FFT_SIZE),
            hann: (0..FFT_SIZE).map(hann).collect(),
            filters: (0..bands).map(|band| Filter::slaney(band, bands)).collect(),
        }
    }

    /// `FRAMES` rows of one value for each band. Audio shorter than 30 s is followed by silence.
    pub fn spectrogram(&self, samples: &[i16]) -> Vec<f32> {
        let bands = self.filters.len();
        let mut mel = vec![LOG_FLOOR; FRAMES * bands];
        let audible_frames = (samples.len() + FFT_SIZE / 2).div_ceil(HOP);
        mel.par_chunks_mut(bands).take(audible_frames).enumerate().for_each_init(
            || (self.fft.make_input_vec(), self.fft.make_output_vec(), self.fft.make_scratch_vec()),
            |(frame, spectrum, scratch), (index, row)| {
                for (offset, (value, hann)) in frame.iter_mut().zip(&self.hann).enumerate() {
                    *value = hann * centred_sample(samples, index * HOP + offset);
                }
                self.fft
                    .process_with_scratch(frame, spectrum, scratch)
                    .expect("the plan made these buffers");
                for (value, filter) in row.iter_mut().zip(&self.filters) {
                    let bins = spectrum[filter.first_bin..].iter().zip(&filter.weights);
                    let power: f32 = bins.map(|(bin, weight)| bin.norm_sqr() * weight).sum();
                    *value = power.log10().max(LOG_FLOOR);
                }
            },
        );
        let lowest = mel.iter().copied().fold(LOG_FLOOR, f32::max) - LOG_RANGE;
        mel.iter_mut().for_each(|value| *value = (value.max(lowest) + 4.0) / 4.0);
        mel
    }
}

/// Frames are centred on their time, so the 30 s are mirrored for half a frame at each end.
fn centred_sample(samples: &[i16], position: usize) -> f32 {
    let index = position.abs_diff(FFT_SIZE / 2);
    let index = index.min(2 * (WINDOW_SAMPLES - 1) - index);
    samples.get(index).map_or(0.0, |&sample| f32::from(sample) / 32768.0)
}

impl Filter {
    /// Evenly spaced on Slaney's mel scale up to 8 kHz, and of unit area.
    fn slaney(band: usize, bands: usize) -> Self {
        let step = hertz_to_mel(SAMPLE_RATE as f64 / 2.0) / (bands + 1) as f64;
        let [low, peak, high] = [0, 1, 2].map(|edge| mel_to_hertz((band + edge) as f64 * step));
        let bin_hertz = SAMPLE_RATE as f64 / FFT_SIZE as f64;
        let weight = |bin: usize| {
            let hertz = bin as f64 * bin_hertz;
            let triangle = f64::min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
            (triangle.max(0.0) * 2.0 / (high - low)) as f32
        };
        let [first_bin, last_bin] = [low, high].map(|hertz| (hertz / bin_hertz) as usize);
        Self { first_bin, weights: (first_bin..=last_bin).map(weight).collect() }
    }
}

// The scale is linear up to 1 kHz, which is 15 mels, and then takes 27 mels to rise 6.4 times.
fn hertz_to_mel(hertz: f64) -> f64 {
    if hertz < 1000.0 { hertz * 0.015 } else { 15.0 + 27.0 * (hertz / 1000.0).log(6.4) }
}

fn mel_to_hertz(mel: f64) -> f64 {
    if mel < 15.0 { mel / 0.015 } else { 1000.0 * 6.4_f64.powf((mel - 15.0) / 27.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of `WhisperFeatureExtractor` in `transformers`.
    #[test]
    fn a_chirp_gives_the_reference_spectrogram() {
        let chirp: Vec<_> = (0..8000).map(|i| (i * i / 40 % 20_001 - 10_000) as i16).collect();
        let places = [(0, 0), (1, 7), (25, 40), (50, 79), (51, 20), (2999, 3)];
        for (bands, expected) in [
            (80, [1.34163, -0.4454, 0.62497, 0.36404, 0.07246, -0.65837]),
            (128, [1.26587, -0.21669, 0.89209, 0.45123, 0.17112, -0.63656]),
        ] {
            let mel = MelFrontEnd::new(bands).spectrogram(&chirp);
            for ((frame, band), expected) in places.into_iter().zip(expected) {
                let found = mel[frame * bands + band];
                assert!((found - expected).abs() < 1e-4, "{bands} bands, frame {frame}: {found}");
            }
        }
    }
}
