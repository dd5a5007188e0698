//! One system's totals, batch by batch.

use std::ops::Range;

use asrmark_align::threads::map_pairs;
use asrmark_summary::{self as summary, AsWritten, Errors, Groups, Languages, Units};
use asrmark_text::compare::{BothRules, Counts, Metrics, Reference, Scored, Scorer, score_pairs};
use asrmark_text::languages::{RulesByText, is_unspaced};
use asrmark_text::rules::{Rules, Speakers};
use asrmark_types::Language;
use rayon::prelude::*;
use serde::Serialize;

use super::{check_count, check_sizes};
use crate::{Error, Result};

/// This many pairs are one batch, and more make at most [`MAX_BATCHES`], since fetching a batch
/// may mean waiting for a lock.
pub const BATCH_PAIRS: usize = 2048;
const MAX_BATCHES: usize = 32;

/// One system's figures, with none of the work that only a ranking or a report needs.
#[derive(Debug, Serialize)]
pub struct Totals {
    pub rules: String,
    pub wer: Option<Errors>,
    pub cer: Option<Errors>,
    /// Under `standard`; `None` beside `none` and `whisper-en`.
    pub as_written: Option<AsWritten>,
    pub statistics: summary::Statistics,
    /// The positions with no hypothesis, whose words all count as deleted.
    pub missing: Vec<usize>,
}

/// Each pair's counts, in order. A metric that was not asked for has none.
pub struct Counted {
    batches: Vec<CountedBatch>,
    pub rules: RulesByText,
    /// The labels that were left out of the references, and of the hypotheses.
    pub speakers: [Speakers; 2],
}

struct CountedBatch {
    words: Vec<Packed>,
    chars: Vec<Packed>,
    missing: Vec<usize>,
}

impl CountedBatch {
    fn of(scored: impl Iterator<Item = Scored> + Clone, missing: Vec<usize>) -> Self {
        let words = scored.clone().filter_map(|pair| pair.words).map(pack).collect();
        Self { words, chars: scored.filter_map(|pair| pair.chars).map(pack).collect(), missing }
    }
}

impl Counted {
    pub fn words(&self) -> impl Iterator<Item = Counts> {
        self.batches.iter().flat_map(|batch| &batch.words).map(unpack)
    }

    pub fn chars(&self) -> impl Iterator<Item = Counts> {
        self.batches.iter().flat_map(|batch| &batch.chars).map(unpack)
    }
}

/// One pair's counts in half the bytes: touching new memory costs a good part of what aligning does.
type Packed = [u32; 4];

fn pack(Counts { substitutions, deletions, insertions, reference }: Counts) -> Packed {
    [substitutions, deletions, insertions, reference]
        .map(|count| count.try_into().expect("a text's size is limited"))
}

fn unpack(packed: &Packed) -> Counts {
    let [substitutions, deletions, insertions, reference] = packed.map(u64::from);
    Counts { substitutions, deletions, insertions, reference }
}

/// References, and their hypotheses.
pub type Batch<'a> = (Vec<&'a str>, Vec<Option<&'a str>>);

/// Pairs that are fetched a batch at a time, so that one thread can fetch while others score.
pub trait Pairs: Sync {
    type Error: From<Error> + Send;

    /// How many references there are, and how many hypotheses.
    fn counts(&self) -> (usize, usize);

    fn batch(&self, places: Range<usize>) -> Result<Batch<'_>, Self::Error>;
}

/// The totals of one system, and the counts of its texts. `languages` is empty, or has one for each.
pub fn score<P: Pairs>(
    pairs: &P,
    groups: Option<&[String]>,
    languages: &[Option<Language>],
    rules: &Rules,
    metrics: Metrics,
) -> Result<(Totals, Counted), P::Error> {
    let (count, hypotheses) = pairs.counts();
    check_count(count, "hypotheses", hypotheses)?;
    groups.map_or(Ok(()), |groups| check_count(count, "groups", groups.len()))?;
    let groups = Groups::named(count, groups);
    let (counted, as_written) = match in_batches(pairs, count, rules, metrics)? {
        Some(counted) => (counted, None),
        None => all_together(fetch(pairs, 0..count)?, languages, rules, metrics, &groups),
    };
    let totals = Totals {
        rules: counted.rules.label(),
        wer: counted.words().next().map(|_| groups.pool(counted.words()).0),
        cer: counted.chars().next().map(|_| groups.pool(counted.chars()).0),
        as_written,
        statistics: groups.statistics(),
        missing: counted.batches.iter().flat_map(|batch| &batch.missing).copied().collect(),
    };
    Ok((totals, counted))
}

