//! Letters that look the same and are not.

use std::borrow::Cow;

use crate::rules::draft::Draft;

fn is_cyrillic(c: char) -> bool {
    ('\u{400}'..='\u{4FF}').contains(&c)
}

/// Letters, and the marks and soft hyphens that may stand between them.
fn is_in_word(c: char) -> bool {
    c.is_alphabetic() || matches!(c, '\u{300}'..='\u{36F}' | '\u{AD}')
}

fn cyrillic_look_alike(latin: char) -> Option<char> {
    let pairs = "aceopxyëABCEHKMOPTXYË".chars().zip("асеорхуёАВСЕНКМОРТХУЁ".chars());
    pairs.into_iter().find(|&(letter, _)| letter == latin).map(|(_, cyrillic)| cyrillic)
}

/// In a Cyrillic word whose other letters all look Cyrillic, makes them so. It needs the text's
/// own case, since B, H, K, M and T look Cyrillic only as capitals.
pub(super) fn fold_look_alikes(draft: &mut Draft) {
    let text = draft.text();
    let may_be_latin = |byte: u8| byte.is_ascii_alphabetic() || byte == 0xC3;
    if text.is_ascii() || !text.bytes().any(may_be_latin) {
        return;
    }
    let fold =
        |c| if is_cyrillic(c) || !c.is_alphabetic() { Some(c) } else { cyrillic_look_alike(c) };
    let words = text.split_inclusive(|c| !is_in_word(c)).map(|word| {
        let folded = word.contains(is_cyrillic).then(|| word.chars().map(fold).collect());
        folded.flatten().map_or(Cow::Borrowed(word), Cow::Owned)
    });
    draft.swap_characters(words.collect());
}

/// Full-width letters and digits, as Chinese and Japanese text has them, become ASCII.
pub(super) fn fold_widths(draft: &mut Draft) {
    draft.rewrite(
        |byte| byte == 0xEF,
        |_, rest| {
            let wide = rest.chars().next().filter(|c| ('０'..='ｚ').contains(c))?;
            let narrow = char::from_u32(wide as u32 - ('０' as u32 - '0' as u32))?;
            narrow.is_ascii_alphanumeric().then(|| (wide.len_utf8(), narrow.to_string()))
        },
    );
}
