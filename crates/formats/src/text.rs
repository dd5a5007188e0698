//! A file as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::{Cause, Error, Result, excerpt, gzip};

/// The largest file that is read. Decoded, it still fits the 32-bit offsets that rows are kept by.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// Reads a text file, with every line ending as `\n`.
///
/// A byte-order mark decides the encoding; without one it is `encoding`, or else UTF-8.
pub fn read_text(path: &Path, encoding: Option<&str>) -> Result<String> {
    let named = encoding.map_or(Ok(UTF_8), |label| {
        // As Python spells them too: `latin-1`, `windows_1251`, `utf-8-sig`.
        let plain = label.trim_end_matches("-sig");
        let spellings = [plain.replace('_', "-"), plain.replace(['_', '-'], "")];
        spellings.iter().find_map(|name| Encoding::for_label_no_replacement(name.as_bytes())).ok_or_else(|| {
            let label = excerpt(label);
            Error::in_file(path, format!("--encoding {label} is not known; use a name such as windows-1251, windows-1256 or utf-16le"))
        })
    })?;
    let bytes = read_bytes(path)?;
    if bytes.starts_with(b"PAR1\x15") {
        return Err(Error::in_file(path, "this is Parquet, not text; end its name with .parquet"));
    }
    // A one-byte encoding takes any bytes, so UTF-8 would be garbled and then scored as errors.
    let could_be_utf8 = || !bytes.is_ascii() && str::from_utf8(&bytes).is_ok();
    if named.is_single_byte() && Encoding::for_bom(&bytes).is_none() && could_be_utf8() {
        let message = format!(
            "this is UTF-8 text, not {}; save all files alike or, in `score`, name one side's \
             encoding with --ref-encoding or --hyp-encoding",
            named.name()
        );
        return Err(Error::in_file(path, message));
    }
    let text = decode(bytes, named).map_err(|(line, tried)| {
        let message = format!(
            "this is not {} text; save the file as UTF-8, or name its encoding with --encoding \
             (such as windows-1251, windows-1256 or utf-16le)",
            tried.name()
        );
        Error { cause: Cause::WrongEncoding, ..Error::at_line(path, line, message) }
    })?;
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return Ok(text);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A file's bytes, unpacked if they are gzip.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let unreadable =
        |error| Error::in_file(path, format!("cannot be read: {error}; check the path"));
    let check_size = |size| match size > MAX_FILE_BYTES {
        true => Err(Error::in_file(path, "the file is over the limit of 1 GiB; split it")),
        false => Ok(()),
    };
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe states no size.
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len() as u64)?;
    gzip::unpacked(path, bytes)
}

/// The text, or the first line that is not text in the encoding tried.
fn decode(
    bytes: Vec<u8>,
    named: &'static Encoding,
) -> std::result::Result<String, (u32, &'static Encoding)> {
    let (text, used, malformed) = named.decode(&bytes);
    // No text holds a NUL, but UTF-16 read as UTF-8 does.
    let fault = match malformed {
        true => Some(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)),
        false => memchr::memchr(0, text.as_bytes()),
    };
    match fault {
        Some(offset) => Err((LineCounter::default().line_at(&text, offset), used)),
        None if matches!(text, Cow::Borrowed(all) if all.len() == bytes.len()) => {
            // SAFETY: the decoder borrows only valid UTF-8, and here it borrowed all the bytes.
            Ok(unsafe { String::from_utf8_unchecked(bytes) })
        }
        None => Ok(text.into_owned()),
    }
}

/// The lines that hold something, trimmed, each with its number.
pub fn filled_lines(text: &str) -> impl Iterator<Item = (u32, &str)> + Clone {
    (1..).zip(lines(text).map(trim)).filter(|(_, line)| !line.is_empty())
}

/// Splits at `\n` with vector instructions, which `str::lines` does not use.
fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

/// Trims blanks, and the byte-order marks that joining files leaves at the starts of lines.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim()
}

/// The unseen marks that editors put around Latin letters and digits in right-to-left text.
pub(crate) fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Line numbers for offsets that never go back.
#[derive(Default)]
pub(crate) struct LineCounter {
    offset: usize,
    breaks: u32,
}

impl LineCounter {
    pub(crate) fn line_at(&mut self, text: &str, offset: usize) -> u32 {
        self.breaks +=
            memchr::memchr_iter(b'\n', &text.as_bytes()[self.offset..offset]).count() as u32;
        self.offset = offset;
        self.breaks + 1
    }
}
