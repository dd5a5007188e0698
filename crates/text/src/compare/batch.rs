//! Scoring many pairs from their raw texts.

use asrmark_align::threads::map_pairs;

use super::{Comparer, Metrics, Prepared, Reference, Scored};
use crate::rules::Rules;

/// Normalises and scores each pair, on all cores.
pub fn score_pairs(
    rules: &Rules,
    references: &[Reference],
    hypotheses: &[&str],
    metrics: Metrics,
) -> Vec<Scored> {
    assert_eq!(references.len(), hypotheses.len(), "each reference needs one hypothesis");
    let size = |(reference, hypothesis): (&Reference, &&str)| match reference {
        Reference::Plain(text) => text.len() + hypothesis.len(),
        Reference::Pieces(pieces) => pieces.len() + hypothesis.len(),
    };
    let bytes = references.iter().zip(hypotheses).map(size).sum();
    // Characters are counted without whitespace, so tidying it would be wasted on them.
    let as_written = rules.is_whitespace_only() && !metrics.wer;
    let buffers = || (Comparer::new(rules), String::new(), String::new());
    map_pairs(references, hypotheses, bytes, buffers, |buffers, reference, hypothesis| {
        let (comparer, said, heard) = buffers;
        match *reference {
            Reference::Plain(text) if as_written => {
                comparer.one_reading(text, hypothesis, metrics, None)
            }
            Reference::Plain(text) if rules.unintelligible(text).next().is_some() => {
                let (said, heard) = Prepared::with_hypothesis(rules, *reference, hypothesis);
                comparer.count(&said, &heard, metrics)
            }
            Reference::Plain(text) if text == *hypothesis => {
                rules.normalize_into(text, said);
                comparer.one_reading(said, said, metrics, None)
            }
            Reference::Plain(text) => {
                rules.normalize_into(text, said);
                rules.normalize_into(hypothesis, heard);
                rules.keep_numbers_apart([text, hypothesis], said, heard);
                comparer.one_reading(said, heard, metrics, None)
            }
            pieces => {
                let (said, heard) = Prepared::with_hypothesis(rules, pieces, hypothesis);
                comparer.count(&said, &heard, metrics)
            }
        }
    })
}
