//! Which recordings have related errors, and so count as one in intervals and tests.

use std::borrow::Cow;
use std::hash::Hash;

use asrmark_text::compare::Counts;
use asrmark_text::rules::is_label_within_call;
use asrmark_text::stats::{self, Tally};
use asrmark_types::CALL_TAG;
use foldhash::{HashMap, HashSet};

use super::tags::label;
use crate::{Errors, Item, Statistics, Transcripts};

/// Widest first: a phrase holds the copies of each of its sources.
const COPY_TAGS: [&str; 2] = ["phrase", "source"];
/// What the pieces that `corpus import --cut` made of one recording count as.
const CUT: &str = "uncut recording";
/// What recordings count as where some are copies.
const DISTINCT: &str = "distinct recording";
/// Callers say a shorter text alike by chance.
const FEWEST_PASTED_WORDS: usize = 8;

pub struct Groups {
    /// Empty where each recording is a group of its own.
    of_item: Vec<usize>,
    count: usize,
    grouped_by: &'static str,
}

impl Groups {
    pub fn of(items: &[Item]) -> Self {
        let copies = Copies::among(items);
        let with_people = corpora_that_name_people(items);
        let keys = items.iter().map(|item| key(item, &copies, &with_people));
        let (groups, numbers) = Self::by_keys(keys);
        let used = |kind: &&str| numbers.keys().any(|(used, ..)| used == kind);
        let grouped_by = ["group", "speaker", "call", CUT].into_iter().chain(COPY_TAGS).find(used);
        let groups = groups.joined(repeated_utterances(items));
        let alone = if groups.count < items.len() { DISTINCT } else { "recording" };
        Self { grouped_by: grouped_by.unwrap_or(alone), ..groups }
    }

    /// Joins rows that were pasted twice, where nothing else groups them. Speakers who read one
    /// script would all become one group.
    pub(super) fn with_pasted_rows(self, transcripts: &Transcripts) -> Self {
        let Transcripts { items, systems, .. } = transcripts;
        let is_one_script = items.iter().all(|item| item.text == items[0].text);
        let may_be_pasted = self.grouped_by == "recording" && systems.len() > 1 && !is_one_script;
        let pairs = if may_be_pasted { pasted_rows(transcripts) } else { Vec::new() };
        if pairs.is_empty() { self } else { Self { grouped_by: DISTINCT, ..self.joined(pairs) } }
    }

    /// Makes one group of the groups of each pair of items.
    fn joined(self, pairs: Vec<(usize, usize)>) -> Self {
        if pairs.is_empty() {
            return self;
        }
        let mut parents = Vec::from_iter(0..self.count);
        fn root(parents: &mut [usize], mut group: usize) -> usize {
            while parents[group] != group {
                parents[group] = parents[parents[group]];
                group = parents[group];
            }
            group
        }
        for pair in pairs {
            let [one, other] = [pair.0, pair.1].map(|item| root(&mut parents, self.of_item(item)));
            parents[one.max(other)] = one.min(other);
        }
        Self::by_keys(self.of_item.iter().map(|&group| Some(root(&mut parents, group)))).0
    }

