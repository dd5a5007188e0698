//! What a person's decisions say of the items.

use std::collections::BTreeMap;

use asrmark_journal::review::{Contents, Decision};
use asrmark_text::compare::Scored;
use asrmark_types::append_words;
use rayon::prelude::*;

use super::items::Items;
use super::model::Checked;
use super::population::{Observed, Population};
use super::sample::{Known, Sample};
use crate::{Metric, ReviewSummary};

/// The decisions that hold, by item.
pub struct Answers<'a> {
    items: &'a Items,
    contents: &'a Contents,
    pub by_item: BTreeMap<usize, &'a Decision>,
}

/// By item: the text that was counted against, and each engine's counts.
pub type Counted = BTreeMap<usize, (Option<String>, Vec<Scored>)>;

impl<'a> Answers<'a> {
    /// A decision holds while its recording has the reference that it had then, or still has none.
    pub fn of(items: &'a Items, contents: &'a Contents) -> Self {
        let holds = |decision: &&Decision| {
            let stretch = items.stretches[decision.item].as_ref();
            stretch.is_some_and(|stretch| items.reference(stretch) == decision.was.as_deref())
        };
        let by_item = contents.decisions.iter().filter(holds).map(|it| (it.item, it)).collect();
        Self { items, contents, by_item }
    }

