//! One system's totals, batch by batch.

use std::ops::Range;

use asrmark_summary::{self as summary, Errors, Groups};
use asrmark_text::compare::{Counts, Metrics, Reference, score_pairs};
use asrmark_text::rules::Rules;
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
    pub statistics: summary::Statistics,
    /// The positions with no hypothesis, whose words all count as deleted.
    pub missing: Vec<usize>,
}

/// Each pair's counts, in order. A metric that was not asked for has none.
pub struct Counted(Vec<CountedBatch>);

struct CountedBatch {
    words: Vec<Packed>,
    chars: Vec<Packed>,
    missing: Vec<usize>,
}

impl Counted {
    pub fn words(&self) -> impl Iterator<Item = Counts> {
        self.0.iter().flat_map(|batch| &batch.words).map(unpack)
    }

    pub fn chars(&self) -> impl Iterator<Item = Counts> {
        self.0.iter().flat_map(|batch| &batch.chars).map(unpack)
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

/// The totals of one system, and the counts of its texts.
pub fn score<P: Pairs>(
    pairs: &P,
    groups: Option<&[String]>,
    rules: &Rules,
    metrics: Metrics,
) -> Result<(Totals, Counted), P::Error> {
    let (count, hypotheses) = pairs.counts();
    check_count(count, "hypotheses", hypotheses)?;
    groups.map_or(Ok(()), |groups| check_count(count, "groups", groups.len()))?;
    let size = count.div_ceil(MAX_BATCHES).max(BATCH_PAIRS);
    let batch = |start| score_batch(pairs, start..count.min(start + size), rules, metrics);
    let batches: Vec<_> = match count > size {
        true => (0..count).into_par_iter().step_by(size).with_max_len(1).map(batch).collect(),
        false => vec![batch(0)],
    };
    let counted = Counted(batches.into_iter().collect::<Result<_, _>>()?);
    let groups = Groups::named(count, groups);
    let totals = Totals {
        rules: rules.label(),
        wer: metrics.wer.then(|| groups.pool(counted.words()).0),
        cer: metrics.cer.then(|| groups.pool(counted.chars()).0),
        statistics: groups.statistics(),
        missing: counted.0.iter().flat_map(|batch| &batch.missing).copied().collect(),
    };
    Ok((totals, counted))
}

fn score_batch<P: Pairs>(
    pairs: &P,
    places: Range<usize>,
    rules: &Rules,
    metrics: Metrics,
) -> Result<CountedBatch, P::Error> {
    let (said, heard) = pairs.batch(places.clone())?;
    let missing = places.clone().zip(&heard).filter(|(_, text)| text.is_none());
    let missing = missing.map(|(at, _)| at).collect();
    let heard: Vec<_> = heard.into_iter().map(Option::unwrap_or_default).collect();
    check_sizes("references", places.clone().zip(said.iter().copied()))?;
    check_sizes("hypotheses", places.zip(heard.iter().copied()))?;
    let said: Vec<_> = said.into_iter().map(Reference::Plain).collect();
    let scored = score_pairs(rules, &said, &heard, metrics);
    let words = scored.iter().filter_map(|pair| pair.words).map(pack).collect();
    let chars = scored.iter().filter_map(|pair| pair.chars).map(pack).collect();
    Ok(CountedBatch { words, chars, missing })
}
