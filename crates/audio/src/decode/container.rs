//! Compressed audio, through symphonia's readers. Damage is an error, never a shorter recording.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as ReadError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;

use super::gapless::Trim;
use super::{Frames, Layout};
use crate::error::{Error, Result};
use crate::opus;
use crate::pcm::SAMPLE_RATE;

/// How much less than its declared length a whole file may hold: containers count padding.
const SHORTFALL_S: f64 = 0.1;

pub(super) struct Reader {
    format: Box<dyn FormatReader>,
    stream: Stream,
    trim: Trim,
    /// Read one ahead, so that the last packet is known for what it is.
    next: Next,
    samples: Vec<f32>,
}

enum Next {
    Packet(Packet),
    /// An Ogg file may be several, one after another.
    ChainedStream,
    End,
}

impl Reader {
    pub fn new(mut source: Box<dyn MediaSource>, start: &[u8]) -> Result<Self> {
        let trim = Trim::read(&mut source, start)?;
        without_panic(|| {
            let source = MediaSourceStream::new(source, Default::default());
            let format = symphonia::default::get_probe()
                .probe(&Hint::new(), source, Default::default(), Default::default())
                .map_err(probe_error)?;
            let stream = Stream::new(format.as_ref(), trim)?;
            let mut reader = Self { format, stream, trim, next: Next::End, samples: Vec::new() };
            reader.next = reader.read_next()?;
            Ok(reader)
        })
    }

    fn read_next(&mut self) -> Result<Next> {
        loop {
            return match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.stream.track => continue,
                Ok(Some(packet)) => Ok(Next::Packet(packet)),
                Ok(None) => Ok(Next::End),
                Err(ReadError::ResetRequired) => Ok(Next::ChainedStream),
                Err(ReadError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    if self.stream.may_end_anywhere {
                        Ok(Next::End)
                    } else {
                        Err(self.stream.truncated())
                    }
                }
                Err(error) => Err(read_error(error)),
            };
        }
    }

    /// Decodes one packet into `samples`; false at the end.
    fn advance(&mut self) -> Result<bool> {
        self.samples.clear();
        match std::mem::replace(&mut self.next, Next::End) {
            Next::Packet(packet) => {
                self.next = self.read_next()?;
                let padding_s =
                    if matches!(self.next, Next::End) { self.trim.padding_s } else { 0.0 };
                self.stream.decode(&packet, padding_s, &mut self.samples)?;
            }
            Next::ChainedStream => {
                let stream = Stream::new(self.format.as_ref(), self.trim)?;
                if stream.layout != self.stream.layout {
                    return Err(changing_layout());
                }
                self.stream = stream;
                self.next = self.read_next()?;
            }
            Next::End => return self.stream.check_whole().map(|()| false),
        }
        Ok(true)
    }
}

impl Frames for Reader {
    fn layout(&self) -> Layout {
        self.stream.layout
    }

    fn next_block(&mut self) -> Result<Option<&[f32]>> {
        Ok(without_panic(|| self.advance())?.then_some(&self.samples))
    }
}

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus { decoder: opus::Decoder, gain: f32 },
}

/// One audio track and how far it has been decoded, in frames.
struct Stream {
    track: u32,
    codec: Codec,
    layout: Layout,
    decoded: u64,
    kept: std::ops::Range<u64>,
    declared_s: Option<f64>,
    /// Recorders of live streams stop without closing the file, and nothing says what is missing.
    may_end_anywhere: bool,
}

impl Stream {
    fn new(format: &dyn FormatReader, trim: Trim) -> Result<Self> {
        let track = format.default_track(TrackType::Audio);
        let parameters = track.and_then(|track| track.codec_params.as_ref()?.audio());
        let (Some(track), Some(parameters)) = (track, parameters) else {
            return Err(Error::Unsupported("a file with no audio track in a known codec".into()));
        };
        let (codec, layout, codec_delay) = open_codec(parameters)?;
        let frames = |time_s: f64| (time_s * f64::from(layout.rate)).round() as u64;
        let delay = frames(trim.delay_s).max(codec_delay);
        let container = format.format_info().short_name;
        Ok(Self {
            track: track.id,
            codec,
            layout,
            decoded: 0,
            kept: delay
                ..trim.length_s.map_or(u64::MAX, |length_s| delay.saturating_add(frames(length_s))),
            declared_s: declared_s(format, track, parameters),
            may_end_anywhere: !matches!(container, "ogg" | "isomp4"),
        })
    }

    fn decode(&mut self, packet: &Packet, padding_s: f64, samples: &mut Vec<f32>) -> Result<()> {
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
                padding += packet.trim_end.get() / opus::TICKS_PER_SAMPLE;
            }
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

    fn truncated(&self) -> Error {
        Error::Truncated { found_s: self.decoded_s() }
    }

    /// Readers step over damaged frames and pages in silence; the declared length shows it.
    fn check_whole(&self) -> Result<()> {
        match self.declared_s {
            Some(declared_s) if self.decoded_s() < declared_s - SHORTFALL_S => {
                Err(self.truncated())
            }
            _ => Ok(()),
        }
    }
}

/// The decoder, what it gives, and the frames of delay that it leaves to be dropped.
fn open_codec(parameters: &AudioCodecParameters) -> Result<(Codec, Layout, u64)> {
    if parameters.codec == CODEC_ID_OPUS {
        let opus::Head { channels, pre_skip, gain } =
            opus::Head::parse(parameters.extra_data.as_deref().unwrap_or_default())?;
        let codec = Codec::Opus { decoder: opus::Decoder::new(channels.into())?, gain };
        return Ok((codec, Layout { rate: SAMPLE_RATE, channels }, pre_skip));
    }
    let decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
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
    let estimated = parameters.codec == CODEC_ID_MP3 && track.delay.is_none()
        || parameters.codec == CODEC_ID_AAC && format.format_info().short_name == "aac";
    if estimated {
        return None;
    }
    if let Some(frames) = track.num_frames {
        return Some(frames as f64 / f64::from(parameters.sample_rate?));
    }
    let media = Some(format.media_info()).filter(|_| format.tracks().len() == 1)?;
    let tick = media.time_base?;
    Some(media.duration?.get() as f64 * f64::from(tick.numer.get()) / f64::from(tick.denom.get()))
}

fn changing_layout() -> Error {
    Error::Unsupported("audio whose rate or channels change part of the way through".into())
}

fn probe_error(error: ReadError) -> Error {
    match error {
        ReadError::Unsupported(cause) if cause.contains("probe") => Error::NotAudio,
        other => read_error(other),
    }
}

fn read_error(error: ReadError) -> Error {
    match error {
        ReadError::IoError(error) if error.kind() != ErrorKind::Other => error.into(),
        ReadError::Unsupported(feature) => {
            Error::Unsupported(format!("in a rare form ({feature})"))
        }
        other => Error::Damaged(other.to_string()),
    }
}

/// A decoder that a damaged file brings down must not take the other files' work with it.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Damaged("the decoder could not go on".into())))
}