    /// For each of the groups [`Self::within`] `indices`, its number among all.
    pub fn numbers_of(&self, indices: &[usize]) -> Vec<usize> {
        let mut seen = HashSet::default();
        indices.iter().map(|&item| self.of_item(item)).filter(|&it| seen.insert(it)).collect()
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

/// A tag's name, its value and, in a suite, the corpus in which it has that value.
type Key<'a> = (&'static str, Cow<'a, str>, Option<&'a str>);

fn tagged<'a>(item: &'a Item, tag: &'static str) -> Option<Key<'a>> {
    Some((tag, label(item.tags.get(tag)?)?, item.corpus()))
}

/// Those whose speakers are told apart between calls, as `Agent` and `Customer` are not.
fn corpora_that_name_people(items: &[Item]) -> HashSet<Option<&str>> {
    let mut corpora = HashSet::default();
    for (_, name, corpus) in items.iter().filter_map(|item| tagged(item, "speaker")) {
        let own = corpus.and_then(|corpus| name.get(corpus.len() + 1..)).unwrap_or(&name);
        if !corpora.contains(&corpus) && !is_label_within_call(own) {
            corpora.insert(corpus);
        }
    }
    corpora
}

fn key<'a>(
    item: &'a Item,
    copies: &Copies<'a>,
    with_people: &HashSet<Option<&str>>,
) -> Option<Key<'a>> {
    let named = item.group.as_deref().map(|group| ("group", group.into(), item.corpus()));
    let uncut = || Some((CUT, tagged(item, "cut_from")?.1, item.corpus()));
    let call = tagged(item, CALL_TAG).map(|(_, number, corpus)| ("call", number, corpus));
    let speaker = tagged(item, "speaker");
    let speaker = speaker.filter(|key| call.is_none() || with_people.contains(&key.2));
    named.or(speaker).or(call).or_else(uncut).or_else(|| {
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
        self.0.iter().any(|(own, ..)| *own == tag)
    }
}

/// `synth` and `degrade` give each copy these tags, and `degrade` an id made from its source's.
/// That still shows after one copy's reference is corrected.
fn is_made_copy(item: &Item, (tag, value, _): &Key) -> bool {
    ["noise", "snr_db"].iter().all(|tag| item.tags.contains_key(*tag))
        && if *tag == "phrase" {
            item.tags.contains_key("voice")
        } else {
            item.id.contains(&**value)
        }
}

/// Pairs of items that are one utterance: the same words in the same audio or, between corpora, in
/// what `degrade` made of it. Names that corpora share mean nothing, but copies are no new evidence.
fn repeated_utterances(items: &[Item]) -> Vec<(usize, usize)> {
    let source = |item| tagged(item, "source").filter(|key| is_made_copy(item, key));
    let in_suite = items.iter().filter(|item| item.corpus().is_some());
    let degraded = in_suite.filter_map(|item| Some((source(item)?.1, &item.text)));
    let degraded = HashSet::from_iter(degraded);
    let (mut firsts, mut pairs) = (HashMap::default(), Vec::new());
    for (at, item) in items.iter().enumerate().filter(|(_, item)| !item.text.is_empty()) {
        let origin = item.corpus().map(|corpus| {
            let own_id = item.id.get(corpus.len() + 1..).unwrap_or_default();
            (source(item).map_or(own_id.into(), |key| key.1), &item.text)
        });
        if let Some(origin) = origin.filter(|origin| degraded.contains(origin)) {
            let first = *firsts.entry(origin).or_insert(at);
            pairs.extend((items[first].corpus() != item.corpus()).then_some((first, at)));
        }
        if let Some(hash) = item.pcm_sha256.as_deref() {
            let first = *firsts.entry((hash.into(), &item.text)).or_insert(at);
            pairs.extend((first != at).then_some((first, at)));
        }
    }
    pairs
}

/// Pairs of items without audio that have the same long reference and the same hypotheses.
fn pasted_rows(Transcripts { items, systems, .. }: &Transcripts) -> Vec<(usize, usize)> {
    let heard = |at: usize| Vec::from_iter(systems.iter().map(|it| it.texts[at].as_deref()));
    let (mut by_text, mut by_row, mut pairs) = (HashMap::default(), HashMap::default(), Vec::new());
    for (at, item) in items.iter().enumerate().filter(|(_, item)| item.pcm_sha256.is_none()) {
        let first = *by_text.entry(&item.text).or_insert(at);
        if first != at && item.text.split_whitespace().nth(FEWEST_PASTED_WORDS - 1).is_some() {
            by_row.entry((first, heard(first))).or_insert(first);
            let same = *by_row.entry((first, heard(at))).or_insert(at);
            pairs.extend((same != at).then_some((same, at)));
        }
    }
    pairs
}
