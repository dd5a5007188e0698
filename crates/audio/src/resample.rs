//! A polyphase windowed-sinc resampler whose output is the same on every CPU.
//!
//! PCM hashes rest on it, so the filter is built with the portable `libm` and every sum is taken
//! in one fixed order with no fused multiply-add. FFT resamplers pick their kernels at run time.

use std::f64::consts::PI;
use std::sync::{Arc, Mutex, PoisonError};

const LANES: usize = 32;
/// With this Kaiser window and length, the pass band is flat to 90% of the lower Nyquist
/// frequency and everything above that frequency is about 80 dB down.
const KAISER_BETA: f64 = 7.857;
const ZERO_CROSSINGS: u64 = 50;
const CUTOFF: f64 = 0.95;
/// Odd rates such as 44,101 Hz share phases rather than needing thousands.
const MOST_PHASES: u64 = 4096;
const FILTERS_KEPT: usize = 8;

/// Converts `samples` between rates (both above 0), with no delay. The length is rounded up.
pub fn resample(samples: &[f32], from: u32, to: u32) -> Vec<f32> {
    if from == to {
        return samples.to_vec();
    }
    let mut resampler = Resampler::new(from, to);
    let mut output = Vec::new();
    resampler.push(samples, &mut output);
    resampler.finish(&mut output);
    output
}

struct Filter {
    up: u64,
    down: u64,
    taps: usize,
    /// For each of the `up` positions between two input samples, where its taps start.
    rows: Vec<usize>,
    coefficients: Vec<f32>,
}

impl Filter {
    fn shared(from: u32, to: u32) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<Filter>>> = Mutex::new(Vec::new());
        let divisor = gcd(from, to);
        let (up, down) = (u64::from(to / divisor), u64::from(from / divisor));
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(filter) = recent.iter().find(|filter| (filter.up, filter.down) == (up, down)) {
            return Arc::clone(filter);
        }
        let filter = Arc::new(Self::design(up, down));
        recent.insert(0, Arc::clone(&filter));
        recent.truncate(FILTERS_KEPT);
        filter
    }

    fn design(up: u64, down: u64) -> Self {
        let taps =
            ((2 * ZERO_CROSSINGS * down.max(up)).div_ceil(up) as usize).next_multiple_of(LANES);
        let cutoff = CUTOFF * (up as f64 / down as f64).min(1.0);
        let phases = up.min(MOST_PHASES);
        let half = (taps / 2) as f64;
        let mut coefficients = Vec::with_capacity(phases as usize * taps);
        for phase in 0..phases {
            let centre = half - 1.0 + phase as f64 / phases as f64;
            let row: Vec<f64> = (0..taps)
                .map(|tap| tap as f64 - centre)
                .map(|offset| sinc(cutoff * offset) * kaiser(offset / half))
                .collect();
            let gain: f64 = row.iter().sum();
            coefficients.extend(row.iter().map(|value| (value / gain) as f32));
        }
        let rows = (0..up).map(|phase| (phase * phases / up) as usize * taps).collect();
        Self { up, down, taps, rows, coefficients }
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { libm::sin(PI * x) / (PI * x) }
}

/// The Bessel function I0 by its series; the window's scale does not matter.
fn kaiser(position: f64) -> f64 {
    let quarter_square = KAISER_BETA * KAISER_BETA * (1.0 - position * position) / 4.0;
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..20 {
        term *= quarter_square * (1.0 / f64::from(k * k));
        sum += term;
    }
    sum
}

/// Resamples a stream; the output does not depend on how the input is cut into blocks.
pub(crate) struct Resampler {
    filter: Arc<Filter>,
    /// Input from the first tap of the next output sample on.
    pending: Vec<f32>,
    phase: u64,
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Self {
        let filter = Filter::shared(from, to);
        Self { pending: vec![0.0; filter.taps / 2 - 1], phase: 0, filter }
    }

    /// A place to start reading, as input and output positions, from which every sample from
    /// `output` on is what it would be had reading begun at 0.
    pub fn restart_before(&self, output: u64) -> (u64, u64) {
        let Filter { up, down, taps, .. } = *self.filter;
        let periods = (output / up).saturating_sub((taps as u64).div_ceil(down));
        (periods * down, periods * up)
    }

    pub fn push(&mut self, input: &[f32], output: &mut Vec<f32>) {
        self.pending.extend_from_slice(input);
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has AVX2.
            return unsafe { self.drain_avx2(output) };
        }
        self.drain(output);
    }

    pub fn finish(&mut self, output: &mut Vec<f32>) {
        self.push(&vec![0.0; self.filter.taps / 2], output);
    }

    /// The same operations in the same order, on wider registers.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn drain_avx2(&mut self, output: &mut Vec<f32>) {
        self.drain(output);
    }

    #[inline(always)]
    fn drain(&mut self, output: &mut Vec<f32>) {
        let Filter { up, down, taps, ref rows, ref coefficients } = *self.filter;
        let (whole_step, phase_step) = ((down / up) as usize, down % up);
        let (mut start, mut phase) = (0, self.phase);
        while let Some(window) = self.pending.get(start..start + taps) {
            output.push(dot(window, &coefficients[rows[phase as usize]..][..taps]));
            start += whole_step;
            phase += phase_step;
            if phase >= up {
                phase -= up;
                start += 1;
            }
        }
        self.phase = phase;
        self.pending.drain(..start);
    }
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let eight: [f32; 8] =
        std::array::from_fn(|i| (sums[i] + sums[i + 8]) + (sums[i + 16] + sums[i + 24]));
    let four: [f32; 4] = std::array::from_fn(|i| eight[i] + eight[i + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}
