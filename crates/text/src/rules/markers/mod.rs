//! Markers, which are no words: sounds, time stamps, tags and models' special tokens.

mod vocabulary;

use std::ops::Range;

use vocabulary::{Role, role_of};

use super::draft::{Draft, find};
use super::speakers::is_numbered_role;
use crate::compare::scan::is_among;

/// Anything longer in brackets is text. Looking no further keeps the time linear.
const MOST_BYTES: usize = 120;
const MOST_WORDS: usize = 5;
/// Qwen's models write `language English<asr_text>` before the text.
const END_OF_PREAMBLE: &str = "<asr_text>";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    Unintelligible,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Brackets {
    /// These hold speech too, so every word in them must be known as a note.
    Round,
    Square,
    Angle,
}

pub(super) fn remove(draft: &mut Draft) {
    if find(draft.text().as_bytes(), may_open).is_some() {
        // A comma, unlike a space, cannot be taken for a thousands sign.
        draft.edit(|text, pass| markers(text).for_each(|(bytes, _)| pass.replace(bytes, ", ")));
    }
}

pub(super) fn unintelligible(text: &str) -> impl Iterator<Item = Range<usize>> {
    markers(text).filter_map(|(bytes, marker)| (marker == Marker::Unintelligible).then_some(bytes))
}

/// The last two begin the wide brackets of Chinese and Japanese.
#[inline]
fn may_open(byte: u8) -> bool {
    is_among(byte, b"([{<>*%\xE3\xEF")
}

fn markers(text: &str) -> impl Iterator<Item = (Range<usize>, Marker)> {
    let (mut at, mut done) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            at += find(&text.as_bytes()[at..], may_open)?;
            let (before, rest) = (&text[done..at], &text[at..]);
            if let Some((length, marker)) = marker_at(before, rest) {
                let start =
                    at - if rest.starts_with(END_OF_PREAMBLE) { preamble(before) } else { 0 };
                at += length;
                done = at;
                return Some((start..at, marker));
            }
            at += 1;
        }
    })
}

/// The length of `language NAME` at the end of `before`.
fn preamble(before: &str) -> usize {
    let name = before.trim_end().trim_end_matches(|c: char| c.is_alphabetic() || c == ',');
    name.strip_suffix("language ").map_or(0, |rest| before.len() - rest.len())
}

fn marker_at(before: &str, rest: &str) -> Option<(usize, Marker)> {
    let open = rest.chars().next()?;
    let (close, brackets) = match open {
        '(' if rest.starts_with("(())") => return Some((4, Marker::Unintelligible)),
        '(' => (')', Brackets::Round),
        '（' => ('）', Brackets::Round),
        '*' => ('*', Brackets::Round),
        '[' => (']', Brackets::Square),
        '［' => ('］', Brackets::Square),
        '【' => ('】', Brackets::Square),
        '{' => ('}', Brackets::Square),
        '<' => ('>', Brackets::Angle),
        // Captions mark a change of speaker so.
        '>' if rest.starts_with(">>") => {
            return Some((rest.len() - rest.trim_start_matches('>').len(), Marker::Other));
        }
        '%' => {
            let tag = rest.get(.."%hesitation".len())?;
            return tag.eq_ignore_ascii_case("%hesitation").then_some((tag.len(), Marker::Other));
        }
        _ => return None,
    };
    let (inside, _) =
        rest[open.len_utf8()..rest.floor_char_boundary(MOST_BYTES)].split_once(close)?;
    if inside.contains(open) {
        return None;
    }
    // As in `items[i]` or `List<T>`, where the word is spoken.
    let is_attached = before.ends_with(|c: char| c.is_ascii_alphanumeric()) && inside.len() < 2;
    let marker = by_words(inside, brackets).or_else(|| {
        (!is_attached && has_marker_shape(inside, brackets)).then_some(Marker::Other)
    })?;
    Some((open.len_utf8() + inside.len() + close.len_utf8(), marker))
}

fn by_words(inside: &str, brackets: Brackets) -> Option<Marker> {
    let is_blank = inside.chars().all(|c| matches!(c, '?' | '؟' | ' '));
    if is_blank {
        return (inside.contains(['?', '؟']) && brackets == Brackets::Square
            || inside.contains("??"))
        .then_some(Marker::Unintelligible);
    }
    let is_gap = |c: char| c.is_whitespace() || c.is_numeric() || c.is_ascii_punctuation();
    if is_numbered_role(inside) {
        return Some(Marker::Other);
    }
    // As in "cross talk".
    let roles: Vec<_> = match role_of(&inside.replace(is_gap, "")) {
        Some(role) => vec![Some(role)],
        None => inside.split(is_gap).filter(|word| !word.is_empty()).map(role_of).collect(),
    };
    let has = |role| roles.contains(&Some(role));
    let all_are_known = !roles.contains(&None);
    // "(3 rings)" may be a note, but "(5 sounds)" or "(2 breaths)" is as likely speech.
    let has_count = inside.contains(char::is_numeric) && !inside.contains(':');
    if roles.len() > MOST_WORDS || brackets == Brackets::Round && (!all_are_known || has_count) {
        None
    } else if has(Role::Unintelligible)
        // "(English)" may be speech.
        || has(Role::Language) && (has(Role::Sound) || all_are_known && brackets != Brackets::Round)
    {
        Some(Marker::Unintelligible)
    } else {
        let is_punctuation = brackets != Brackets::Round && all_are_known && has(Role::Punctuation);
        (has(Role::Sound) || is_punctuation).then_some(Marker::Other)
    }
}

fn has_marker_shape(inside: &str, brackets: Brackets) -> bool {
    let is_one_word = |text: &str| {
        text.starts_with(char::is_alphabetic) && !text.contains([' ', ',', '，', '。'])
    };
    match brackets {
        // "(10:30)" may be a time that was spoken.
        Brackets::Round => {
            is_time_stamp(inside) && (inside.starts_with("00") || inside.matches(':').count() > 1)
        }
        Brackets::Square => {
            let name = inside.trim_start_matches(['_', '*', '\\']);
            is_time_stamp(inside) || is_one_word(name)
        }
        Brackets::Angle => {
            let is_token = inside.len() > 1 && inside.starts_with('|') && inside.ends_with('|');
            let (name, attributes) = inside.split_once(' ').unwrap_or((inside, "/"));
            let is_tag = is_one_word(name.trim_start_matches(['/', '_']))
                && (attributes == "/" || attributes.contains("=\""));
            is_token || is_tag || is_time_stamp(inside)
        }
    }
}

/// One time or two, as in `00:01:12`, `0:05.5 --> 0:07` or `1.20s -> 3.00s`.
fn is_time_stamp(inside: &str) -> bool {
    inside.trim_start().starts_with(char::is_numeric)
        && (inside.contains(':') || inside.contains("->"))
        && inside.chars().all(|c| c.is_numeric() || ":.,-–> s".contains(c))
}
