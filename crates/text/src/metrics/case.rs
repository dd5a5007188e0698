//! Letter case, on the words that were heard right.

use super::aligned::Side;
use super::marks::Place;
use super::{Aligned, Mark};
use crate::compare::Counts;

/// Whether a text has both capitals and small letters, outside markers such as `<UNK>`.
pub fn is_in(text: &str) -> bool {
    let has = |is: fn(&u8) -> bool| text.as_bytes().iter().fold(false, |any, byte| any | is(byte));
    if text.is_ascii() && !(has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase)) {
        return false;
    }
    let (mut capital, mut small) = (false, false);
    cased_letters(text).any(|c| {
        (capital, small) = (capital || c.is_uppercase(), small || c.is_lowercase());
        capital && small
    })
}

/// How many letters of each case a text has.
pub fn capitals_and_small(text: &str) -> [usize; 2] {
    [char::is_uppercase, char::is_lowercase]
        .map(|is| cased_letters(text).filter(|&c| is(c)).count())
}

fn cased_letters(text: &str) -> impl Iterator<Item = char> {
    let words = text.split_ascii_whitespace().filter(|word| !word.starts_with(['<', '[']));
    // The scripts from Hebrew to Khmer have no case, and looking a letter up is slow.
    words.flat_map(str::chars).filter(|c| !('\u{590}'..'\u{1E00}').contains(c))
}

/// A word with any letter in another case is one substitution. With no hypothesis, every word that
/// has case is a deletion.
pub fn judge(pair: &Aligned) -> Counts {
    let (mut counts, mut judged_to) = (Counts::default(), 0);
    for step in pair.steps().filter(|&step| pair.is_match(step) || pair.is_unanswered()) {
        let (span, said) = (pair.said.span(step), pair.said.written(step));
        // "We're" is two words to the rules, and one here.
        if span.end <= judged_to || !said.contains(|c: char| c.is_lowercase() || c.is_uppercase()) {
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
    word.chars().filter(|c| c.is_alphabetic())
}

fn undotted(capital: char) -> char {
    if capital == 'İ' { 'I' } else { capital }
}

fn has_moved_start(pair: &Aligned, step: usize) -> bool {
    let sides = [&pair.said, &pair.heard];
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
