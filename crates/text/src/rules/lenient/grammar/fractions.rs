//! The words after a whole number that give it a fraction.

use super::{Meaning, Number, Reader};

/// With the digits of a whole number and a scale, these still fit in 128 bits.
const MOST_DECIMALS: usize = 9;

impl Reader<'_> {
    pub(super) fn with_decimals(&self, whole: Number) -> Option<Number> {
        self.and_a_half(whole).or_else(|| match self.meaning(whole.end)? {
            Meaning::Point => self.digit_by_digit(whole).or_else(|| self.as_one_number(whole)),
            Meaning::Wholes => self.with_denominator(whole),
            _ => None,
        })
    }

    fn and_a_half(&self, whole: Number) -> Option<Number> {
        let end = whole.end + self.lexicon.and_a_half.len();
        let next_words = self.words.get(whole.end..end)?.iter().map(|word| &word.text);
        // After a scale it would be half of that scale.
        let is_half = next_words.eq(self.lexicon.and_a_half) && !whole.digits.is_multiple_of(1000);
        is_half.then(|| whole.with_fraction(5, 1, end))
    }

    /// "Two point oh five".
    fn digit_by_digit(&self, whole: Number) -> Option<Number> {
        let digit = |at: usize| match self.meaning(at)? {
            Meaning::Oh => Some(0),
            _ => Some(self.value(at, 0..10)?.cardinal()?.digits),
        };
        let digits = (whole.end + 1..).take(MOST_DECIMALS).map_while(digit);
        let (fraction, count) =
            digits.fold((0, 0), |(sum, count), digit| (sum * 10 + digit, count + 1));
        (count > 0).then(|| whole.with_fraction(fraction, count, whole.end + 1 + count as usize))
    }

    /// "Two point twenty five".
    fn as_one_number(&self, whole: Number) -> Option<Number> {
        self.value(whole.end + 1, 10..1000)?;
        let fraction = self.group(whole.end + 1)?.cardinal()?;
        Some(whole.with_fraction(fraction.digits, fraction.digits.ilog10() + 1, fraction.end))
    }

    /// «Две целых пять сотых».
    fn with_denominator(&self, whole: Number) -> Option<Number> {
        let fraction = self.group(whole.end + 1)?;
        let unit = self.value(fraction.end, 10..101).or_else(|| self.scale(fraction.end))?;
        let fits = unit.is_ordinal
            && [10, 100, 1000].contains(&unit.digits)
            && fraction.digits < unit.digits;
        fits.then(|| whole.with_fraction(fraction.digits, unit.digits.ilog10(), unit.end))
    }
}
