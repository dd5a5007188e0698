//! sclite's markup in trn and stm text: `{ a / b / @ }`, `(optional)` and `word;tag`.

use std::borrow::Cow;

use super::content::{Content, MAX_READINGS};

/// How deep alternatives may stand inside one another.
const MAX_DEPTH: usize = 8;
/// The longest pair of outer braces; it bounds what nesting can multiply.
const MAX_ALTERNATION_BYTES: usize = 10_000;

/// A pair of braces that is still open.
#[derive(Default)]
struct Alternation {
    finished: Vec<String>,
    current: Content,
}

impl Alternation {
    fn finish_reading(&mut self) -> Result<(), String> {
        let readings = std::mem::take(&mut self.current).into_readings();
        let fitting =
            readings.filter(|readings| self.finished.len() + readings.len() <= MAX_READINGS);
        self.finished.extend(fitting.ok_or_else(|| {
            format!("one pair of braces is over the limit of {MAX_READINGS} readings; split it")
        })?);
        Ok(())
    }
}

/// Reads a text, or gives the cause of its fault. Without `optional_words`, parentheses are text.
pub(super) fn parse(text: &str, optional_words: bool) -> Result<Content, String> {
    let mut whole = Content::default();
    let mut open: Vec<Alternation> = Vec::new();
    let mut rest = text;
    let mut opened_with = 0;
    loop {
        // Outside braces a slash is text, as in `and/or`.
        let signs: &[char] = if open.is_empty() { &['{', '}'] } else { &['{', '}', '/'] };
        let (words, after) = rest.split_at(rest.find(signs).unwrap_or(rest.len()));
        match open.last_mut() {
            Some(_) if after.is_empty() => {
                return Err("a `{` is never closed; write alternatives as { a / b }".into());
            }
            Some(_) if opened_with - after.len() > MAX_ALTERNATION_BYTES => {
                return Err(format!(
                    "one pair of braces is over the limit of {MAX_ALTERNATION_BYTES} bytes; split it"
                ));
            }
            Some(inner) => push_all(
                &mut inner.current,
                words.split_whitespace().filter(|word| *word != "@"),
                optional_words,
            ),
            None => push_all(&mut whole, words.split_whitespace(), optional_words),
        }
        match after.bytes().next() {
            None => return Ok(whole),
            Some(b'{') if open.len() == MAX_DEPTH => {
                return Err(format!(
                    "alternatives are nested over the limit of {MAX_DEPTH} deep; flatten them"
                ));
            }
            Some(b'{') => {
                if open.is_empty() {
                    opened_with = after.len();
                }
                open.push(Alternation::default());
            }
            Some(sign) => {
                let mut inner =
                    open.pop().ok_or("a `}` closes nothing; write alternatives as { a / b }")?;
                inner.finish_reading()?;
                match sign {
                    b'/' => open.push(inner),
                    _ => open
                        .last_mut()
                        .map_or(&mut whole, |outer| &mut outer.current)
                        .push_readings(inner.finished),
                }
            }
        }
        rest = &after[1..];
    }
}

fn push_all<'a>(content: &mut Content, words: impl Iterator<Item = &'a str>, optional_words: bool) {
    for word in words.map(without_tags) {
        match word.strip_prefix('(').and_then(|word| word.strip_suffix(')')) {
            Some(inner) if optional_words && !inner.is_empty() => {
                // A hypothesis may write it in parentheses too, which `none` does not take off.
                content.push_readings(vec![inner.to_owned(), word.to_string(), String::new()])
            }
            _ => content.push_words(&word),
        }
    }
}

/// A word without the tags that follow its `;`. A semicolon of its own is written `\;`.
pub(super) fn without_tags(word: &str) -> Cow<'_, str> {
    let tags = word.match_indices(';').map(|(at, _)| at).find(|&at| !word[..at].ends_with('\\'));
    let word = &word[..tags.unwrap_or(word.len())];
    if word.contains('\\') { word.replace("\\;", ";").into() } else { word.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stretches(text: &str) -> Vec<Vec<String>> {
        parse(text, true).unwrap().stretches().to_vec()
    }

    #[test]
    fn reads_alternatives_optional_words_and_tags() {
        assert_eq!(
            stretches(r"a\;s;tag and/or { um;x / uh huh / @ } (well) so{b/c}"),
            [
                &["a;s and/or"][..],
                &["um", "uh huh", ""],
                &["well", "(well)", ""],
                &["so"],
                &["b", "c"]
            ]
        );
    }

    #[test]
    fn nested_alternatives_are_spelt_out() {
        assert_eq!(stretches("{ a { b / c } / (d) e }"), [&["a b", "a c", "d e", "(d) e", "e"]]);
    }

    #[test]
    fn parentheses_can_be_text() {
        assert_eq!(parse("(well) so", false), Ok(Content::from("(well) so".to_owned())));
    }

    #[test]
    fn refuses_broken_and_oversized_markup() {
        let multiplied = format!("{{ {} }}", "{ a / b } ".repeat(10));
        let long = format!("{{ {} }}", "word ".repeat(2001));
        for (text, cause) in [
            ("{ a / b", "never closed"),
            ("a }", "closes nothing"),
            (&"{".repeat(9), "8 deep"),
            (&multiplied, "1000 readings"),
            (&long, "10000 bytes"),
        ] {
            assert!(parse(text, true).unwrap_err().contains(cause), "{cause}");
        }
    }
}
