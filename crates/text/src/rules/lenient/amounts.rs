//! A number with what is spoken beside it: a minus, a currency, percent or an ordinal's ending.

use std::fmt::{self, Display};

use super::english::MONTHS;
use super::grammar::{Number, Reader};
use super::lexicon::Meaning;
use crate::rules::english::ordinal_suffix;
use crate::rules::standard::CURRENCIES;

#[derive(Clone, Copy)]
pub(super) struct Amount<'a> {
    /// Its `end` is that of the whole amount.
    pub number: Number,
    pub is_negative: bool,
    pub currency: Option<char>,
    pub ending: &'a str,
}

impl Amount<'_> {
    pub fn is_bare(&self) -> bool {
        !self.is_negative
            && self.currency.is_none()
            && self.ending.is_empty()
            && self.number.decimals == 0
    }
}

impl Display for Amount<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Number { mut digits, mut decimals, .. } = self.number;
        // $2.50 is $2.5 and 2.50% is 2.5%, but version 3.10 is not 3.1.
        while (self.currency.is_some() || self.ending == "%")
            && decimals > 0
            && digits.is_multiple_of(10)
        {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        out.write_str(if self.is_negative { "-" } else { "" })?;
        self.currency.map_or(Ok(()), |sign| sign.fmt(out))?;
        let unit = 10_u128.pow(decimals);
        (digits / unit).fmt(out)?;
        if decimals > 0 {
            write!(out, ".{:01$}", digits % unit, decimals as usize)?;
        }
        out.write_str(self.ending)
    }
}

