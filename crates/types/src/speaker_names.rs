//! Speakers' names: what can be one, and one spelling for each.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// A longer name must have a capital at the start of every word.
pub const MOST_WORDS_IN_A_NAME: usize = 3;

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

/// `Ann van Dyke`, `john smith`, `Dr. Bob O'Neil, PhD (he/him)` and a telephone number are written
/// as names are, and `He said` is not.
pub fn is_name(phrase: &str) -> bool {
    /// Persian has no capitals to tell these by.
    const VERBS_OF_SAYING: [&str; 5] = ["گفت", "گفتم", "گفتند", "پرسید", "پرسیدم"];
    let phrase = phrase.split(" (").next().unwrap_or_default();
    let last = phrase.rsplit(' ').next().unwrap_or_default();
    let is_sentence = phrase.starts_with(char::is_uppercase)
        && last.chars().all(char::is_lowercase)
        || VERBS_OF_SAYING.contains(&last);
    let has_no_plain_word = phrase
        .split(' ')
        .all(|word| !word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()));
    let is_long_name =
        has_no_plain_word && (phrase.contains(char::is_lowercase) || phrase.starts_with('+'));
    (phrase.split(' ').count() <= MOST_WORDS_IN_A_NAME || is_long_name) && !is_sentence
}

/// Whether a phrase before a colon begins a sentence far more often than it names a speaker.
pub fn is_heading(phrase: &str) -> bool {
    const HEADINGS: &str = "note warning caution attention important remember reminder example \
        tip step subject update error question answer first second third finally listen look rule \
        chapter part fact result summary agenda conclusion problem solution ingredients \
        внимание примечание важно пример например вопрос ответ итак во-первых во-вторых \
        запомните шаг глава правило итог вывод توجه نکته مثال مثلاً سؤال سوال پاسخ نتیجه";
    let first = phrase.split(' ').next().unwrap_or_default().to_lowercase();
    HEADINGS.split(' ').any(|heading| heading == first)
}
