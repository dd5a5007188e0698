//! Real-time factors. RTF and its inverse are different types, so they cannot be swapped.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Processing time over audio time: lower is faster.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
pub struct Rtf(pub f64);

/// Audio time over processing time: higher is faster.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
pub struct Rtfx(pub f64);

/// A duration that is finite and above zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Seconds(f64);

impl Seconds {
    /// Refuses zero, negative, infinite and NaN durations.
    pub fn new(seconds: f64) -> Option<Self> {
        (seconds.is_finite() && seconds > 0.0).then_some(Self(seconds))
    }

    pub fn get(self) -> f64 {
        self.0
    }
}

/// One file's length, and how long it took.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timed {
    pub audio: Seconds,
    pub processing: Seconds,
}

/// `total` is all processing over all audio; `mean` weighs each file alike.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Speed {
    pub files: usize,
    pub audio_s: f64,
    pub processing_s: f64,
    pub rtf_total: Rtf,
    pub rtf_mean: Rtf,
    pub rtfx_total: Rtfx,
    pub rtfx_mean: Rtfx,
}

impl Speed {
    /// `None` for no files, or where a figure is too large for a float.
    pub fn of(files: &[Timed]) -> Option<Self> {
        let sum = |figure: fn(f64, f64) -> f64| -> f64 {
            files.iter().map(|file| figure(file.audio.0, file.processing.0)).sum()
        };
        let (audio_s, processing_s) = (sum(|audio, _| audio), sum(|_, processing| processing));
        let count = files.len() as f64;
        let figures = [
            processing_s / audio_s,
            sum(|audio, processing| processing / audio) / count,
            audio_s / processing_s,
            sum(|audio, processing| audio / processing) / count,
        ];
        figures.iter().all(|figure| figure.is_finite()).then(|| Self {
            files: files.len(),
            audio_s,
            processing_s,
            rtf_total: Rtf(figures[0]),
            rtf_mean: Rtf(figures[1]),
            rtfx_total: Rtfx(figures[2]),
            rtfx_mean: Rtfx(figures[3]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speed(files: &[(f64, f64)]) -> Speed {
        let seconds = |value| Seconds::new(value).unwrap();
        let timed = |&(audio, took)| Timed { audio: seconds(audio), processing: seconds(took) };
        Speed::of(&files.iter().map(timed).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn two_minutes_in_thirty_seconds_is_a_quarter_and_four() {
        let speed = speed(&[(120.0, 30.0)]);
        assert_eq!((speed.rtf_total, speed.rtfx_total), (Rtf(0.25), Rtfx(4.0)));
    }

    #[test]
    fn the_total_and_the_mean_differ() {
        let speed = speed(&[(10.0, 2.0), (100.0, 90.0)]);
        let figures = [speed.rtf_total.0, speed.rtf_mean.0, speed.rtfx_total.0, speed.rtfx_mean.0];
        assert_eq!(figures.map(|figure| (figure * 1e3).round()), [836.0, 550.0, 1196.0, 3056.0]);
    }

    #[test]
    fn impossible_durations_are_refused() {
        for seconds in [0.0, -1.0, f64::INFINITY, f64::NAN] {
            assert_eq!(Seconds::new(seconds), None);
        }
        assert_eq!(Speed::of(&[]), None);
    }
}
