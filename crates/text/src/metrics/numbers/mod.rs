//! Amounts, percentages, times, dates and strings of digits, each judged whole and by value.

pub(super) mod dates;
mod find;
mod phrases;
mod values;

use std::ops::Range;

use asrmark_align::EditKind;

use self::find::{Number, Vocabulary};
use super::Aligned;
use super::aligned::Side;
use crate::compare::Counts;
use crate::rules::Rules;

/// Among misheard words, a number may stand this many steps from its place.
const REACH: usize = 4;

/// Whether either of the `texts`, which `rules` made of the `raw` reference and hypothesis, holds a
/// number that can be judged. The rules are `lenient`.
pub fn are_in(rules: &Rules, raw: [&str; 2], texts: [&str; 2]) -> bool {
    // An unknown language's numbers are read as English ones, which suits no other script.
    let is_known = || rules.language().is_some() || !raw.concat().contains(is_foreign_letter);
    let holds = |it: Vocabulary| (0..2).any(|side| it.is_any_in(raw[side], texts[side]));
    Vocabulary::of(rules).is_some_and(holds) && is_known()
}

fn is_foreign_letter(c: char) -> bool {
    !c.is_ascii() && c.is_alphabetic()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Judged {
    /// A substitution is another value, a deletion is none, and an insertion is invented.
    pub counts: Counts,
    /// In the order of the text.
    pub misses: Vec<Miss>,
}

/// A number that is wrong, missing or invented, as the rules write it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    /// How many of the reference's words stand before it.
    pub word: usize,
    pub kind: EditKind,
    /// In the reference or, for an invented number, in the hypothesis, as [`texts`] gives them.
    pub bytes: Range<usize>,
    /// Empty for an invented number.
    pub said: String,
    pub written: String,
}

/// The pair's rules are `lenient`. In a language with no number rules, nothing is counted.
pub fn judge(pair: &Aligned) -> Judged {
    let Some(vocabulary) = Vocabulary::of(pair.rules) else { return Judged::default() };
    let (said, heard) = (vocabulary.find(&pair.said), vocabulary.find(&pair.heard));
    let mut counts = Counts { reference: said.len() as u64, ..Counts::default() };
    let mut taken = vec![false; heard.len()];

    // What the alignment calls right comes first, so that no other number takes its words.
    let mut open = Vec::new();
    for number in &said {
        let own = overlapping(&heard, &number.steps);
        let is_added = |&step: &usize| {
            pair.kinds[step] != EditKind::Equal && overlapping(&said, &(step..step + 1)).is_empty()
        };
        let goes_on = |other: &Number| {
            let near = number.steps.start.saturating_sub(1)..number.steps.end + 1;
            let at = |step| other.digits.partition_point(|&own| own < step);
            // "Half past three" holds the whole of "three".
            let has_words_before = !other.is_date && other.steps.start < other.digits[0];
            other.digits[at(near.start)..at(near.end)].iter().any(is_added)
                || has_words_before && is_added(&other.steps.start)
        };
        if number.steps.clone().all(|step| pair.is_match(step))
            && !heard[own.clone()].iter().any(goes_on)
        {
            taken[own].fill(true);
        } else {
            open.push(number);
        }
    }
    open.retain(|number| {
        let mut near = overlapping(&heard, &surroundings(pair, number));
        let same = near.find(|&at| !taken[at] && number.has_value_of(&heard[at]));
        same.inspect(|&at| taken[at] = true).is_none()
    });

    let mut misses = Vec::new();
    for number in open {
        let mut instead = overlapping(&heard, &number.steps);
        if instead.is_empty() {
            let near = overlapping(&heard, &surroundings(pair, number)).find(|&at| !taken[at]);
            instead = near.map_or(0..0, |at| at..at + 1);
        }
        // The pieces of one garbled number are not invented as well.
        if !instead.is_empty() {
            taken[overlapping(&heard, &surroundings(pair, number))].fill(true);
        }
        *if instead.is_empty() { &mut counts.deletions } else { &mut counts.substitutions } += 1;
        let kind = if instead.is_empty() { EditKind::Delete } else { EditKind::Substitute };
        let written = match &heard[instead] {
            [] => number.steps.clone(),
            [first, .., last] | [first @ last] => {
                let around =
                    number.steps.start.saturating_sub(2 * REACH)..number.steps.end + 2 * REACH;
                first.steps.start.max(around.start)..last.steps.end.min(around.end)
            }
        };
        misses.push((number.steps.clone(), kind, written));
    }
    for (number, _) in heard.iter().zip(taken).filter(|(_, is_taken)| !is_taken) {
        if number.digits.iter().any(|&step| pair.kinds[step] != EditKind::Equal) {
            counts.insertions += 1;
            misses.push((number.steps.clone(), EditKind::Insert, number.steps.clone()));
        }
    }
    Judged { counts, misses: placed(pair, misses) }
}

/// The reference and the hypothesis, as the rules write them.
pub fn texts<'a>(pair: &'a Aligned) -> [&'a str; 2] {
    [&pair.said.text, &pair.heard.text]
}

/// The bytes of each of the reference's numbers.
pub fn said(pair: &Aligned) -> impl Iterator<Item = Range<usize>> {
    let numbers = Vocabulary::of(pair.rules).map(|it| it.find(&pair.said)).unwrap_or_default();
    numbers.into_iter().map(|number| bytes(&pair.said, &number.steps))
}

/// The indices of the numbers that have any of these steps.
fn overlapping(numbers: &[Number], steps: &Range<usize>) -> Range<usize> {
    numbers.partition_point(|number| number.steps.end <= steps.start)
        ..numbers.partition_point(|number| number.steps.start < steps.end)
}

/// A number's steps, and the misheard ones on each side.
fn surroundings(pair: &Aligned, Number { steps, .. }: &Number) -> Range<usize> {
    let is_misheard = |&step: &usize| pair.kinds[step] != EditKind::Equal;
    let before = (0..steps.start).rev().take(REACH).take_while(is_misheard).count();
    let after = (steps.end..pair.steps().end).take(REACH).take_while(is_misheard).count();
    steps.start - before..steps.end + after
}

fn text<'a>(side: &'a Side, steps: &Range<usize>) -> &'a str {
    side.text[bytes(side, steps)].trim()
}

fn bytes(side: &Side, steps: &Range<usize>) -> Range<usize> {
    side.steps[steps.start].start..side.steps[steps.end - 1].end
}

/// Each miss is its steps, its kind, and the steps of what was written.
fn placed(pair: &Aligned, mut misses: Vec<(Range<usize>, EditKind, Range<usize>)>) -> Vec<Miss> {
    misses.sort_by_key(|(steps, ..)| steps.start);
    let (mut done, mut word) = (0, 0);
    let place = |(steps, kind, written): (Range<usize>, EditKind, Range<usize>)| {
        let end = pair.said.steps[steps.start].start;
        word += pair.said.text[done..end].split_ascii_whitespace().count();
        done = end;
        let (side, said) = match kind {
            EditKind::Insert => (&pair.heard, ""),
            _ => (&pair.said, text(&pair.said, &steps)),
        };
        Miss {
            word,
            kind,
            bytes: bytes(side, &steps),
            said: said.into(),
            written: text(&pair.heard, &written).into(),
        }
    };
    misses.into_iter().map(place).collect()
}
