//! The `whisper-en` rules: the results of the `whisper-normalizer` package, version 0.1.15.
//!
//! Its faults are kept on purpose, since the point is to match published figures.

mod characters;
mod figure;
mod numbers;
mod short_forms;
mod signs;
mod vocabulary;

use foldhash::HashMap;
use serde::Deserialize;

use super::draft::{Draft, Pass};
use super::spacing::tidy;

/// British spellings and their American forms, as a Whisper model's `normalizer.json` has them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    fn apply(&self, text: &str, pass: &mut Pass) {
        for word in text.split_ascii_whitespace() {
            // The models' table has one entry that the package's lacks; it would turn 5mm to "hmm".
            let spelling = self.0.get(word).filter(|_| word != "mm");
            pass.push_word(spelling.map_or(word, String::as_str), pass.bytes_of(word));
        }
    }
}

pub(super) fn normalize(draft: &mut Draft, spellings: &Spellings) {
    // The one letter whose lower case is two characters.
    draft.rewrite(|byte| byte == 0xC4, |_, rest| rest.starts_with('İ').then_some((2, "i\u{307}")));
    draft.swap_characters(draft.text().to_lowercase());
    short_forms::write_out(draft);
    // With something after it, a last full stop goes like any other.
    draft.rebuild(|text, pass| pass.out.extend([text, " "]));
    signs::drop_commas_in_numbers(draft);
    signs::drop_signs_before_words(draft, &['.']);
    characters::fold(draft);
    signs::spell_halves(draft);
    signs::space_digits(draft);
    draft.rebuild(numbers::to_digits);
    signs::join_cents(draft);
    signs::only_cents(draft);
    signs::spell_one(draft);
    draft.rebuild(|text, pass| spellings.apply(text, pass));
    signs::drop_signs_before_words(draft, &['.', '$', '£', '€', '¢']);
    signs::drop_stray_percent(draft);
    tidy(draft);
}
