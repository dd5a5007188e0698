//! Reading one number from words. It takes only words that make a well-formed number, so
//! "fifty four" is 54, while "four fifty" and "one two" stay two numbers each.

mod english;
mod fractions;
mod library;

use super::lexicon::{Entry, Lexicon, Meaning};
pub(super) use english::is_year;

/// Digits beyond this are no amount, and keeping to it rules out overflow.
pub(super) const MOST_DIGITS: usize = 15;

pub(super) struct Word<'a> {
    pub text: &'a str,
    pub entry: Option<Entry>,
}

/// A number, and the index of the word after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    /// The value with its decimal point left out.
    pub digits: u128,
    pub decimals: u32,
    pub is_ordinal: bool,
    pub end: usize,
}

impl Number {
    pub fn whole(digits: u128, end: usize) -> Self {
        Self { digits, decimals: 0, is_ordinal: false, end }
    }

    fn cardinal(self) -> Option<Self> {
        (!self.is_ordinal).then_some(self)
    }

    fn plus(self, rest: Self) -> Self {
        Self { digits: self.digits + rest.digits, ..rest }
    }

    pub fn times(self, scale: Self) -> Self {
        let mut product =
            Self { digits: self.digits * scale.digits, decimals: self.decimals, ..scale };
        while product.decimals > 0 && product.digits.is_multiple_of(10) {
            (product.digits, product.decimals) = (product.digits / 10, product.decimals - 1);
        }
        product
    }

    pub fn with_fraction(self, fraction: u128, decimals: u32, end: usize) -> Self {
        Self {
            digits: self.digits * 10_u128.pow(decimals) + fraction,
            decimals,
            is_ordinal: false,
            end,
        }
    }

    /// Reads `12` or `2.5`, but not `007`.
    pub fn from_digits(word: &str, end: usize) -> Option<Self> {
        let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
        let is_plain = word.len() <= MOST_DIGITS
            && word.starts_with(|c: char| c.is_ascii_digit())
            && (whole == "0" || !whole.starts_with('0'));
        let digits = is_plain.then(|| format!("{whole}{fraction}").parse().ok())??;
        Some(Self { decimals: fraction.len() as u32, ..Self::whole(digits, end) })
    }
}

pub(super) struct Reader<'a> {
    pub words: &'a [Word<'a>],
    pub lexicon: &'a Lexicon,
}

