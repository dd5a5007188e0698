//! Finds the parts of a key in a text, however they are cut, spaced, escaped or encoded.
//!
//! Only letters and digits are compared, with escapes undone and case ignored. Any six that follow
//! each other in a key are a part of it.

use std::collections::HashSet;
use std::ops::Range;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

const WINDOW: usize = 6;
/// A server that masks a key shows about this much of each end.
const SHORTEST_PART: usize = 4;
/// Letters further apart than this are not pieces of one key.
const WIDEST_GAP_BYTES: usize = 16;

#[derive(Default)]
pub(super) struct Echoes {
    windows: HashSet<[char; WINDOW]>,
    /// Each key's letters and digits.
    keys: Vec<String>,
    /// Six hex digits are three letters, and would be met in any hash, so these have no windows.
    in_hex: Vec<String>,
}

impl Echoes {
    pub fn of(secrets: &[String]) -> Self {
        let mut echoes = Self::default();
        for secret in secrets {
            // In a longer Base64 text, a key may start at any of three offsets.
            let base64 = ["", "\0", "\0\0"].map(|pad| {
                STANDARD_NO_PAD.encode(format!("{pad}{secret}"))[pad.len() * 4 / 3..].to_owned()
            });
            let hex = secret.bytes().map(|byte| format!("{byte:02x}")).collect::<String>();
            let as_written: String = secret.chars().filter_map(folded).collect();
            let encoded = base64.iter().map(|text| letters_of(text));
            echoes.keys.push(as_written.clone());
            echoes.in_hex.push(hex);
            for spelling in encoded.chain([as_written, letters_of(secret)]) {
                let letters = Vec::from_iter(spelling.chars());
                echoes.windows.extend(letters.array_windows::<WINDOW>());
            }
        }
        echoes
    }

    pub fn is_whole_key(&self, text: &str) -> bool {
        self.keys.contains(&letters_of(text))
    }

    /// The stretches of `text` that are parts of a key, in order and apart.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        if self.keys.is_empty() {
            return found;
        }
        let mut add = |mut part: Range<usize>| {
            while let Some(last) = found.pop_if(|last| last.end >= part.start) {
                part.start = part.start.min(last.start);
            }
            found.push(part);
        };
        let (mut window, mut starts) = (['\0'; WINDOW], [0; WINDOW]);
        let (mut word, mut word_start, mut end) = (String::new(), 0, 0);
        for (letter, place) in letters(text).chain([('\0', usize::MAX..usize::MAX)]) {
            if place.start != end {
                if self.is_part(&word) {
                    add(word_start..end);
                }
                word.clear();
                word_start = place.start;
            }
            if place.start - end > WIDEST_GAP_BYTES {
                window = ['\0'; WINDOW];
            }
            word.push(letter);
            window.rotate_left(1);
            starts.rotate_left(1);
            (window[WINDOW - 1], starts[WINDOW - 1], end) = (letter, place.start, place.end);
            if self.windows.contains(&window) {
                add(starts[0]..end);
            }
        }
        found
    }

    /// For words that no window finds: a short key, the end of a masked one, or a key in hex.
    fn is_part(&self, word: &str) -> bool {
        let is_end = |key: &String| key.starts_with(word) || key.ends_with(word);
        let is_inside = |key: &String| key.contains(word);
        match word.len() {
            ..SHORTEST_PART => false,
            SHORTEST_PART..WINDOW if switches(word) == 0 => self.keys.iter().any(is_end),
            SHORTEST_PART..WINDOW => self.keys.iter().any(is_inside),
            WINDOW..16 => false,
            _ => self.in_hex.iter().any(is_inside),
        }
    }
}

pub(super) fn letters_of(text: &str) -> String {
    letters(text).map(|(letter, _)| letter).collect()
}

/// How often letters give way to digits, or digits to letters.
pub(super) fn switches(letters: &str) -> usize {
    let digits = || letters.chars().map(char::is_numeric);
    digits().zip(digits().skip(1)).filter(|(one, next)| one != next).count()
}

fn folded(character: char) -> Option<char> {
    character.to_lowercase().next().filter(|letter| letter.is_alphanumeric())
}

/// Each letter and digit, with its place.
fn letters(text: &str) -> impl Iterator<Item = (char, Range<usize>)> {
    let mut at = 0;
    let characters = std::iter::from_fn(move || {
        let plain = text[at..].chars().next()?;
        let (character, length) = unescaped(&text[at..]).unwrap_or((plain, plain.len_utf8()));
        at += length;
        Some((character, at - length..at))
    });
    characters.filter_map(|(character, place)| Some((folded(character)?, place)))
}

/// The character that `text` starts with as JSON, a URL or HTML escapes it, and the escape's length.
fn unescaped(text: &str) -> Option<(char, usize)> {
    let number = |digits: &str, radix| u32::from_str_radix(digits, radix).ok();
    let character = |code| char::from_u32(code).unwrap_or(' ');
    match text.as_bytes() {
        [b'\\', b'n' | b'r' | b't', ..] => Some((' ', 2)),
        [b'\\', b'u', ..] => Some((character(number(text.get(2..6)?, 16)?), 6)),
        [b'&', ..] => {
            let (name, _) = text[1..text.floor_char_boundary(10)].split_once(';')?;
            let code = match name.strip_prefix('#') {
                Some(hex) if hex.starts_with(['x', 'X']) => number(&hex[1..], 16)?,
                Some(decimal) => number(decimal, 10)?,
                None => ["amp", "quot", "apos", "lt", "gt"].contains(&name).then_some(32)?,
            };
            Some((character(code), name.len() + 2))
        }
        [b'%', ..] => {
            let (mut bytes, mut at) = (Vec::new(), 0);
            while bytes.len() < 4 {
                let rest = text[at..].strip_prefix('%')?;
                let byte = |digits: &str| number(digits.get(..2)?, 16);
                let twice = rest.strip_prefix("25").and_then(byte);
                bytes.push(twice.or_else(|| byte(rest))? as u8);
                at += if twice.is_some() { 5 } else { 3 };
                if let Ok(decoded) = str::from_utf8(&bytes) {
                    return Some((decoded.chars().next()?, at));
                }
            }
            None
        }
        _ => None,
    }
}
