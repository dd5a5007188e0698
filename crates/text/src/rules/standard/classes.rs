//! What each character is to the `standard` rules.

use std::iter::once;

use unicode_normalization::{IsNormalized, is_nfc_quick};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

use crate::rules::HALF_SPACE;
use crate::rules::conventions::Spelling;
use crate::rules::spacing::is_space;

/// A character's part in the text, with its folded form where it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Letter(char),
    Digit(char),
    /// A sign that is spoken, such as `%` or `+`.
    Sign(char),
    /// Han or kana: a word by itself.
    Ideograph(char),
    Mark(char),
    Apostrophe,
    HalfSpace,
    Separator,
    /// Deleted without leaving a space.
    Invisible,
}

pub(super) fn classify(c: char, spelling: Spelling) -> Class {
    match c {
        'I' if spelling == Spelling::Turkish => Class::Letter('ı'),
        'a'..='z' | 'A'..='Z' => Class::Letter(c.to_ascii_lowercase()),
        '0'..='9' => Class::Digit(c),
        // The commonest punctuation, which would otherwise cost a search of Unicode's tables.
        ' ' | '.' | ',' | '«' | '»' | '–' | '—' | '“' | '”' | '…' | '،' | '؟' | '、' | '。'
        | '，' => Class::Separator,
        '\u{4E00}'..='\u{9FFF}' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | 'ｰ' => {
            Class::Ideograph(c)
        }
        '\'' | '’' | '‘' | 'ʼ' | '`' | '´' | '＇' => Class::Apostrophe,
        '%' | '\u{66A}' | '％' => Class::Sign('%'),
        '#' | '＃' => Class::Sign('#'),
        '&' | '＆' => Class::Sign('&'),
        '@' | '＠' => Class::Sign('@'),
        // The minus sign is mostly typed as a hyphen, so it is treated as one.
        '\u{2212}' => Class::Separator,
        '‰' | '§' => Class::Sign(c),
        HALF_SPACE => Class::HalfSpace,
        _ if is_space(c) => Class::Separator,
        _ if is_invisible_mark(c) => Class::Invisible,
        _ => by_language(c, spelling).unwrap_or_else(|| by_category(c)),
    }
}

/// The grapheme joiner, variation selectors and Hangul fillers.
fn is_invisible_mark(c: char) -> bool {
    matches!(c, '\u{34F}' | '\u{180B}'..='\u{180F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
        || matches!(c, '\u{3164}' | '\u{FFA0}')
}

fn by_language(c: char, spelling: Spelling) -> Option<Class> {
    let digit = |zero: u32| char::from_digit(c as u32 - zero, 10).map(Class::Digit);
    match (spelling, c) {
        (Spelling::Persian, '\u{64A}' | '\u{649}') => Some(Class::Letter('\u{6CC}')),
        (Spelling::Persian, '\u{643}') => Some(Class::Letter('\u{6A9}')),
        (
            Spelling::Persian,
            '\u{6C0}' | '\u{629}' | '\u{6D5}' | '\u{6BE}' | '\u{6C1}' | '\u{6C2}',
        ) => Some(Class::Letter('\u{647}')),
        (Spelling::Persian, '\u{623}' | '\u{625}' | '\u{671}') => Some(Class::Letter('\u{627}')),
        (Spelling::Persian, '\u{624}') => Some(Class::Letter('\u{648}')),
        (Spelling::Persian, '\u{640}' | '\u{64B}'..='\u{652}' | '\u{670}') => {
            Some(Class::Invisible)
        }
        (Spelling::Persian, '\u{660}'..='\u{669}') => digit(0x660),
        (Spelling::Persian, '\u{6F0}'..='\u{6F9}') => digit(0x6F0),
        // The two vowels that have a composed form with a grave stress mark.
        (Spelling::Russian, 'ѐ' | 'Ѐ') => Some(Class::Letter('е')),
        (Spelling::Russian, 'ѝ' | 'Ѝ') => Some(Class::Letter('и')),
        _ => None,
    }
}

fn by_category(c: char) -> Class {
    use GeneralCategory::{Control, DecimalNumber, Format, ModifierSymbol, OtherSymbol};
    use GeneralCategoryGroup::{Letter, Mark, Number, Other, Punctuation, Separator, Symbol};
    // The letters that stand beside a half-space, which is common enough to matter.
    if matches!(c, '\u{621}'..='\u{64A}' | '\u{671}'..='\u{6D3}') {
        return Class::Letter(c);
    }
    match (c.general_category_group(), c.general_category()) {
        (_, Control | Format) => Class::Invisible,
        (_, DecimalNumber) => Class::Digit(c),
        (Punctuation | Separator, _) | (_, ModifierSymbol) => Class::Separator,
        (_, OtherSymbol) if is_picture(c) => Class::Separator,
        (Symbol, _) => Class::Sign(c),
        (Mark, _) => Class::Mark(c),
        (Letter | Number, _) if is_han_or_kana(c) => Class::Ideograph(c),
        // Only İ has a lower case of two characters, and its second, a dot, is no part of a word.
        (Letter | Number | Other, _) => Class::Letter(c.to_lowercase().next().unwrap_or(c)),
    }
}

/// Music notes, emoji and their like, which nobody speaks.
fn is_picture(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

fn is_han_or_kana(c: char) -> bool {
    c >= '\u{2E80}' && matches!(c.script(), Script::Han | Script::Hiragana | Script::Katakana)
}

pub(super) fn is_presentation_form(c: char) -> bool {
    matches!(c, '\u{FB50}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

/// Whether a text that holds this character must be cleaned and composed before it is split.
pub(super) fn needs_composing(c: char, class: Class) -> bool {
    match class {
        Class::Mark(_) | Class::Invisible => true,
        _ if c < '\u{300}' || ('\u{3041}'..='\u{9FFF}').contains(&c) => false,
        _ => is_presentation_form(c) || is_nfc_quick(once(c)) != IsNormalized::Yes,
    }
}
