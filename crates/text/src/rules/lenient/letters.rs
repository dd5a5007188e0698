//! Letters that look the same and are not.

use std::borrow::Cow;

use crate::rules::draft::{Draft, find};

fn is_cyrillic(c: char) -> bool {
    ('\u{400}'..='\u{4FF}').contains(&c)
}

/// Letters, and the marks and soft hyphens that may stand between them.
fn is_in_word(c: char) -> bool {
    matches!(c, 'А'..='я' | '\u{300}'..='\u{36F}' | '\u{AD}') || c.is_alphabetic()
}

fn cyrillic_look_alike(latin: char) -> Option<char> {
    let pairs = "aceopxyëbhkmt".chars().zip("асеорхуёвнкмт".chars());
    pairs.into_iter().find(|&(letter, _)| letter == latin).map(|(_, cyrillic)| cyrillic)
}

/// In a Cyrillic word whose other letters all look Cyrillic, makes them so. B, H, K, M and T
/// looked Cyrillic as capitals.
pub(super) fn fold_look_alikes(draft: &mut Draft) {
    let text = draft.text();
    let may_be_latin = |byte: u8| ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte == 0xC3);
    let has_cyrillic = find(text.as_bytes(), |byte| byte & 0xFC == 0xD0).is_some();
    if !has_cyrillic || find(text.as_bytes(), may_be_latin).is_none() {
        return;
    }
    let fold =
        |c| if is_cyrillic(c) || !c.is_alphabetic() { Some(c) } else { cyrillic_look_alike(c) };
    let words = text.split_inclusive(|c| !is_in_word(c)).map(|word| {
        let is_mixed = word.bytes().any(may_be_latin) && word.contains(is_cyrillic);
        let folded = is_mixed.then(|| word.chars().map(fold).collect());
        folded.flatten().map_or(Cow::Borrowed(word), Cow::Owned)
    });
    draft.swap_characters(words.collect());
}

pub(super) fn fold_yo(draft: &mut Draft) {
    draft.edit(|text, pass| text.matches('ё').for_each(|yo| pass.replace(pass.bytes_of(yo), "е")));
}
