use super::Streamed;
use crate::error::{Error, Result};
use crate::pcm::seconds_at;

/// Manifests round their times, or take them from a container that counts padding, so a range may
/// end this far past the audio.
const OVERSHOOT_S: f64 = 0.2;
const LONGEST_HOURS: u64 = 24;

/// A part of a file. The default is all of it, with its channels mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Part {
    /// Counted from 0.
    pub channel: Option<u16>,
    pub start_s: Option<f64>,
    pub end_s: Option<f64>,
}

impl Part {
    /// Refuses a range that no file could have.
    pub fn validate(&self) -> Result<()> {
        let (start_s, end_s) = (self.start_s.unwrap_or(0.0), self.end_s.unwrap_or(f64::INFINITY));
        if start_s >= 0.0 && start_s < end_s {
            Ok(())
        } else {
            Err(Error::BadRange { start_s, end_s })
        }
    }
}

/// Cuts a part's range out of a stream of prepared samples.
pub(super) struct Window {
    pub start: u64,
    end: Option<u64>,
    pub position: u64,
    rate: u32,
}

impl Window {
    pub fn new(part: &Part, rate: u32) -> Result<Self> {
        part.validate()?;
        let sample = |time_s: f64| (time_s * f64::from(rate)).round() as u64;
        let (start, end) = (part.start_s.map_or(0, sample), part.end_s.map(sample));
        Ok(Self { start, end, position: 0, rate })
    }

    pub fn is_full(&self) -> bool {
        self.end.is_some_and(|end| self.position >= end)
    }

    /// What the range holds of the stream's next block.
    pub fn cut<'a>(&mut self, block: &'a [i16]) -> Result<&'a [i16]> {
        let within = |at: u64| at.saturating_sub(self.position).min(block.len() as u64) as usize;
        let kept = &block[within(self.start)..within(self.end.unwrap_or(u64::MAX))];
        self.position += block.len() as u64;
        self.refuse_too_long(self.position).map(|()| kept)
    }

    /// Refuses the range if it holds too much of a stream of this many samples.
    pub fn refuse_too_long(&self, samples: u64) -> Result<()> {
        let longest = LONGEST_HOURS * 3600 * u64::from(self.rate);
        if self.held_of(samples) > longest { Err(Error::TooLong(LONGEST_HOURS)) } else { Ok(()) }
    }

    fn held_of(&self, samples: u64) -> u64 {
        samples.min(self.end.unwrap_or(u64::MAX)).saturating_sub(self.start)
    }

    /// What the range held, once the stream has ended or the range is full.
    pub fn finish(self, mixed_different_channels: bool) -> Result<Streamed> {
        let wanted_s = seconds_at(self.end.unwrap_or(self.start), self.rate);
        let length_s = seconds_at(self.position, self.rate);
        if self.position > 0 && (self.start >= self.position || wanted_s > length_s + OVERSHOOT_S) {
            return Err(Error::OutOfRange { wanted_s, length_s });
        }
        match self.held_of(self.position) {
            0 => Err(Error::Empty),
            samples => Ok(Streamed {
                samples,
                rate: self.rate,
                mixed_different_channels,
                has_wrong_size: false,
            }),
        }
    }
}
