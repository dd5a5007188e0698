//! Letter case, on the words that were heard right.

use super::aligned::Side;
use super::letters::{any_pair, has_case, is_capital};
use super::marks::Place;
use super::{Aligned, Mark};
use crate::compare::Counts;
use crate::compare::scan::is_among;

/// Whether a text has both capitals and small letters, outside markers such as `<UNK>`.
pub fn is_in(text: &str) -> bool {
    // All but ASCII, Russian's small letters, Arabic script and the half-space may be capitals.
    let may_be_capital = |byte: u8, next: u8| {
        (byte.wrapping_sub(b'A') < 26)
            | (byte == 0xD0) & (next < 0xB0)
            | (byte >= 0xC2) & !is_among(byte, b"\xD0\xD1\xD8\xD9\xDA\xDB\xE2")
    };
    let mut seen = [false; 2];
    any_pair(text, may_be_capital)
        && are_capitals(text).any(|is_capital| {
            seen[usize::from(is_capital)] = true;
            seen == [true; 2]
        })
}

/// How many letters of each case a text has.
pub fn capitals_and_small(text: &str) -> [usize; 2] {
    let mut counts = [0; 2];
    are_capitals(text).for_each(|is_capital| counts[usize::from(!is_capital)] += 1);
    counts
}

fn are_capitals(text: &str) -> impl Iterator<Item = bool> {
    let words = text.split_ascii_whitespace().filter(|word| !word.starts_with(['<', '[']));
    words.flat_map(str::chars).filter_map(is_capital)
}

/// A word with any letter in another case is one substitution. With no hypothesis, every word that
/// has case is a deletion.
pub fn judge(pair: &Aligned) -> Counts {
    let (mut counts, mut judged_to) = (Counts::default(), 0);
    for step in pair.steps().filter(|&step| pair.is_match(step) || pair.is_unanswered()) {
        let (span, said) = (pair.said.span(step), pair.said.written(step));
        // "We're" is two words to the rules, and one here.
        if span.end <= judged_to || !said.contains(has_case) {
            continue;
        }
        judged_to = span.end;
        if pair.is_unanswered() {
            counts += Counts { deletions: 1, reference: 1, ..Counts::default() };
        } else if let Some(is_right) = is_right(pair, step) {
            counts +=
                Counts { substitutions: u64::from(!is_right), reference: 1, ..Counts::default() };
        }
    }
    counts
}

/// `None` where the word cannot be judged: it is spelt otherwise, as "five" is for 5, or it begins
/// a sentence only because a word before it was lost or added.
fn is_right(pair: &Aligned, step: usize) -> Option<bool> {
    let (said, heard) = (pair.said.written(step), pair.heard.written(step));
    let is_same = said == heard || letters(said).eq(letters(heard));
    // Through capitals, since ß, ς and the Turkish i have no one small form.
    let folded = |word| letters(word).flat_map(char::to_uppercase).map(undotted);
    let is_spelt_alike = is_same || folded(said).eq(folded(heard));
    (is_spelt_alike && !has_moved_start(pair, step)).then_some(is_same)
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|&c| has_case(c))
}

fn undotted(capital: char) -> char {
    if capital == 'İ' { 'I' } else { capital }
}

/// Right after a right word, with no room for a hesitation, it has not.
fn has_moved_start(pair: &Aligned, step: usize) -> bool {
    let sides = [&pair.said, &pair.heard];
    if step > 0
        && pair.is_match(step - 1)
        && sides.iter().all(|side| side.span(step).start <= side.span(step - 1).end + 2)
    {
        return false;
    }
    let misheard = (0..step).rev().take_while(|&before| !pair.is_match(before));
    let [said, heard] = sides.map(|side| misheard.clone().filter(|&at| side.has(at)).count());
    let [one, other] = sides.map(|side| start_of(side, step));
    (said != heard || one.1 || other.1) && one.0 != other.0
}

/// Whether a word begins a sentence, and whether a hesitation or the like stands before it.
fn start_of(side: &Side, step: usize) -> (bool, bool) {
    let previous = side.previous(step);
    let from = previous.map_or(0, |previous| side.span(previous).end);
    let before = side.raw.get(from..side.span(step).start).unwrap_or_default();
    if before == " " && previous.is_some() {
        return (false, false);
    }
    let dropped = before.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
    let near = Place::of(side.raw, from + dropped..from + before.len());
    let is_first = previous.is_none() && dropped == 0;
    (is_first || near.mark.is_some_and(Mark::ends_sentence), dropped > 0)
}
