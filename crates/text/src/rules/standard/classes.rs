//! What each character is to the `standard` rules.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

use super::forms::{fold_case, has_other_form};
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
        '\u{4E00}'..='\u{9FFF}' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' => Class::Ideograph(c),
        '\'' | '’' | '‘' | 'ʼ' | 'ʻ' | '`' | '´' | '＇' | '\u{5F3}' => Class::Apostrophe,
        '%' | '\u{66A}' | '％' => Class::Sign('%'),
        '#' | '＃' => Class::Sign('#'),
        '&' | '＆' => Class::Sign('&'),
        '@' | '＠' => Class::Sign('@'),
        // A minus sign counts only before a number, as a hyphen does. Nobody speaks a trade mark.
        '\u{2212}' | '™' | '®' => Class::Separator,
        // Fonts long had a cedilla where Romanian has a comma, and no language has both.
        'ş' | 'Ş' | 'ș' | 'Ș' if spelling == Spelling::Romanian => Class::Letter('ș'),
        'ș' | 'Ș' => Class::Letter('ş'),
        'ţ' | 'Ţ' => Class::Letter('ț'),
        '\u{671}' => Class::Letter('\u{627}'),
        '‰' | '§' => Class::Sign(c),
        HALF_SPACE => Class::HalfSpace,
        _ if is_space(c) => Class::Separator,
        _ if is_invisible_mark(c) || is_optional_vowel(c) => Class::Invisible,
        _ => by_language(c, spelling).unwrap_or_else(|| by_category(c)),
    }
}

/// The grapheme joiner, variation selectors and Hangul fillers.
fn is_invisible_mark(c: char) -> bool {
    matches!(c, '\u{34F}' | '\u{180B}'..='\u{180F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
        || matches!(c, '\u{3164}' | '\u{FFA0}')
}

/// The vowel points and recitation marks of Hebrew and Arabic script, and the tatweel.
fn is_optional_vowel(c: char) -> bool {
    matches!(
        c,
        '\u{591}'
            ..='\u{5BD}' | '\u{5BF}' | '\u{5C1}' | '\u{5C2}' | '\u{5C4}' | '\u{5C5}' | '\u{5C7}'
    ) || matches!(c, '\u{610}'..='\u{61A}' | '\u{640}' | '\u{64B}'..='\u{652}' | '\u{670}')
        || matches!(c, '\u{656}'..='\u{658}' | '\u{6D6}'..='\u{6DC}' | '\u{6DF}'..='\u{6E8}' | '\u{6EA}'..='\u{6ED}')
}

/// Unicode keeps each script's digits together and in order, from zero.
fn ascii_digit(digit: char) -> char {
    let is_digit = |c: &char| c.general_category() == GeneralCategory::DecimalNumber;
    let value = match digit {
        '\u{660}'..='\u{669}' | '\u{6F0}'..='\u{6F9}' => digit as usize % 16,
        _ => ('\0'..digit).rev().take_while(is_digit).count() % 10,
    };
    char::from(b'0' + value as u8)
}

fn by_language(c: char, spelling: Spelling) -> Option<Class> {
    match (spelling, c) {
        (Spelling::Persian, '\u{64A}' | '\u{649}') => Some(Class::Letter('\u{6CC}')),
        (Spelling::Persian, '\u{643}') => Some(Class::Letter('\u{6A9}')),
        (
            Spelling::Persian,
            '\u{6C0}' | '\u{629}' | '\u{6D5}' | '\u{6BE}' | '\u{6C1}' | '\u{6C2}',
        ) => Some(Class::Letter('\u{647}')),
        (Spelling::Persian, '\u{623}' | '\u{625}') => Some(Class::Letter('\u{627}')),
        (Spelling::Persian, '\u{624}') => Some(Class::Letter('\u{648}')),
        // The two vowels that have a composed form with a grave stress mark.
        (Spelling::Russian, 'ѐ' | 'Ѐ') => Some(Class::Letter('е')),
        (Spelling::Russian, 'ѝ' | 'Ѝ') => Some(Class::Letter('и')),
        _ => None,
    }
}

fn by_category(c: char) -> Class {
    use GeneralCategory::{
        Control, DecimalNumber, Format, ModifierSymbol, OtherLetter, OtherSymbol,
    };
    use GeneralCategoryGroup::{Letter, Mark, Number, Other, Punctuation, Separator, Symbol};
    // The letters that stand beside a half-space, which is common enough to matter.
    if matches!(c, '\u{621}'..='\u{64A}' | '\u{671}'..='\u{6D3}') {
        return Class::Letter(c);
    }
    match (c.general_category_group(), c.general_category()) {
        (_, Control | Format) => Class::Invisible,
        (_, DecimalNumber) => Class::Digit(ascii_digit(c)),
        (Punctuation | Separator, _) | (_, ModifierSymbol) => Class::Separator,
        (_, OtherSymbol) if is_picture(c) => Class::Separator,
        (Symbol, _) => Class::Sign(c),
        (Mark, _) => Class::Mark(c),
        (Letter | Number, _) if is_han_or_kana(c) => Class::Ideograph(c),
        (_, OtherLetter) => Class::Letter(c),
        // A letter that folds to several has been replaced by them, but for İ, whose dot goes.
        (Letter | Number | Other, _) => Class::Letter(fold_case(c).next().unwrap_or(c)),
    }
}

/// Music notes, emoji and their like, which nobody speaks.
fn is_picture(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

fn is_han_or_kana(c: char) -> bool {
    c >= '\u{2E80}' && matches!(c.script(), Script::Han | Script::Hiragana | Script::Katakana)
}

/// Whether a text that holds this character must be cleaned and composed before it is split.
pub(super) fn needs_composing(c: char, class: Class) -> bool {
    matches!(class, Class::Mark(_) | Class::Invisible) || has_other_form(c, class)
}
