//! Decoding uses `opus-rs`, since the translated libopus conceals a missing frame at full scale.

use opus_rs::OpusDecoder;

use super::TICKS_PER_SAMPLE;
use crate::error::{Error, Result};
use crate::pcm::SAMPLE_RATE;

/// 120 ms, the longest that a packet can be.
const LONGEST_PACKET: usize = 1920;

/// What the `OpusHead` packet says.
pub(crate) struct Head {
    pub channels: u16,
    /// Samples at 16 kHz to drop from the start.
    pub pre_skip: u64,
    pub gain: f32,
}

impl Head {
    /// MP4 holds the same fields as Ogg and WebM, but `big_endian`.
    pub fn parse(packet: &[u8], big_endian: bool) -> Result<Self> {
        let Some(head) = packet.first_chunk::<19>().filter(|head| head.starts_with(b"OpusHead"))
        else {
            return Err(Error::Damaged("its Opus header is missing".into()));
        };
        let streams = if head[18] == 0 { 1 } else { packet.get(19).copied().unwrap_or(0) };
        if streams != 1 || !(1..=2).contains(&head[9]) {
            return Err(Error::Unsupported(format!("multi-stream Opus of {} channels", head[9])));
        }
        let read = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let gain_db = f32::from(read([head[16], head[17]]) as i16) / 256.0;
        Ok(Self {
            channels: head[9].into(),
            pre_skip: u64::from(read([head[10], head[11]])) / TICKS_PER_SAMPLE,
            gain: libm::exp10f(gain_db / 20.0),
        })
    }
}

/// Decodes straight to interleaved 16 kHz samples.
pub(crate) struct Decoder {
    state: Box<OpusDecoder>,
    channels: usize,
    output: Vec<f32>,
}

impl Decoder {
    pub fn new(channels: usize) -> Result<Self> {
        // Built in place: the state is too large for a worker's stack.
        let mut slot = Box::new_uninit();
        OpusDecoder::init(&mut slot, SAMPLE_RATE as i32, channels).map_err(damaged)?;
        // SAFETY: `init` has filled the slot.
        let state = unsafe { slot.assume_init() };
        Ok(Self { state, channels, output: vec![0.0; LONGEST_PACKET * channels] })
    }

    pub fn decode(&mut self, packet: &[u8]) -> Result<&[f32]> {
        if packet.is_empty() { Ok(&[]) } else { self.run(packet, LONGEST_PACKET) }
    }

    /// Makes up the samples of a packet that never came.
    pub fn conceal(&mut self, samples: usize) -> Result<&[f32]> {
        self.run(&[], samples)
    }

    fn run(&mut self, packet: &[u8], room: usize) -> Result<&[f32]> {
        let frames = self.state.decode(packet, room, &mut self.output).map_err(damaged)?;
        Ok(&self.output[..frames * self.channels])
    }
}

fn damaged(cause: &str) -> Error {
    Error::Damaged(format!("Opus: {cause}"))
}
