//! Scoring texts that a calling program holds in memory, paired by position.

mod one;
mod rank;
mod segments;

use asrmark_text::compare::MAX_TEXT_BYTES;
pub use one::{BATCH_PAIRS, Batch, Counted, Pairs, Totals, rules_by_text, score};
pub use rank::{Hypotheses, References, rank};
pub use segments::{Recordings, SegmentSettings, rank_segments};

use crate::{Error, Result};

fn check_count(references: usize, what: &str, count: usize) -> Result<()> {
    match references {
        0 => Err(Error::input("there are no references to score")),
        _ if references == count => Ok(()),
        _ => Err(Error::input(format!(
            "the references number {references} and the {what} {count}; give one for each \
             reference, in the same order"
        ))),
    }
}

fn check_sizes<'a>(what: &str, mut texts: impl Iterator<Item = (usize, &'a str)>) -> Result<()> {
    texts.find(|(_, text)| text.len() > MAX_TEXT_BYTES).map_or(Ok(()), |(at, _)| {
        let most = MAX_TEXT_BYTES >> 20;
        Err(Error::input(format!("text {at} of the {what} is over {most} MiB; split it")))
    })
}
