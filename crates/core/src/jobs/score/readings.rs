//! Transcripts that offer more than one reading.

use asrmark_formats::Wording;
use asrmark_text::compare::{Comparer, Metrics, Piece, Prepared, Reference};
use asrmark_text::rules::Rules;

/// A reference's first reading, and its pieces if it has others.
pub(super) fn reference(wording: Wording) -> (String, Option<Vec<Piece>>) {
    match wording {
        Wording::Plain(text) => (text, None),
        Wording::Choices(stretches) => {
            let text = spell(&stretches, &vec![0; stretches.len()]);
            let piece = |mut readings: Vec<String>| match readings.len() {
                1 => Piece::Text(readings.remove(0)),
                _ => Piece::Either(readings),
            };
            (text, Some(stretches.into_iter().map(piece).collect()))
        }
    }
}

/// The reading of a hypothesis that has the fewest errors, choosing at each place in turn. NIST's
/// filters write such alternatives, as `{ it's / it is }`.
pub(super) fn closest(stretches: &[Vec<String>], reference: Reference, rules: &Rules) -> String {
    let (reference, mut comparer) = (Prepared::new(rules, reference), Comparer::new(rules));
    let mut chosen = vec![0; stretches.len()];
    for (place, readings) in stretches.iter().enumerate().filter(|(_, readings)| readings.len() > 1)
    {
        let errors = |&reading: &usize| {
            chosen[place] = reading;
            let text = rules.normalize(&spell(stretches, &chosen));
            comparer.count(&reference, &text, Metrics::WER).words.map(|counts| counts.errors())
        };
        chosen[place] = (0..readings.len()).min_by_key(errors).unwrap_or_default();
    }
    spell(stretches, &chosen)
}

fn spell(stretches: &[Vec<String>], chosen: &[usize]) -> String {
    let words = stretches.iter().zip(chosen).map(|(readings, &reading)| readings[reading].as_str());
    words.filter(|words| !words.is_empty()).collect::<Vec<_>>().join(" ")
}
