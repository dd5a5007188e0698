//! Which recordings have related errors, and so count as one in intervals and tests.

use std::borrow::Cow;
use std::hash::Hash;

use asrmark_text::compare::Counts;
use asrmark_text::stats::{self, Tally};
use foldhash::{HashMap, HashSet};

use super::tags::label;
use crate::{Errors, Item, Statistics};

/// Widest first: a phrase holds the copies of each of its sources.
const COPY_TAGS: [&str; 2] = ["phrase", "source"];
/// What the pieces that `corpus import --cut` made of one recording count as.
const CUT: &str = "uncut recording";

pub struct Groups {
    /// Empty where each recording is a group of its own.
    of_item: Vec<usize>,
    count: usize,
    grouped_by: &'static str,
}

impl Groups {
    pub fn of(items: &[Item]) -> Self {
        let copies = Copies::among(items);
        let (groups, numbers) = Self::by_keys(items.iter().map(|item| key(item, &copies)));
        let used = |kind: &&str| numbers.keys().any(|(used, _)| used == kind);
        let grouped_by = ["group", "speaker", CUT].into_iter().chain(COPY_TAGS).find(used);
        Self { grouped_by: grouped_by.unwrap_or("recording"), ..groups }
    }

    /// The groups of `count` recordings: those that the user named, or else one for each.
    pub fn named(count: usize, names: Option<&[String]>) -> Self {
        match names {
            Some(names) => Self::by_keys(names.iter().map(Some)).0,
            None => Self { of_item: Vec::new(), count, grouped_by: "recording" },
        }
    }

    /// The groups of the items at `indices`, which are numbered afresh in that order.
    pub fn within(&self, indices: &[usize]) -> Self {
        let groups = Self::by_keys(indices.iter().map(|&item| Some(self.of_item(item)))).0;
        Self { grouped_by: self.grouped_by, ..groups }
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

/// A tag's name and its value.
type Key<'a> = (&'static str, Cow<'a, str>);

fn tagged<'a>(item: &'a Item, tag: &'static str) -> Option<Key<'a>> {
    Some((tag, label(item.tags.get(tag)?)?))
}

fn key<'a>(item: &'a Item, copies: &Copies<'a>) -> Option<Key<'a>> {
    let named = item.group.as_deref().map(|group| ("group", group.into()));
    let uncut = || Some((CUT, tagged(item, "cut_from")?.1));
    named.or_else(|| tagged(item, "speaker")).or_else(uncut).or_else(|| {
        let mut keys = COPY_TAGS.into_iter().filter_map(|tag| tagged(item, tag));
        keys.find(|key| copies.0.contains(key))
    })
}

/// The values of `phrase` and `source` that join copies of one utterance. A user's own column of
/// that name, such as phone or web, joins unrelated recordings.
pub(super) struct Copies<'a>(HashSet<Key<'a>>);

impl<'a> Copies<'a> {
    pub fn among(items: &'a [Item]) -> Self {
        let mut sharing: HashMap<Key, Vec<&Item>> = HashMap::default();
        for item in items {
            for key in COPY_TAGS.into_iter().filter_map(|tag| tagged(item, tag)) {
                sharing.entry(key).or_default().push(item);
            }
        }
        let texts_differ = items.iter().any(|item| item.text != items[0].text);
        sharing.retain(|key, items| {
            let say_the_same = items.len() > 1 && items.iter().all(|it| it.text == items[0].text);
            (say_the_same && texts_differ) || items.iter().all(|item| is_made_copy(item, key))
        });
        Self(sharing.into_keys().collect())
    }

    pub fn are_named_by(&self, tag: &str) -> bool {
        self.0.iter().any(|(own, _)| *own == tag)
    }
}

/// `synth` and `degrade` give each copy these tags, and `degrade` an id made from its source's.
/// That still shows after one copy's reference is corrected.
fn is_made_copy(item: &Item, (tag, value): &Key) -> bool {
    ["noise", "snr_db"].iter().all(|tag| item.tags.contains_key(*tag))
        && if *tag == "phrase" {
            item.tags.contains_key("voice")
        } else {
            item.id.contains(&**value)
        }
}
