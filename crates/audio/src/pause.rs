//! A thinking pause, put inside a recording's speech.

use std::ops::Range;

use crate::activity::{FRAME, energy, speech_frames};
use crate::noise::line_noise;
use crate::pcm::{Pcm, SAMPLE_RATE, seconds};

/// The frames of the room's own sound that fill a pause.
const ROOM_FRAMES: usize = 5;

/// A recording in which a gap was made longer or shorter.
pub struct Paused {
    pub audio: Pcm,
    /// The gap in the source, which may be empty.
    gap_s: Range<f64>,
    pause_s: f64,
}

impl Paused {
    /// Where a moment of the source now is. If the pause was put right at it, a start moves with
    /// what follows and an end stays.
    pub fn moved(&self, at_s: f64, is_start: bool) -> f64 {
        let Range { start, end } = self.gap_s;
        match at_s > end || (at_s == end && (is_start || start < end)) {
            true => at_s - (end - start) + self.pause_s,
            false => at_s.min(start + self.pause_s),
        }
    }
}

/// Makes the longest gap in the middle of 16 kHz speech last `pause_s`. `None` for silence.
pub fn with_pause(speech: &Pcm, pause_s: f64) -> Option<Paused> {
    let samples = speech.samples();
    let (frames, _) = speech_frames(samples);
    let gap = longest_gap(samples, &frames)?;
    let gap = gap.start * FRAME..gap.end * FRAME;
    let length = (pause_s * f64::from(SAMPLE_RATE)).round() as usize;
    // The gap's edges stay, since the soft ends of words may lie in them.
    let kept = length.min(gap.len());
    let (before, after) = (gap.start + kept / 2, gap.end - kept.div_ceil(2));
    let added = room_sound(samples, &frames, length - kept);
    Some(Paused {
        audio: Pcm::from_samples([&samples[..before], &added, &samples[after..]].concat()),
        gap_s: seconds(gap.start as u64)..seconds(gap.end as u64),
        pause_s,
    })
}

/// In frames, with a fifth of the speech on each side. Speech with no gap parts at its quietest.
fn longest_gap(samples: &[i16], frames: &[usize]) -> Option<Range<usize>> {
    let middle = &frames[frames.len() / 5..frames.len() - frames.len() / 5];
    let loudness = |frame: usize| energy(&samples[frame * FRAME..][..FRAME]) as u64;
    let gaps = middle.windows(2).map(|pair| pair[0] + 1..pair[1]);
    gaps.max_by_key(|gap| (gap.len(), std::cmp::Reverse(loudness(gap.start - 1))))
}

/// The quietest stretch, played forth and back. Anything quieter would be heard as a dead line, and
/// would make the room's own noise pass for speech.
fn room_sound(samples: &[i16], frames: &[usize], length: usize) -> Vec<i16> {
    let has_speech = |first: usize| {
        let next = frames.get(frames.partition_point(|&frame| frame < first));
        next.is_some_and(|&frame| frame < first + ROOM_FRAMES)
    };
    let stretches = samples.windows(ROOM_FRAMES * FRAME).step_by(FRAME).enumerate();
    let quiet = stretches.filter(|&(first, _)| !has_speech(first)).map(|(_, stretch)| stretch);
    match quiet.min_by_key(|stretch| energy(stretch) as u64) {
        Some(room) => room.iter().chain(room.iter().rev()).cycle().take(length).copied().collect(),
        None => line_noise(length),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pause;

    fn tone(level: f32, ms: usize) -> Vec<f32> {
        (0..16 * ms).map(|at| level * (at as f32 / 5.0).sin()).collect()
    }

    #[test]
    fn the_longest_gap_becomes_a_pause_of_the_set_length_and_the_speech_still_ends() {
        let (word, room) = (tone(0.3, 500), |ms| tone(0.01, ms));
        let parts = [&word[..], &room(60), &word, &room(200), &word, &room(600)];
        let paused = with_pause(&Pcm::from_f32(&parts.concat()), 0.8).unwrap();
        assert_eq!((paused.moved(1.06, false), paused.moved(0.5, true)), (1.06, 0.5));
        assert!((paused.moved(1.26, true) - 1.86).abs() < 1e-9);
        let shorter = with_pause(&Pcm::from_f32(&parts.concat()), 0.1).unwrap();
        assert_eq!(shorter.audio.speech_end_s(), 1.66);
        assert_eq!(paused.audio.pauses(), [Pause { start_s: 1.06, end_s: 1.86 }]);
        assert_eq!(paused.audio.speech_end_s(), 2.36);
    }

    #[test]
    fn unbroken_speech_is_parted_and_silence_is_not() {
        let paused = with_pause(&Pcm::from_f32(&tone(0.3, 1000)), 0.5).unwrap();
        let [Pause { start_s, end_s }] = paused.audio.pauses()[..] else { panic!() };
        assert!((end_s - start_s - 0.5).abs() < 1e-9 && (0.2..=0.8).contains(&start_s));
        assert_eq!(paused.audio.duration_s(), 1.5);
        assert!(with_pause(&Pcm::from_samples(vec![0; 8000]), 0.5).is_none());
    }

    #[test]
    fn a_breath_after_the_last_word_is_no_speech_but_a_short_word_is() {
        let end_s = |quiet_ms, level| {
            let parts = [tone(0.3, 500), tone(0.0, quiet_ms), tone(level, 100), tone(0.0, 200)];
            Pcm::from_f32(&parts.concat()).speech_end_s()
        };
        assert_eq!([end_s(300, 0.05), end_s(300, 0.3), end_s(100, 0.05)], [0.5, 0.9, 0.7]);
    }

    #[test]
    fn loud_noise_does_not_hide_the_end_of_the_speech_and_a_steady_sound_is_no_noise() {
        let speech = Pcm::from_f32(&[tone(0.1, 500), tone(0.0, 1500)].concat());
        // About 9 dB under the speech.
        let noise = line_noise(speech.samples().len()).into_iter().map(|sample| sample * 55);
        let noisy = noise.zip(speech.samples()).map(|(noise, speech)| noise + speech);
        assert_eq!(Pcm::from_samples(noisy.collect()).speech_end_s(), 0.5);
        assert_eq!(Pcm::from_f32(&tone(0.3, 1000)).speech_end_s(), 1.0);
    }

    #[test]
    fn speech_ends_to_the_millisecond() {
        let speech = Pcm::from_f32(&[tone(0.3, 507), tone(0.0, 500)].concat());
        assert_eq!(speech.speech_end_s(), 0.507);
    }
}
