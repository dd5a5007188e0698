//! Noise to mix with speech: a loop, from which each recording takes a seeded stretch.

use std::f32::consts::TAU;
use std::ops::Range;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rustfft::FftPlannerScalar;
use rustfft::num_complex::Complex32;

use crate::activity::is_silent;
use crate::error::{Error, Result};
use crate::pcm::{Pcm, SAMPLE_RATE};

/// About 33 s. A loop made by an inverse FFT has no seam.
const LOOP_SAMPLES: usize = 1 << 19;
const HZ_PER_BIN: f32 = SAMPLE_RATE as f32 / LOOP_SAMPLES as f32;
/// Power below this would count towards the SNR and not be heard.
const LOWEST_HZ: f32 = 35.0;
const FAN_HUM_HZ: f32 = 100.0;
const FAN_HARMONICS: usize = 8;
const RUMBLE_CORNER_HZ: f32 = 220.0;
/// Changes of direction in the rumble's level in one loop, about one a second; even, so that the loop closes.
const RUMBLE_REVERSALS: usize = 32;
const STRETCHES_TRIED: usize = 100;

/// The peak of white noise at -67 dBFS, about what an idle telephone line has.
const LINE_NOISE_PEAK: i16 = 24;

/// The hiss of an open line on which nobody speaks. It is always the same.
pub fn line_noise(samples: usize) -> Vec<i16> {
    let mut random = crate::seeded(0);
    (0..samples).map(|_| random.random_range(-LINE_NOISE_PEAK..=LINE_NOISE_PEAK)).collect()
}

/// The synthetic noises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoiseKind {
    /// Equal power in every octave.
    Pink,
    /// A hum and its harmonics over broadband noise.
    Fan,
    /// Low noise whose level wanders.
    Rumble,
}

impl NoiseKind {
    pub const ALL: [Self; 3] = [Self::Pink, Self::Fan, Self::Rumble];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pink => "pink",
            Self::Fan => "fan",
            Self::Rumble => "rumble",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    fn power_at(self, hz: f32) -> f32 {
        match self {
            Self::Pink => 1.0 / hz,
            Self::Fan => 1.0 / (hz + 500.0),
            Self::Rumble => {
                let square = (hz / RUMBLE_CORNER_HZ) * (hz / RUMBLE_CORNER_HZ);
                1.0 / (1.0 + square * square)
            }
        }
    }
}

/// A loop of noise with no offset and a mean square of 1.
pub struct Noise(Vec<f32>);

impl Noise {
    /// The same kind and seed give the same noise.
    pub fn synthetic(kind: NoiseKind, seed: u64) -> Self {
        let mut random = crate::seeded(seed);
        let mut bins = vec![Complex32::ZERO; LOOP_SAMPLES];
        let audible =
            bins[..LOOP_SAMPLES / 2].iter_mut().enumerate().skip((LOWEST_HZ / HZ_PER_BIN) as usize);
        for (number, bin) in audible {
            let value = Complex32::new(random.random::<f32>() - 0.5, random.random::<f32>() - 0.5);
            *bin = value * kind.power_at(number as f32 * HZ_PER_BIN).sqrt();
        }
        if kind == NoiseKind::Fan {
            add_hum(&mut bins, &mut random);
        }
        // The scalar FFT rounds alike on every CPU.
        FftPlannerScalar::new().plan_fft_inverse(LOOP_SAMPLES).process(&mut bins);
        let mut samples: Vec<f32> = bins.iter().map(|value| value.re).collect();
        if kind == NoiseKind::Rumble {
            wander(&mut samples, &mut random);
        }
        Self::normalised(samples)
    }

    /// A user's own recording of noise. Silence is refused.
    pub fn recorded(pcm: &Pcm) -> Result<Self> {
        if is_silent(pcm.samples()) {
            Err(Error::Silent)
        } else {
            Ok(Self::normalised(pcm.at_rate(SAMPLE_RATE).to_f32()))
        }
    }

    fn normalised(mut samples: Vec<f32>) -> Self {
        let count = samples.len() as f64;
        let mean = (samples.iter().map(|&x| f64::from(x)).sum::<f64>() / count) as f32;
        samples.iter_mut().for_each(|sample| *sample -= mean);
        let gain = (count / energy(&samples)).sqrt() as f32;
        samples.iter_mut().for_each(|sample| *sample *= gain);
        Self(samples)
    }

