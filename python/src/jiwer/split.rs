//! The tokens that jiwer's default transforms give, without making Python objects of them.

use asrmark_align::Symbol;
use asrmark_core::text::rules::is_space;

/// Inner whitespace counts.
pub fn characters(text: &str) -> impl Iterator<Item = Symbol> {
    text.trim_matches(is_space).chars().map(Symbol::from)
}

/// A space separates words, and so do any two whitespace characters in a row. A lone tab does not.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    text = text.trim_end_matches(is_space);
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_space);
        let is_gap = |&(at, letter): &(usize, char)| {
            letter == ' '
                || is_space(letter) && text[at + letter.len_utf8()..].starts_with(is_space)
        };
        let word;
        (word, text) =
            text.split_at(text.char_indices().find(is_gap).map_or(text.len(), |gap| gap.0));
        (!word.is_empty()).then_some(word)
    })
}
