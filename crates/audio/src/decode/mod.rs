//! From a file in any form to prepared samples, block by block.

mod container;
mod forms;
mod gapless;
mod part;
mod prepare;
mod stream;
mod wav;
mod wav_size;
mod whole;

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use bytes::Bytes;
use symphonia::core::io::MediaSource;

pub use part::Part;
use part::Window;
use prepare::{ChannelComparison, Track};
pub use whole::DecodedFile;

use crate::error::{Error, Result};
use crate::pcm::{Pcm, SAMPLE_RATE, seconds_at};

const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;
const MOST_CHANNELS: u16 = 64;

/// Decodes part of a file. The error names the file.
pub fn decode_file(path: &Path, part: &Part) -> Result<Pcm> {
    let decoded = collect(|sink| AudioFile::open(path)?.stream(part, sink));
    Ok(decoded.map_err(|error| error.in_file(path))?.0)
}

/// Decodes a whole file that is in memory, mixing its channels.
pub fn decode_bytes(bytes: Bytes) -> Result<Pcm> {
    Ok(collect(|sink| AudioFile::from_bytes(bytes)?.stream(&Part::default(), sink))?.0)
}

/// Gathers the blocks of a stream.
pub fn collect(stream: impl FnOnce(Sink) -> Result<Streamed>) -> Result<(Pcm, Streamed)> {
    let (mut samples, mut fits) = (Vec::new(), true);
    let streamed = stream(&mut |block| {
        fits = fits && samples.try_reserve(block.len()).is_ok();
        if fits {
            samples.extend_from_slice(block);
        }
    })?;
    if fits { Ok((Pcm::new(samples, streamed.rate), streamed)) } else { Err(Error::OutOfMemory) }
}

/// Takes prepared samples a block at a time.
pub type Sink<'a> = &'a mut dyn FnMut(&[i16]);

/// What a finished stream found.
#[derive(Clone, Copy, Debug)]
pub struct Streamed {
    pub samples: u64,
    pub rate: u32,
    /// Channels that carry different sound, as two sides of a call do, were mixed into one.
    pub mixed_different_channels: bool,
    /// The header misstates how much audio there is, and all that is there was taken.
    pub has_wrong_size: bool,
}

impl Streamed {
    pub fn duration_s(&self) -> f64 {
        seconds_at(self.samples, self.rate)
    }
}

/// Interleaved samples at the file's own rate, with a full scale of 1.
trait Frames {
    fn layout(&self) -> Layout;

    /// The next block, which may be empty; `None` at the end.
    fn next_block(&mut self) -> Result<Option<&[f32]>>;

    /// The length in frames, for a form that can start anywhere and give the same samples.
    fn seekable_length(&self) -> Option<u64> {
        None
    }

    fn has_wrong_size(&self) -> bool {
        false
    }

    /// Called only before the first block, and within [`Self::seekable_length`].
    fn seek(&mut self, _frame: u64) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Layout {
    rate: u32,
    channels: u16,
}

/// An audio file whose header has been read. Its form is told from its content, not its name.
pub struct AudioFile {
    frames: Box<dyn Frames>,
    /// The rate to decode to.
    rate: u32,
}

impl AudioFile {
    pub fn open(path: &Path) -> Result<Self> {
        // Opening a named pipe would wait for ever.
        if !path.metadata()?.is_file() {
            return Err(Error::Io(std::io::Error::other("it is not a regular file")));
        }
        Self::new(Box::new(File::open(path)?))
    }

    pub fn from_bytes(bytes: Bytes) -> Result<Self> {
        Self::new(Box::new(Cursor::new(bytes)))
    }

    fn new(mut source: Box<dyn MediaSource>) -> Result<Self> {
        let mut start = Vec::with_capacity(64);
        source.by_ref().take(64).read_to_end(&mut start)?;
        forms::refuse_known(&start)?;
        let header = wav::Header::read(&mut source, &start)?;
        let frames: Box<dyn Frames> = match header {
            Some(header) => Box::new(wav::Reader::new(source, header)?),
            None => {
                source.rewind()?;
                Box::new(container::Reader::new(source, &start)?)
            }
        };
        let Layout { rate, channels } = frames.layout();
        check_rate(rate)?;
        if !(1..=MOST_CHANNELS).contains(&channels) {
            return Err(Error::Unsupported(format!(
                "in {channels} channels, outside 1 to {MOST_CHANNELS}"
            )));
        }
        Ok(Self { frames, rate: SAMPLE_RATE })
    }

    /// Decodes to `rate` in place of 16 kHz. A file at that rate is not resampled, so its samples
    /// stay the same bit for bit. Opus always passes through 16 kHz.
    pub fn at_rate(self, rate: u32) -> Result<Self> {
        check_rate(rate).map(|()| Self { rate, ..self })
    }

    /// The rate of the samples in the file, in Hz.
    pub fn own_rate(&self) -> u32 {
        self.frames.layout().rate
    }

    pub fn channels(&self) -> u16 {
        self.frames.layout().channels
    }

    /// Whether a range costs only its own length to read. If not, a [`DecodedFile`] serves many ranges.
    pub fn is_seekable(&self) -> bool {
        self.frames.seekable_length().is_some()
    }

    /// Hands `part` to `sink`. A range holds exactly the samples that it has in the whole file.
    pub fn stream(mut self, part: &Part, sink: Sink) -> Result<Streamed> {
        let layout = self.frames.layout();
        let mut track = Track::new(layout, part.channel, self.rate)?;
        let mut window = Window::new(part, self.rate)?;
        if let Some(length) = self.frames.seekable_length() {
            window.refuse_too_long(length / u64::from(layout.rate) * u64::from(self.rate))?;
            let (frame, sample) = track.restart_before(window.start, length);
            self.frames.seek(frame)?;
            window.position = sample;
        }
        let mut comparison = ChannelComparison::default();
        while !window.is_full() {
            let Some(block) = self.frames.next_block()? else {
                sink(window.cut(track.finish())?);
                break;
            };
            if part.channel.is_none() {
                comparison.add(block, layout.channels);
            }
            sink(window.cut(track.push(block))?);
        }
        let has_wrong_size = self.frames.has_wrong_size();
        window.finish(comparison.differ()).map(|found| Streamed { has_wrong_size, ..found })
    }
}

fn check_rate(rate: u32) -> Result<()> {
    match SAMPLE_RATES.contains(&rate) {
        true => Ok(()),
        false => Err(Error::Unsupported(format!("sampled at {rate} Hz, outside 1 to 384 kHz"))),
    }
}