    /// Seeded stretches, at least one. A near-silent gap of a recorded noise is passed over, since
    /// raising it to the wanted level would give hiss in the noise's name.
    pub(crate) fn stretches(&self, length: usize, seed: u64) -> impl Iterator<Item = Stretch<'_>> {
        let mut random = crate::seeded(seed);
        let starts =
            (0..STRETCHES_TRIED).map(move |_| random.random_range(0..self.0.len() as u64) as usize);
        let loudest = std::iter::once_with(move || {
            let start = (0..self.0.len()).max_by_key(|&at| self.0[at].abs().to_bits());
            Stretch::new(&self.0, start.unwrap_or(0), length)
        });
        starts
            .map(move |start| Stretch::new(&self.0, start, length))
            .filter(|stretch| stretch.power > 0.01)
            .chain(loudest)
    }
}

/// Part of a loop, which may go round it many times.
pub(crate) struct Stretch<'a> {
    noise: &'a [f32],
    start: usize,
    pub power: f64,
}

impl<'a> Stretch<'a> {
    fn new(noise: &'a [f32], start: usize, length: usize) -> Self {
        let stretch = Self { noise, start, power: 0.0 };
        let total: f64 = stretch.pieces(0, length).map(|(_, piece)| energy(piece)).sum();
        Self { power: total / length.max(1) as f64, ..stretch }
    }

    /// `length` samples from `offset` on, each piece with its place among them.
    pub fn pieces(
        &self,
        offset: usize,
        length: usize,
    ) -> impl Iterator<Item = (Range<usize>, &'a [f32])> {
        let (noise, first, mut done) = (self.noise, self.start + offset, 0);
        std::iter::from_fn(move || {
            let rest = &noise[(first + done) % noise.len()..];
            let piece = &rest[..rest.len().min(length - done)];
            done += piece.len();
            (!piece.is_empty()).then_some((done - piece.len()..done, piece))
        })
    }
}

fn energy(samples: &[f32]) -> f64 {
    correlation(samples, samples)
}

/// The sum of products, in a fixed order that vectorises.
pub(crate) fn correlation<T: Copy + Into<f32>>(a: &[T], b: &[f32]) -> f64 {
    // Single precision is kept to blocks short enough for it.
    let block = |(a, b): (&[T], &[f32])| {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
        let mut sums = [0.0; 16];
        for (a, b) in a.iter().zip(b) {
            for lane in 0..16 {
                sums[lane] += a[lane].into() * b[lane];
            }
        }
        let rest = a_rest.iter().zip(b_rest).map(|(&a, b)| a.into() * b);
        sums.into_iter().chain(rest).map(f64::from).sum::<f64>()
    };
    a.chunks(4096).zip(b.chunks(4096)).map(block).sum()
}

/// Adds harmonics that fall 6 dB an octave and together hold as much power as the rest.
fn add_hum(bins: &mut [Complex32], random: &mut ChaCha8Rng) {
    let broadband = bins.iter().map(|bin| f64::from(bin.norm_sqr())).sum::<f64>() as f32;
    let series: f32 = (1..=FAN_HARMONICS).map(|harmonic| 1.0 / (harmonic * harmonic) as f32).sum();
    for harmonic in 1..=FAN_HARMONICS {
        let (sin, cos) = libm::sincosf(random.random::<f32>() * TAU);
        let amplitude = (broadband / series).sqrt() / harmonic as f32;
        bins[harmonic * (FAN_HUM_HZ / HZ_PER_BIN) as usize] += Complex32::new(cos, sin) * amplitude;
    }
}

/// Swings the level smoothly between 6 to 8 dB above its middle and as far below.
fn wander(samples: &mut [f32], random: &mut ChaCha8Rng) {
    let gains: Vec<f32> = (0..RUMBLE_REVERSALS)
        .map(|index| (6.0 + 2.0 * random.random::<f32>()) * if index % 2 == 0 { 1.0 } else { -1.0 })
        .map(|level_db| libm::exp10f(level_db / 20.0))
        .collect();
    let length = LOOP_SAMPLES / RUMBLE_REVERSALS;
    for (index, span) in samples.chunks_mut(length).enumerate() {
        let (from, to) = (gains[index], gains[(index + 1) % RUMBLE_REVERSALS]);
        for (at, sample) in span.iter_mut().enumerate() {
            // It moves in the middle third, so that the swing shows over half-second spans too.
            let t = (3.0 * at as f32 / length as f32 - 1.0).clamp(0.0, 1.0);
            *sample *= from + (to - from) * t * t * (3.0 - 2.0 * t);
        }
    }
}
