//! Makes other people's text safe to print: a transcript, an id or an error body may hold anything.

use std::borrow::Cow;

/// The text with nothing left in it that a terminal obeys. Line breaks stay.
///
/// Control characters become visible (ESC is `␛`), so a reader still sees that they were there.
pub fn clean(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| visible(c) == c) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace("\r\n", "\n").chars().map(visible).collect())
}

/// As [`clean`], on one line: for a name, an id or a table's cell.
pub fn clean_line(text: &str) -> Cow<'_, str> {
    match clean(text) {
        text if text.contains('\n') => Cow::Owned(text.replace('\n', " ")),
        text => text,
    }
}

fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\n' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' | '\r' => ' ',
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(' '),
        // C1 controls, and the embeddings, overrides and isolates that reorder what follows them.
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => c,
    }
}

/// At most `limit` characters of the text, with an ellipsis where it was cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Whether the text has a letter of the Hebrew or Arabic blocks, or of those between them.
pub fn has_right_to_left(text: &str) -> bool {
    text.contains(|c| matches!(c, '\u{590}'..='\u{8ff}'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_is_left() {
        let hostile = "a\x1b[2J\x1b]0;title\x07b\u{9b}31m\rc\u{202e}d\x08";
        assert_eq!(clean(hostile), "a␛[2J␛]0;title␇b�31m c�d␈");
    }

    #[test]
    fn persian_and_russian_are_untouched() {
        let text = "می\u{200c}خواهم JSON\nещё";
        assert!(matches!(clean(text), Cow::Borrowed(same) if same == text));
    }

    #[test]
    fn a_cell_cannot_start_a_line_of_its_own() {
        assert_eq!(clean_line("a\r\nb\u{2028}c"), "a b c");
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!(shorten("привет", 3), "при…");
        assert_eq!(shorten("при", 3), "при");
    }
}
