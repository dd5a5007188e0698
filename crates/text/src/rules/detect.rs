//! What can be told about a set of references from their letters.

use asrmark_types::Language;
use unicode_script::{Script, UnicodeScript};

use super::HALF_SPACE;

const SAMPLED_TEXTS: usize = 250;
const SAMPLED_CHARACTERS: usize = 1000;

/// The starts of texts spread evenly over the whole set.
fn sample<'a>(
    texts: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = impl Iterator<Item = char>> {
    let texts: Vec<&str> = texts.into_iter().collect();
    sampled_places(texts.len()).map(move |at| texts[at].chars().take(SAMPLED_CHARACTERS))
}

/// Which of `count` texts are looked at. Given only those, detection gives the same answer.
pub fn sampled_places(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(SAMPLED_TEXTS).max(1))
}

/// Whether most letters are of a script that puts no spaces between words, such as Thai, so that
/// CER is the figure to read.
pub fn is_unspaced<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    use Script::{Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai, Tibetan};
    let (mut unspaced, mut letters) = (0_usize, 0_usize);
    for letter in sample(texts).flatten() {
        if letter < '\u{E00}' {
            letters += usize::from(letter.is_ascii_alphabetic() || letter >= 'À');
        } else if letter.is_alphabetic() {
            let script = letter.script();
            let no_spaces = matches!(
                script,
                Thai | Lao | Khmer | Myanmar | Tibetan | Han | Hiragana | Katakana
            );
            unspaced += usize::from(no_spaces);
            letters += 1;
        }
    }
    unspaced * 2 > letters
}

/// `ru` or `fa` where most of the text is Russian or Persian. Other languages in the same scripts,
/// such as Ukrainian, Kazakh, Arabic and Urdu, give `None`.
pub fn detect_language<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<Language> {
    let mut counts = LetterCounts::default();
    let (mut cyrillic, mut arabic, mut other) = (0, 0, 0);
    for text in sample(texts) {
        let before = counts;
        text.fold([' '; 2], |[earlier, last], c| {
            counts.add([earlier, last], c);
            [last, c]
        });
        // Each text counts whole for one script, since technical speech is full of terms in Latin letters.
        let letters = counts.letters() - before.letters();
        let has_a_fifth = |count: usize| count * 5 >= letters;
        if has_a_fifth(counts.cyrillic - before.cyrillic) {
            cyrillic += letters;
        } else if has_a_fifth(counts.arabic - before.arabic) {
            arabic += letters;
        } else {
            other += letters;
        }
    }
    if cyrillic > arabic.max(other) {
        counts.is_russian().then_some("ru")?.parse().ok()
    } else if arabic > other {
        counts.is_persian().then_some("fa")?.parse().ok()
    } else {
        None
    }
}

/// Counts of letters by what they say of the language.
#[derive(Clone, Copy, Default)]
struct LetterCounts {
    cyrillic: usize,
    arabic: usize,
    other: usize,
    not_russian: usize,
    /// Letters that Arabic lacks.
    persian_letters: usize,
    /// Forms that a Persian keyboard types.
    persian_forms: usize,
    /// Forms that an Arabic keyboard types.
    arabic_forms: usize,
    /// Words that begin as the Arabic article does. Persian has borrowed many.
    articles: usize,
    /// Letters of Urdu, Pashto, Kurdish, Uyghur and the like.
    not_persian: usize,
}

impl LetterCounts {
    fn letters(&self) -> usize {
        self.cyrillic + self.arabic + self.other
    }

    fn add(&mut self, before: [char; 2], c: char) {
        match c {
            '\u{400}'..='\u{52F}' => self.add_cyrillic(before[1], c),
            '\u{620}'..='\u{6FF}' | '\u{FB50}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => {
                self.add_arabic(before, c);
            }
            HALF_SPACE => self.persian_forms += 1,
            _ => self.other += usize::from(c.is_alphabetic()),
        }
    }

    fn add_cyrillic(&mut self, last: char, c: char) {
        let russian = matches!(c, 'А'..='я' | 'Ё' | 'ё' | 'ѐ' | 'ѝ');
        // Bulgarian has no letter of its own, but puts the hard sign before consonants.
        let bulgarian = last == 'ъ' && !matches!(c, 'е' | 'ё' | 'ю' | 'я');
        self.cyrillic += 1;
        self.not_russian += usize::from(!russian || bulgarian);
    }

    fn add_arabic(&mut self, before: [char; 2], c: char) {
        self.arabic += 1;
        match c {
            '\u{67E}' | '\u{686}' | '\u{698}' | '\u{6AF}' => self.persian_letters += 1,
            '\u{6A9}' | '\u{6CC}' | '\u{6C0}' | '\u{6F0}'..='\u{6F9}' => self.persian_forms += 1,
            '\u{629}' | '\u{643}' | '\u{649}' | '\u{64A}' => self.arabic_forms += 1,
            '\u{644}' if before == [' ', '\u{627}'] => self.articles += 1,
            // Variants of heh also occur in Persian text, so they are not counted.
            '\u{6BE}' | '\u{6C1}' => {}
            '\u{679}'..='\u{6D3}' => self.not_persian += 1,
            _ => {}
        }
    }

    /// A foreign name here and there leaves a text Russian.
    fn is_russian(&self) -> bool {
        self.not_russian * 150 <= self.cyrillic
    }

    /// Persian is often typed with Arabic yeh and kaf, so its own four letters decide.
    fn is_persian(&self) -> bool {
        let has_own_letters = self.persian_letters * 150 > self.arabic;
        let looks_persian = match (self.persian_forms, self.arabic_forms) {
            (0, 0) => self.articles == 0,
            (persian, arabic) => persian >= arabic,
        };
        self.not_persian * 100 <= self.arabic && (has_own_letters || looks_persian)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn russian_and_persian_are_recognised() {
        for text in ["сон", "Открой JSON в Visual Studio Code", "объём подъезда"]
        {
            assert_eq!(detect_language([text]), "ru".parse().ok(), "{text}");
        }
        for text in
            ["یک", "آب", "دیروز البته الان رفتم", "می\u{200C}روم", "۲٫۵", "اين كتاب را چه كسي گرفت"]
        {
            assert_eq!(detect_language([text]), "fa".parse().ok(), "{text}");
        }
    }

    #[test]
    fn their_neighbours_are_not_mistaken_for_them() {
        let texts = [
            "Сьогодні в Києві гарна погода",
            "Бүгін ауа райы жақсы",
            "Първият ден в България",
            "ذهب الولد إلى المدرسة في الصباح",
            "ذهب الولد",
            "آج موسم بہت اچھا ہے",
            "the word мир stands alone in this English sentence",
            "",
        ];
        for text in texts {
            assert_eq!(detect_language([text]), None, "{text}");
        }
    }

    #[test]
    fn the_language_of_most_texts_wins() {
        assert_eq!(detect_language(["open the gate", "close the gate", "да"]), None);
        assert_eq!(detect_language(["ok", "открой ворота", "закрой ворота"]), "ru".parse().ok());
    }

    #[test]
    fn unspaced_scripts_are_recognised() {
        assert!(is_unspaced(["วันนี้อากาศดี"]));
        assert!(is_unspaced(["今天下雨"]));
        assert!(!is_unspaced(["오늘 비가 온다", "the sign says 出口"]));
    }
}
