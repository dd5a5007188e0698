//! A polyphase windowed-sinc resampler whose output is the same on every CPU.
//!
//! Libraries pick their kernels at run time, and so round differently from one CPU to the next.
//! PCM hashes depend on every bit, so this filter is built with the portable `libm`, and every sum
//! is taken in one fixed order with no fused multiply-add.

use std::f64::consts::PI;
use std::sync::{Arc, Mutex, PoisonError};

/// The filter's phases repeat with a period. This many periods are worked on side by side, one in
/// each SIMD lane, so that the register width never changes the order of a sum.
const LANES: usize = 32;
const SHORTEST_PERIOD: u32 = 160;
/// With this Kaiser window and length, the pass band is flat to 90% of the lower Nyquist
/// frequency and everything above that frequency is about 80 dB down.
const KAISER_BETA: f64 = 7.857;
const ZERO_CROSSINGS: usize = 50;
const CUTOFF: f64 = 0.95;
/// Odd rates such as 44,101 Hz share phases rather than needing thousands.
const MOST_PHASES: usize = 4096;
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

/// In each period, `down` input samples become `up` output samples.
struct Filter {
    up: usize,
    down: usize,
    taps: usize,
    phases: usize,
    /// The taps of one phase after another.
    coefficients: Vec<f32>,
}

impl Filter {
    fn shared(from: u32, to: u32) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<Filter>>> = Mutex::new(Vec::new());
        let divisor = gcd(from, to);
        let repeats = SHORTEST_PERIOD.div_ceil(to / divisor) as usize;
        let (up, down) = ((to / divisor) as usize, (from / divisor) as usize);
        let period = (up * repeats, down * repeats);
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(filter) = recent.iter().find(|filter| (filter.up, filter.down) == period) {
            return Arc::clone(filter);
        }
        let filter = Arc::new(Self::design(period, up.min(MOST_PHASES)));
        recent.insert(0, Arc::clone(&filter));
        recent.truncate(FILTERS_KEPT);
        filter
    }

    fn design((up, down): (usize, usize), phases: usize) -> Self {
        let half = (ZERO_CROSSINGS * down.max(up)).div_ceil(up);
        let cutoff = CUTOFF * (up as f64 / down as f64).min(1.0);
        let mut coefficients = Vec::with_capacity(phases * half * 2);
        for phase in 0..phases {
            let centre = (half - 1) as f64 + phase as f64 / phases as f64;
            let row: Vec<f64> = (0..half * 2)
                .map(|tap| tap as f64 - centre)
                .map(|offset| sinc(cutoff * offset) * kaiser(offset / half as f64))
                .collect();
            let gain: f64 = row.iter().sum();
            coefficients.extend(row.iter().map(|value| (value / gain) as f32));
        }
        Self { up, down, taps: half * 2, phases, coefficients }
    }

    /// Turns `LANES` periods of `input` into `output`; `columns` is room to lay them side by side.
    fn apply(&self, input: &[f32], columns: &mut [Column], output: &mut [f32]) {
        for lane in 0..LANES {
            let period = &input[lane * self.down..];
            columns.iter_mut().zip(period).for_each(|(column, &sample)| column.0[lane] = sample);
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the CPU has AVX-512.
            return unsafe { self.convolve_avx512(columns, output) };
        } else if is_x86_feature_detected!("avx") {
            // SAFETY: the CPU has AVX.
            return unsafe { self.convolve_avx(columns, output) };
        }
        self.convolve(columns, output);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    fn convolve_avx512(&self, columns: &[Column], output: &mut [f32]) {
        self.convolve(columns, output);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx")]
    fn convolve_avx(&self, columns: &[Column], output: &mut [f32]) {
        self.convolve(columns, output);
    }

    #[inline(always)]
    fn convolve(&self, columns: &[Column], output: &mut [f32]) {
        for place in 0..self.up {
            let (start, between) = (place * self.down / self.up, place * self.down % self.up);
            let taps =
                &self.coefficients[between * self.phases / self.up * self.taps..][..self.taps];
            let (mut even, mut odd) = ([0.0; LANES], [0.0; LANES]);
            for ([a, b], [x, y]) in taps.as_chunks().0.iter().zip(columns[start..].as_chunks().0) {
                for lane in 0..LANES {
                    even[lane] += a * x.0[lane];
                    odd[lane] += b * y.0[lane];
                }
            }
            // Without this the compiler shapes the sums after the scattered stores, and loses SIMD.
            let sums: [f32; LANES] =
                std::hint::black_box(std::array::from_fn(|lane| even[lane] + odd[lane]));
            for (lane, sum) in sums.into_iter().enumerate() {
                output[lane * self.up + place] = sum;
            }
        }
    }
}

/// The sample at one place in each of `LANES` periods.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([f32; LANES]);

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
    columns: Vec<Column>,
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Self {
        let filter = Filter::shared(from, to);
        let columns = vec![Column([0.0; LANES]); filter.down + filter.taps];
        Self { pending: vec![0.0; filter.taps / 2 - 1], columns, filter }
    }

    /// A place to start reading, as input and output positions, from which every sample from
    /// `output` on is what it would be had reading begun at 0.
    pub fn restart_before(&self, output: u64) -> (u64, u64) {
        let [up, down, taps] =
            [self.filter.up, self.filter.down, self.filter.taps].map(|count| count as u64);
        let periods = (output / up).saturating_sub(taps.div_ceil(down));
        (periods * down, periods * up)
    }

    pub fn push(&mut self, input: &[f32], output: &mut Vec<f32>) {
        let Filter { up, down, taps, .. } = *self.filter;
        self.pending.extend_from_slice(input);
        let mut start = 0;
        while let Some(periods) = self.pending.get(start..start + LANES * down + taps) {
            let filled = output.len();
            output.resize(filled + LANES * up, 0.0);
            self.filter.apply(periods, &mut self.columns, &mut output[filled..]);
            start += LANES * down;
        }
        self.pending.drain(..start);
    }

    pub fn finish(&mut self, output: &mut Vec<f32>) {
        let Filter { up, down, taps, .. } = *self.filter;
        let left = self.pending.len() - (taps / 2 - 1);
        let length = output.len() + (left * up).div_ceil(down);
        self.pending.resize(left.next_multiple_of(LANES * down) + taps, 0.0);
        self.push(&[], output);
        output.truncate(length);
    }
}
