//! Where speech is, and how loud, judged by the power of 20 ms frames.

use std::collections::VecDeque;

use crate::error::{Error, Result};
use crate::pcm::{SAMPLE_RATE, seconds};
use crate::store::StoredAudio;

pub(crate) const FRAME: usize = SAMPLE_RATE as usize / 50;
/// A frame 40 dB or more below the loudest is silence.
const ACTIVE_RANGE: f64 = 1e-4;
/// So is room tone: a second or more that stays 20 dB below the loudest frame, and steady within
/// 13 dB, as speech never is.
const ROOM_TONE_FRAMES: usize = 50;
const ROOM_TONE_RANGE: f64 = 1e-2;
const ROOM_TONE_SWING: f64 = 20.0;
/// Audio whose loudest frame varies by less than this (about -70 dBFS) holds no sound.
const SILENT_VARIANCE: f64 = 100.0;
/// Fewer zeros than this (1 ms) at a frame's edge are part of the wave, not padding.
const SHORTEST_PADDING: usize = 16;
const SHORTEST_PAUSE_FRAMES: usize = 15;
/// A last sound of at most 120 ms, which follows 160 ms of quiet and stays 8 dB under the peak, is
/// a breath or a click. The release of a last consonant comes sooner.
const CLICK_FRAMES: usize = 6;
const BEFORE_CLICK_FRAMES: usize = 8;
const CLICK_RANGE: f64 = 1.0 / 6.0;
/// A recording's last 300 ms are loud noise if they stay 5 dB under the peak and within 13 dB of the
/// room. Speech then stands 2 dB over the loudest of them.
const CLOSING_FRAMES: usize = 15;
const CLOSING_NOISE_RANGE: f64 = 1.0 / 3.0;
const OVER_NOISE: f64 = 1.5;
const MILLISECOND: usize = SAMPLE_RATE as usize / 1000;

/// A gap between two stretches of speech.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pause {
    pub start_s: f64,
    pub end_s: f64,
}

pub(crate) fn energy(frame: &[i16]) -> f64 {
    frame.iter().map(|&x| u64::from((i32::from(x) * i32::from(x)) as u32)).sum::<u64>() as f64
}

/// True when nothing can be heard: zeros, dither or a constant offset.
pub fn is_silent(samples: &[i16]) -> bool {
    samples.chunks(FRAME).all(|frame| {
        let length = frame.len() as f64;
        let mean = f64::from(frame.iter().map(|&x| i32::from(x)).sum::<i32>()) / length;
        energy(frame) / length - mean * mean < SILENT_VARIANCE
    })
}

/// Silence cannot be given an SNR.
pub fn refuse_silent(speech: &StoredAudio) -> Result<()> {
    for block in speech.blocks() {
        if !is_silent(&block?) {
            return Ok(());
        }
    }
    Err(Error::Silent)
}

struct Frame {
    energy: f64,
    samples: usize,
    active: bool,
}

/// The mean square of the active speech, in 16-bit units.
pub(crate) fn active_power(speech: &StoredAudio) -> Result<f64> {
    refuse_silent(speech)?;
    let mut peak = 0.0;
    for block in speech.blocks() {
        peak = block?.chunks(FRAME).map(energy).fold(peak, f64::max);
    }
    let (mut total, mut count) = (0.0, 0);
    let mut add = |frame: Frame| {
        if frame.active {
            total += frame.energy;
            count += frame.samples;
        }
    };
    let mut recent = VecDeque::with_capacity(ROOM_TONE_FRAMES);
    for block in speech.blocks() {
        for frame in block?.chunks(FRAME) {
            let (energy, zeros) =
                (energy(frame), padding(frame.iter()) + padding(frame.iter().rev()));
            let samples = frame.len().saturating_sub(zeros);
            recent.push_back(Frame { energy, samples, active: energy > peak * ACTIVE_RANGE });
            if recent.len() == ROOM_TONE_FRAMES {
                if is_room_tone(&recent, peak) {
                    recent.iter_mut().for_each(|frame| frame.active = false);
                }
                recent.pop_front().into_iter().for_each(&mut add);
            }
        }
    }
    recent.into_iter().for_each(add);
    Ok(total / count as f64)
}

