//! The `whisper-en` rules: the results of the `whisper-normalizer` package, version 0.1.15.
//!
//! Its oddities are kept on purpose, since the point is to match published figures.

mod characters;
mod figure;
mod numbers;
mod signs;
mod vocabulary;
mod wording;

use foldhash::HashMap;
use serde::Deserialize;

use super::spacing::{push_word, tidy};

/// British spellings and their American forms, as a Whisper model's `normalizer.json` has them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    fn apply(&self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for word in text.split_ascii_whitespace() {
            // The models' table has one entry that the package's lacks; it would turn 5mm to "hmm".
            let spelling = self.0.get(word).filter(|_| word != "mm");
            push_word(&mut out, spelling.map_or(word, String::as_str));
        }
        out
    }
}

/// Writes the words of `text` to the empty `out`.
pub(super) fn normalize(text: &str, spellings: &Spellings, out: &mut String) {
    let mut text = wording::write_out(&text.to_lowercase());
    // With something after it, a last full stop goes like any other.
    text.push(' ');
    let text = signs::drop_commas_in_numbers(&text);
    let text = signs::drop_signs_before_words(&text, &['.']);
    let text = characters::fold(&text);
    let text = signs::spell_halves(&text);
    let text = signs::space_digits(&text);
    let text = numbers::to_digits(&text);
    let text = signs::join_cents(&text);
    let text = signs::only_cents(&text);
    let text = spellings.apply(&signs::spell_one(&text));
    let text = signs::drop_signs_before_words(&text, &['.', '$', '£', '€', '¢']);
    tidy(&signs::drop_stray_percent(&text), out);
}
