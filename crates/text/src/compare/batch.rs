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
    let bytes = hypotheses.iter().map(|text| text.len()).sum();
    let buffers = || (Comparer::new(rules), String::new(), String::new());
    map_pairs(
        references,
        hypotheses,
        bytes,
        buffers,
        |(comparer, said, heard), reference, hypothesis| {
            let heard = normalized(rules, hypothesis, heard);
            match *reference {
                Reference::Plain(text) => {
                    comparer.one_reading(normalized(rules, text, said), heard, metrics, None)
                }
                pieces => comparer.count(&Prepared::new(rules, pieces), heard, metrics),
            }
        },
    )
}

fn normalized<'a>(rules: &Rules, text: &'a str, buffer: &'a mut String) -> &'a str {
    rules.normalize_into(text, buffer);
    buffer
}
