//! Compressed audio, through symphonia's readers. Damage is an error, never a shorter recording.

use std::io::{BufReader, ErrorKind, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::errors::Error as ReadError;
use symphonia::core::formats::FormatReader;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;

use super::gapless::Trim;
use super::stream::{Stream, changing_layout, read_error};
use super::{Frames, Layout};
use crate::error::{Error, Result};

pub(super) struct Reader {
    format: Box<dyn FormatReader>,
    stream: Stream,
    trim: Trim,
    /// Recorders of live streams stop without closing the file, which is then whole.
    may_be_unclosed: bool,
    /// Read one ahead, so that the last packet can have its padding cut.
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
        let trim = Trim::read(&mut *source, start)?;
        without_panic(|| {
            let may_be_unclosed = !start.starts_with(b"OggS") || ogg_pages_are_whole(&mut source)?;
            let source = MediaSourceStream::new(source, Default::default());
            let format = symphonia::default::get_probe()
                .probe(&Hint::new(), source, Default::default(), Default::default())
                .map_err(probe_error)?;
            let stream = Stream::new(format.as_ref(), trim)?;
            let mut reader = Self {
                format,
                stream,
                trim,
                may_be_unclosed,
                next: Next::End,
                samples: Vec::new(),
            };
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
                    if self.may_be_unclosed {
                        Ok(Next::End)
                    } else {
                        Err(self.stream.truncated())
                    }
                }
                // What the MP4 reader says when the samples end early.
                Err(ReadError::DecodeError(cause)) if cause.contains("no atom pending") => {
                    Err(self.stream.truncated())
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

/// Some damaged files make a third-party decoder panic. That is one bad file, not a crash.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Damaged("the decoder could not go on".into())))
}

/// False if the file ends inside a page. A wrong checksum, which symphonia steps over, is an error.
fn ogg_pages_are_whole(source: &mut Box<dyn MediaSource>) -> Result<bool> {
    let mut packets = ogg::PacketReader::new(BufReader::new(&mut *source));
    loop {
        match packets.read_packet() {
            Ok(Some(_)) => {}
            Err(ogg::OggReadError::HashMismatch(..)) => {
                return Err(Error::Damaged("an Ogg page has the wrong checksum".into()));
            }
            end => return Ok(source.rewind().map(|()| end.is_ok())?),
        }
    }
}

fn probe_error(error: ReadError) -> Error {
    match error {
        ReadError::Unsupported(cause) if cause.contains("probe") => Error::NotAudio,
        ReadError::Unsupported(cause) if cause.contains("missing") => {
            Error::Damaged(format!("perhaps cut short: {cause}"))
        }
        other => read_error(other),
    }
}
