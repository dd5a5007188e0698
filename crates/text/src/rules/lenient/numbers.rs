//! Numbers in words become digits, and the units after them abbreviations.

use std::fmt::Write;

use super::grammar::{Reader, Word};
use super::lexicon::{Lexicon, Meaning};
use crate::compare::scan::words;
use crate::rules::draft::{Draft, Pass};
use crate::rules::standard::CURRENCIES;

pub(super) fn to_digits(text: &str, lexicon: &Lexicon, pass: &mut Pass) {
    let words: Vec<Word> =
        words(text).map(|text| Word { text, entry: lexicon.look_up(text) }).collect();
    let reader = Reader { words: &words, lexicon };
    let (mut at, mut written) = (0, String::new());
    while let Some(word) = words.get(at) {
        written.clear();
        let bytes = pass.bytes_of(word.text);
        match may_start_number(word, lexicon)
            .then(|| write(&reader, at, pass.out, &mut written))
            .flatten()
        {
            Some(next) => {
                pass.push_word(&written, bytes.start..pass.bytes_of(words[next - 1].text).end);
                at = next;
            }
            None => {
                pass.push_word(word.text, bytes);
                at += 1;
            }
        }
    }
}

fn may_start_number(word: &Word, lexicon: &Lexicon) -> bool {
    word.entry.is_some()
        || lexicon.library.is_some()
        || word
            .text
            .starts_with(|c: char| c.is_ascii_digit() || c == '-' || CURRENCIES.contains(&c))
        || matches!(word.text, "double" | "triple")
}

/// Writes the amount or the unit that starts at this word, and gives the index after it.
fn write(reader: &Reader, at: usize, before: &str, out: &mut String) -> Option<usize> {
    if let Some(amount) = reader.amount(at) {
        write!(out, "{amount}").ok()?;
        return Some(amount.number.end);
    }
    if let Some((digit, count)) = reader.repeated_digit(at).filter(|_| reader.lexicon.is_english) {
        out.push_str(&vec![digit.to_string(); count].join(" "));
        return Some(at + 2);
    }
    let digits_before = || before.bytes().rev().take_while(u8::is_ascii_digit).count();
    out.push_str(match reader.meaning(at)? {
        Meaning::Unit(short) if digits_before() > 0 => short,
        Meaning::Year(short) if digits_before() == 4 => short,
        _ if reader.is_zero(at) => "0",
        _ => return None,
    });
    Some(at + 1)
}

/// Writes small numbers as words where the language needs that, but not in a string of digits.
pub(super) fn spell_small_numbers(draft: &mut Draft, lexicon: &Lexicon) {
    if lexicon.small_numbers.is_empty() {
        return;
    }
    let is_digit = |word: &&str| matches!(word.as_bytes(), [b'0'..=b'9']);
    draft.edit(|text, pass| {
        for word in words(text).filter(|word| word.len() <= 2 && !word.starts_with('0')) {
            let value = word.parse::<usize>().ok().and_then(|value| value.checked_sub(1));
            let Some(name) = value.and_then(|index| lexicon.small_numbers.get(index)) else {
                continue;
            };
            let bytes = pass.bytes_of(word);
            let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
            let left = before.rsplit(' ').skip(1).take(2).take_while(is_digit).count();
            let right = after.split(' ').skip(1).take(2).take_while(is_digit).count();
            if !is_digit(&word) || left + right < 2 && !(left > 0 && before.ends_with("0 ")) {
                pass.replace(bytes, name);
            }
        }
    });
}
