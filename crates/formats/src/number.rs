//! Numbers as people type them: Persian and Arabic digits, and a comma or `٫` for the decimal point.

use crate::excerpt;
use crate::text::is_direction_mark;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("{} is not a number; write one such as 12.5", excerpt(.0))]
    Malformed(String),
    #[error("the comma in {} could be a decimal or a thousands sign; write a point for the first, and nothing for the second", excerpt(.0))]
    AmbiguousComma(String),
    #[error("among decimal commas, the point in {} could be a decimal or a thousands sign; write a comma for the first, and nothing for the second", excerpt(.0))]
    AmbiguousPoint(String),
}

/// What a comma means in `1,500`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comma {
    Decimal,
    Thousands,
}

/// Reads one number. `inf` and `NaN` are read as such, for the caller to judge.
pub fn parse_number(written: &str) -> Result<f64, NumberError> {
    parse_with(written, None)
}

/// The seconds in `1:05.5` or `00:01:05,500`.
pub fn parse_clock_time(written: &str) -> Option<f64> {
    let mut fields = written.split(':').map(|field| field.replace(',', ".").parse::<f64>().ok());
    let time_s = fields.try_fold(0.0, |time_s, field| Some(time_s * 60.0 + field?));
    time_s.filter(|_| matches!(written.matches(':').count(), 1 | 2))
}

/// Reads a number whose neighbours may have shown what a comma means.
pub(crate) fn parse_with(written: &str, comma_means: Option<Comma>) -> Result<f64, NumberError> {
    if let Ok(number) = written.parse() {
        let could_group =
            || written.contains('.') && comma_in(&written.replace('.', ",")).is_none();
        return match comma_means == Some(Comma::Decimal) && could_group() {
            true => Err(NumberError::AmbiguousPoint(written.to_owned())),
            false => Ok(number),
        };
    }
    let ascii = to_ascii(written);
    let plain = match comma_in(&ascii).or(comma_means) {
        _ if !ascii.contains(',') => ungroup(&ascii, ' '),
        Some(Comma::Thousands) => ungroup(&ascii, ','),
        Some(Comma::Decimal) => ascii.rsplit_once(',').and_then(|(whole, fraction)| {
            Some(format!("{}.{fraction}", ungroup(&whole.replace('.', " "), ' ')?))
        }),
        None => return Err(NumberError::AmbiguousComma(written.to_owned())),
    };
    plain
        .and_then(|plain| plain.parse().ok())
        .ok_or_else(|| NumberError::Malformed(written.to_owned()))
}

/// What this number shows a comma to mean in its column.
pub(crate) fn comma_shown_by(written: &str) -> Option<Comma> {
    comma_in(&to_ascii(written))
}

fn comma_in(ascii: &str) -> Option<Comma> {
    let Some((whole, after)) = ascii.rsplit_once(',') else {
        let (_, fraction) = ascii.split_once('.')?;
        return (fraction.len() != 3).then_some(Comma::Thousands);
    };
    if after.contains('.') || whole.contains(',') {
        return Some(Comma::Thousands);
    }
    let whole = whole.trim_start_matches(['-', '+']);
    let could_group = after.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    (!could_group).then_some(Comma::Decimal)
}

/// Removes a thousands sign, which must stand before exactly three digits.
fn ungroup(ascii: &str, sign: char) -> Option<String> {
    let in_threes = ascii
        .split(sign)
        .skip(1)
        .all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    in_threes.then(|| ascii.replace(sign, ""))
}

fn to_ascii(written: &str) -> String {
    let digit = |c: char, zero: char| char::from_digit(c as u32 - zero as u32, 10);
    let ascii: String = written
        .chars()
        .filter_map(|c| match c {
            '۰'..='۹' => digit(c, '۰'),
            '٠'..='٩' => digit(c, '٠'),
            '０'..='９' => digit(c, '０'),
            '٫' | '．' => Some('.'),
            '،' => Some(','),
            '−' => Some('-'),
            '٬' | '\'' | '’' => Some(' '),
            _ if is_direction_mark(c) => None,
            _ if c.is_whitespace() => Some(' '),
            _ => Some(c),
        })
        .collect();
    ascii.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_custom() {
        for (written, number) in [
            ("۱۲۰", 120.0),
            ("۳۰٫۰", 30.0),
            ("٣٫٥", 3.5),
            ("\u{200f}۱٬۲۰۰٫۵", 1200.5),
            ("2,5", 2.5),
            ("0,250", 0.25),
            ("1,200.5", 1200.5),
            ("1.200,5", 1200.5),
            ("1\u{a0}200,5", 1200.5),
            ("1,200,000", 1.2e6),
            (" 1e3 ", 1000.0),
        ] {
            assert_eq!(parse_number(written), Ok(number), "{written}");
        }
    }

    #[test]
    fn refuses_what_has_two_readings_or_none() {
        assert!(matches!(parse_number("1,500"), Err(NumberError::AmbiguousComma(_))));
        for written in ["", "12 30", "1,2,3", "1.2.3", "1.5,2", "ten"] {
            assert!(matches!(parse_number(written), Err(NumberError::Malformed(_))), "{written}");
        }
    }
}
