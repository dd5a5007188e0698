//! The script that a text is written in.

use unicode_script::{Script, UnicodeScript};

const BYTES_READ: usize = 4000;

/// The script of a text, if it has letters. Speech in any language is full of names in Latin
/// letters, so another script is taken where it has a fifth of the letters, or is the `usual` one.
pub fn script_of(text: &str, usual: Option<Script>) -> Option<Script> {
    let text = &text[..text.floor_char_boundary(BYTES_READ)];
    let count = |test: fn(u8) -> bool| {
        usize::from(text.bytes().map(|byte| u16::from(test(byte))).sum::<u16>())
    };
    let latin = count(|byte| byte.is_ascii_alphabetic());
    let (script, letters) = if text.is_ascii() {
        (Script::Latin, 0)
    } else if count(|byte| matches!(byte, 0xCD..=0xCF | 0xD4..=0xD7 | 0xDC..=0xE1 | 0xE3..)) == 0 {
        let cyrillic = count(|byte| matches!(byte, 0xD0..=0xD3));
        let arabic = count(|byte| matches!(byte, 0xD8..=0xDB));
        if cyrillic >= arabic { (Script::Cyrillic, cyrillic) } else { (Script::Arabic, arabic) }
    } else {
        commonest_but_latin(text)
    };
    let is_enough = letters > 0 && (4 * letters >= latin || usual == Some(script));
    if is_enough { Some(script) } else { (latin > 0).then_some(Script::Latin) }
}

/// Japanese is given as `Hiragana`, however much of it is Han.
fn commonest_but_latin(text: &str) -> (Script, usize) {
    let mut counts: Vec<(Script, usize)> = Vec::new();
    for script in text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).map(|c| c.script()) {
        let script = if script == Script::Katakana { Script::Hiragana } else { script };
        match counts.iter_mut().find(|(seen, _)| *seen == script) {
            Some((_, count)) => *count += 1,
            None if matches!(script, Script::Latin | Script::Common | Script::Inherited) => {}
            None => counts.push((script, 1)),
        }
    }
    let has_kana = counts.iter().any(|(script, _)| *script == Script::Hiragana);
    match counts.into_iter().max_by_key(|(_, count)| *count) {
        Some((Script::Han, count)) if has_kana => (Script::Hiragana, count),
        commonest => commonest.unwrap_or((Script::Latin, 0)),
    }
}

/// The language of a script that nearly all of its writers use for one.
pub fn language_of(script: Script) -> Option<&'static str> {
    Some(match script {
        Script::Armenian => "hy",
        Script::Georgian => "ka",
        Script::Greek => "el",
        Script::Han => "zh",
        Script::Hangul => "ko",
        Script::Hebrew => "he",
        Script::Hiragana => "ja",
        Script::Khmer => "km",
        Script::Lao => "lo",
        Script::Myanmar => "my",
        Script::Thai => "th",
        _ => return None,
    })
}
