//! Word errors by class, where a reference tags its names, amounts and the like.

use std::collections::BTreeMap;

use asrmark_align::EditKind;
use asrmark_types::Entity;

use super::Aligned;
use crate::compare::Counts;
use crate::compare::scan::count_words;

/// The errors on each class's words. `text` is the reference in which the `entities` stand. A word
/// may be in several classes, and an inserted one counts where it falls inside an entity.
pub fn judge<'a>(pair: &Aligned, text: &str, entities: &'a [Entity]) -> BTreeMap<&'a str, Counts> {
    let spans = pair.said.spans_in(text);
    let words = Vec::from_iter(pair.steps().filter(|&step| pair.said.has(step)));
    let mut steps_of = BTreeMap::<&str, Vec<usize>>::new();
    for Entity { class, bytes } in entities {
        let first = words.partition_point(|&step| spans[step].end <= bytes.start);
        let end = words.partition_point(|&step| spans[step].start < bytes.end);
        if first < end {
            steps_of.entry(class).or_default().extend(words[first]..=words[end - 1]);
        }
    }
    let count = |step: usize| {
        let is = |kind| u64::from(pair.kinds[step] == kind);
        Counts {
            substitutions: is(EditKind::Substitute),
            deletions: is(EditKind::Delete),
            insertions: is(EditKind::Insert),
            reference: count_words(pair.said.word(step)) as u64,
        }
    };
    let sum = |(class, mut steps): (&'a str, Vec<usize>)| {
        steps.sort_unstable();
        steps.dedup();
        (class, steps.into_iter().map(count).sum())
    };
    steps_of.into_iter().map(sum).collect()
}
