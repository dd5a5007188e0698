//! Kinds of character, as Python's regular expressions tell them, and the folding of accents.

use std::borrow::Cow;

use unicode_normalization::char::decompose_compatible;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::rules::draft::Draft;

pub(super) const CURRENCIES: [char; 4] = ['$', '£', '€', '¢'];

/// Whether a byte may be the first of a currency sign.
pub(super) fn may_be_currency(byte: u8) -> bool {
    (byte == b'$') | (byte | 0x20 == 0xE2)
}

#[inline]
pub(super) fn is_word(c: char) -> bool {
    use GeneralCategoryGroup::{Letter, Number};
    match c {
        '\0'..='\x7F' => c.is_ascii_alphanumeric() || c == '_',
        _ => matches!(c.general_category_group(), Letter | Number),
    }
}

/// A decimal digit of any script.
pub(super) fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || (!c.is_ascii() && c.general_category() == GeneralCategory::DecimalNumber)
}

/// Unicode sets out each script's digits from zero to nine, so a digit's place is its value.
pub(super) fn ascii_digit(digit: char) -> char {
    let lower = ('\0'..digit).rev().take_while(|&c| is_digit(c)).count();
    char::from(b'0' + (lower % 10) as u8)
}

/// What follows `word`, if the text starts with it and no longer word.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_prefix(word).filter(|rest| !rest.starts_with(is_word))
}

/// Drops accents, and makes a space of each sign that cannot belong to a number.
pub(super) fn fold(draft: &mut Draft) {
    let may_change = |byte: u8| !((byte.wrapping_sub(b'a') < 26) | (byte == b' '));
    draft.rewrite(may_change, |_, rest| {
        let c = rest.chars().next()?;
        if c.is_ascii() {
            return is_stray_sign(c).then_some((1, Cow::Borrowed(" ")));
        }
        let mut folded = String::new();
        decompose_compatible(c, |part| match fold_part(part) {
            Some(replacement) => folded.push_str(replacement),
            None => folded.push(part),
        });
        Some((c.len_utf8(), folded.into()))
    });
}

fn is_stray_sign(c: char) -> bool {
    c.is_ascii_punctuation() && !matches!(c, '.' | '%' | '$')
}

/// What a part of a decomposed character becomes, unless it stays.
fn fold_part(c: char) -> Option<&'static str> {
    use GeneralCategoryGroup::{Mark, Punctuation, Symbol};
    Some(match c {
        '\0'..='\x7F' => return is_stray_sign(c).then_some(" "),
        '£' | '€' | '¢' => return None,
        'æ' => "ae",
        'Æ' => "AE",
        'œ' => "oe",
        'Œ' => "OE",
        'ø' => "o",
        'Ø' => "O",
        'ß' => "ss",
        'đ' | 'ð' => "d",
        'þ' => "th",
        'ł' => "l",
        _ if c.general_category() == GeneralCategory::NonspacingMark => "",
        _ if matches!(c.general_category_group(), Mark | Punctuation | Symbol) => " ",
        _ => return None,
    })
}
