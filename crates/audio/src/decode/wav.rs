//! Uncompressed WAV, with RIFX and RF64.
//!
//! It is read here rather than by symphonia for three reasons: to accept the unfinished headers of
//! files written to a pipe, to tell those from a file that was cut short, and to seek to a frame.

use std::io::{Read, Seek, SeekFrom};

use symphonia::core::io::MediaSource;

use super::wav_size::{self, Size};
use super::{Frames, Layout, forms};
use crate::error::{Error, Result};
use crate::g711::Law;
use crate::pcm::FULL_SCALE;

const BLOCK_BYTES: u64 = 1 << 15;
const FLOAT_BLOCKS_SAMPLED: usize = 32;
const MOST_CHUNKS: usize = 1000;
const EXTENSIBLE: u16 = 0xFFFE;
/// Microsoft and IMA ADPCM, which symphonia decodes.
const ADPCM: [u16; 2] = [0x02, 0x11];

#[derive(Clone, Copy)]
enum Encoding {
    Integer,
    /// With the factor that brings full scale to 1.
    Float(f32),
    Companded(Law),
}

/// Reads a chunk's numbers in the file's byte order.
#[derive(Clone, Copy)]
struct ByteOrder {
    big_endian: bool,
}

impl ByteOrder {
    fn number(self, bytes: &[u8]) -> u64 {
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }
}

#[derive(Clone, Copy)]
struct Format {
    layout: Layout,
    encoding: Encoding,
    order: ByteOrder,
    sample_bytes: usize,
}

impl Format {
    /// `None` for a codec that is left to symphonia.
    fn parse(chunk: &[u8; 40], order: ByteOrder) -> Result<Option<Self>> {
        let short = |at: usize| order.number(&chunk[at..at + 2]) as u16;
        let codec =
            if short(0) == EXTENSIBLE { order.number(&chunk[24..28]) as u16 } else { short(0) };
        let layout = Layout { rate: order.number(&chunk[4..8]) as u32, channels: short(2) };
        let (frame_bytes, bits) = (short(12), short(14));
        if layout.channels == 0 || layout.rate == 0 {
            return Err(Error::Damaged("its header gives no channels or no sample rate".into()));
        }
        // A sample may sit in a wider slot, as 24 bits do in 4 bytes.
        let sample_bytes = usize::from((frame_bytes / layout.channels).max(bits.div_ceil(8)));
        let encoding = match (codec, sample_bytes) {
            (1, 1..=4) => Encoding::Integer,
            (3, 4 | 8) => Encoding::Float(1.0),
            (6, 1) => Encoding::Companded(Law::A),
            (7, 1) => Encoding::Companded(Law::Mu),
            _ if ADPCM.contains(&codec) => return Ok(None),
            _ => return Err(forms::unsupported_wav(codec, bits)),
        };
        Ok(Some(Self { layout, encoding, order, sample_bytes }))
    }

    fn frame_bytes(&self) -> u64 {
        self.sample_bytes as u64 * u64::from(self.layout.channels)
    }

    fn convert(&self, bytes: &mut [u8], samples: &mut Vec<f32>) -> Result<()> {
        fn each<const N: usize>(
            bytes: &[u8],
            samples: &mut Vec<f32>,
            value: impl Fn([u8; N]) -> f32,
        ) {
            samples.extend(bytes.as_chunks().0.iter().map(|&sample| value(sample)));
        }
        let wide = |bytes| i32::from_le_bytes(bytes) as f32 / (FULL_SCALE * 65_536.0);
        if self.order.big_endian {
            bytes.chunks_exact_mut(self.sample_bytes).for_each(<[u8]>::reverse);
        }
        samples.clear();
        match (self.encoding, self.sample_bytes) {
            (Encoding::Integer, 1) => each(bytes, samples, |[a]| (f32::from(a) - 128.0) / 128.0),
            (Encoding::Integer, 2) => {
                each(bytes, samples, |x| f32::from(i16::from_le_bytes(x)) / FULL_SCALE)
            }
            (Encoding::Integer, 3) => each(bytes, samples, |[a, b, c]| wide([0, a, b, c])),
            (Encoding::Integer, _) => each(bytes, samples, wide),
            (Encoding::Float(gain), 4) => each(bytes, samples, |x| f32::from_le_bytes(x) * gain),
            (Encoding::Float(gain), _) => {
                each(bytes, samples, |x| f64::from_le_bytes(x) as f32 * gain)
            }
            (Encoding::Companded(law), _) => {
                each(bytes, samples, |[a]| f32::from(law.expand(a)) / FULL_SCALE)
            }
        }
        if matches!(self.encoding, Encoding::Float(_)) { check_floats(samples) } else { Ok(()) }
    }
}

