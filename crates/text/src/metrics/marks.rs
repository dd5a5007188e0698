//! The marks of punctuation in raw text.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::letters::{any_pair, has_case, is_capital, is_figure};
use super::numbers::dates::month;
use crate::compare::scan::is_among;

/// Abbreviations whose point ends no sentence.
const TITLES: [&str; 8] = ["mr", "mrs", "ms", "dr", "prof", "vs", "ул", "проф"];
/// Those whose point ends none if the sentence goes on in small letters or digits.
const SHORT_FORMS: [&str; 15] = [
    "inc", "corp", "ltd", "co", "etc", "jr", "руб", "коп", "тыс", "млн", "млрд", "др", "стр", "гг",
    "вв",
];
/// Letters that are words, and may well end a sentence.
const ONE_LETTER_WORDS: [&str; 3] = ["I", "i", "я"];
/// After these German words, a number's point makes it an ordinal.
const BEFORE_ORDINAL: [&str; 10] =
    ["am", "im", "vom", "zum", "zur", "beim", "dem", "den", "der", "des"];

/// A mark in any script: `،` and `，` are commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Comma,
    FullStop,
    Question,
    Exclamation,
    Colon,
    Semicolon,
}

impl Mark {
    pub const ALL: [Self; 6] = [
        Self::Comma,
        Self::FullStop,
        Self::Question,
        Self::Exclamation,
        Self::Colon,
        Self::Semicolon,
    ];

    pub(super) fn ends_sentence(self) -> bool {
        matches!(self, Self::FullStop | Self::Question | Self::Exclamation)
    }

    /// The mark that starts at this byte. The signs inside `3.5`, `1,500` and `10:30` are none.
    fn at(text: &str, at: usize) -> Option<Self> {
        let (before, rest) = text.split_at_checked(at)?;
        let mut rest = rest.chars();
        let (sign, after) = (rest.next()?, rest.as_str());
        let mark = match sign {
            ',' | '،' | '，' | '、' => Self::Comma,
            '.' if is_part_of_word(before, after) || is_ordinal(before, after) => return None,
            '.' | '۔' | '。' | '．' | '।' | '…' => Self::FullStop,
            '?' | '؟' | '？' => Self::Question,
            '!' | '！' => Self::Exclamation,
            ':' | '：' if !after.starts_with('/') => Self::Colon,
            ';' | '؛' | '；' => Self::Semicolon,
            _ => return None,
        };
        let is_in_number = before.ends_with(is_figure) && after.starts_with(is_figure);
        let is_in_marker = before.ends_with(['[', '(']);
        (!is_in_number && !is_in_marker).then_some(mark)
    }

    pub(super) fn all_in(text: &str) -> impl Iterator<Item = Self> {
        let may_start = |byte: u8, next: u8| {
            is_among(byte, b"!,.:;?\xE0\xE3\xEF")
                | (byte == 0xD8) & is_among(next, b"\x8C\x9B\x9F")
                | (byte == 0xDB) & (next == 0x94)
                | (byte == 0xE2) & (next == 0x80)
        };
        let bytes = if any_pair(text, may_start) { text.as_bytes() } else { &[] };
        let starts = (0..bytes.len())
            .filter(move |&at| may_start(bytes[at], bytes.get(at + 1).copied().unwrap_or(0)));
        starts.filter_map(|at| Self::at(text, at))
    }
}

/// Whether a point belongs to an address or an abbreviation: `a.com`, `U.S.`, `J. Lee`, `Inc.,`.
fn is_part_of_word(before: &str, after: &str) -> bool {
    if after.is_empty() {
        return false;
    }
    let rest = before.trim_end_matches(has_case);
    let word = &before[rest.len()..];
    let is_letter =
        word.chars().count() == 1 && !rest.ends_with(['\'', '’']) && !rest.ends_with(is_figure);
    if after.starts_with(|c: char| c == ',' || is_figure(c) || has_case(c)) {
        // Some engines join their sentences with no space.
        return is_letter
            || !(word.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase));
    }
    let Some(next) = after.trim_start().chars().next() else { return false };
    let is_among = |all: &[&str]| {
        all.iter().any(|own| word.chars().flat_map(char::to_lowercase).eq(own.chars()))
    };
    let is_letter = is_letter && !ONE_LETTER_WORDS.contains(&word);
    is_letter && (rest.ends_with('.') || word.starts_with(|c| is_capital(c) == Some(true)))
        || is_among(&TITLES)
        || (next.is_lowercase() || next.is_numeric()) && (is_letter || is_among(&SHORT_FORMS))
}

/// Whether a point is that of a German ordinal: `3. Mai`, `im 21. Jahrhundert`.
fn is_ordinal(before: &str, after: &str) -> bool {
    let rest = before.trim_end_matches(|c: char| c.is_ascii_digit());
    if !(1..=2).contains(&(before.len() - rest.len())) || rest.ends_with(|c| c != ' ') {
        return false;
    }
    let Some(after) = after.strip_prefix(' ') else { return false };
    let next = after.split(|c| !has_case(c)).next().unwrap_or_default();
    let mut earlier = rest.split_ascii_whitespace().rev();
    let is_article = |word: &str| BEFORE_ORDINAL.iter().any(|own| own.eq_ignore_ascii_case(word));
    // "I am 25. Then" is English.
    month("de", &next.to_lowercase()).is_some()
        || earlier.next().is_some_and(is_article) && earlier.next() != Some("I")
}

/// What stands between two words.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    /// Of several, the first that is no comma.
    pub mark: Option<Mark>,
    /// It holds something that the rules drop, such as a hesitation.
    pub has_dropped_word: bool,
    /// It holds an abbreviation's point before a capital, which may end a sentence too.
    pub may_end: bool,
}

impl Place {
    #[inline]
    pub fn of(text: &str, between: Range<usize>) -> Self {
        if between.len() == 1 && text.as_bytes().get(between.start) == Some(&b' ') {
            return Self::default();
        }
        let (mut place, Range { start, end }) = (Self::default(), between);
        for (at, c) in
            text.get(start..end).unwrap_or_default().char_indices().filter(|it| it.1 != ' ')
        {
            place.has_dropped_word |= c.is_alphanumeric();
            if place.mark.is_none_or(|mark| mark == Mark::Comma) {
                place.mark = Mark::at(text, start + at).or(place.mark);
            }
        }
        place.may_end = place.mark.is_none()
            && text.get(start..end).is_some_and(|it| it.contains(". "))
            && text[end..].starts_with(|c| is_capital(c) == Some(true));
        place
    }
}
