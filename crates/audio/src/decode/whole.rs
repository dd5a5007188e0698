//! A compressed file cannot be entered in the middle, so one with many ranges is decoded whole.

use std::sync::Arc;

use super::part::{Part, Window};
use super::prepare::{ChannelComparison, Track};
use super::{AudioFile, Sink, Streamed};
use crate::error::{Error, Result};
use crate::store::StoredAudio;

const READ_SAMPLES: usize = 1 << 15;

/// A file decoded once into a temporary store, from which any range is read cheaply.
pub struct DecodedFile {
    tracks: Vec<(Option<u16>, Track, StoredAudio)>,
    channels: u16,
    channels_differ: bool,
}

impl DecodedFile {
    /// Keeps those of the `wanted` channels that the file has; `None` is the mix.
    pub fn new(mut file: AudioFile, wanted: impl IntoIterator<Item = Option<u16>>) -> Result<Self> {
        let (layout, rate, store) = (file.frames.layout(), file.rate, Arc::default());
        let track = |channel| {
            Some((channel, Track::new(layout, channel, rate).ok()?, StoredAudio::new(&store, rate)))
        };
        let mut tracks: Vec<_> = wanted.into_iter().filter_map(track).collect();
        let mut comparison = ChannelComparison::default();
        while let Some(block) = file.frames.next_block()? {
            comparison.add(block, layout.channels);
            tracks.iter_mut().try_for_each(|(_, track, audio)| audio.push(track.push(block)))?;
        }
        tracks.iter_mut().try_for_each(|(_, track, audio)| audio.push(track.finish()))?;
        Ok(Self { tracks, channels: layout.channels, channels_differ: comparison.differ() })
    }

    /// As [`AudioFile::stream`], for a part whose channel was wanted.
    pub fn stream(&self, part: &Part, sink: Sink) -> Result<Streamed> {
        let track = self.tracks.iter().find(|(channel, ..)| *channel == part.channel);
        let wanted = part.channel.unwrap_or(0);
        let (.., audio) = track.ok_or(Error::NoChannel { wanted, channels: self.channels })?;
        let (mut window, length) = (Window::new(part, audio.rate())?, audio.samples());
        window.position = window.start.min(length as u64);
        while window.position < length as u64 && !window.is_full() {
            let at = window.position as usize;
            sink(window.cut(&audio.read(at..length.min(at + READ_SAMPLES))?)?);
        }
        window.finish(part.channel.is_none() && self.channels_differ)
    }
}
