//! Telling when the decoder is stuck repeating itself.

use crate::vocabulary::Token;

const REPEATS: usize = 4;
/// Short units must repeat more often: a laugh or a phone number is no loop.
const SHORTEST_RUN: usize = 32;
/// About twice the pace of English, so that a speaker who really repeats a line is written out.
const TOKENS_PER_SECOND: f64 = 7.0;

/// Whether the text ends in repeats, and is longer than `seconds` of speech would make it.
pub fn is_stuck(tokens: &[Token], seconds: f64) -> bool {
    tokens.len() as f64 > TOKENS_PER_SECOND * seconds
        && (1..=tokens.len() / REPEATS).any(|period| {
            let start = tokens.len().checked_sub(SHORTEST_RUN.max(REPEATS * period));
            start.is_some_and(|start| tokens[start..].starts_with(&tokens[start + period..]))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_that_the_audio_cannot_hold_are_a_loop() {
        let tokens = [vec![1, 2], [7, 8, 9].repeat(12)].concat();
        assert!(is_stuck(&tokens, 2.0));
        assert!(!is_stuck(&tokens, 12.0));
    }

    #[test]
    fn dense_text_and_short_runs_are_not() {
        assert!(!is_stuck(&(0..400).collect::<Vec<_>>(), 1.0));
        assert!(!is_stuck(&[5; 20], 1.0));
    }
}