    fn text(&self, item: usize) -> Option<&'a str> {
        self.by_item.get(&item)?.text.as_deref()
    }

    /// Brings `counted` up to date. What nobody can make out has no words and no errors, as a
    /// passage marked unintelligible has: the draft in its place would favour the consensus.
    pub fn count(&self, counted: &mut Counted) {
        counted.retain(|item, (text, _)| self.by_item.get(item).is_some_and(|it| it.text == *text));
        let mut comparer = self.items.counter.comparer();
        for (&item, Decision { text, .. }) in &self.by_item {
            counted.entry(item).or_insert_with(|| {
                let counts =
                    text.as_ref().map(|it| self.items.count_answer(&mut comparer, item, it));
                (text.clone(), counts.unwrap_or_else(|| self.nothing()))
            });
        }
    }

    fn nothing(&self) -> Vec<Scored> {
        vec![Scored::default(); self.items.transcripts.systems.len()]
    }

    /// Each engine's counts on each recording that has a reference, as corrected.
    pub fn count_references(&self) -> Vec<Vec<Scored>> {
        let (items, corrected) = (self.items, self.corrected_references());
        let count = |comparer: &mut _, at: usize| {
            let said = corrected.get(&at).unwrap_or(&items.unlabelled[at]);
            items.count(comparer, &items.whole(at), said)
        };
        let all = (0..items.unlabelled.len()).into_par_iter();
        let transcribed = all.filter(|&at| !items.transcripts.items[at].untranscribed);
        transcribed.map_init(|| items.counter.comparer(), count).collect()
    }

    pub fn sample<'b>(
        &self,
        (population, known): (&'b Population, &'b Known),
        contends: &'b [bool],
        counted: &Counted,
        metric: Metric,
    ) -> Sample<'b> {
        let (mut sample, nothing) = (Sample::new(population, known, contends), self.nothing());
        for &(item, chance) in &self.contents.draws {
            let counts = match self.items.estimated(item) {
                Some(_) => counted.get(&item).map(|(_, counts)| counts),
                None => Some(&nothing),
            };
            sample.push(item, chance, counts.map(|it| Observed::of(it, metric)).as_ref());
        }
        sample
    }

    /// The counts and the chance of each draw that has an answer.
    pub fn drawn<'b>(
        &'b self,
        counted: &'b Counted,
    ) -> impl Iterator<Item = (&'b Vec<Scored>, f64)> {
        self.contents
            .draws
            .iter()
            .filter_map(|(item, chance)| Some((&counted.get(item)?.1, *chance)))
    }

    /// The counts of each drawn item that has an answer, with its recording and the weight that it
    /// has in the plain mean of Des Raj's estimates.
    pub fn weighted<'b>(&self, counted: &'b Counted) -> Vec<(usize, &'b Vec<Scored>, f64)> {
        let drawn = Vec::from_iter(self.contents.draws.iter().filter_map(|&(item, chance)| {
            Some((self.items.estimated(item)?.recording, &counted.get(&item)?.1, chance))
        }));
        let draws = drawn.len();
        let weighted =
            drawn.into_iter().zip((0..draws).rev()).map(|((at, counts, chance), later)| {
                (at, counts, (later as f64 + 1.0 / chance) / draws as f64)
            });
        weighted.collect()
    }

    /// Whether any answer is of an item that was drawn.
    pub fn are_drawn(&self) -> bool {
        self.by_item.range(..self.items.drawable).next().is_some()
    }

    /// The items that were drawn and have no answer, in order.
    pub fn waiting(&self) -> impl Iterator<Item = usize> {
        let drawn = self.contents.draws.iter().map(|draw| draw.0);
        drawn.filter(|item| {
            self.items.estimated(*item).is_some() && !self.by_item.contains_key(item)
        })
    }

    /// What was done, with nothing yet decided.
    pub fn summary(&self, counted: &Counted) -> ReviewSummary {
        let seconds = |&item: &usize| Some(self.items.stretches[item].as_ref()?.range_s);
        let words = |(_, counts): &(_, Vec<Scored>)| counts.first()?.words.or(counts[0].chars);
        let is_changed = |it: &&&Decision| {
            let texts = it.text.as_ref().zip(it.was.as_ref());
            texts.is_some_and(|(text, was)| !text.split_whitespace().eq(was.split_whitespace()))
        };
        ReviewSummary {
            items: self.by_item.len(),
            words: counted.values().filter_map(words).map(|counts| counts.reference).sum(),
            audio_s: self.by_item.keys().filter_map(seconds).fold(0.0, |sum, [a, b]| sum + b - a),
            cannot_tell: self.by_item.values().filter(|it| it.text.is_none()).count(),
            corrected: self.by_item.values().filter(is_changed).count(),
            total_items: (0..self.items.drawable).filter_map(|it| self.items.estimated(it)).count(),
            ..ReviewSummary::default()
        }
    }

    /// Each recording that has an answer, with the numbers of all its items.
    fn recordings(&self) -> BTreeMap<usize, std::ops::Range<usize>> {
        let recording = |item: usize| Some(self.items.stretches.get(item)?.as_ref()?.recording);
        let mut found = BTreeMap::new();
        for &item in self.by_item.keys() {
            let Some(own) = recording(item) else { continue };
            found.entry(own).or_insert_with(|| {
                let before = (0..item).rev().take_while(|&it| recording(it) == Some(own)).count();
                item - before..item + (item..).take_while(|&it| recording(it) == Some(own)).count()
            });
        }
        found
    }

    /// The text of all these items, if it is known.
    fn joined(&self, items: std::ops::Range<usize>) -> Option<String> {
        let mut all = String::new();
        for item in items {
            let reference = self.items.reference(self.items.stretches[item].as_ref()?);
            append_words(&mut all, self.text(item).or(reference)?.trim());
        }
        Some(all)
    }

    /// By recording: the corrected references, and the texts of those that are checked throughout.
    pub fn whole_texts(&self) -> BTreeMap<usize, String> {
        let recordings = self.recordings().into_iter();
        recordings.filter_map(|(recording, items)| Some((recording, self.joined(items)?))).collect()
    }

    pub fn corrected_references(&self) -> BTreeMap<usize, String> {
        let mut texts = self.whole_texts();
        texts.retain(|&recording, _| !self.items.transcripts.items[recording].untranscribed);
        texts
    }

    pub fn checked(&self) -> Vec<Checked> {
        let (mut whole, mut partly) = (self.whole_texts(), self.recordings());
        let mut checked = Vec::new();
        for (at, item) in self.items.transcripts.items.iter().enumerate() {
            let of = |range_s, text| Checked { recording: item.id.clone(), range_s, text };
            match whole.remove(&at).or_else(|| (!item.untranscribed).then(|| item.text.clone())) {
                Some(text) => checked.push(of(None, text)),
                None => checked.extend(partly.remove(&at).into_iter().flatten().filter_map(|it| {
                    Some(of(
                        Some(self.items.stretches[it].as_ref()?.range_s),
                        self.text(it)?.into(),
                    ))
                })),
            }
        }
        checked
    }
}
