//! Which recordings rise and fall together, and so count as one in intervals and tests.

use std::borrow::Cow;

use asrmark_text::compare::Counts;
use asrmark_text::stats::{self, Tally};
use foldhash::HashMap;

use super::tags::label;
use crate::{Item, Statistics};

/// Widest first: a phrase holds the copies of each of its sources.
const GROUPING_TAGS: [&str; 3] = ["speaker", "phrase", "source"];

pub struct Groups {
    of_item: Vec<usize>,
    count: usize,
    grouped_by: &'static str,
}

impl Groups {
    pub fn of(items: &[Item]) -> Self {
        let mut numbers = HashMap::default();
        let mut count = 0;
        let mut next = || {
            count += 1;
            count - 1
        };
        let of_item = (items.iter())
            .map(|item| match key(item) {
                Some(key) => *numbers.entry(key).or_insert_with(&mut next),
                None => next(),
            })
            .collect();
        let used = |kind: &&str| numbers.keys().any(|(used, _)| used == kind);
        let grouped_by = ["group"].into_iter().chain(GROUPING_TAGS).find(used);
        Self { of_item, count, grouped_by: grouped_by.unwrap_or("recording") }
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            method: stats::method(self.count).into(),
            grouped_by: self.grouped_by.into(),
            groups: self.count,
        }
    }

    /// Sums each item's counts into its group.
    pub fn tally(&self, counts: impl Iterator<Item = Option<Counts>>) -> Vec<Tally> {
        self.sum(counts.map(|counts| counts.map(|c| (c.errors() as f64, c.reference as f64))))
    }

    /// Sums each item's numerator and denominator into its group. A group with none is left out.
    pub fn sum(&self, parts: impl Iterator<Item = Option<(f64, f64)>>) -> Vec<Tally> {
        let mut sums = vec![None; self.count];
        for (&group, part) in self.of_item.iter().zip(parts) {
            if let Some((errors, reference)) = part {
                let sum = sums[group].get_or_insert(Tally { errors: 0.0, reference: 0.0 });
                sum.errors += errors;
                sum.reference += reference;
            }
        }
        sums.into_iter().flatten().collect()
    }
}

fn key(item: &Item) -> Option<(&'static str, Cow<'_, str>)> {
    let named = item.group.as_deref().map(|group| ("group", group.into()));
    named.or_else(|| {
        GROUPING_TAGS.into_iter().find_map(|tag| Some((tag, label(item.tags.get(tag)?)?)))
    })
}
