//! A pair's counts under the rules that rank and as written, with the work that they share done once.

use asrmark_align::EditKind;

use super::{Comparer, Metrics, OnEdit, Prepared, Reference, Scored};
use crate::languages::RulesByText;
use crate::rules::{RuleSet, Rules};

/// From this many bytes on, the two rule sets are worth a thread each.
const BYTES_FOR_TWO_THREADS: usize = 1 << 18;

/// The rules that rank, and those that judge spelling: `standard` beside `lenient`, else the same.
#[derive(Clone, Debug)]
pub struct BothRules {
    pub ranking: RulesByText,
    pub spelling: RulesByText,
}

impl From<RulesByText> for BothRules {
    fn from(ranking: RulesByText) -> Self {
        Self { spelling: ranking.map(Rules::for_spelling), ranking }
    }
}

/// A reference under both.
#[derive(Clone, Debug, Default)]
pub struct BothPrepared {
    pub spelt: Prepared,
    /// `None` where it is the same.
    ranked: Option<Box<Prepared>>,
}

impl BothPrepared {
    pub fn ranked(&self) -> &Prepared {
        self.ranked.as_deref().unwrap_or(&self.spelt)
    }
}

/// Scores raw texts, reusing its buffers. Keep one for each thread.
pub struct Scorer<'a> {
    rules: &'a BothRules,
    ranking: Comparer,
    spelling: Comparer,
    heard: String,
    spelt: String,
}

impl<'a> Scorer<'a> {
    pub fn new(rules: &'a BothRules) -> Self {
        Self {
            rules,
            ranking: Comparer::new(rules.ranking.main()),
            spelling: Comparer::new(rules.spelling.main()),
            heard: String::new(),
            spelt: String::new(),
        }
    }

    fn are_two(&self) -> bool {
        self.rules.ranking.main().rule_set() == RuleSet::Lenient
    }

    /// Normalises the reference of the text at `place`.
    pub fn prepare(&mut self, place: usize, reference: Reference) -> BothPrepared {
        let spelt = Prepared::new(self.rules.spelling.of(place), reference);
        let rules = self.rules.ranking.of(place);
        let ranked = match reference {
            _ if !self.are_two() => None,
            Reference::Plain(raw) if spelt.pieces.is_empty() => {
                rules.normalize_after_standard(raw, spelt.text(), &mut self.heard);
                (self.heard != spelt.text()).then(|| Prepared::plain(self.heard.clone()))
            }
            _ => Some(Prepared::new(rules, reference)).filter(|ranked| *ranked != spelt),
        };
        BothPrepared { spelt, ranked: ranked.map(Box::new) }
    }

    /// The latest hypothesis as the rules that rank leave it.
    pub fn heard(&self) -> &str {
        if self.are_two() { &self.heard } else { &self.spelt }
    }

    /// The same, as the rules for spelling leave it.
    pub fn spelt(&self) -> &str {
        &self.spelt
    }

    /// The counts that rank, whose edits go to `on_edit` as in [`Comparer::compare`], and those
    /// under `standard`, which are empty beside `none` and `whisper-en`.
    pub fn compare(
        &mut self,
        place: usize,
        reference: &BothPrepared,
        hypothesis: &str,
        metrics: Metrics,
        mut on_edit: impl FnMut(EditKind, &str, &str),
    ) -> [Scored; 2] {
        self.run(place, reference, hypothesis, metrics, Some(&mut on_edit))
    }

    /// The same counts as [`Self::compare`], but faster.
    pub fn count(
        &mut self,
        place: usize,
        reference: &BothPrepared,
        hypothesis: &str,
        metrics: Metrics,
    ) -> [Scored; 2] {
        self.run(place, reference, hypothesis, metrics, None)
    }

    fn run(
        &mut self,
        place: usize,
        reference: &BothPrepared,
        hypothesis: &str,
        metrics: Metrics,
        on_edit: Option<OnEdit>,
    ) -> [Scored; 2] {
        let spelling = self.rules.spelling.of(place);
        spelling.normalize_into(hypothesis, &mut self.spelt);
        let (said, spelt) = (&reference.spelt, &self.spelt);
        if !self.are_two() {
            let scored = self.ranking.run(said, spelt, metrics, on_edit);
            let is_standard = spelling.rule_set() == RuleSet::Standard;
            return [scored, if is_standard { scored } else { Scored::default() }];
        }
        self.rules.ranking.of(place).normalize_after_standard(hypothesis, spelt, &mut self.heard);
        let is_same = reference.ranked.is_none() && self.heard == *spelt;
        if !is_same {
            let (rules, ranked) = (self.rules.ranking.of(place), reference.ranked().text());
            rules.keep_numbers_apart([said.text(), hypothesis], ranked, &mut self.heard);
        }
        self.ranking.words.compounds_matter = false;
        let rank = || self.ranking.run(reference.ranked(), &self.heard, metrics, on_edit);
        if !is_same && said.text().len() + spelt.len() > BYTES_FOR_TWO_THREADS {
            let mut written = Scored::default();
            let ranked = rayon::in_place_scope(|scope| {
                scope.spawn(|_| written = Comparer::new(spelling).count(said, spelt, metrics));
                rank()
            });
            return [ranked, written];
        }
        let ranked = rank();
        let written = if is_same && !self.ranking.words.compounds_matter {
            ranked
        } else if is_same && said.pieces.is_empty() {
            let words = self.spelling.count(said, spelt, Metrics { cer: false, ..metrics }).words;
            Scored { words, ..ranked }
        } else {
            self.spelling.count(said, spelt, metrics)
        };
        [ranked, written]
    }
}
