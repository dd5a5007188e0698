//! Errors that may be only a number in digits against the same number in words. Where a language
//! has no number rules, they must not decide a verdict.

use asrmark_text::compare::{Counts, EditKind};
use asrmark_text::rules::{RuleSet, Rules};

use super::groups::Groups;
use super::significance::{LEVEL, paired_tests};
use crate::{Metric, RecordingScore};

/// The most that one digit takes when it is spelt out.
const WORDS_PER_DIGIT: u32 = 2;
const LETTERS_PER_DIGIT: u32 = 10;

/// Whether these rules would forgive a number in words, but cannot read one in their language.
pub fn are_unread(rules: &Rules) -> bool {
    rules.rule_set() == RuleSet::Lenient
        && !(rules.language().is_some() && rules.reads_number_words())
}

/// Follows an alignment for stretches of errors with digits on one side and letters on the other.
#[derive(Default)]
pub struct SpeltOut {
    /// Of the open stretch: its errors, and each side's digits and letters.
    errors: u32,
    sides: [(u32, u32); 2],
    words: u32,
    characters: u32,
}

impl SpeltOut {
    pub fn push(&mut self, kind: EditKind, said: &str, heard: &str) {
        if kind == EditKind::Equal {
            return self.close();
        }
        self.errors += 1;
        for (word, (digits, letters)) in [said, heard].into_iter().zip(&mut self.sides) {
            let in_word = word.chars().filter(|c| c.is_numeric() && !c.is_alphabetic()).count();
            *digits += in_word as u32;
            *letters += (word.chars().count() - in_word) as u32;
        }
    }

    fn close(&mut self) {
        let (errors, mut sides) =
            (std::mem::take(&mut self.errors), std::mem::take(&mut self.sides));
        sides.sort_unstable();
        let [(fewer, letters), (more, _)] = sides;
        if more > fewer && letters > 0 {
            self.words += errors.min(WORDS_PER_DIGIT * (more - fewer) + 1);
            self.characters += letters.max(more).min(LETTERS_PER_DIGIT * (more - fewer));
        }
    }

    /// How many of the errors that rank they could explain.
    pub fn finish(mut self, unit: Metric, ranking: Option<Counts>) -> u32 {
        self.close();
        unit.pick(self.words, self.characters).min(ranking.map_or(0, |all| all.errors() as u32))
    }
}

/// The counts that rank, less those errors.
pub fn forgiven(score: &RecordingScore) -> Option<Counts> {
    let counts = score.ranking()?;
    let substitutions = counts.errors() - u64::from(score.number_errors);
    Some(Counts { substitutions, reference: counts.reference, ..Counts::default() })
}

/// For each pair of engines, the better first: whether its lead is no longer real once both are
/// forgiven those errors. `scores` gives an engine's, on the recordings that `groups` has.
pub fn could_explain<'a, I: Iterator<Item = &'a RecordingScore>>(
    pairs: &[(usize, usize)],
    scores: impl Fn(usize) -> I,
    groups: &Groups,
) -> Vec<bool> {
    let engines = pairs.iter().map(|&(better, worse)| better.max(worse) + 1).max().unwrap_or(0);
    let has_some: Vec<_> =
        (0..engines).map(|at| scores(at).any(|it| it.number_errors > 0)).collect();
    if !has_some.contains(&true) {
        return vec![false; pairs.len()];
    }
    let pooled: Vec<_> =
        (0..engines).map(|at| groups.pool(scores(at).filter_map(forgiven))).collect();
    let sides: Vec<_> = pairs.iter().map(|&(a, b)| (&*pooled[b].1, &*pooled[a].1)).collect();
    (pairs.iter().zip(paired_tests(&sides)))
        .map(|(&(better, worse), test)| {
            let is_ahead = pooled[better].0.rate < pooled[worse].0.rate;
            (has_some[better] || has_some[worse])
                && !(is_ahead && test.is_some_and(|it| it.p < LEVEL))
        })
        .collect()
}