impl Reader<'_> {
    fn entry(&self, at: usize) -> Option<Entry> {
        self.words.get(at)?.entry
    }

    pub fn text(&self, at: usize) -> Option<&str> {
        Some(self.words.get(at)?.text)
    }

    /// The index after these words, if they stand here.
    pub fn past(&self, at: usize, phrase: &[&str]) -> Option<usize> {
        let end = at + phrase.len();
        let words = self.words.get(at..end)?.iter().map(|word| &word.text);
        (end > at && words.eq(phrase)).then_some(end)
    }

    pub fn meaning(&self, at: usize) -> Option<Meaning> {
        Some(self.entry(at)?.meaning)
    }

    /// The number that starts at this word.
    pub fn number(&self, at: usize) -> Option<Number> {
        let text = self.text(at)?;
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return Some(self.extended(Number::from_digits(text, at + 1)?));
        }
        if let Some(library) = &self.lexicon.library {
            return Some(self.with_fraction_and_scale(self.by_library(library, at, true)?));
        }
        let meaning = self.meaning(at)?;
        if self.lexicon.is_english && self.is_in_compound(at) {
            return None;
        }
        if self.lexicon.is_english
            && let Some(year) = self.year(at)
        {
            return Some(year);
        }
        let first = match meaning {
            Meaning::OneAndAHalf => Number::whole(1, at).with_fraction(5, 1, at + 1),
            Meaning::Scale(_) => Number::whole(1, at),
            Meaning::Article
                if matches!(
                    self.meaning(at + 1),
                    Some(Meaning::Scale(_) | Meaning::Currency(_))
                ) =>
            {
                Number::whole(1, at + 1)
            }
            Meaning::Oh if self.meaning(at + 1) == Some(Meaning::Point) => {
                self.with_decimals(Number::whole(0, at + 1))?
            }
            Meaning::Point => self.bare_fraction(at)?,
            _ => self.group(at)?,
        };
        Some(self.extended(first))
    }

    /// A number's first part with the scales, lower parts and fraction that follow it.
    pub fn extended(&self, first: Number) -> Number {
        self.with_fraction_and_scale(if first.decimals == 0 {
            self.with_scales(first)
        } else {
            first
        })
    }

    fn with_fraction_and_scale(&self, number: Number) -> Number {
        if number.is_ordinal {
            return number;
        }
        let is_small = number.decimals == 0 && number.digits < 10_u128.pow(MOST_DIGITS as u32);
        let number = is_small.then(|| self.with_decimals(number)).flatten().unwrap_or(number);
        match self.scale(number.end) {
            Some(scale) if number.decimals > 0 => number.times(scale),
            _ => number,
        }
    }

    fn with_scales(&self, first: Number) -> Number {
        let Some(mut scale) = self.scale(first.end).filter(|_| !first.is_ordinal) else {
            return first;
        };
        let mut total = first.times(scale);
        // "Two thousand million" multiplies again.
        if !total.is_ordinal
            && scale.digits == 1000
            && let Some(larger) = self.scale(total.end)
            && larger.digits > 1000
        {
            (total, scale) = (total.times(larger), larger);
        }
        while let Some(group) = self.next_part(total, |at| self.lower_group(at)) {
            match self.scale(group.end).filter(|_| !group.is_ordinal) {
                None if self.meaning(group.end) == Some(Meaning::Percent) => break,
                None if group.digits < scale.digits => return total.plus(group),
                Some(next) if group.times(next).digits < scale.digits => {
                    (total, scale) = (total.plus(group.times(next)), next);
                }
                _ => break,
            }
        }
        total
    }

    /// What `read` finds after a number and any "and", if that can be a further part of it.
    fn next_part(&self, number: Number, read: impl Fn(usize) -> Option<Number>) -> Option<Number> {
        let has_and = self.meaning(number.end) == Some(Meaning::And);
        let may_go_on = !number.is_ordinal && (has_and || !self.lexicon.needs_and);
        may_go_on.then(|| read(number.end + usize::from(has_and)))?.filter(|part| part.digits > 0)
    }

    fn word(&self, at: usize, value: impl Fn(Meaning) -> Option<u128>) -> Option<Number> {
        let Entry { meaning, is_ordinal } = self.entry(at)?;
        Some(Number { is_ordinal, ..Number::whole(value(meaning)?, at + 1) })
    }

    fn value(&self, at: usize, range: std::ops::Range<u128>) -> Option<Number> {
        self.word(at, |meaning| match meaning {
            Meaning::Value(value) if range.contains(&value) => Some(value),
            _ => None,
        })
    }

    fn scale(&self, at: usize) -> Option<Number> {
        self.word(at, |meaning| match meaning {
            Meaning::Scale(scale) => Some(scale),
            _ => None,
        })
    }

    fn hundred(&self, at: usize) -> Option<Number> {
        self.word(at, |meaning| (meaning == Meaning::Hundred).then_some(100))
    }

    /// The count that follows a scale, in words or in digits.
    fn lower_group(&self, at: usize) -> Option<Number> {
        match self.meaning(at) {
            // Persian says "a million and thousand".
            Some(Meaning::Scale(_)) => self.lexicon.needs_and.then(|| Number::whole(1, at)),
            Some(_) => self.group(at),
            // A year or a count in digits is a number of its own, unless an "and" ties it on.
            None if !self.lexicon.needs_and && self.scale(at + 1).is_none() => None,
            None => Number::from_digits(self.words.get(at)?.text, at + 1)
                .filter(|group| group.decimals == 0 && group.digits < 1000),
        }
    }

    fn below_hundred(&self, at: usize) -> Option<Number> {
        let first = self.value(at, 0..100)?;
        // English has no "and" here: "between twenty and five" holds two numbers.
        let has_stray_and =
            self.lexicon.is_english && self.meaning(first.end) == Some(Meaning::And);
        let is_tens = first.digits >= 20 && first.digits.is_multiple_of(10);
        match self.next_part(first, |at| self.value(at, 1..10)) {
            Some(unit) if is_tens && !has_stray_and && !self.counts_seconds(at) => {
                Some(first.plus(unit))
            }
            _ => Some(first),
        }
    }

    /// Hundreds, tens and units.
    fn group(&self, at: usize) -> Option<Number> {
        let hundreds = match (self.meaning(at)?, self.below_hundred(at)) {
            (Meaning::Article, _) => self.hundred(at + 1)?,
            (_, Some(count)) => {
                // English counts up to "ninety nine hundred", Persian to nine.
                let most = if self.lexicon.is_english { 99 } else { 9 };
                let counts = !count.is_ordinal && (1..=most).contains(&count.digits);
                match self.hundred(count.end).filter(|_| counts) {
                    Some(hundred) => count.times(hundred),
                    None => return Some(count),
                }
            }
            _ => self.hundred(at).or_else(|| self.value(at, 100..u128::MAX))?,
        };
        match self.next_part(hundreds, |at| self.below_hundred(at)) {
            Some(rest) if self.hundred(rest.end).is_none() && !self.begins_digits(hundreds.end) => {
                Some(hundreds.plus(rest))
            }
            _ => Some(hundreds),
        }
    }
}
