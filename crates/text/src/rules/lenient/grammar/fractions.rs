//! The words after a whole number that give it a fraction.

use super::{Meaning, Number, Reader};

/// With the digits of a whole number and a scale, these still fit in 128 bits.
const MOST_DECIMALS: u32 = 9;

impl Reader<'_> {
    pub(super) fn with_decimals(&self, whole: Number) -> Option<Number> {
        self.and_a_half(whole).or_else(|| match self.meaning(whole.end)? {
            Meaning::Point => self.after_point(whole),
            Meaning::Wholes => self.with_denominator(whole),
            _ => None,
        })
    }

    /// "Point five", unless "point" is the noun, as in "at this point five remain".
    pub(super) fn bare_fraction(&self, at: usize) -> Option<Number> {
        const BEFORE_NOUN: &str = "a any basis good last my next no one percentage price some that the this what which your";
        let before = self.text(at.wrapping_sub(1));
        let is_noun = || BEFORE_NOUN.split(' ').any(|word| Some(word) == before);
        self.after_point(Number::whole(0, at)).filter(|_| self.lexicon.is_english && !is_noun())
    }

    /// Digits one by one, as in "two point oh five", or any zeros and then one number, as in "two
    /// point twenty five".
    fn after_point(&self, whole: Number) -> Option<Number> {
        let (mut fraction, mut decimals, mut end) = (0, 0, whole.end + 1);
        while let Some(part) = self.fraction_part(end).and_then(Number::cardinal) {
            let length = part.digits.checked_ilog10().unwrap_or(0) + 1;
            if length > 1 && fraction > 0 || decimals + length > MOST_DECIMALS {
                break;
            }
            (fraction, decimals, end) =
                (fraction * 10_u128.pow(length) + part.digits, decimals + length, part.end);
            if length > 1 {
                break;
            }
        }
        (decimals > 0).then(|| whole.with_fraction(fraction, decimals, end))
    }

    fn fraction_part(&self, at: usize) -> Option<Number> {
        let in_digits =
            Number::from_digits(self.text(at)?, at + 1).filter(|part| part.decimals == 0);
        in_digits.or_else(|| match (&self.lexicon.library, self.meaning(at)) {
            (Some(library), _) => self.by_library(library, at, false),
            (None, Some(Meaning::Oh)) => Some(Number::whole(0, at + 1)),
            (None, _) => {
                self.value(at, 0..10).or_else(|| self.value(at, 10..1000).and(self.group(at)))
            }
        })
    }

    fn and_a_half(&self, whole: Number) -> Option<Number> {
        let in_digits =
            self.past(whole.end, &["1/2"]).or_else(|| self.past(whole.end, &["1", "half"]));
        let end = self.past(whole.end, self.lexicon.and_a_half).or(in_digits)?;
        // After a scale it would be half of that scale.
        let is_half = !whole.digits.is_multiple_of(1000);
        is_half.then(|| whole.with_fraction(5, 1, end))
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
