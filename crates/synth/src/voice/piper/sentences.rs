//! Text as Piper was trained on it: sentences of phonemes that keep their punctuation.

use crate::Result;
use crate::voice::espeak;

/// espeak-ng drops punctuation, so it is given a clause at a time and the marks are put back.
pub fn phonemize(espeak_voice: &str, text: &str) -> Result<Vec<String>> {
    let mut sentences = vec![String::new()];
    for (clause, mark) in clauses(text) {
        let phonemes = espeak::phonemes(espeak_voice, clause)?;
        if phonemes.is_empty() {
            continue;
        }
        let sentence = sentences.last_mut().expect("there is always a sentence");
        sentence.push_str(&phonemes);
        sentence.extend(mark);
        match mark {
            Some(',' | ';' | ':') => sentence.push(' '),
            _ => sentences.push(String::new()),
        }
    }
    sentences.retain(|sentence| !sentence.is_empty());
    Ok(sentences)
}

/// Each clause with the mark that ends it. A mark inside a word, as in 3.5, ends nothing.
fn clauses(text: &str) -> Vec<(&str, Option<char>)> {
    let (mut clauses, mut start, mut end) = (Vec::new(), 0, 0);
    for word in text.split_inclusive(' ') {
        end += word.len();
        let bare = word.trim_end_matches([' ', '"', '\'', ')', '»', '”', '’']);
        let mark = bare.chars().next_back().and_then(as_piper_mark);
        if mark.is_some() || end == text.len() {
            clauses.push((&text[start..end], mark));
            start = end;
        }
    }
    clauses
}

fn as_piper_mark(letter: char) -> Option<char> {
    match letter {
        '.' | ',' | ';' | ':' | '!' | '?' => Some(letter),
        '،' | '，' | '—' => Some(','),
        '؛' => Some(';'),
        '؟' | '？' => Some('?'),
        '…' | '。' | '۔' | '।' => Some('.'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clauses_end_at_marks_between_words() {
        let expected = [("Use «3.5», ", Some(',')), ("چرا؟ ", Some('?')), ("go on", None)];
        assert_eq!(clauses("Use «3.5», چرا؟ go on"), expected);
    }

    #[test]
    fn marks_are_put_back_and_sentences_kept_apart() {
        if !asrmark_testing::has_program("espeak-ng") {
            return;
        }
        assert_eq!(phonemize("en", "Yes, yes. Yes?").unwrap(), ["jˈɛs, jˈɛs.", "jˈɛs?"]);
    }
}
