//! Transcripts that offer more than one reading.

use asrmark_formats::Content;
use asrmark_text::compare::{Comparer, Metrics, Piece, Prepared, Reference};
use asrmark_text::rules::Rules;
use asrmark_types::Transcript;

/// A reference's pieces, if it has more than one reading.
pub(super) fn pieces(content: &Content) -> Option<Vec<Piece>> {
    let piece = |readings: &Vec<String>| match &readings[..] {
        [only] => Piece::Text(only.clone()),
        _ => Piece::Either(readings.clone()),
    };
    (!content.stretches().is_empty()).then(|| content.stretches().iter().map(piece).collect())
}

/// The reading of a hypothesis that has the fewest errors, choosing at each place in turn. NIST's
/// filters write such alternatives, as `{ it's / it is }`.
pub(super) fn closest(content: Content, reference: Reference, rules: &Rules) -> Transcript {
    let stretches = content.stretches();
    if stretches.is_empty() {
        return content.into_transcript(&[]);
    }
    let (reference, mut comparer) = (Prepared::new(rules, reference), Comparer::new(rules));
    let mut chosen = vec![0; stretches.len()];
    for (place, readings) in stretches.iter().enumerate().filter(|(_, readings)| readings.len() > 1)
    {
        let errors = |&reading: &usize| {
            chosen[place] = reading;
            let text = rules.normalize(&content.reading(&chosen));
            comparer.count(&reference, &text, Metrics::WER).words.map(|counts| counts.errors())
        };
        chosen[place] = (0..readings.len()).min_by_key(errors).unwrap_or_default();
    }
    content.into_transcript(&chosen)
}
