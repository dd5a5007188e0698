//! Comparing texts that can be read in several ways, with the fewest errors that any reading gives.
//!
//! - Each half-space of the hypothesis is read as a space or as nothing.
//! - A reference word is one word. Each of its half-spaces matches a space or nothing.
//! - If such a word is partly right, it is one error: a space at a half-space is no insertion
//!   where the word's start, its end, or both are right and one word stands for the rest.
//! - With compounds forgiven, one word matches several that spell it, on either side. Numbers are
//!   never joined, but for the digits of a code or a telephone number.
//! - An unintelligible stretch of the reference matches a few words or none.
//! - Of a reference's alternatives, one is read; of those that tie, the shortest, then the first.

mod graph;
mod heard;
mod index;

use std::iter::{once, repeat};

use asrmark_align::lattice::{self, ArcKind, MAX_PARTS};
use asrmark_align::{EditKind, Interner};

use super::scan::words;
use crate::metrics::letters::is_figure;

/// Which differences of spelling are forgiven.
#[derive(Clone, Copy, Debug)]
pub struct Forgiven {
    pub half_spaces: bool,
    pub compounds: bool,
}

/// The most words that an unintelligible stretch matches.
const MOST_UNINTELLIGIBLE: usize = 5;
/// The most digits that match one word. Other compounds have at most `MAX_PARTS` parts.
const MOST_DIGITS: usize = 20;
/// The digits of the shortest telephone number.
const FEWEST_GROUPED_DIGITS: usize = 7;

/// Calls `on_edit` for each edit. Each stretch of the reference is a list of its readings. One with
/// no reading is unintelligible: what it matches is `Equal` to an empty reference word.
pub fn align<'a>(
    reference: impl Iterator<Item = impl ExactSizeIterator<Item = &'a str>>,
    hypothesis: &str,
    forgiven: Forgiven,
    interner: &mut Interner,
    mut on_edit: impl FnMut(EditKind, &str, &str),
) {
    interner.clear();
    let heard = heard::Heard::new(hypothesis, forgiven);
    let mut builder = graph::Builder::new(&heard, forgiven, interner);
    reference.for_each(|readings| builder.add_stretch(readings));
    let graph = builder.finish();
    let index = index::Index::new(&graph, &heard, forgiven, interner);
    for step in lattice::align(&graph.arcs, &heard.parts, &index) {
        let written = heard.written(step.parts);
        let Some(arc) = step.arc else {
            on_edit(step.kind, "", written);
            continue;
        };
        let said = graph.labels[arc].whole.text;
        if graph.arcs[arc].kind == ArcKind::Word || said.is_empty() {
            on_edit(step.kind, said, written);
        } else {
            // Of the words of a joined compound, the first takes the hypothesis's word.
            let written = once(written).chain(repeat(""));
            words(said).zip(written).for_each(|(said, written)| on_edit(step.kind, said, written));
        }
    }
}

/// Whether a compound may be joined at the space between these two sides of a text. Joined, two
/// numbers would be a third, so only a string of digits is: three or more single ones, a zero and
/// another, or the groups of a telephone or card number.
fn may_join(before: &str, after: &str) -> bool {
    let starts_number = || after.strip_prefix(['.', '-']).unwrap_or(after).starts_with(is_figure);
    if !(before.ends_with(is_figure) && starts_number()) {
        return true;
    }
    let is_digit = |word: &&str| matches!(word.as_bytes(), [b'0'..=b'9']);
    let left = before.rsplit(' ').take(2).take_while(is_digit).count();
    let right = after.split(' ').take(2).take_while(is_digit).count();
    left > 0 && right > 0 && (left + right > 2 || before.ends_with('0'))
        || are_groups_of_digits(before, after)
}

/// Seven digits or more: in three groups or more, after a leading zero, or as in `555 1234`.
/// Round thousands are amounts.
fn are_groups_of_digits(before: &str, after: &str) -> bool {
    let is_group = |word: &&str| {
        word.bytes().all(|b| b.is_ascii_digit())
            && (word.starts_with('0') || !word.ends_with("000"))
    };
    let left = before.rsplit(' ').take(FEWEST_GROUPED_DIGITS).take_while(is_group);
    let right = after.split(' ').take(FEWEST_GROUPED_DIGITS).take_while(is_group);
    let (Some(first), Some(second)) = (left.clone().next(), right.clone().next()) else {
        return false;
    };
    let (groups, digits) =
        left.chain(right).fold((0, 0), |(groups, digits), word| (groups + 1, digits + word.len()));
    digits >= FEWEST_GROUPED_DIGITS
        && (groups > 2 || first.starts_with('0') || (first.len(), second.len()) == (3, 4))
}

/// Whether this many parts, with these letters, are few enough to match one word.
fn are_few_enough(parts: usize, letters: &str) -> bool {
    parts <= MAX_PARTS
        || letters.len() <= MOST_DIGITS && letters.bytes().all(|b| b.is_ascii_digit())
}