/// References, hypotheses, and the places that have no hypothesis.
type Fetched<'a> = (Vec<&'a str>, Vec<&'a str>, Vec<usize>);

fn fetch<P: Pairs>(pairs: &P, places: Range<usize>) -> Result<Fetched<'_>, P::Error> {
    let (said, heard) = pairs.batch(places.clone())?;
    let missing = places.clone().zip(&heard).filter(|(_, text)| text.is_none());
    let missing = missing.map(|(at, _)| at).collect();
    let heard: Vec<_> = heard.into_iter().map(Option::unwrap_or_default).collect();
    check_sizes("references", places.clone().zip(said.iter().copied()))?;
    check_sizes("hypotheses", places.zip(heard.iter().copied()))?;
    Ok((said, heard, missing))
}

/// `None` where a pair's counts depend on the other texts: those tell its language, and whether
/// the characters of an unspaced script count as words.
fn in_batches<P: Pairs>(
    pairs: &P,
    count: usize,
    rules: &Rules,
    metrics: Metrics,
) -> Result<Option<Counted>, P::Error> {
    if rules.rule_set().uses_language() {
        return Ok(None);
    }
    let size = count.div_ceil(MAX_BATCHES).max(BATCH_PAIRS);
    let batch = |start: usize| {
        let (said, heard, missing) = fetch(pairs, start..count.min(start + size))?;
        if metrics.wer && said.iter().any(|text| is_unspaced(text)) {
            return Ok(None);
        }
        let said: Vec<_> = said.into_iter().map(Reference::Plain).collect();
        let scored = score_pairs(rules, &said, &heard, metrics);
        Ok(Some(CountedBatch::of(scored.iter().copied(), missing)))
    };
    let batches: Vec<Result<_, P::Error>> = match count > size {
        true => (0..count).into_par_iter().step_by(size).with_max_len(1).map(batch).collect(),
        false => vec![batch(0)],
    };
    let batches: Option<_> = batches.into_iter().collect::<Result<_, _>>()?;
    let rules = rules.clone().into();
    Ok(batches.map(|batches| Counted { batches, rules, speakers: Default::default() }))
}

fn all_together(
    (said, heard, missing): Fetched,
    named: &[Option<Language>],
    rules: &Rules,
    metrics: Metrics,
    groups: &Groups,
) -> (Counted, Option<AsWritten>) {
    let pairs = said.iter().copied().zip(heard.iter().copied());
    let (in_references, mut in_systems) = match rules.drops_markers() {
        true => Speakers::of_sides(said.iter().copied(), &[pairs]),
        false => Default::default(),
    };
    let in_hypotheses = in_systems.pop().unwrap_or_default();
    let (mut own_said, mut own_heard) = (Vec::new(), Vec::new());
    let said = in_references.remove_from_all(said, &mut own_said);
    let heard = in_hypotheses.remove_from_all(heard, &mut own_heard);
    let rules = BothRules::from(rules_by_text(rules, &said, named, &heard));
    let units = Units::of(said.iter().copied(), metrics);
    let score = |scorer: &mut Scorer, &(at, said): &(usize, &str), heard: &&str| {
        let reference = scorer.prepare(at, Reference::Plain(said));
        scorer.count(at, &reference, heard, units.to_count(said)).map(|it| units.shown(said, it))
    };
    let bytes = said.iter().chain(&heard).map(|text| text.len()).sum();
    let said: Vec<_> = said.into_iter().enumerate().collect();
    let scored = map_pairs(&said, &heard, bytes, || Scorer::new(&rules), score);
    let as_written = AsWritten::pool(scored.iter().map(|[_, written]| *written), groups);
    let batches = vec![CountedBatch::of(scored.iter().map(|[ranked, _]| *ranked), missing)];
    (
        Counted { batches, rules: rules.ranking, speakers: [in_references, in_hypotheses] },
        as_written,
    )
}

/// `rules` in the language of each of `texts`: that `named` for it, if any are, or else its own.
pub fn rules_by_text(
    rules: &Rules,
    texts: &[&str],
    named: &[Option<Language>],
    hypotheses: &[&str],
) -> RulesByText {
    if rules.language().is_some() || !rules.rule_set().uses_language() {
        return rules.clone().into();
    }
    let mut named: Vec<_> = (0..texts.len()).map(|at| *named.get(at)?).collect();
    asrmark_text::languages::forget_misnamed(texts, &mut named);
    Languages::of(texts, &named, hypotheses.iter().copied()).rules(rules)
}
