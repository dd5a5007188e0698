//! What only English does with its number words.

use super::{Meaning, Number, Reader};

impl Reader<'_> {
    /// "Some one" and "first hand" stay words, so that they still match their joined spellings.
    pub(super) fn is_in_compound(&self, at: usize) -> bool {
        let text = |at: usize| self.words.get(at).map(|word| word.text);
        match (at.checked_sub(1).and_then(text), self.words[at].text, text(at + 1)) {
            (Some("some" | "any" | "every" | "no"), "one", _) => self
                .meaning(at + 1)
                .is_none_or(|next| matches!(next, Meaning::And | Meaning::Article)),
            (_, "first" | "second", Some("hand")) | (_, "one", Some("self")) => true,
            _ => false,
        }
    }

    /// "A thirty second wait" holds no ordinal.
    pub(super) fn counts_seconds(&self, at: usize) -> bool {
        self.text(at.wrapping_sub(1)) == Some("a") && self.text(at + 1) == Some("second")
    }

    /// Whether single digits are read out from here, as after the 800 of "eight hundred five five five".
    pub(super) fn begins_digits(&self, at: usize) -> bool {
        let is_digit = |at| matches!(self.meaning(at), Some(Meaning::Oh | Meaning::Value(0..10)));
        self.lexicon.is_english && (at..at + 3).all(is_digit)
    }

    /// A year read as a pair, unless the pair is part of a count or of an amount.
    pub(super) fn year(&self, at: usize) -> Option<Number> {
        use Meaning::{Currency, Hundred, Oh, Percent, Scale, Value};
        let century = self.value(at, 10..21)?.cardinal()?;
        let rest = match self.meaning(at + 1)? {
            Oh => self.value(at + 2, 1..10),
            _ => self.below_hundred(at + 1).filter(|rest| rest.digits >= 10),
        };
        // In "twenty twenty first quarter" the ordinal is no part of the year.
        let rest = rest?.cardinal().or_else(|| self.value(at + 1, 10..100)?.cardinal())?;
        let before = at.wrapping_sub(1);
        let is_count = rest.digits == century.digits + 1
            && (self.meaning(before) == Some(Value(century.digits - 1))
                || self.meaning(rest.end) == Some(Value(rest.digits + 1)));
        let is_amount =
            matches!(self.meaning(rest.end), Some(Hundred | Scale(_) | Percent | Currency(_)));
        let is_named = century.digits > 12
            && matches!(self.text(before), Some("by" | "year" | "since" | "until" | "fiscal"));
        ((is_named || is_year(century.digits, rest.digits)) && !is_count && !is_amount)
            .then(|| Number { digits: century.digits * 100, ..century }.plus(rest))
    }

    /// Whether an "oh" that is no part of a number stands for a digit: "ten oh five", "oh two oh".
    pub fn is_zero(&self, at: usize) -> bool {
        let is_digit = |at| matches!(self.meaning(at), Some(Meaning::Oh | Meaning::Value(0..10)));
        let (before, earlier) = (at.wrapping_sub(1), at.wrapping_sub(2));
        let follows_number = matches!(self.meaning(before), Some(Meaning::Value(_)));
        let is_near_number =
            (at.saturating_sub(2)..at + 3).any(|at| self.value(at, 0..100).is_some());
        self.meaning(at) == Some(Meaning::Oh)
            && is_near_number
            && (is_digit(at + 1) && (follows_number || is_digit(before) || is_digit(at + 2))
                || is_digit(before) && is_digit(earlier))
    }

    /// The digit and the count of "double five" or "triple oh", beside another digit.
    pub fn repeated_digit(&self, at: usize) -> Option<(u128, usize)> {
        let count = ["double", "triple"].iter().position(|&word| Some(word) == self.text(at))? + 2;
        let digit = |at| match self.meaning(at)? {
            Meaning::Oh => Some(0),
            _ => Some(self.value(at, 0..10)?.cardinal()?.digits),
        };
        let goes_on = matches!(self.text(at + 2), Some("double" | "triple"));
        (count > 2 || goes_on || digit(at.wrapping_sub(1)).or(digit(at + 2)).is_some())
            .then_some((digit(at + 1)?, count))
    }
}

/// Whether two numbers read as a pair are a year, rather than a time on a clock of twelve hours or
/// a rough count such as "fifteen, twenty" or "twenty, thirty".
pub(in crate::rules::lenient) fn is_year(century: u128, rest: u128) -> bool {
    match century {
        10..=12 => rest >= 60,
        13..=16 => !(century..=20).contains(&rest),
        17..=19 => true,
        20 => rest != 30,
        _ => false,
    }
}
