use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use super::part::{Part, Window};
use super::prepare::{ChannelComparison, Track};
use super::{AudioFile, Sink, Streamed};
use crate::error::{Error, Result};
use crate::pcm::le_bytes;

const BLOCK_SAMPLES: usize = 1 << 15;

/// A file decoded once into nameless temporary files, from which any range is read cheaply.
pub struct Spool {
    tracks: Vec<(Option<u16>, Mutex<File>)>,
    channels: u16,
    samples: u64,
    channels_differ: bool,
}

impl Spool {
    /// Keeps those of the `wanted` channels that the file has; `None` is the mix.
    pub fn new(mut file: AudioFile, wanted: &[Option<u16>]) -> Result<Self> {
        let layout = file.0.layout();
        let mut writers = Vec::new();
        for &channel in wanted {
            if let Ok(track) = Track::new(layout, channel) {
                let scratch = tempfile::tempfile().map_err(Error::Scratch)?;
                writers.push((
                    channel,
                    track,
                    BufWriter::with_capacity(BLOCK_SAMPLES * 2, scratch),
                ));
            }
        }
        let mut comparison = ChannelComparison::default();
        while let Some(block) = file.0.next_block()? {
            comparison.add(block, layout.channels);
            for (_, track, writer) in &mut writers {
                writer.write_all(le_bytes(track.push(block))).map_err(Error::Scratch)?;
            }
        }
        let (mut tracks, mut samples) = (Vec::new(), 0);
        for (channel, mut track, mut writer) in writers {
            writer.write_all(le_bytes(track.finish())).map_err(Error::Scratch)?;
            samples = writer.stream_position().map_err(Error::Scratch)? / 2;
            tracks.push((channel, Mutex::new(writer.into_parts().0)));
        }
        Ok(Self {
            tracks,
            channels: layout.channels,
            samples,
            channels_differ: comparison.differ(),
        })
    }

    /// The disk space that it takes.
    pub fn bytes(&self) -> u64 {
        self.samples * 2 * self.tracks.len() as u64
    }

    /// As [`AudioFile::stream`], for a part whose channel was wanted.
    pub fn stream(&self, part: &Part, sink: Sink) -> Result<Streamed> {
        let Some((_, track)) = self.tracks.iter().find(|(channel, _)| *channel == part.channel)
        else {
            return Err(Error::NoChannel {
                wanted: part.channel.unwrap_or(0),
                channels: self.channels,
            });
        };
        let mut window = Window::new(part)?;
        let mut position = window.start().min(self.samples);
        window.skip_to(position);
        let mut buffer = vec![0; BLOCK_SAMPLES];
        while position < self.samples && !window.is_full() {
            let block = &mut buffer[..(self.samples - position).min(BLOCK_SAMPLES as u64) as usize];
            read_at(track, position, block).map_err(Error::Scratch)?;
            position += block.len() as u64;
            sink(window.cut(block)?);
        }
        let mixed_different_channels = part.channel.is_none() && self.channels_differ;
        Ok(Streamed { samples: window.finish()?, mixed_different_channels })
    }
}

fn read_at(track: &Mutex<File>, sample: u64, block: &mut [i16]) -> std::io::Result<()> {
    let mut file = track.lock().unwrap_or_else(PoisonError::into_inner);
    file.seek(SeekFrom::Start(sample * 2))?;
    file.read_exact(bytemuck::cast_slice_mut(block))
}