/// A little over full scale is clipped. Far over it, clipping would leave only a square wave.
fn check_floats(samples: &[f32]) -> Result<()> {
    if samples.iter().fold(true, |sound, sample| sound & (sample.abs() <= 8.0)) {
        return Ok(());
    }
    Err(Error::Damaged("its float samples are NaN, infinite or far outside -1 to 1".into()))
}

pub(super) struct Header {
    format: Format,
    data_start: u64,
    frames: u64,
    has_wrong_size: bool,
}

impl Header {
    /// `None` if `start`, the file's first bytes, is not WAV, or the codec is left to symphonia.
    pub fn read(source: &mut Box<dyn MediaSource>, start: &[u8]) -> Result<Option<Self>> {
        if !matches!(start.get(..4), Some(b"RIFF" | b"RIFX" | b"RF64" | b"BW64"))
            || start.get(8..12) != Some(b"WAVE")
        {
            return Ok(None);
        }
        let order = ByteOrder { big_endian: start.starts_with(b"RIFX") };
        let file_bytes = source.seek(SeekFrom::End(0))?;
        let (mut position, mut format, mut long_size) = (12, None, None);
        for _ in 0..MOST_CHUNKS {
            let mut chunk = [0; 8];
            source.seek(SeekFrom::Start(position))?;
            source.read_exact(&mut chunk)?;
            let size = order.number(&chunk[4..]);
            position += 8;
            match &chunk[..4] {
                b"fmt " => match Format::parse(&read_padded(source, size)?, order)? {
                    None => return Ok(None),
                    parsed => format = parsed,
                },
                b"ds64" => long_size = Some(order.number(&read_padded(source, size)?[8..16])),
                b"data" => {
                    let Some(format) = format else { break };
                    let closed = order.number(&start[4..8]) + 8 == file_bytes;
                    let present = file_bytes.saturating_sub(position);
                    let (declared, frame_bytes) = (long_size.unwrap_or(size), format.frame_bytes());
                    let size = Size { start: position, declared, present, closed, frame_bytes };
                    let (bytes, has_wrong_size) =
                        wav_size::measure(source, &size, format.layout.rate)?;
                    source.seek(SeekFrom::Start(position))?;
                    let frames = bytes / frame_bytes;
                    return Ok(Some(Self { format, data_start: position, frames, has_wrong_size }));
                }
                _ => {}
            }
            position += size + size % 2;
        }
        Err(Error::Damaged("it has no format chunk followed by samples".into()))
    }
}

fn read_padded(source: &mut impl Read, size: u64) -> Result<[u8; 40]> {
    let mut chunk = [0; 40];
    source.read_exact(&mut chunk[..size.min(40) as usize])?;
    Ok(chunk)
}

pub(super) struct Reader {
    source: Box<dyn MediaSource>,
    header: Header,
    position: u64,
    bytes: Vec<u8>,
    samples: Vec<f32>,
}

impl Reader {
    /// `source` stands where [`Header::read`] left it, at the first sample.
    pub fn new(source: Box<dyn MediaSource>, header: Header) -> Result<Self> {
        let mut reader =
            Self { source, header, position: 0, bytes: Vec::new(), samples: Vec::new() };
        if matches!(reader.header.format.encoding, Encoding::Float(_)) {
            // Scripts often save floats that still run to 32,768.
            if (0..FLOAT_BLOCKS_SAMPLED).any(|_| reader.next_block().is_err()) {
                reader.header.format.encoding = Encoding::Float(1.0 / FULL_SCALE);
            }
            reader.seek(0)?;
        }
        Ok(reader)
    }
}

impl Frames for Reader {
    fn layout(&self) -> Layout {
        self.header.format.layout
    }

    fn next_block(&mut self) -> Result<Option<&[f32]>> {
        let format = &self.header.format;
        let frames = (self.header.frames - self.position).min(BLOCK_BYTES / format.frame_bytes());
        if frames == 0 {
            return Ok(None);
        }
        self.position += frames;
        self.bytes.resize((frames * format.frame_bytes()) as usize, 0);
        self.source.read_exact(&mut self.bytes)?;
        format.convert(&mut self.bytes, &mut self.samples)?;
        Ok(Some(&self.samples))
    }

    fn seekable_length(&self) -> Option<u64> {
        Some(self.header.frames)
    }

    fn has_wrong_size(&self) -> bool {
        self.header.has_wrong_size
    }

    fn seek(&mut self, frame: u64) -> Result<()> {
        self.source.seek(SeekFrom::Start(
            self.header.data_start + frame * self.header.format.frame_bytes(),
        ))?;
        self.position = frame;
        Ok(())
    }
}
