//! A number as Whisper's normaliser builds it up. It is kept as digits, since it has no bound.

use super::characters::{ascii_digit, is_digit};

#[derive(Debug)]
pub(super) struct Figure {
    pub digits: String,
    /// An amount, which later words add to. Otherwise digits read out, which they extend.
    pub is_amount: bool,
}

/// Digits, with or without a point and more digits.
pub(super) fn is_numeral(word: &str) -> bool {
    let all_digits = |part: &str| !part.is_empty() && part.chars().all(is_digit);
    word.starts_with(is_digit) && word.splitn(2, '.').all(all_digits)
}

impl Figure {
    pub fn amount(digits: String) -> Self {
        Self { digits, is_amount: true }
    }

    pub fn power_of_ten(zeros: usize) -> Self {
        Self::amount(format!("1{}", "0".repeat(zeros)))
    }

    pub fn from_numeral(word: &str) -> Self {
        shifted(word, 0)
            .map_or_else(|| Self { digits: word.into(), is_amount: false }, Self::amount)
    }

    /// Reads out more digits after a figure. An amount of zero is dropped.
    pub fn extended(figure: Option<Self>, more: &str) -> Self {
        let kept = figure.filter(|figure| !(figure.is_amount && figure.digits == "0"));
        Self {
            digits: kept.map(|figure| figure.digits).unwrap_or_default() + more,
            is_amount: false,
        }
    }

    pub fn append(&mut self, value: u8) {
        self.digits += &value.to_string();
        self.is_amount = false;
    }

    /// Writes `value` over the figure's last digits if they are zeros, and otherwise after them.
    pub fn fill(&mut self, value: u8) {
        let zeros = if value < 10 { "0" } else { "00" };
        match self.digits.strip_suffix(zeros).or((self.digits == "0").then_some("")) {
            Some(kept) => {
                self.digits.truncate(kept.len());
                self.digits += &value.to_string();
            }
            None => self.append(value),
        }
    }

    /// Multiplies by a power of ten, unless that gives no whole number. In an amount only the last
    /// three digits are multiplied, which is what makes "one million two thousand" add up.
    pub fn scale(&mut self, zeros: usize) -> bool {
        if self.is_amount {
            let tail = self.digits.split_off(self.digits.len().saturating_sub(3));
            let sum = add(&format!("{}000", self.digits), &(tail + &"0".repeat(zeros)));
            self.digits = without_leading_zeros(&sum);
        } else if let Some(digits) = shifted(&self.digits, zeros) {
            *self = Self::amount(digits);
        }
        self.is_amount
    }
}

/// The decimal times a power of ten, if it is a decimal and that is whole.
fn shifted(decimal: &str, zeros: usize) -> Option<String> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let digits = whole.chars().chain(fraction.chars());
    let digits: String =
        digits.map(|c| is_digit(c).then(|| ascii_digit(c))).collect::<Option<_>>()?;
    let length = whole.chars().count() + zeros;
    let padded = format!("{digits}{}", "0".repeat(length.saturating_sub(digits.len())));
    let is_whole = padded[length..].bytes().all(|digit| digit == b'0');
    (is_whole && !digits.is_empty()).then(|| without_leading_zeros(&padded[..length]))
}

fn without_leading_zeros(digits: &str) -> String {
    let trimmed = digits.trim_start_matches('0');
    if trimmed.is_empty() { "0" } else { trimmed }.to_owned()
}

fn add(one: &str, other: &str) -> String {
    let digit =
        |number: &str, place| number.bytes().nth_back(place).map_or(0, |digit| digit - b'0');
    let mut carry = 0;
    let places = (0..=one.len().max(other.len())).map(|place| {
        let sum = digit(one, place) + digit(other, place) + carry;
        carry = sum / 10;
        char::from(b'0' + sum % 10)
    });
    places.collect::<Vec<_>>().into_iter().rev().collect()
}
