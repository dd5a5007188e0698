//! One spelling for each speaker.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// Names that differ only in case, spacing or how their letters are encoded are one speaker's.
#[derive(Default)]
pub struct SpeakerNames(HashMap<String, String>);

impl SpeakerNames {
    /// Writes `name` as it was first seen.
    pub fn respell(&mut self, name: &mut String) {
        let plain = Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase();
        let key = if plain.is_ascii() { plain } else { plain.nfc().collect() };
        name.clone_from(self.0.entry(key).or_insert_with(|| name.clone()));
    }
}
