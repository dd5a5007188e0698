//! Whitespace: all that the `none` rules touch.

/// Whitespace as Python's `str.split` sees it, since published scores are made with that.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\u{1C}'..='\u{1F}').contains(&c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// Appends `word` to words that are joined by single spaces.
#[inline]
pub(super) fn push_word(out: &mut String, word: &str) {
    if !out.is_empty() && !word.is_empty() {
        out.push(' ');
    }
    out.push_str(word);
}

/// Writes the words of `text` to the empty `out`, joined by single spaces.
pub(super) fn tidy(text: &str, out: &mut String) {
    let text = text.trim_matches(is_space);
    if may_be_untidy(text.as_bytes()) {
        words(text).for_each(|word| push_word(out, word));
    } else {
        out.push_str(text);
    }
}

/// Whether trimmed text has two spaces in a row, or a byte that may begin other whitespace.
/// It does not stop early, so that it compiles to vector instructions.
fn may_be_untidy(bytes: &[u8]) -> bool {
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    pairs.fold(false, |found, (&byte, &next)| {
        let double = (byte == b' ') & (next == b' ');
        let wide = (byte == 0xC2) | (byte.wrapping_sub(0xE1) < 3);
        found | double | wide | (byte < b' ')
    })
}
