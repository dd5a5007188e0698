//! Opus: the Ogg file that engines are sent, and a call that loses packets.

mod decoder;
mod encoder;

use bytes::Bytes;
use ogg::writing::{PacketWriteEndInfo, PacketWriter};
use rand::RngExt;

pub(crate) use decoder::{Decoder, Head};
pub use encoder::BITRATES;
use encoder::{FRAME, Mode};

use crate::error::Result;
use crate::pcm::{Pcm, SAMPLE_RATE, rounded};
use crate::store::StoredAudio;

/// Ogg Opus counts time at 48 kHz, whatever the audio's rate.
pub(crate) const TICKS_PER_SAMPLE: u64 = 48_000 / SAMPLE_RATE as u64;
const PACKETS_PER_PAGE: usize = 50;
/// Any fixed number will do: the same audio must give the same bytes.
const STREAM_SERIAL: u32 = 1;

/// Encodes 20 ms VoIP frames at `bitrate` bit/s as an Ogg Opus file (RFC 7845) that decodes to
/// the same length. The same audio gives the same bytes.
pub fn encode_ogg(pcm: &Pcm, bitrate: u32) -> Result<Bytes> {
    write_ogg(pcm, bitrate, Mode::VOIP)
}

/// As [`encode_ogg`], many times faster and less good: for listening, not for engines.
pub fn encode_ogg_quickly(pcm: &Pcm, bitrate: u32) -> Result<Bytes> {
    write_ogg(pcm, bitrate, Mode::QUICK)
}

fn write_ogg(pcm: &Pcm, bitrate: u32, mode: Mode) -> Result<Bytes> {
    let pcm = pcm.at_rate(SAMPLE_RATE);
    let pre_skip = (mode.delay as u64 * TICKS_PER_SAMPLE) as u16;
    let head =
        [&b"OpusHead\x01\x01"[..], &pre_skip.to_le_bytes(), &SAMPLE_RATE.to_le_bytes(), &[0; 3]]
            .concat();
    let tags = b"OpusTags\x07\0\0\0asrmark\0\0\0\0".to_vec();

    let mut writer = PacketWriter::new(Vec::new());
    for header in [head, tags] {
        writer.write_packet(header, STREAM_SERIAL, PacketWriteEndInfo::EndPage, 0)?;
    }
    let (length, mut number) = (pcm.samples().len() + mode.delay, 0);
    encoder::encode([Ok(pcm.samples())], bitrate, mode, |packet| {
        number += 1;
        let samples = (number * FRAME).min(length);
        let end = match number % PACKETS_PER_PAGE {
            _ if samples == length => PacketWriteEndInfo::EndStream,
            0 => PacketWriteEndInfo::EndPage,
            _ => PacketWriteEndInfo::NormalPacket,
        };
        Ok(writer.write_packet(packet, STREAM_SERIAL, end, samples as u64 * TICKS_PER_SAMPLE)?)
    })?;
    Ok(writer.into_inner().into())
}

/// The audio after an Opus call in which each 20 ms packet is lost with probability `loss`, and
/// concealed by the decoder.
pub fn transmit(speech: &StoredAudio, bitrate: u32, loss: f64, seed: u64) -> Result<StoredAudio> {
    let mut random = crate::seeded(seed);
    let mut decoder = Decoder::new(1)?;
    let (mut heard, mut delay) = (StoredAudio::default(), Mode::VOIP.delay);
    encoder::encode(speech.blocks(), bitrate, Mode::VOIP, |packet| {
        let lost = random.random::<f64>() < loss;
        let frame = if lost { decoder.conceal(FRAME)? } else { decoder.decode(&packet)? };
        let kept = rounded(frame)
            .skip(std::mem::take(&mut delay))
            .take(speech.samples() - heard.samples());
        heard.push(&Vec::from_iter(kept))
    })?;
    Ok(heard)
}
