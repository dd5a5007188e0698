//! Comparing texts that can be read in several ways, with the fewest errors that any reading gives.
//!
//! - Each half-space of the hypothesis is read as a space or as nothing.
//! - A reference word is one word. Each of its half-spaces matches a space or nothing.
//! - If such a word is partly right, it is one error: a space at a half-space is no insertion
//!   where the word's start, its end, or both are right and one word stands for the rest.
//! - With compounds forgiven, one word matches several that spell it, on either side. Digits are
//!   never joined to digits.
//! - Of a reference's alternatives, one is read; of those that tie, the shortest, then the first.

mod graph;
mod heard;
mod index;

use std::iter::{once, repeat};

use asrmark_align::lattice::{self, ArcKind};
use asrmark_align::{EditKind, Interner};

use super::scan::words;

/// Which differences of spelling are forgiven.
#[derive(Clone, Copy, Debug)]
pub struct Forgiven {
    pub half_spaces: bool,
    pub compounds: bool,
}

/// Calls `on_edit` for each edit. Each stretch of the reference is a list of its readings.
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
        if graph.arcs[arc].kind == ArcKind::Word {
            on_edit(step.kind, said, written);
        } else {
            // Of the words of a joined compound, the first takes the hypothesis's word.
            let written = once(written).chain(repeat(""));
            words(said).zip(written).for_each(|(said, written)| on_edit(step.kind, said, written));
        }
    }
}

/// Whether a compound may be joined or split between these texts: not inside a number.
fn may_join(before: &str, after: &str) -> bool {
    !(before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric))
}
