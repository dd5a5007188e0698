//! Single characters that are another way to encode some text: Unicode's NFKC_Casefold, but for
//! where that would change a value.

use std::iter::once;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use super::classes::Class;

/// Unicode's full case folding, by way of upper case: ß is ss, and ς is σ.
pub(super) fn fold_case(c: char) -> impl Iterator<Item = char> {
    // The dotless i is a letter of its own, though its capital is I.
    let upper = c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    upper.map(move |folded| if c == 'ı' { c } else { folded })
}

/// Whether [`write_usual_form`] or a listed sequence may change this character.
pub(super) fn has_other_form(c: char, class: Class) -> bool {
    match c {
        '\0'..='\u{A9}'
        | 'А'..='я'
        | 'ぁ'..='ゖ'
        | 'ァ'..='ー'
        | '\u{3400}'..='\u{9FFF}'
        | '№'
        | 'İ' => false,
        'œ' | 'Œ' | '\u{673}' | '\u{E40}' | '\u{EC0}' | '\u{17A3}' | '\u{17A4}' => true,
        // The wide punctuation that a number may hold. The wide comma parts no thousands.
        '．' | '－' | '／' | '：' => true,
        _ if matches!(class, Class::Separator | Class::Apostrophe) => false,
        _ => is_nfkc_quick(once(c)) != IsNormalized::Yes || folds_to_several(c),
    }
}

fn folds_to_several(c: char) -> bool {
    c == 'ẞ' || c.to_uppercase().len() > 1 || ('\u{1F88}'..='\u{1FFC}').contains(&c)
}

fn is_raised_or_lowered(c: char) -> bool {
    matches!(c, '²' | '³' | '¹' | '\u{2070}'..='\u{208E}')
}

/// Writes the usual form of `c`, which stands between `before` and `after`.
pub(super) fn write_usual_form(c: char, before: &str, after: &str, mut write: impl FnMut(char)) {
    let is_in_number = |c: char| c.is_numeric() || is_raised_or_lowered(c);
    match c {
        'œ' | 'Œ' => "oe".chars().for_each(write),
        // The Thai and Lao vowel am counts as one character.
        '\u{E33}' | '\u{EB3}' => write(c),
        // m² is m2, but 10² is not 102.
        _ if is_raised_or_lowered(c)
            && (before.ends_with(is_in_number) || after.starts_with(is_in_number)) =>
        {
            write(c)
        }
        _ => {
            // 1½ is not 11/2, and ①② is not 12.
            let stands_apart = matches!(c, '¼'..='¾' | '\u{2150}'..='\u{215F}' | '\u{2189}' | '\u{2460}'..='\u{249B}' | '\u{24EA}' | '\u{3251}'..='\u{325F}' | '\u{32B1}'..='\u{32BF}');
            // An isolated vowel mark decomposes to a space and the mark; it separates no words.
            let is_mark = ('\u{FE70}'..='\u{FE7F}').contains(&c);
            let gap = stands_apart.then_some(' ');
            for part in gap.into_iter().chain(c.nfkc()).chain(gap) {
                match part {
                    ' ' if is_mark => {}
                    _ if folds_to_several(part) => fold_case(part).for_each(&mut write),
                    _ => write(part),
                }
            }
        }
    }
}
