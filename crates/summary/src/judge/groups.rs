//! Which recordings have related errors, and so count as one in intervals and tests.

use std::borrow::Cow;
use std::hash::Hash;

use asrmark_text::compare::Counts;
use asrmark_text::stats::{self, Tally};
use foldhash::HashMap;

use super::tags::label;
use crate::{Errors, Item, Statistics};

/// Widest first: a phrase holds the copies of each of its sources.
const GROUPING_TAGS: [&str; 3] = ["speaker", "phrase", "source"];

pub struct Groups {
    /// Empty where each recording is a group of its own.
    of_item: Vec<usize>,
    count: usize,
    grouped_by: &'static str,
}

impl Groups {
    pub fn of(items: &[Item]) -> Self {
        let (groups, numbers) = Self::by_keys(items.iter().map(key));
        let used = |kind: &&str| numbers.keys().any(|(used, _)| used == kind);
        let grouped_by = ["group"].into_iter().chain(GROUPING_TAGS).find(used);
        Self { grouped_by: grouped_by.unwrap_or("recording"), ..groups }
    }

    /// The groups of `count` recordings: those that the user named, or else one for each.
    pub fn named(count: usize, names: Option<&[String]>) -> Self {
        match names {
            Some(names) => Self::by_keys(names.iter().map(Some)).0,
            None => Self { of_item: Vec::new(), count, grouped_by: "recording" },
        }
    }

    /// A recording without a key is a group of its own. Also gives each key's group.
    fn by_keys<K: Hash + Eq>(keys: impl Iterator<Item = Option<K>>) -> (Self, HashMap<K, usize>) {
        let (mut numbers, mut count) = (HashMap::default(), 0);
        let number = |key| {
            let number = match key {
                Some(key) => *numbers.entry(key).or_insert(count),
                None => count,
            };
            count = count.max(number + 1);
            number
        };
        let of_item = keys.map(number).collect();
        (Self { of_item, count, grouped_by: "group" }, numbers)
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            method: stats::method(self.count).into(),
            grouped_by: self.grouped_by.into(),
            groups: self.count,
        }
    }

    /// The pooled errors of every item with their interval, and each group's tally.
    ///
    /// It has its own loop, since the check for gaps in [`Self::sum`] would slow Python's `score`.
    pub fn pool(&self, counts: impl Iterator<Item = Counts>) -> (Errors, Vec<Tally>) {
        let (mut total, mut tallies) = (Counts::default(), vec![Tally::default(); self.count]);
        counts.enumerate().for_each(|(item, counts)| {
            let tally = &mut tallies[self.of_item(item)];
            tally.errors += counts.errors() as f64;
            tally.reference += counts.reference as f64;
            total += counts;
        });
        (Errors { ci95: stats::rate_interval(&tallies), ..total.into() }, tallies)
    }

    fn of_item(&self, item: usize) -> usize {
        self.of_item.get(item).copied().unwrap_or(item)
    }

    /// Sums each item's counts into its group.
    pub fn tally(&self, counts: impl Iterator<Item = Option<Counts>>) -> Vec<Tally> {
        self.sum(counts.map(|counts| counts.map(|c| (c.errors() as f64, c.reference as f64))))
    }

    /// Sums each item's numerator and denominator into its group. A group with none is left out.
    pub fn sum(&self, parts: impl Iterator<Item = Option<(f64, f64)>>) -> Vec<Tally> {
        let mut sums = vec![None; self.count];
        for (item, part) in parts.enumerate() {
            if let Some((errors, reference)) = part {
                let sum: &mut Tally = sums[self.of_item(item)].get_or_insert_default();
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
