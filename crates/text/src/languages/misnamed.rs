//! Languages that are named for texts in another script: by a slip, or by a country's code, as `UK`
//! is for English.

use asrmark_types::Language;
use foldhash::HashMap;
use unicode_script::Script;

use super::detect::{Certainty, Detector};
use super::script::script_of;

/// Each has more than one script in wide use.
const IN_SEVERAL_SCRIPTS: [&str; 12] =
    ["az", "bs", "ha", "kk", "ku", "mn", "ms", "sr", "tk", "tt", "ug", "uz"];
/// A shorter text may be a name or a borrowed phrase.
const FEWEST_BYTES: usize = 24;
/// Fewer words in Latin letters are found in some language by chance.
const FEWEST_WORDS: usize = 3;

/// Takes its `named` language from each text that is plainly in another script, and tells how many
/// those are. A short text loses it only where most texts of that name are in another script.
pub fn forget_misnamed(texts: &[&str], named: &mut [Option<Language>]) -> usize {
    let (mut scripts, mut suspects) = (HashMap::default(), Vec::new());
    let mut others_lead = HashMap::<Language, isize>::default();
    for (at, (text, language)) in texts.iter().zip(&*named).enumerate() {
        let Some(language) = *language else { continue };
        let own = *scripts.entry(language).or_insert_with(|| only_script(language));
        match own.and_then(|own| other_script(text, own)) {
            Some(script) => suspects.push((at, language, script)),
            None if text.is_empty() => {}
            None => *others_lead.entry(language).or_default() -= 1,
        }
    }
    // Latin letters may spell brands, or the language itself, so they must make another language.
    let detector = Detector::of(suspects.iter().map(|&(at, ..)| texts[at]));
    let is_plain = |at: usize, script| {
        script != Script::Latin
            || has_words(texts[at])
                && detector.find(texts[at]).is_some_and(|(_, it)| it >= Certainty::Likely)
    };
    for &(at, language, script) in &suspects {
        let tells = script != Script::Latin || has_words(texts[at]);
        let vote = if is_plain(at, script) { 1 } else { -1 };
        *others_lead.entry(language).or_default() += if tells { vote } else { 0 };
    }
    suspects.retain(|&(at, language, script)| {
        others_lead[&language] > 0 || texts[at].len() >= FEWEST_BYTES && is_plain(at, script)
    });
    suspects.iter().for_each(|&(at, ..)| named[at] = None);
    suspects.len()
}

/// Letters that are spelt out are none.
fn has_words(text: &str) -> bool {
    text.split_whitespace().filter(|word| word.len() > 1).count() >= FEWEST_WORDS
}

/// `None` too for the scripts of India and others, whose languages are often typed in Latin letters.
fn only_script(language: Language) -> Option<Script> {
    let script =
        language.usual_script().filter(|_| !IN_SEVERAL_SCRIPTS.contains(&language.code()))?;
    match script.as_str() {
        "Hans" | "Hant" => Some(Script::Han),
        "Jpan" => Some(Script::Hiragana),
        "Kore" => Some(Script::Hangul),
        code @ ("Latn" | "Cyrl" | "Arab" | "Armn" | "Geor" | "Grek" | "Hebr" | "Thai") => {
            Script::from_short_name(code)
        }
        _ => None,
    }
}

/// The script of most of a text's letters, unless that is its language's `own`.
fn other_script(text: &str, own: Script) -> Option<Script> {
    let script = script_of(text, Some(own)).filter(|&script| script != own)?;
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    let is_own = match (own, script) {
        (Script::Hiragana | Script::Hangul, Script::Han) => true,
        (Script::Latin, _) => 2 * letters().filter(char::is_ascii).count() >= letters().count(),
        _ => false,
    };
    (!is_own).then_some(script)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forgotten(code: &str, texts: &[&str]) -> usize {
        forget_misnamed(texts, &mut vec![code.parse().ok(); texts.len()])
    }

    #[test]
    fn only_a_text_that_is_plainly_in_another_script_loses_its_language() {
        let english = "I need to move my appointment to the end of the week";
        assert_eq!(forgotten("uk", &[english, english, "yes"]), 3);
        assert_eq!(forgotten("en", &[english, english, "我的订单还没有到请帮我查一下"]), 1);
        assert_eq!(forgotten("ka", &["менің картам бұғатталды"]), 1);
        assert_eq!(forgotten("ru", &["алло", "добрый день", "thank you", english]), 1);
        assert_eq!(forgotten("ru", &["iPhone 15 Pro Max Samsung Galaxy", "Visual Studio Code"]), 0);
        assert_eq!(forgotten("ru", &["открой the file in the Visual Studio Code"]), 0);
        assert_eq!(forgotten("en", &["I ordered it from Яндекс Маркет"]), 0);
        assert_eq!(forgotten("uz", &["менинг картам блокланди"]), 0);
        assert_eq!(forgotten("ja", &["東京都新宿区西新宿二丁目"]), 0);
    }
}