impl<'a> Reader<'a> {
    /// The amount that starts at this word.
    pub fn amount(&self, at: usize) -> Option<Amount<'a>> {
        let before = self.text(at.wrapping_sub(1)).unwrap_or_default();
        if self.meaning(at) == Some(Meaning::Minus) && !self.lexicon.before_least.contains(&before)
        {
            let amount = self
                .as_written(at + 1)
                .filter(|amount| !amount.is_negative && !amount.number.is_ordinal)?;
            return Some(Amount { is_negative: true, ..amount });
        }
        let amount = self.as_written(at)?;
        let is_other_word = amount.is_bare()
            && amount.number.end == at + 1
            && self.lexicon.other_words_alone.contains(&self.words[at].text)
            && !matches!(self.meaning(at + 1), Some(Meaning::Unit(_)));
        // "Ten to twelve dollars" is written "$10 to $12".
        let high = self.past(amount.number.end, &["to"]).filter(|_| amount.currency.is_some());
        let shares_currency = high
            .and_then(|at| self.as_written(at))
            .is_some_and(|high| high.currency == amount.currency);
        (!is_other_word)
            .then_some(Amount { currency: amount.currency.filter(|_| !shares_currency), ..amount })
    }

    fn as_written(&self, at: usize) -> Option<Amount<'a>> {
        let word = self.words.get(at)?.text;
        let digits = word.trim_start_matches(|c| c == '-' || CURRENCIES.contains(&c));
        let signs = &word[..word.len() - digits.len()];
        let (is_negative, currency) = (signs.contains('-'), signs.chars().find(|&c| c != '-'));
        if signs.chars().count() > usize::from(is_negative) + usize::from(currency.is_some()) {
            return None;
        }
        let (number, ending) = match digits.strip_suffix('%') {
            Some(digits) => (Number::from_digits(digits, at + 1)?, "%"),
            None if signs.is_empty() => (self.number(at)?, ""),
            None => (
                self.price(digits, at)
                    .or_else(|| Some(self.extended(Number::from_digits(digits, at + 1)?)))?,
                "",
            ),
        };
        let amount = Amount { number, is_negative, currency, ending };
        match ending {
            _ if number.is_ordinal => {
                Some(Amount { ending: self.ordinal_ending(at, number)?, ..amount })
            }
            "" => Some(self.with_unit(at, amount)),
            _ => Some(amount),
        }
    }

    /// The `5m` of `$5m`.
    fn price(&self, written: &str, at: usize) -> Option<Number> {
        let scales = [("k", 1), ("m", 2), ("mn", 2), ("b", 3), ("bn", 3)];
        let (digits, power) = scales
            .iter()
            .find_map(|&(short, power)| Some((written.strip_suffix(short)?, power)))?;
        let is_price = self.words[at].text.starts_with(CURRENCIES);
        Some(
            Number::from_digits(digits, at + 1)
                .filter(|_| is_price)?
                .times(Number::whole(1000_u128.pow(power), at + 1)),
        )
    }

    fn ordinal_ending(&self, at: usize, number: Number) -> Option<&'a str> {
        match &self.lexicon.library {
            Some(library) => library.ordinal_ending(
                self.text(at.wrapping_sub(1)).unwrap_or_default(),
                self.words[number.end - 1].text,
            ),
            None => Some(if self.lexicon.is_english { ordinal_suffix(number.digits) } else { "" }),
        }
    }

    fn with_unit(&self, at: usize, amount: Amount<'a>) -> Amount<'a> {
        let Amount { number, currency, .. } = amount;
        let until = |end| Amount { number: Number { end, ..number }, ..amount };
        let next = number.end + 1;
        match self.meaning(number.end) {
            Some(Meaning::Currency(sign))
                if currency.is_none_or(|own| own == sign) && !self.is_before_price(number.end) =>
            {
                self.with_cents(Amount { currency: Some(sign), ..until(next) })
            }
            // "$2.25 cents" says its cents twice.
            Some(Meaning::Cents) if currency.is_some() && number.decimals == 2 => until(next),
            _ if currency.is_some() => self.with_cents(amount),
            Some(Meaning::Percent) => Amount { ending: "%", ..until(next) },
            Some(Meaning::Cents) if number.decimals == 0 => Amount {
                number: Number { decimals: 2, end: next, ..number },
                currency: Some('$'),
                ..amount
            },
            _ => match self.past(number.end, self.lexicon.per_cent) {
                Some(end) => Amount { ending: "%", ..until(end) },
                None if self.lexicon.is_english && amount.is_bare() => {
                    self.in_date_or_time(at, amount)
                }
                None => amount,
            },
        }
    }

    /// In English, a sign that stands alone belongs to the digits after it.
    fn is_before_price(&self, at: usize) -> bool {
        self.lexicon.is_english
            && self.words[at].text.starts_with(CURRENCIES)
            && self.text(at + 1).is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// "Two dollars and five cents", or "five pounds fifty".
    fn with_cents(&self, amount: Amount<'a>) -> Amount<'a> {
        let whole = amount.number;
        let cents =
            self.number(whole.end + usize::from(self.meaning(whole.end) == Some(Meaning::And)));
        let are_cents = |cents: &Number| {
            whole.decimals + cents.decimals == 0
                && cents.digits < 100
                && self.meaning(cents.end) == Some(Meaning::Cents)
        };
        let are_unnamed_cents = |cents: &Number| {
            whole.decimals + cents.decimals == 0
                && whole.digits < 1000
                && (10..100).contains(&cents.digits)
                && !cents.is_ordinal
                && !matches!(
                    self.meaning(cents.end),
                    Some(Meaning::Percent | Meaning::Currency(_) | Meaning::Unit(_))
                )
                && self.past(cents.end, self.lexicon.per_cent).is_none()
        };
        let named = cents.filter(are_cents).map(|cents| Number { end: cents.end + 1, ..cents });
        let cents = named.or_else(|| self.number(whole.end).filter(are_unnamed_cents));
        let number = cents.map(|cents| whole.with_fraction(cents.digits, 2, cents.end));
        Amount { number: number.unwrap_or(whole), ..amount }
    }

    /// "May 1" is read "May first", 10:00 "ten o'clock", and 1980s "nineteen eighties".
    fn in_date_or_time(&self, at: usize, amount: Amount<'a>) -> Amount<'a> {
        let number = amount.number;
        let is_month = |at: usize| self.text(at).is_some_and(|word| MONTHS.contains(&word));
        let taken = Amount { number: Number { end: number.end + 1, ..number }, ..amount };
        match (number.digits, self.words.get(number.end).map_or("", |next| next.text)) {
            (1..=24, "o'clock") => taken,
            (13..=20, decade) if matches!(decade.as_bytes(), [b'2'..=b'9', b'0', b's']) => {
                Amount { ending: decade, ..taken }
            }
            // In "one may say" it is no month.
            (day @ 1..=31, next)
                if is_month(at.wrapping_sub(1)) || next != "may" && is_month(number.end) =>
            {
                Amount { ending: ordinal_suffix(day), ..amount }
            }
            _ => amount,
        }
    }
}
