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
    pub fn parse(packet: &[u8]) -> Result<Self> {
        let Some(head) = packet.first_chunk::<19>().filter(|head| head.starts_with(b"OpusHead"))
        else {
            return Err(Error::Damaged("its Opus header is missing".into()));
        };
        let streams = if head[18] == 0 { 1 } else { packet.get(19).copied().unwrap_or(0) };
        if streams != 1 || !(1..=2).contains(&head[9]) {
            return Err(Error::Unsupported(format!("multi-stream Opus of {} channels", head[9])));
        }
        let gain_db = f32::from(i16::from_le_bytes([head[16], head[17]])) / 256.0;
        Ok(Self {
            channels: head[9].into(),
            pre_skip: u64::from(u16::from_le_bytes([head[10], head[11]])) / TICKS_PER_SAMPLE,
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
        let state = OpusDecoder::new(SAMPLE_RATE as i32, channels).map_err(damaged)?;
        Ok(Self { state: Box::new(state), channels, output: vec![0.0; LONGEST_PACKET * channels] })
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
