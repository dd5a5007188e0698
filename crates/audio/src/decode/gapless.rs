//! The encoder's delay and padding, from the two containers where symphonia does not pass them on.

use std::io::{self, Read, SeekFrom};
use std::ops::Range;

type Source<'a> = &'a mut dyn symphonia::core::io::MediaSource;

/// What to leave out of the decoded audio, in seconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Trim {
    pub delay_s: f64,
    /// How long the audio is without delay or padding.
    pub length_s: Option<f64>,
    /// Padding at the end of the last packet.
    pub padding_s: f64,
}

impl Trim {
    /// `start` is the file's first bytes. A damaged container is left for its reader to name.
    pub fn read(source: Source, start: &[u8]) -> io::Result<Self> {
        let whole = 0..source.seek(SeekFrom::End(0))?;
        let trim = if start.get(4..8) == Some(b"ftyp") {
            mp4_trim(source, whole)
        } else if start.starts_with(b"\x1A\x45\xDF\xA3") {
            matroska_padding_s(source, whole).map(|padding_s| Self { padding_s, ..Self::default() })
        } else {
            None
        };
        source.rewind()?;
        Ok(trim.unwrap_or_default())
    }
}

/// The big-endian number of `bytes` bytes at `at`.
fn number(source: Source, at: u64, bytes: u64) -> Option<u64> {
    let mut buffer = [0; 8];
    source.seek(SeekFrom::Start(at)).ok()?;
    source.read_exact(buffer.get_mut(8usize.checked_sub(bytes as usize)?..)?).ok()?;
    Some(u64::from_be_bytes(buffer))
}

/// The content of the first MP4 box at `path`.
fn find_box(source: Source, within: Range<u64>, path: &[&[u8; 4]]) -> Option<Range<u64>> {
    let Some((name, rest)) = path.split_first() else { return Some(within) };
    let mut at = within.start;
    while at < within.end {
        let (header, size) = match number(source, at, 4)? {
            0 => (8, within.end - at),
            1 => (16, number(source, at + 8, 8)?),
            size => (8, size),
        };
        let end = at.checked_add(size.max(header)).filter(|&end| end <= within.end)?;
        if number(source, at + 4, 4)? == u64::from(u32::from_be_bytes(**name)) {
            return find_box(source, at + header..end, rest);
        }
        at = end;
    }
    None
}

/// The width of the times in a box: 4 bytes in version 0, 8 in version 1.
fn time_bytes(source: Source, content: &Range<u64>) -> Option<u64> {
    Some(if number(source, content.start, 1)? == 1 { 8 } else { 4 })
}

fn timescale(source: Source, within: Range<u64>, path: &[&[u8; 4]]) -> Option<f64> {
    let header = find_box(source, within, path)?;
    let at = header.start + 4 + 2 * time_bytes(source, &header)?;
    number(source, at, 4).filter(|&ticks| ticks > 0).map(|ticks| ticks as f64)
}

fn sound_track(source: Source, mut movie: Range<u64>) -> Option<Range<u64>> {
    loop {
        let track = find_box(source, movie.clone(), &[b"trak"])?;
        let handler = find_box(source, track.clone(), &[b"mdia", b"hdlr"])?;
        if number(source, handler.start + 8, 4)? == u64::from(u32::from_be_bytes(*b"soun")) {
            return Some(track);
        }
        movie.start = track.end;
    }
}

fn mp4_trim(source: Source, whole: Range<u64>) -> Option<Trim> {
    let movie = find_box(source, whole, &[b"moov"])?;
    let track = sound_track(source, movie.clone())?;
    let rate = timescale(source, track.clone(), &[b"mdia", b"mdhd"])?;
    itunes_trim(source, movie.clone(), rate).or_else(|| edit_list(source, movie, track, rate))
}

/// Apple's encoders write an `iTunSMPB` tag: 0, delay, padding and length, as samples in hex.
fn itunes_trim(source: Source, movie: Range<u64>, rate: f64) -> Option<Trim> {
    let meta = find_box(source, movie, &[b"udta", b"meta"])?;
    let mut tags = find_box(source, meta.start + 4..meta.end, &[b"ilst"])?;
    let data = loop {
        let tag = find_box(source, tags.clone(), &[b"----"])?;
        let name = find_box(source, tag.clone(), &[b"name"])?;
        if number(source, name.start + 4, 8)? == u64::from_be_bytes(*b"iTunSMPB") {
            break find_box(source, tag, &[b"data"])?;
        }
        tags.start = tag.end;
    };
    let mut text = String::new();
    source.seek(SeekFrom::Start(data.start + 8)).ok()?;
    source.take((data.end - data.start).clamp(8, 256) - 8).read_to_string(&mut text).ok()?;
    let seconds = |field| {
        Some(u64::from_str_radix(text.split_whitespace().nth(field)?, 16).ok()? as f64 / rate)
    };
    Some(Trim {
        delay_s: seconds(1)?,
        length_s: seconds(3).filter(|&length_s| length_s > 0.0),
        padding_s: 0.0,
    })
}

/// The track's edit list (ISO/IEC 14496-12), where it plays one stretch of the media.
fn edit_list(source: Source, movie: Range<u64>, track: Range<u64>, rate: f64) -> Option<Trim> {
    let list = find_box(source, track, &[b"edts", b"elst"])?;
    let width = time_bytes(source, &list)?;
    let entries = number(source, list.start + 4, 4).filter(|entries| (1..=2).contains(entries))?;
    // A media time of -1 marks an empty edit, which only delays the track.
    let empty = u64::MAX >> (64 - 8 * width);
    if entries == 2 && number(source, list.start + 8 + width, width)? != empty {
        return None;
    }
    let entry = list.start + 8 + (entries - 1) * (2 * width + 4);
    let length = number(source, entry, width)?;
    let delay = number(source, entry + width, width).filter(|&time| time != empty)?;
    let length_s = length as f64 / timescale(source, movie, &[b"mvhd"])?;
    Some(Trim {
        delay_s: delay as f64 / rate,
        length_s: (length > 0).then_some(length_s),
        padding_s: 0.0,
    })
}

/// The `DiscardPadding` of the last block group of the last cluster.
fn matroska_padding_s(source: Source, whole: Range<u64>) -> Option<f64> {
    const SEGMENT_CLUSTER_GROUP_PADDING: [u64; 4] = [0x1853_8067, 0x1F43_B675, 0xA0, 0x75A2];
    let mut content = whole;
    for id in SEGMENT_CLUSTER_GROUP_PADDING {
        content = last_element(source, content, id)?;
    }
    Some(number(source, content.start, content.end - content.start)? as f64 / 1e9)
}

fn last_element(source: Source, within: Range<u64>, wanted: u64) -> Option<Range<u64>> {
    let (mut at, mut found) = (within.start, None);
    while at < within.end {
        let (id, id_bytes) = variable_number(source, at)?;
        let (marked_size, size_bytes) = variable_number(source, at + id_bytes)?;
        let start = at + id_bytes + size_bytes;
        let unknown = (1 << (7 * size_bytes)) - 1;
        let size = marked_size & unknown;
        at = if size == unknown { within.end } else { start + size };
        if id == wanted && start <= at {
            found = Some(start..at);
        }
    }
    found
}

/// An EBML number with its length marker, and its length in bytes.
fn variable_number(source: Source, at: u64) -> Option<(u64, u64)> {
    let bytes = u64::from((number(source, at, 1)? as u8).leading_zeros()) + 1;
    Some((number(source, at, bytes)?, bytes))
}
