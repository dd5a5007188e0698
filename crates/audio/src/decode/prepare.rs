//! From a file's frames to mono 16-bit samples at the wanted rate.

use super::Layout;
use crate::error::{Error, Result};
use crate::pcm::rounded;
use crate::resample::Resampler;

/// Turns one channel, or the mean of all, into prepared samples.
#[derive(Default)]
pub(super) struct Track {
    layout: Layout,
    channel: Option<u16>,
    rate: u32,
    resampler: Option<Resampler>,
    mono: Vec<f32>,
    resampled: Vec<f32>,
    samples: Vec<i16>,
}

impl Track {
    pub fn new(layout: Layout, channel: Option<u16>, rate: u32) -> Result<Self> {
        if let Some(wanted) = channel.filter(|&wanted| wanted >= layout.channels) {
            return Err(Error::NoChannel { wanted, channels: layout.channels });
        }
        let resampler = (layout.rate != rate).then(|| Resampler::new(layout.rate, rate));
        Ok(Self { layout, channel, rate, resampler, ..Self::default() })
    }

    /// Where to start reading a file of `length` frames for `sample`: as a frame, and as a sample.
    pub fn restart_before(&self, sample: u64, length: u64) -> (u64, u64) {
        let sample =
            sample.min(length.saturating_mul(self.rate.into()) / u64::from(self.layout.rate));
        self.resampler
            .as_ref()
            .map_or((sample, sample), |resampler| resampler.restart_before(sample))
    }

    pub fn push(&mut self, block: &[f32]) -> &[i16] {
        let channels = usize::from(self.layout.channels);
        let mut samples = block;
        if channels > 1 {
            downmix(block, channels, self.channel, &mut self.mono);
            samples = &self.mono;
        }
        if let Some(resampler) = &mut self.resampler {
            self.resampled.clear();
            resampler.push(samples, &mut self.resampled);
            samples = &self.resampled;
        }
        self.samples.clear();
        self.samples.extend(rounded(samples));
        &self.samples
    }

    /// The samples that the resampler still holds.
    pub fn finish(&mut self) -> &[i16] {
        self.resampled.clear();
        if let Some(resampler) = &mut self.resampler {
            resampler.finish(&mut self.resampled);
        }
        self.samples.clear();
        self.samples.extend(rounded(&self.resampled));
        &self.samples
    }
}

fn downmix(block: &[f32], channels: usize, channel: Option<u16>, mono: &mut Vec<f32>) {
    mono.clear();
    let frames = block.chunks_exact(channels);
    match channel {
        Some(channel) => mono.extend(frames.map(|frame| frame[usize::from(channel)])),
        None if channels == 2 => {
            mono.extend(block.as_chunks().0.iter().map(|[left, right]| (left + right) / 2.0))
        }
        None => mono.extend(frames.map(|frame| frame.iter().sum::<f32>() / channels as f32)),
    }
}

/// Tells one sound on several channels from a different sound on each.
#[derive(Default)]
pub(super) struct ChannelComparison {
    difference: f64,
    total: f64,
}

impl ChannelComparison {
    /// Every seventh frame is evidence enough.
    const STRIDE: usize = 7;
    /// The share of energy in the difference: 0 for copies, 1 for unrelated sounds.
    const DIFFERENT: f64 = 0.1;

    pub fn add(&mut self, block: &[f32], channels: u16) {
        if channels == 1 {
            return;
        }
        for frame in block.chunks_exact(channels.into()).step_by(Self::STRIDE) {
            for other in &frame[1..] {
                self.difference += f64::from((frame[0] - other) * (frame[0] - other));
                self.total += f64::from(frame[0] * frame[0] + other * other);
            }
        }
    }

    pub fn differ(&self) -> bool {
        self.difference > Self::DIFFERENT * self.total
    }
}
