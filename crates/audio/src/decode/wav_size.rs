//! How much of a WAV file is samples, which its header does not always say truly.

use std::io::{Read, Seek, SeekFrom};

use crate::error::{Error, Result};

/// A size over this, and far over the file's, was written before the true one was known.
const PLACEHOLDER_BYTES: u64 = 1_000_000_000;
/// The most that is read to tell padding and tags from samples.
const LOOKED_AT_BYTES: u64 = 4096;
/// Too few bytes after the samples to be speech that was left out.
const NEGLIGIBLE_BYTES: u64 = 64;
/// These may follow the samples with no size, or with a wrong one.
const TAGS: [&[u8]; 5] = [b"ID3", b"TAG", b"APETAGEX", b"LIST", b"id3 "];

/// What the header says of the samples, and what the file has.
pub(super) struct Size {
    pub start: u64,
    pub declared: u64,
    /// From `start` to the file's end.
    pub present: u64,
    /// The writer went back and put the whole file's true size in its header.
    pub closed: bool,
    pub frame_bytes: u64,
}

/// The bytes of samples, and whether the header states another number as if it knew.
pub(super) fn measure(
    source: &mut (impl Read + Seek),
    size: &Size,
    rate: u32,
) -> Result<(u64, bool)> {
    let &Size { start, declared, present, closed, frame_bytes } = size;
    // Writers to a pipe leave 0, or a number at or just under 2^31 or 2^32.
    let is_unknown = match declared {
        0 => !closed,
        0x7FFF_0000..=0x8000_0000 | 0xFFFF_0000..=0xFFFF_FFFF | u64::MAX => {
            declared > present || !closed
        }
        _ => false,
    };
    if is_unknown {
        return Ok((present, false));
    }
    let mut read_from = |offset: u64| {
        let mut bytes = Vec::new();
        source.seek(SeekFrom::Start(start + offset))?;
        source.by_ref().take(LOOKED_AT_BYTES).read_to_end(&mut bytes).map(|_| bytes)
    };
    if declared / frame_bytes > present / frame_bytes {
        if !closed && (declared < PLACEHOLDER_BYTES || declared / 10 < present) {
            return Err(Error::Truncated {
                found_s: (present / frame_bytes) as f64 / f64::from(rate),
            });
        }
    } else {
        let after = present.saturating_sub(declared);
        if after < NEGLIGIBLE_BYTES {
            return Ok((declared, false));
        }
        let next = read_from(declared)?;
        if next.starts_with(b"RIFF") {
            return Err(Error::Damaged("it is several WAV files joined end to end".into()));
        }
        // Some writers leave out the byte that pads an odd size.
        let is_padding = after <= LOOKED_AT_BYTES && next.iter().all(|&byte| byte == 0);
        if is_padding || is_chunk(&next, after) || is_chunk(&next[1..], after) {
            return Ok((declared, false));
        }
    }
    let tail = read_from(present.saturating_sub(LOOKED_AT_BYTES))?;
    let is_list =
        |at: &usize| tail[*at..].starts_with(b"LIST") && tail[*at..].get(8..12) == Some(b"INFO");
    let tags_bytes = (0..tail.len()).find(is_list).map_or(0, |at| tail.len() - at);
    Ok((present - tags_bytes as u64, true))
}

/// Whether `bytes` begin a chunk that fits in `room`. Loud 8-bit samples can spell a name, but
/// then give a size of hundreds of megabytes.
fn is_chunk(bytes: &[u8], room: u64) -> bool {
    let Some((name, [a, b, c, d, ..])) = bytes.split_first_chunk::<4>() else { return false };
    let size = u32::from_le_bytes([*a, *b, *c, *d]).min(u32::from_be_bytes([*a, *b, *c, *d]));
    let is_name = name.iter().all(|&byte| byte.is_ascii_alphanumeric() || b" _-".contains(&byte));
    TAGS.iter().any(|tag| bytes.starts_with(tag)) || (is_name && u64::from(size) <= room)
}
