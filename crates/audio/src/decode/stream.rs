//! One compressed track: its decoder, and which of the decoded frames are the recording.

use std::io::ErrorKind;
use std::ops::Range;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as ReadError;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::packet::Packet;

use super::Layout;
use super::gapless::Trim;
use crate::error::{Error, Result};
use crate::opus;
use crate::pcm::SAMPLE_RATE;

/// How much less than its declared length a whole lossy file may hold: containers count padding.
const SHORTFALL_S: f64 = 0.1;

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus { decoder: opus::Decoder, gain: f32 },
}

/// Positions are in frames.
pub(super) struct Stream {
    pub track: u32,
    pub layout: Layout,
    codec: Codec,
    decoded: u64,
    kept: Range<u64>,
    /// Where an MP3's header says that it ends. Frames beyond are another file, joined to it.
    joined_at: Option<u64>,
    shortest_s: f64,
}

impl Stream {
    pub fn new(format: &dyn FormatReader, trim: Trim) -> Result<Self> {
        let track = format.default_track(TrackType::Audio);
        let parameters = track.and_then(|track| track.codec_params.as_ref()?.audio());
        let (Some(track), Some(parameters)) = (track, parameters) else {
            return Err(Error::Unsupported("a file with no audio track in a known codec".into()));
        };
        let container = format.format_info().short_name;
        let (codec, layout, codec_delay) = open_codec(parameters, container)?;
        let frames = |time_s: f64| (time_s * f64::from(layout.rate)).round() as u64;
        let lame_delay = track.delay.filter(|_| parameters.codec == CODEC_ID_MP3).map(u64::from);
        let delay = lame_delay.unwrap_or(frames(trim.delay_s).max(codec_delay));
        let length = lame_delay.and(track.num_frames).or(trim.length_s.map(frames));
        let end = length.map_or(u64::MAX, |length| delay.saturating_add(length));
        let shortfall_s = if parameters.codec == CODEC_ID_FLAC { 0.0 } else { SHORTFALL_S };
        Ok(Self {
            track: track.id,
            layout,
            codec,
            decoded: 0,
            kept: delay..end,
            joined_at: lame_delay.map(|_| end.saturating_add(track.padding.unwrap_or(0).into())),
            shortest_s: declared_s(format, track, parameters).unwrap_or(0.0) - shortfall_s,
        })
    }

    /// Fills the empty `samples` from a packet that ends in `padding_s` of padding.
    pub fn decode(
        &mut self,
        packet: &Packet,
        padding_s: f64,
        samples: &mut Vec<f32>,
    ) -> Result<()> {
        let channels = usize::from(self.layout.channels);
        let mut padding = (padding_s * f64::from(self.layout.rate)).round() as u64;
        match &mut self.codec {
            Codec::Symphonia(decoder) => {
                let audio = decoder.decode(packet).map_err(read_error)?;
                if audio.num_planes() != channels || audio.spec().rate() != self.layout.rate {
                    return Err(changing_layout());
                }
                audio.copy_to_vec_interleaved(samples);
            }
            Codec::Opus { decoder, gain } => {
                samples.extend(decoder.decode(&packet.data)?.iter().map(|sample| sample * *gain));
                padding = padding.saturating_add(packet.trim_end.get() / opus::TICKS_PER_SAMPLE);
            }
        }
        if self.joined_at.is_some_and(|at| self.decoded > at) {
            self.kept.end = u64::MAX;
        }
        let frames = ((samples.len() / channels) as u64).saturating_sub(padding);
        let within = |at: u64| at.saturating_sub(self.decoded).min(frames) as usize * channels;
        samples.truncate(within(self.kept.end));
        samples.drain(..within(self.kept.start));
        self.decoded += frames;
        Ok(())
    }

    fn decoded_s(&self) -> f64 {
        self.decoded as f64 / f64::from(self.layout.rate)
    }

    pub fn truncated(&self) -> Error {
        Error::Truncated { found_s: self.decoded_s() }
    }

    /// Readers step over damaged frames in silence; the declared length shows it.
    pub fn check_whole(&self) -> Result<()> {
        if self.decoded_s() < self.shortest_s { Err(self.truncated()) } else { Ok(()) }
    }
}

/// The decoder, what it gives, and the frames of delay that it leaves to be dropped.
fn open_codec(parameters: &AudioCodecParameters, container: &str) -> Result<(Codec, Layout, u64)> {
    if parameters.codec == CODEC_ID_OPUS {
        let opus::Head { channels, pre_skip, gain } = opus::Head::parse(
            parameters.extra_data.as_deref().unwrap_or_default(),
            container == "isomp4",
        )?;
        let codec = Codec::Opus { decoder: opus::Decoder::new(channels.into())?, gain };
        return Ok((codec, Layout { rate: SAMPLE_RATE, channels }, pre_skip));
    }
    // Symphonia would end an MP3 at its estimated length, which can be far short of the truth.
    let options = AudioDecoderOptions::default().gapless(parameters.codec != CODEC_ID_MP3);
    let decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &options)
        .map_err(read_error)?;
    let buffer = decoder.last_decoded();
    let described = decoder.codec_params();
    let layout = Layout {
        rate: described.sample_rate.unwrap_or(buffer.spec().rate()),
        channels: described.channels.as_ref().unwrap_or(buffer.spec().channels()).count() as u16,
    };
    Ok((Codec::Symphonia(decoder), layout, 0))
}

/// The length that the file itself states; `None` where symphonia only estimates one.
fn declared_s(
    format: &dyn FormatReader,
    track: &Track,
    parameters: &AudioCodecParameters,
) -> Option<f64> {
    if matches!((format.format_info().short_name, track.delay), ("aac", _) | ("mp3", None)) {
        return None;
    }
    if let Some(frames) = track.num_frames {
        return Some(frames as f64 / f64::from(parameters.sample_rate?));
    }
    let media = Some(format.media_info()).filter(|_| format.tracks().len() == 1)?;
    let tick = media.time_base?;
    Some(media.duration?.get() as f64 * f64::from(tick.numer.get()) / f64::from(tick.denom.get()))
}

pub(super) fn changing_layout() -> Error {
    Error::Unsupported("audio whose rate or channels change part of the way through".into())
}

pub(super) fn read_error(error: ReadError) -> Error {
    match error {
        ReadError::IoError(error) if error.kind() != ErrorKind::Other => error.into(),
        ReadError::Unsupported(feature) => {
            Error::Unsupported(format!("in a rare form ({feature})"))
        }
        other => Error::Damaged(other.to_string()),
    }
}
