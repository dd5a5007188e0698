//! Where to cut a recording that is longer than the model's 30 s.
//!
//! Cuts fall in the quietest moment within reach, so that no word is split between two windows, and
//! every sample is in exactly one window, so that none is skipped or transcribed twice.

use std::ops::Range;

use crate::mel::SAMPLE_RATE;

const STEP: usize = SAMPLE_RATE / 100;
/// Longer than the silence of a stop consonant, which is inside a word.
const PAUSE_STEPS: usize = 30;
/// Timestamps are rough, so less sound than this may belong to the text beside it.
const SPEECH_STEPS: usize = 100;
/// About -70 dBFS.
const QUIET_ENERGY: i64 = 100 * STEP as i64;
const SHORTEST: usize = 12 * SAMPLE_RATE;
/// Whisper leaves out a sentence that seems to run on past its window, so some silence follows.
const LONGEST: usize = 26 * SAMPLE_RATE;

pub fn split(mut samples: &[i16]) -> Vec<&[i16]> {
    let mut windows = Vec::new();
    while samples.len() > LONGEST {
        let cut = quietest(samples, SHORTEST..LONGEST.min(samples.len() - SHORTEST));
        windows.push(&samples[..cut]);
        samples = &samples[cut..];
    }
    windows.push(samples);
    windows
}

/// Cuts a window of some seconds in two, near its middle.
pub fn halve(samples: &[i16]) -> [&[i16]; 2] {
    let third = samples.len() / 3;
    samples.split_at(quietest(samples, third..2 * third)).into()
}

/// The middle of the quietest stretch in `range`; of equals, the last.
fn quietest(samples: &[i16], range: Range<usize>) -> usize {
    let energies = energies(&samples[range.clone()]);
    let stretches = energies.windows(PAUSE_STEPS).enumerate().rev();
    let best = stretches.min_by_key(|(_, stretch)| stretch.iter().sum::<i64>());
    best.map_or(range.start, |(first, _)| range.start + (first + PAUSE_STEPS / 2) * STEP)
}

/// Whether a stretch has a second of sound that stands out from its own background, as syllables do.
pub fn holds_speech(samples: &[i16]) -> bool {
    let mut energies = energies(samples);
    energies.sort_unstable();
    let background =
        energies.get(energies.len() / 10).map_or(0, |&energy| energy.max(QUIET_ENERGY));
    energies.iter().filter(|&&energy| energy > 10 * background).count() >= SPEECH_STEPS
}

fn energies(samples: &[i16]) -> Vec<i64> {
    let energy = |step: &[i16]| step.iter().map(|&sample| i64::from(sample).pow(2)).sum();
    samples.chunks_exact(STEP).map(energy).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mel::WINDOW_SAMPLES;

    #[test]
    fn every_sample_is_in_one_window_that_fits() {
        for length in [0, 1, WINDOW_SAMPLES, WINDOW_SAMPLES + 1, 53 * SAMPLE_RATE, 3_000_001] {
            let samples: Vec<_> = (0..length).map(|i| (i * 7919 % 2001) as i16).collect();
            let windows = split(&samples);
            assert_eq!(windows.concat(), samples);
            assert!(windows.iter().all(|window| window.len() <= WINDOW_SAMPLES));
        }
    }

    #[test]
    fn syllables_are_speech_and_a_steady_sound_is_not() {
        let syllable = [vec![2000; 20 * STEP], vec![50; 10 * STEP]].concat();
        assert!(holds_speech(&syllable.repeat(8)));
        assert!(!holds_speech(&syllable.repeat(2)));
        assert!(!holds_speech(&[2000; 5 * SAMPLE_RATE]) && !holds_speech(&[]));
    }

    #[test]
    fn a_cut_prefers_a_pause_to_a_stop_consonant() {
        let mut samples = vec![3000; 40 * SAMPLE_RATE];
        let pause = 17 * SAMPLE_RATE..17 * SAMPLE_RATE + 40 * STEP;
        samples[pause.clone()].fill(100);
        samples[24 * SAMPLE_RATE..][..8 * STEP].fill(0);
        assert!(pause.contains(&split(&samples)[0].len()));
    }
}
