//! Whitespace: all that the `none` rules touch.

use super::draft::Draft;

/// Whitespace as Python's `str.split` sees it, since published scores are made with that.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\u{1C}'..='\u{1F}').contains(&c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// Joins the words by single spaces.
#[inline]
pub(super) fn tidy(draft: &mut Draft) {
    draft.rebuild(|text, pass| {
        let text = text.trim_matches(is_space);
        if is_untidy(text.as_bytes()) {
            words(text).for_each(|word| pass.push_word(word, pass.bytes_of(word)));
        } else {
            pass.record(0..pass.bytes_of(text).start, 0);
            pass.out.push_str(text);
        }
    });
}

/// Whether trimmed text has two spaces in a row, or any other whitespace. It does not stop early,
/// so that it compiles to vector instructions.
fn is_untidy(bytes: &[u8]) -> bool {
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    let (mut narrow, mut maybe_wide) = (false, false);
    for (&byte, &next) in pairs {
        narrow |= (byte < b' ') | ((byte == b' ') & (next == b' '));
        maybe_wide |= (byte == 0xC2) | (byte.wrapping_sub(0xE1) < 3);
    }
    narrow || (maybe_wide && has_wide_space(bytes))
}

fn has_wide_space(bytes: &[u8]) -> bool {
    let three_bytes = bytes.iter().zip(&bytes[1..]).zip(bytes.get(2..).unwrap_or_default());
    three_bytes.fold(false, |found, ((&a, &b), &c)| {
        let latin = (a == 0xC2) & ((b == 0x85) | (b == 0xA0));
        let general = (c <= 0x8A) | (c == 0xA8) | (c == 0xA9) | (c == 0xAF);
        let general = (a == 0xE2) & (((b == 0x80) & general) | ((b == 0x81) & (c == 0x9F)));
        let other = (((a == 0xE1) & (b == 0x9A)) | ((a == 0xE3) & (b == 0x80))) & (c == 0x80);
        found | latin | general | other
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_misses_no_whitespace() {
        for space in ('\0'..=char::MAX).filter(|&c| is_space(c) && c != ' ') {
            assert!(is_untidy(format!("a{space}b").as_bytes()), "{space:?}");
        }
        assert!(!is_untidy("«a» — b\u{200C}c。".as_bytes()));
    }
}
