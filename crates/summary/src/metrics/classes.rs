//! WER on each class of entity that the references tag.

use std::collections::BTreeMap;

use asrmark_text::compare::Counts;

use super::{Found, Inputs};
use crate::*;

pub(super) fn judge(inputs: &Inputs, found: &[Found], engines: &mut [Engine]) {
    for (engine, found) in engines.iter_mut().zip(found) {
        let mut classes = BTreeMap::<&str, (Vec<usize>, Vec<Counts>)>::new();
        for (item, class, counts) in &found.classes {
            classes.entry(class).or_default().extend([(*item, *counts)]);
        }
        let pool = |(class, (items, counts)): (&str, (Vec<usize>, Vec<Counts>))| ClassErrors {
            class: class.into(),
            errors: inputs.groups.within(&items).pool(counts.into_iter()).0,
        };
        engine.wer_by_class = classes.into_iter().map(pool).collect();
    }
}
