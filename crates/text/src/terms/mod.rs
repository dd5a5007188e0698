//! Terms that must be spelt right, such as product names: exact, spoken or missed.

mod places;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

use asrmark_types::Term;
use foldhash::{HashMap, HashMapExt};

use crate::compare::{Edit, EditKind};
use crate::phrases::{Found, PhraseSet};
use crate::rules::{HALF_SPACE, Rules};
use places::Places;

/// The counts of one term in one recording. Those of `total` that are neither exact nor spoken were
/// missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TermOutcome {
    /// The term's index. Terms that normalise alike are one, under the first one's index.
    pub term: usize,
    /// Occurrences in the reference.
    pub total: u64,
    pub exact: u64,
    pub spoken: u64,
    /// Occurrences in the hypothesis beyond those of the reference.
    pub false_alarms: u64,
}

/// Terms, compiled for searching.
#[derive(Debug)]
pub struct TermSet {
    phrases: PhraseSet,
    forms: Vec<Form>,
}

#[derive(Clone, Copy, Debug)]
struct Form {
    term: usize,
    spoken: bool,
}

/// Where one term stands in a pair.
#[derive(Default)]
struct Occurrences {
    said: Vec<Found>,
    heard: Vec<Found>,
    heard_by_ear: Vec<Found>,
}

impl TermSet {
    pub fn new(rules: &Rules, terms: &[Term]) -> Self {
        let mut first_with = HashMap::new();
        let (mut phrases, mut forms) = (Vec::new(), Vec::new());
        for (index, Term { written, spoken }) in terms.iter().enumerate() {
            let written = rules.normalize(written);
            let term = *first_with.entry(written.clone()).or_insert(index);
            if term == index {
                phrases.push(written);
                forms.push(Form { term, spoken: false });
            }
            for form in spoken {
                phrases.push(rules.normalize(form));
                forms.push(Form { term, spoken: true });
            }
        }
        let phrases = PhraseSet::new(phrases, rules.flexible_half_space(), rules.joins_compounds());
        Self { phrases, forms }
    }

    /// The terms that occur in either normalised text, in their order.
    pub fn judge(&self, reference: &str, hypothesis: &str) -> Vec<TermOutcome> {
        let mut occurrences: BTreeMap<usize, Occurrences> = BTreeMap::new();
        for found in self.phrases.find(reference) {
            let Form { term, spoken } = self.forms[found.phrase];
            if !spoken {
                push_unless_overlapping(&mut occurrences.entry(term).or_default().said, found);
            }
        }
        for found in self.phrases.find(hypothesis) {
            let Form { term, spoken } = self.forms[found.phrase];
            let of_term = occurrences.entry(term).or_default();
            if !found.whole_words && !is_written_apart(found, hypothesis, reference) {
                continue;
            }
            push_unless_overlapping(
                if spoken { &mut of_term.heard_by_ear } else { &mut of_term.heard },
                found,
            );
        }
        let places = Places::new(reference, hypothesis);
        let outcomes = occurrences.into_iter().map(|(term, seen)| seen.outcome(term, &places));
        outcomes.filter(|outcome| outcome.total + outcome.false_alarms > 0).collect()
    }

    /// For each term in the reference, what the hypothesis has in the place of each occurrence.
    pub fn written_as(&self, edits: &[Edit]) -> BTreeMap<usize, Vec<String>> {
        let heard = |at: &Range<usize>| heard_for(edits, at.start, at.end - 1);
        let said = self.places(edits, |edit| &edit.reference).into_iter();
        said.map(|(term, places)| (term, places.iter().map(heard).collect())).collect()
    }

    /// For each term, the edits of each of its occurrences on one side.
    pub fn places(
        &self,
        edits: &[Edit],
        side: fn(&Edit) -> &str,
    ) -> BTreeMap<usize, Vec<Range<usize>>> {
        let mut text = String::new();
        let mut ends = Vec::with_capacity(edits.len());
        for words in edits.iter().map(side) {
            if !words.is_empty() {
                text.extend([words, " "]);
            }
            ends.push(text.len());
        }
        let mut all: BTreeMap<usize, Vec<Found>> = BTreeMap::new();
        for found in self.phrases.find(text.trim_end()) {
            let Form { term, spoken } = self.forms[found.phrase];
            if !spoken && found.whole_words {
                push_unless_overlapping(all.entry(term).or_default(), found);
            }
        }
        let edit_at = |byte: usize| ends.partition_point(|&end| end <= byte);
        let edits_of = |found: &Found| edit_at(found.start)..edit_at(found.end) + 1;
        all.into_iter()
            .map(|(term, places)| (term, places.iter().map(edits_of).collect()))
            .collect()
    }
}

impl Occurrences {
    fn outcome(mut self, term: usize, places: &Places) -> TermOutcome {
        // The reference may hold the term before a half-space. That is no occurrence, but to write
        // it apart is no false alarm either.
        let excused = self.said.len();
        self.said.retain(|found| found.whole_words);
        let exact = self.said.len().min(self.heard.len());
        let whole = self.heard.iter().filter(|found| found.whole_words).count();
        self.heard_by_ear.retain(|found| !overlaps_any(&self.heard, found));
        let spoken = match self.said.len() - exact {
            0 => 0,
            missing => places.count_in_place(&self.said, &self.heard_by_ear).min(missing),
        };
        TermOutcome {
            term,
            total: self.said.len() as u64,
            exact: exact as u64,
            spoken: spoken as u64,
            false_alarms: whole.saturating_sub(excused) as u64,
        }
    }
}

/// Adds a place unless it overlaps the last, so that no word counts twice for one term.
fn push_unless_overlapping(places: &mut Vec<Found>, found: Found) {
    if places.last().is_none_or(|last| last.end <= found.start) {
        places.push(found);
    }
}

fn overlaps_any(sorted: &[Found], found: &Found) -> bool {
    let next = sorted.partition_point(|place| place.end <= found.start);
    sorted.get(next).is_some_and(|place| place.start < found.end)
}

/// Whether the reference has a space for the half-space at which a phrase starts or ends.
fn is_written_apart(found: Found, hypothesis: &str, reference: &str) -> bool {
    let start = hypothesis[..found.start].rfind(' ').map_or(0, |space| space + 1);
    let end = hypothesis[found.end..].find(' ').map_or(hypothesis.len(), |space| found.end + space);
    reference.contains(&hypothesis[start..end].replace(HALF_SPACE, " "))
}

/// The words heard for the edits `first..=last`. Where those are not all right, the words
/// inserted beside them belong to them too: "SQL" may be heard as three words.
fn heard_for(edits: &[Edit], mut first: usize, mut last: usize) -> String {
    let inserted = |edit: &&Edit| edit.kind == EditKind::Insert;
    if edits[first..=last].iter().any(|edit| edit.kind != EditKind::Equal) {
        first -= edits[..first].iter().rev().take_while(inserted).count();
        last += edits[last + 1..].iter().take_while(inserted).count();
    }
    let heard = edits[first..=last].iter().map(|edit| edit.hypothesis.as_str());
    heard.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
