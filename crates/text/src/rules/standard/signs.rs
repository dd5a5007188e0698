//! The punctuation that changes a number's value: a minus, and the sign of a fraction, a time or a
//! range.

use super::numbers::copy_number;
use crate::rules::conventions::Conventions;

pub(crate) const CURRENCIES: [char; 6] = ['$', '€', '£', '₽', '¥', '₹'];
/// The long dash is left out, since it only parts clauses.
const DASHES: [char; 6] = ['-', '\u{2010}', '\u{2011}', '\u{2012}', '–', '\u{2212}'];

fn is_digit(c: char) -> bool {
    use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
    c.is_ascii_digit() || !c.is_ascii() && c.general_category() == GeneralCategory::DecimalNumber
}

/// Whether `c` is a minus: a dash that touches a number, and no word or number before it.
pub(super) fn is_minus(c: char, before: &str, after: &str) -> bool {
    let amount = after.strip_prefix(CURRENCIES).unwrap_or(after);
    let may_precede = |c: char| {
        let is_unspaced = ('\u{3001}'..='\u{9FFF}').contains(&c) || c == '，';
        c.is_whitespace() || is_unspaced || CURRENCIES.contains(&c) || "([=:;,\"“«„".contains(c)
    };
    DASHES.contains(&c)
        && amount.strip_prefix('.').unwrap_or(amount).starts_with(is_digit)
        && before.chars().next_back().is_none_or(may_precede)
        // In "5€-6€" it is a range.
        && !before.strip_suffix(CURRENCIES).is_some_and(|rest| rest.ends_with(is_digit))
}

/// Writes the number at `start` and any sign that ties it to the next. Gives the place after that.
pub(super) fn copy_number_and_sign(
    text: &str,
    start: usize,
    conventions: &Conventions,
    out: &mut String,
) -> usize {
    let first = out.len();
    let end = copy_number(text, start, conventions, out);
    let mut after = text[end..].chars();
    match after.next() {
        Some(sign @ ('/' | '⁄' | '∕' | ':')) if after.as_str().starts_with(is_digit) => {
            out.push(if sign == ':' { ':' } else { '/' });
            end + sign.len_utf8()
        }
        _ if ends_with_link(&text[..start]) => end,
        _ => {
            let written = out.len();
            copy_range_end(text, end, first, conventions, out).unwrap_or_else(|| {
                out.truncate(written);
                end
            })
        }
    }
}

/// Whether the number after this text goes on a date, a time or a code.
fn ends_with_link(before: &str) -> bool {
    let rest = before.strip_suffix(DASHES).or_else(|| before.strip_suffix([':', '/']));
    rest.is_some_and(|rest| rest.ends_with(char::is_alphanumeric))
}

/// Writes a dash and a second number, and gives their end if the two numbers are a range: they rise,
/// and are no part of a date or a telephone number. The first stands in `out` from `first` on.
fn copy_range_end(
    text: &str,
    at: usize,
    first: usize,
    conventions: &Conventions,
    out: &mut String,
) -> Option<usize> {
    let (unit, rest) = text[at..].split_at(usize::from(text[at..].starts_with('%')));
    let amount = rest.strip_prefix(DASHES)?;
    let digits = Some(amount.strip_prefix(CURRENCIES).unwrap_or(amount))
        .filter(|rest| rest.starts_with(is_digit))?;
    let low = first..out.len();
    out.extend([unit, "-", &amount[..amount.len() - digits.len()]]);
    let second = out.len();
    let end = copy_number(text, text.len() - digits.len(), conventions, out);
    let (low, high) = (&out[low], &out[second..]);
    let is_code =
        |number: &str| number.starts_with('0') && number.len() > 1 && !number.contains('.');
    let is_telephone =
        (low.len(), high.len()) == (3, 4) && !high.ends_with("00") && !low.contains('.');
    let goes_on = text[end..].strip_prefix(DASHES).is_some_and(|rest| rest.starts_with(is_digit));
    let rises = low.parse::<f64>().ok()? < high.parse().ok()?;
    (rises && !is_code(low) && !is_code(high) && !is_telephone && !goes_on).then_some(end)
}
