//! The characters that CER counts: all but whitespace and, under some rules, half-spaces.

use asrmark_align::Symbol;

use super::scan::windows;
use crate::rules::{HALF_SPACE, is_space};

#[derive(Clone, Copy)]
pub struct Letters {
    pub skip_half_spaces: bool,
}

impl Letters {
    pub fn count(self, text: &str) -> usize {
        // Sums of bytes over a whole window compile to vector instructions.
        let sum = |window: &[u8], test: fn(u8) -> bool| {
            usize::from(window.iter().map(|&byte| u8::from(test(byte))).sum::<u8>())
        };
        let is_plain_start = |byte| !matches!(byte, 0x09..=0x0D | 0x1C..=0x20 | 0x80..=0xBF);
        let may_be_skipped = |byte| matches!(byte, 0xC2 | 0xE1..=0xE3);
        let mut count = 0;
        for (start, window) in windows(text) {
            count += sum(&window, is_plain_start);
            let mut rest = window.iter().enumerate().filter(|&(_, &byte)| may_be_skipped(byte));
            for (at, _) in rest.by_ref().take(sum(&window, may_be_skipped)) {
                count -= usize::from(text[start + at..].starts_with(|c| !self.is_counted(c)));
            }
        }
        count
    }

    /// Fills the empty `symbols`. Every character is written and only some are kept, since a
    /// branch at each space would be mispredicted.
    pub fn decode(self, text: &str, symbols: &mut Vec<Symbol>) {
        symbols.resize(text.len(), 0);
        let (room, mut kept) = (&mut symbols[..], 0);
        let mut write = |symbol, is_kept| {
            room[kept] = symbol;
            kept += usize::from(is_kept);
        };
        if text.bytes().fold(true, |all, byte| all & (b' '..=0x7F).contains(&byte)) {
            text.bytes().for_each(|byte| write(byte.into(), byte != b' '));
        } else {
            text.chars().for_each(|letter| write(letter.into(), self.is_counted(letter)));
        }
        symbols.truncate(kept);
    }

    #[inline]
    fn is_counted(self, letter: char) -> bool {
        match letter {
            ' '..='\u{7F}' | '\u{A1}'..='\u{167F}' => letter != ' ',
            HALF_SPACE => !self.skip_half_spaces,
            _ => !is_space(letter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_is_counted_and_decoded_at_any_place_in_a_vector() {
        let pad = "aя b\u{200C}语".repeat(8);
        for (index, letter) in ('\0'..='\u{10100}').enumerate() {
            let places = if is_space(letter) || letter == HALF_SPACE {
                0..70
            } else {
                index % 70..index % 70 + 1
            };
            for (at, skip_half_spaces) in places.flat_map(|at| [(at, false), (at, true)]) {
                let (before, after) = pad.split_at(pad.floor_char_boundary(at));
                let text = format!("{before}{letter}{}", if index % 2 == 0 { after } else { "" });
                let is_counted = |&c: &char| !(is_space(c) || skip_half_spaces && c == HALF_SPACE);
                let expected: Vec<Symbol> =
                    text.chars().filter(is_counted).map(Symbol::from).collect();
                let letters = Letters { skip_half_spaces };
                assert_eq!(letters.count(&text), expected.len(), "{text:?}");
                let mut symbols = Vec::new();
                letters.decode(&text, &mut symbols);
                assert_eq!(symbols, expected, "{text:?}");
            }
        }
    }
}