fn is_room_tone(frames: &VecDeque<Frame>, peak: f64) -> bool {
    let energies = || frames.iter().map(|frame| frame.energy);
    energies().all(|energy| energy < peak * ROOM_TONE_RANGE)
        && energies().fold(0.0, f64::max) < energies().fold(peak, f64::min) * ROOM_TONE_SWING
}

/// Zeros that share a frame with speech must not lower its power.
fn padding<'a>(samples: impl Iterator<Item = &'a i16>) -> usize {
    let zeros = samples.take_while(|&&sample| sample == 0).count();
    if zeros < SHORTEST_PADDING { 0 } else { zeros }
}

/// The energies of a recording's frames.
struct Levels {
    energies: Vec<f64>,
    peak: f64,
    room: f64,
}

impl Levels {
    fn of(samples: &[i16]) -> Option<Self> {
        if is_silent(samples) {
            return None;
        }
        let energies: Vec<f64> = samples.chunks(FRAME).map(energy).collect();
        let peak = energies.iter().copied().fold(0.0, f64::max);
        let room = *energies.clone().select_nth_unstable_by(energies.len() / 20, f64::total_cmp).1;
        Some(Self { energies, peak, room })
    }

    /// 8 dB over the room's noise, but always 15 dB under the peak, so a steady sound is not a pause.
    fn over_room(&self) -> f64 {
        (self.room * 6.0).clamp(self.peak * ACTIVE_RANGE, self.peak / 32.0)
    }

    /// Higher than that where the room is so loud that its noise would pass for the last words.
    fn over_closing_noise(&self) -> f64 {
        let usual = self.over_room();
        let closing = self.energies.iter().rev().take(CLOSING_FRAMES).copied().fold(0.0, f64::max);
        let is_noise = usual < self.room * 6.0
            && closing < (self.peak * CLOSING_NOISE_RANGE).min(self.room * ROOM_TONE_SWING);
        if is_noise { usual.max(closing * OVER_NOISE) } else { usual }
    }

    /// The numbers of the frames over `threshold`, without a last breath or click.
    fn frames_over(&self, threshold: f64) -> Vec<usize> {
        let energies = &self.energies;
        let loudest_click = (self.peak * CLICK_RANGE).max(threshold * OVER_NOISE);
        let mut frames = Vec::from_iter((0..energies.len()).filter(|&at| energies[at] > threshold));
        while let Some(gap) =
            frames.windows(2).rposition(|two| two[1] - two[0] > BEFORE_CLICK_FRAMES)
            && frames.len() - (gap + 1) <= CLICK_FRAMES
            && frames[gap + 1..].iter().all(|&frame| energies[frame] < loudest_click)
        {
            frames.truncate(gap + 1);
        }
        frames
    }
}

/// The numbers of the frames that stand out from the room's own noise, and the energy that takes.
pub(crate) fn speech_frames(samples: &[i16]) -> (Vec<usize>, f64) {
    let Some(levels) = Levels::of(samples) else { return (Vec::new(), 0.0) };
    (levels.frames_over(levels.over_room()), levels.over_room())
}

fn frame_start_s(frame: usize) -> f64 {
    seconds((frame * FRAME) as u64)
}

pub(crate) fn speech_end_s(samples: &[i16]) -> f64 {
    let Some(levels) = Levels::of(samples) else { return 0.0 };
    let threshold = levels.over_closing_noise();
    levels
        .frames_over(threshold)
        .last()
        .map_or(0.0, |&frame| sound_end_s(samples, frame, threshold))
}

/// Where the sound stops within a frame of speech, to the millisecond.
fn sound_end_s(samples: &[i16], frame: usize, threshold: f64) -> f64 {
    let mut parts = samples[frame * FRAME..].chunks(MILLISECOND).take(FRAME / MILLISECOND);
    let is_loud = |part: &[i16]| energy(part) * (FRAME / MILLISECOND) as f64 > threshold;
    let loud = parts.rposition(is_loud);
    seconds((frame * FRAME + loud.map_or(FRAME, |at| (at + 1) * MILLISECOND)) as u64)
}

pub(crate) fn pauses(samples: &[i16]) -> Vec<Pause> {
    let (frames, threshold) = speech_frames(samples);
    frames
        .windows(2)
        .filter(|pair| pair[1] - pair[0] > SHORTEST_PAUSE_FRAMES)
        .map(|pair| Pause {
            start_s: sound_end_s(samples, pair[0], threshold),
            end_s: frame_start_s(pair[1]),
        })
        .collect()
}
