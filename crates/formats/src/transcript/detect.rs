//! The format of a file whose name does not tell, as a `.txt` does not.
//!
//! Kaldi text read as lines gains a right word on every line, and lines read as Kaldi text lose one.
//! Neither would show in the result, so a reading is taken only where the evidence is conclusive.

use std::path::Path;

use foldhash::HashSet;

use super::{Format, Identity, OtherSide, TranscriptFile, nist_lines, timed_lines, trn};
use crate::keyed::split_keyed;
use crate::{TableKind, filled_lines};

/// Sentences may start with a bare number, but not this many in a row.
const MANY_LINES: usize = 20;
/// One repeated first word may be a faulty id; this many are sentences.
const MANY_REPEATS: usize = 3;

/// The format and the evidence for it.
pub(super) fn detect(
    path: &Path,
    text: &str,
    other_side: OtherSide,
) -> Option<(Format, &'static str)> {
    if timed_lines::of_recording(path, text).is_some() {
        return Some((Format::Whole, "its lines have times or speakers"));
    }
    if let Some(found) = by_syntax(text) {
        return Some(found);
    }
    let firsts = || split_keyed(text).map(|line| line.id);
    if firsts().all(|first| first.ends_with(':')) && other_side.is_one_recording() {
        return Some((Format::Whole, "the other side is one recording"));
    }
    if firsts().all(looks_like_id) || (firsts().all(has_digit) && firsts().count() >= MANY_LINES) {
        return Some((Format::Kaldi, "every line starts with an id"));
    }
    let firsts: Vec<&str> = firsts().collect();
    let is_prose = firsts.iter().filter(|first| has_digit(first)).count() * 2 <= firsts.len();
    if other_side.references().is_some_and(|reference| starts_with_ids_of(reference, &firsts)) {
        return Some((Format::Kaldi, "its lines start with the reference's ids"));
    }
    if path.file_name().is_some_and(|name| name == "text") {
        return Some((Format::Kaldi, "it has Kaldi's name, `text`"));
    }
    match other_side.references() {
        _ if other_side.is_one_recording() => {
            is_prose.then_some((Format::Whole, "the other side is one recording"))
        }
        Some(reference) => (reference.format == Format::Lines)
            .then_some((Format::Lines, "the reference is plain lines")),
        None => {
            let repeats = firsts.len() - firsts.iter().collect::<HashSet<_>>().len();
            (is_prose && repeats >= MANY_REPEATS)
                .then_some((Format::Lines, "its first words repeat, so they are not ids"))
        }
    }
}

fn by_syntax(text: &str) -> Option<(Format, &'static str)> {
    let lines = filled_lines(text).map(|(_, line)| line);
    let is_trn = |(_, line)| {
        trn::split_id(line).is_some_and(|(_, id)| {
            has_digit(id) && id.contains(|c: char| !c.is_ascii_digit()) && !id.contains(' ')
        })
    };
    if nist_lines(text).all(is_trn) {
        Some((Format::Trn, "every line ends in an id in parentheses"))
    } else if text.contains(' ') && has_columns(lines) {
        Some((Format::Table(TableKind::Separated), "tabs divide every line into the same columns"))
    } else {
        None
    }
}

/// Whether there are three or more columns, all but one of which Kaldi text would take for words.
fn has_columns<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let mut widths =
        lines.clone().map(|line| line.split('\t').filter(|cell| !cell.is_empty()).count());
    widths.next().is_some_and(|first| first >= 3 && widths.all(|count| count == first))
        && lines.count() > 1
}

fn starts_with_ids_of(reference: &TranscriptFile, firsts: &[&str]) -> bool {
    let ids: HashSet<&str> =
        reference.utterances.iter().map(|utterance| utterance.id.as_str()).collect();
    reference.identity != Identity::Position
        && firsts.iter().filter(|first| ids.contains(*first)).count() * 2 > firsts.len()
}

fn has_digit(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// `u1` and `1089-134686-0000` do; `2020`, `3rd`, `1,000,000` and a sentence without spaces do not.
fn looks_like_id(word: &str) -> bool {
    has_digit(word)
        && word.is_ascii()
        && !word.contains([',', '$', '%'])
        && (word.starts_with(char::is_alphabetic) || word.len() >= 6)
}
