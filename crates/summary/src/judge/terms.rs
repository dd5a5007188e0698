//! The corpus's terms, and each system's tally of them.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use asrmark_text::compare::Edit;
use asrmark_text::languages::RulesByText;
use asrmark_text::terms::TermSet;
use asrmark_types::Term;
use foldhash::HashMap;

use crate::*;

/// Every term of every item, once. A term is scored where it is listed, and can be a false alarm
/// anywhere.
pub struct Vocabulary<'a> {
    terms: Vec<Term>,
    /// Never `lenient`, since spelling is the subject.
    rules: &'a RulesByText,
    /// One for each language.
    sets: Vec<TermSet>,
    /// The terms before this one apply to every item.
    general: usize,
    by_item: Vec<Vec<usize>>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(transcripts: &Transcripts, rules: &'a RulesByText) -> Option<Self> {
        let mut terms = Vec::<Term>::new();
        let mut numbers = HashMap::default();
        let mut number_of = |term: &Term| {
            let number =
                *numbers.entry(rules.main().normalize(&term.written)).or_insert_with(|| {
                    terms.push(Term { written: term.written.clone(), spoken: Vec::new() });
                    terms.len() - 1
                });
            for form in &term.spoken {
                if !terms[number].spoken.contains(form) {
                    terms[number].spoken.push(form.clone());
                }
            }
            number
        };
        let general = transcripts.terms.iter().map(&mut number_of).max().map_or(0, |last| last + 1);
        let by_item = (transcripts.items.iter())
            .map(|item| item.terms.iter().map(&mut number_of).collect())
            .collect();
        (!terms.is_empty()).then(|| Self {
            sets: rules.distinct().iter().map(|rules| TermSet::new(rules, &terms)).collect(),
            terms,
            rules,
            general,
            by_item,
        })
    }

    /// Both texts are normalised. `edits` is called only if some term is not exact. Returns the
    /// item's exact terms, and all of them.
    pub fn judge(
        &self,
        item: usize,
        reference: &str,
        hypothesis: &str,
        edits: impl FnOnce() -> Vec<Edit>,
        tally: &mut TermTally,
    ) -> (u32, u32) {
        let (mut exact, mut total) = (0, 0);
        let set = self.set_of(item);
        let written = LazyCell::new(|| set.written_as(&edits()));
        for outcome in set.judge(reference, hypothesis) {
            let term = outcome.term;
            let (counts, wrote) = tally.0.entry(term).or_default();
            counts.false_alarms += outcome.false_alarms;
            if term >= self.general && !self.by_item[item].contains(&term) {
                continue;
            }
            (exact, total) = (exact + outcome.exact as u32, total + outcome.total as u32);
            counts.total += outcome.total;
            counts.exact += outcome.exact;
            counts.spoken += outcome.spoken;
            counts.missed += outcome.total - outcome.exact - outcome.spoken;
            if outcome.exact < outcome.total {
                let own = self.rules.of(item).normalize(&self.terms[term].written);
                let texts = written.get(&term).into_iter().flatten().cloned();
                for text in texts.filter(|text| *text != own) {
                    *wrote.entry(text).or_default() += 1;
                }
            }
        }
        (exact, total)
    }

    pub fn term(&self, number: usize) -> &Term {
        &self.terms[number]
    }

    pub fn set_of(&self, item: usize) -> &TermSet {
        &self.sets[self.rules.number_of(item)]
    }

    /// The terms that some text held, with each system's tally.
    pub fn details(self, tallies: &[TermTally]) -> Vec<TermDetail> {
        (self.terms.into_iter().enumerate())
            .map(|(number, term)| TermDetail {
                written: term.written,
                spoken: term.spoken,
                results: tallies.iter().map(|tally| tally.result(number)).collect(),
            })
            .filter(|term| term.results.iter().any(|result| result.counts != Terms::default()))
            .collect()
    }
}

/// For each term, its counts and what was written in its place.
#[derive(Default)]
pub struct TermTally(HashMap<usize, (Terms, BTreeMap<String, u64>)>);

impl TermTally {
    pub fn absorb(&mut self, other: Self) {
        for (term, (counts, wrote)) in other.0 {
            let own = self.0.entry(term).or_default();
            own.0 = add(own.0, counts);
            for (text, count) in wrote {
                *own.1.entry(text).or_default() += count;
            }
        }
    }

    /// In the order of the terms.
    pub fn each(&self) -> impl Iterator<Item = (usize, Terms, &BTreeMap<String, u64>)> {
        let sorted = BTreeMap::from_iter(&self.0).into_iter();
        sorted.map(|(&term, (counts, wrote))| (term, *counts, wrote))
    }

    pub fn total(&self) -> Terms {
        self.0.values().map(|(counts, _)| *counts).fold(Terms::default(), add)
    }

    fn result(&self, term: usize) -> TermResult {
        let (counts, wrote) = self.0.get(&term).cloned().unwrap_or_default();
        let mut wrote: Vec<_> = wrote.into_iter().collect();
        wrote.sort_by_key(|(_, count)| Reverse(*count));
        TermResult { counts, wrote }
    }
}

fn add(a: Terms, b: Terms) -> Terms {
    Terms {
        exact: a.exact + b.exact,
        spoken: a.spoken + b.spoken,
        missed: a.missed + b.missed,
        total: a.total + b.total,
        false_alarms: a.false_alarms + b.false_alarms,
    }
}
