//! Timestamp tokens, with which the model says what part of a window each piece of text covers.

use std::ops::Range;

use rten_simd::SimdOp;
use rten_vecmath::{MaxNum, SumExpSub};

use crate::mel::SAMPLE_RATE;
use crate::vocabulary::{Token, Vocabulary};

const SAMPLES_PER_STEP: usize = SAMPLE_RATE / 50;

/// The grammar of `<start> text <end> <start> text <end>`, in which time never goes back.
pub struct Timestamps {
    /// The token for 0.00 s. Those after it count up in steps of 20 ms.
    zero: Token,
    end_of_text: Token,
}

/// Text and the samples that it covers.
#[derive(Debug, PartialEq)]
pub struct Segment<'a> {
    pub samples: Range<usize>,
    pub tokens: &'a [Token],
}

impl Timestamps {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        Self { zero: vocabulary.no_timestamps + 1, end_of_text: vocabulary.end }
    }

    pub fn is_timestamp(&self, token: Token) -> bool {
        token >= self.zero
    }

    /// Rules out whatever may not follow `tokens`.
    pub fn constrain(&self, logits: &mut [f32], tokens: &[Token]) {
        let (others, times) = logits.split_at_mut(self.zero);
        let forbid = |logits: &mut [f32]| logits.fill(f32::NEG_INFINITY);
        // The token just before the times is the one that turns them off.
        forbid(&mut others[self.zero - 1..]);
        let mut recent = tokens.iter().rev().map(|&token| self.is_timestamp(token));
        let (last, before) = (recent.next(), recent.next());
        let is_closed = (last, before) == (Some(true), Some(false));
        if let Some(latest) = tokens.iter().rfind(|&&token| self.is_timestamp(token)) {
            forbid(&mut times[..latest - self.zero + usize::from(!is_closed)]);
        }
        match last {
            None => forbid(others),
            Some(true) if is_closed => forbid(&mut others[..self.end_of_text]),
            Some(true) => forbid(times),
            Some(false) => {}
        }
        // Neighbouring times share their probability, so they compete as one.
        let best_other = MaxNum::new(others).dispatch();
        if best_other.is_finite() && SumExpSub::new(times, best_other).dispatch() > 1.0 {
            forbid(others);
        }
    }

    /// Text that no timestamp closes reaches to `length`, the window's end.
    pub fn segments<'a>(&self, tokens: &'a [Token], length: usize) -> Vec<Segment<'a>> {
        let (mut segments, mut start) = (Vec::new(), 0);
        for piece in tokens.split_inclusive(|&token| self.is_timestamp(token)) {
            let (end, tokens) = match piece {
                [text @ .., last] if self.is_timestamp(*last) => {
                    (length.min((last - self.zero) * SAMPLES_PER_STEP), text)
                }
                text => (length, text),
            };
            if !tokens.is_empty() {
                segments.push(Segment { samples: start..end, tokens });
            }
            start = end;
        }
        segments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const END: Token = 2;
    /// Tokens 0 and 1 are text, 3 is "no timestamps", and 4 to 7 are times.
    const TIMESTAMPS: Timestamps = Timestamps { zero: 4, end_of_text: END };

    fn allowed(tokens: &[Token], time_logit: f32) -> Vec<Token> {
        let mut logits = [[0.0; 4], [time_logit; 4]].concat();
        TIMESTAMPS.constrain(&mut logits, tokens);
        (0..8).filter(|&token| logits[token].is_finite()).collect()
    }

    #[test]
    fn times_come_in_pairs_and_never_go_back() {
        assert_eq!(allowed(&[], -9.0), [4, 5, 6, 7]);
        assert_eq!(allowed(&[5], -9.0), [0, 1, END]);
        assert_eq!(allowed(&[5, 0], -9.0), [0, 1, END, 6, 7]);
        assert_eq!(allowed(&[5, 0, 6], -9.0), [END, 6, 7]);
        assert_eq!(allowed(&[5, 0, 6, 7], -9.0), [0, 1, END]);
    }

    #[test]
    fn times_that_together_outweigh_any_word_win() {
        assert_eq!(allowed(&[4, 0], -0.5), [5, 6, 7]);
    }

    #[test]
    fn segments_show_what_the_text_covers() {
        let expected = [
            Segment { samples: 0..320, tokens: &[0, 1] },
            Segment { samples: 640..700, tokens: &[1] },
        ];
        assert_eq!(TIMESTAMPS.segments(&[4, 0, 1, 5, 6, 1], 700), expected);
        assert_eq!(TIMESTAMPS.segments(&[4, 0, 1, 5, 6, 1, 7], 700), expected);
    }
}
