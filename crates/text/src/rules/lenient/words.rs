//! Hesitations go, and abbreviations and other spellings become the usual one.

use super::english;
use super::lexicon::{Lexicon, Meaning};
use crate::compare::scan::words;
use crate::rules::draft::Draft;

/// English hesitations that are words in German, Portuguese, Dutch or Danish.
const WORDS_ELSEWHERE: [&str; 3] = ["um", "er", "eh"];

pub(super) fn respell(draft: &mut Draft, lexicon: &Lexicon, is_language_unknown: bool) {
    let may_be_foreign = is_language_unknown && !english::is_evident(draft.text());
    draft.rebuild(|text, pass| {
        let (mut words, mut before) = (words(text).peekable(), "");
        while let Some(word) = words.next() {
            let mut bytes = pass.bytes_of(word);
            let meaning = lexicon.look_up(word).map(|entry| entry.meaning);
            let mut usual = word;
            if let Some(Meaning::Hesitation | Meaning::Variant) = meaning {
                let pair = words.peek().map(|next| bytes.start..pass.bytes_of(next).end);
                if let Some((pair, found)) =
                    pair.and_then(|pair| Some((pair.clone(), lexicon.variants.get(&text[pair])?)))
                {
                    (bytes, usual) = (pair, found);
                    words.next();
                } else if meaning == Some(Meaning::Variant) {
                    usual = lexicon.variants.get(word).map_or(word, String::as_str);
                } else if !(may_be_foreign && WORDS_ELSEWHERE.contains(&word)
                    || is_abbreviation(before, word, lexicon))
                {
                    continue;
                }
            }
            pass.push_word(usual, bytes);
            before = word;
        }
    });
}

/// Whether what looks like a hesitation is millimetres or "the ER".
fn is_abbreviation(before: &str, word: &str, lexicon: &Lexicon) -> bool {
    let meaning = || lexicon.look_up(before).map(|entry| entry.meaning);
    match word {
        "mm" | "мм" => {
            before.ends_with(|c: char| c.is_ascii_digit())
                || matches!(meaning(), Some(Meaning::Value(_) | Meaning::Hundred))
        }
        "er" => matches!(before, "the" | "an"),
        _ => false,
    }
}
