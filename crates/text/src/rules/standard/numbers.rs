//! Numbers in digits: the decimal sign stays, as a point, and the thousands sign goes.

use super::classes::{Class, classify};
use crate::rules::conventions::{Conventions, NumberStyle};

const ARABIC_DECIMAL: char = '\u{66B}';
const ARABIC_THOUSANDS: char = '\u{66C}';

/// A longer chain of groups is a list, and looking no further keeps the time linear.
const MOST_GROUPS: usize = 8;

/// A place in the text, before some digits or after them.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    conventions: &'a Conventions,
}

impl Cursor<'_> {
    fn digit(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let Class::Digit(digit) = classify(chars.next()?, self.conventions.spelling) else {
            return None;
        };
        self.rest = chars.as_str();
        Some(digit)
    }

    /// Moves past a run of digits, writing it, and gives its length.
    fn copy_digits(&mut self, out: &mut String) -> usize {
        std::iter::from_fn(|| self.digit()).map(|digit| out.push(digit)).count()
    }

    fn skip_digits(&mut self) -> usize {
        std::iter::from_fn(|| self.digit()).count()
    }

    /// The sign here and the place after it, if a digit follows it.
    fn sign(self) -> Option<(char, Self)> {
        let mut chars = self.rest.chars();
        let sign = chars.next()?;
        let after = Self { rest: chars.as_str(), ..self };
        { after }.digit().map(|_| (sign, after))
    }

    fn past(self, wanted: char) -> Option<Self> {
        self.sign().filter(|&(sign, _)| sign == wanted).map(|(_, after)| after)
    }
}

/// Writes the number that starts at `start`, and gives the place where it ends.
pub(super) fn copy_number(
    text: &str,
    start: usize,
    conventions: &Conventions,
    out: &mut String,
) -> usize {
    let before = &text[..start];
    let mut cursor = Cursor { rest: &text[start..], conventions };
    let may_have_groups = { cursor }.digit() != Some('0');
    if cursor.copy_digits(out) <= 3
        && may_have_groups
        && let Some(sign) = thousands_sign(cursor, before)
    {
        copy_groups(&mut cursor, sign, out);
    }
    copy_groups(&mut cursor, ARABIC_THOUSANDS, out);
    copy_fraction(&mut cursor, before, out);
    text.len() - cursor.rest.len()
}

fn copy_groups(cursor: &mut Cursor, sign: char, out: &mut String) {
    while let Some(after) = cursor.past(sign) {
        *cursor = after;
        cursor.copy_digits(out);
    }
}

/// The sign after a number's first digits, if it separates thousands.
fn thousands_sign(mut cursor: Cursor, before: &str) -> Option<char> {
    let (sign, _) = cursor.sign()?;
    let style = cursor.conventions.numbers;
    let groups_needed = match sign {
        ',' if style == NumberStyle::CommaPoint => 1,
        '.' if style == NumberStyle::PointComma => 1,
        // Twice in one number, a sign cannot be the decimal one.
        ',' | '.' => 2,
        '\'' | '’' | '\u{2009}' | '\u{202F}' => 1,
        ' ' | '\u{A0}' if style != NumberStyle::CommaPoint && !ends_a_code(before) => 1,
        _ => return None,
    };
    let mut lengths = [0; MOST_GROUPS];
    let mut groups = 0;
    while let Some(after) = cursor.past(sign) {
        cursor = after;
        *lengths.get_mut(groups)? = cursor.skip_digits();
        groups += 1;
    }
    let (&last, inner) = lengths[..groups].split_last()?;
    let all_are = |length| inner.iter().all(|&inner| inner == length);
    // India writes 1,00,000.
    let regular = all_are(3) || (sign == ',' && style == NumberStyle::CommaPoint && all_are(2));
    (groups >= groups_needed && last == 3 && regular).then_some(sign)
}

/// Whether the digits after this text end something like `A4` or `12:30`.
fn ends_a_code(before: &str) -> bool {
    before.ends_with(|c: char| c.is_alphabetic() || c == ':')
}

fn copy_fraction(cursor: &mut Cursor, before: &str, out: &mut String) {
    if cursor.conventions.numbers != NumberStyle::CommaPoint
        && let Some(fraction) = cursor.past(',')
    {
        let mut end = fraction;
        end.skip_digits();
        let follows_item =
            before.strip_suffix(',').is_some_and(|list| list.ends_with(char::is_numeric));
        // 1,2,3 is a list.
        if !follows_item && end.past(',').is_none() {
            *cursor = fraction;
            out.push('.');
            cursor.copy_digits(out);
        }
        return;
    }
    while let Some(('.' | ARABIC_DECIMAL, after)) = cursor.sign() {
        *cursor = after;
        out.push('.');
        cursor.copy_digits(out);
    }
}

/// Whether the point at `at` begins a number, as in `.5` or `$.50`.
pub(super) fn is_leading_point(text: &str, at: usize, conventions: &Conventions) -> bool {
    let starts_word = |c: char| c.is_whitespace() || matches!(c, '$' | '£' | '€' | '(' | '-' | '−');
    text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        && conventions.numbers == NumberStyle::CommaPoint
        && text[..at].chars().next_back().is_none_or(starts_word)
}
