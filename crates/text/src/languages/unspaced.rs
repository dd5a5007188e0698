//! Scripts that put no spaces between words.

use unicode_script::{Script, UnicodeScript};

/// The start of a text tells as much as all of it.
const CHARACTERS_READ: usize = 1000;

/// Whether a text is written in a script such as Thai or Chinese, so that its errors are counted in
/// characters. Such a letter outweighs four others, since names in Latin letters are long.
pub fn is_unspaced(text: &str) -> bool {
    use Script::{Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai, Tibetan};
    let start = &text[..text.floor_char_boundary(4 * CHARACTERS_READ)];
    // Each of their letters takes three bytes or more, and 0xE2 starts only signs.
    if !start.bytes().fold(false, |any, byte| any | (byte >= 0xE0) & (byte != 0xE2)) {
        return false;
    }
    let (mut unspaced, mut spaced) = (0, 0);
    for letter in start.chars().filter(|c| c.is_alphabetic()) {
        match letter.script() {
            Thai | Lao | Khmer | Myanmar | Tibetan | Han | Hiragana | Katakana => unspaced += 1,
            _ => spaced += 1,
        }
    }
    unspaced > 0 && 4 * unspaced >= spaced
}

/// Whether a character is Thai, Lao, Tibetan, Burmese or Khmer, where a word takes several.
pub fn is_of_unspaced_alphabet(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unspaced_scripts_are_recognised() {
        for text in ["วันนี้อากาศดี", "今天下雨", "打开 YouTube", "ສະບາຍດີ", "សួស្តី", "မင်္ဂလာပါ"]
        {
            assert!(is_unspaced(text), "{text}");
        }
        for text in ["오늘 비가 온다", "the sign says 出口", "दिन", "it’s", ""] {
            assert!(!is_unspaced(text), "{text}");
        }
    }
}
