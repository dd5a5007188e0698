//! Rules that reach across the edge of an alternative, as a number does in `{ $5 / five } million`.

use asrmark_types::append_words;

use super::Piece;
use crate::rules::Rules;

/// How many words beside an alternative a rule may reach over.
const MOST_WORDS: usize = 4;

/// The same reference, with neighbouring texts joined and each alternative widened by the words
/// that the rules read together with it. Each piece can then be normalised alone.
pub fn widen_alternatives(rules: &Rules, written: &[Piece]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for piece in written {
        match (pieces.last_mut(), piece) {
            (Some(Piece::Text(before)), Piece::Text(text)) => append_words(before, text),
            _ => pieces.push(piece.clone()),
        }
    }
    if rules.is_whitespace_only() {
        return pieces;
    }
    for at in 1..pieces.len() {
        match &mut pieces[at - 1..=at] {
            [Piece::Text(text), Piece::Either(readings)] => take_last_words(rules, text, readings),
            [Piece::Either(readings), Piece::Text(text)] => take_first_words(rules, readings, text),
            _ => {}
        }
    }
    pieces
}

fn take_first_words(rules: &Rules, readings: &mut [String], text: &mut String) {
    let ends = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]);
    let cuts: Vec<usize> = [0].into_iter().chain(ends).take(MOST_WORDS + 2).collect();
    let near = &text[..cuts[cuts.len() - 1]];
    let can_cut = |&cut: &usize| {
        readings.iter().all(|it| stand_apart(rules, &joined(it, &near[..cut]), &near[cut..]))
    };
    let cut = cuts.iter().copied().find(can_cut).unwrap_or(0);
    readings.iter_mut().for_each(|reading| append_words(reading, &text[..cut]));
    text.drain(..cut);
}

fn take_last_words(rules: &Rules, text: &mut String, readings: &mut [String]) {
    let starts = text.rmatch_indices(' ').map(|(at, _)| at).chain([0]);
    let cuts: Vec<usize> = [text.len()].into_iter().chain(starts).take(MOST_WORDS + 2).collect();
    let near = cuts[cuts.len() - 1];
    let can_cut = |&cut: &usize| {
        readings.iter().all(|it| stand_apart(rules, &text[near..cut], &joined(&text[cut..], it)))
    };
    let cut = cuts.iter().copied().find(can_cut).unwrap_or(text.len());
    readings.iter_mut().for_each(|reading| *reading = joined(&text[cut..], reading));
    text.truncate(cut);
}

/// Whether no rule reads the end of `left` together with the start of `right`.
fn stand_apart(rules: &Rules, left: &str, right: &str) -> bool {
    rules.normalize(&joined(left, right)) == joined(&rules.normalize(left), &rules.normalize(right))
}

fn joined(left: &str, right: &str) -> String {
    let mut both = left.to_owned();
    append_words(&mut both, right);
    both
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::{Comparer, Metrics, Prepared, Reference};
    use crate::rules::RuleSet;

    #[test]
    fn a_number_is_read_across_the_edge_of_an_alternative() {
        let rules = Rules::new(RuleSet::Lenient, "en".parse().ok());
        let errors = |before: &str, readings: [&str; 2], after: &str, heard: &str| {
            let either = Piece::Either(readings.map(String::from).into());
            let pieces = [Piece::Text(before.into()), either, Piece::Text(after.into())];
            let reference = Prepared::new(&rules, Reference::Pieces(&pieces));
            let metrics = Metrics { wer: true, cer: false };
            let scored = Comparer::new(&rules).count(&reference, &rules.normalize(heard), metrics);
            scored.words.map(|counts| (counts.errors(), counts.reference))
        };
        let five = ["5", "five"];
        assert_eq!(errors("up", five, "million now", "up five million now"), Some((0, 3)));
        assert_eq!(errors("up", five, "million now", "up six million now"), Some((1, 3)));
        assert_eq!(errors("a hundred and", five, "cars", "105 cars"), Some((0, 2)));
        assert_eq!(errors("up", five, "cars", "up five cars"), Some((0, 3)));
    }
}
