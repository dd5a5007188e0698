//! The words from which a language builds its numbers.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{persian, russian};
use crate::rules::HALF_SPACE;
use crate::rules::english::{SCALES, TENS, UNITS, ordinal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A number below a thousand that has a word of its own.
    Value(u128),
    /// "Hundred" where it multiplies what stands before it.
    Hundred,
    /// A thousand, a million and so on.
    Scale(u128),
    /// The word between a number's parts.
    And,
    /// The decimal sign.
    Point,
    /// Russian «целых»: a fraction follows, and then its denominator.
    Wholes,
    OneAndAHalf,
    /// English "oh", a zero only inside a number.
    Oh,
    /// English "a", a one only before a scale.
    Article,
    Percent,
    Currency(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub meaning: Meaning,
    /// An ordinal is a number's last word.
    pub is_ordinal: bool,
}

#[derive(Default)]
pub(super) struct Lexicon {
    entries: HashMap<String, Entry>,
    /// The words that add a half to the number before them.
    pub and_a_half: &'static [&'static str],
    /// Whether `And` must stand between a number's parts.
    pub needs_and: bool,
    /// English reads years in pairs and writes an ending on its ordinals.
    pub is_english: bool,
    /// One, two and so on, where small numbers begin so many compounds that they must stay words.
    pub small_numbers: &'static [&'static str],
    /// What may follow digits to make them an ordinal, and is dropped.
    pub digit_endings: &'static [&'static str],
}

impl Lexicon {
    /// Text of no known language is read as English, since Russian and Persian are detected.
    pub fn of(language: Option<&str>) -> Option<&'static Self> {
        static ENGLISH: LazyLock<Lexicon> = LazyLock::new(english);
        static RUSSIAN: LazyLock<Lexicon> = LazyLock::new(russian::lexicon);
        static PERSIAN: LazyLock<Lexicon> = LazyLock::new(persian::lexicon);
        match language {
            None | Some("en") => Some(&ENGLISH),
            Some("ru") => Some(&RUSSIAN),
            Some("fa") => Some(&PERSIAN),
            Some(_) => None,
        }
    }

    pub fn look_up(&self, word: &str) -> Option<Entry> {
        if self.needs_and && word.contains(HALF_SPACE) {
            return self.entries.get(&word.replace(HALF_SPACE, "")).copied();
        }
        self.entries.get(word).copied()
    }

    /// Adds words, given with spaces between them.
    pub fn add(&mut self, words: &str, meaning: Meaning) {
        for word in words.split(' ') {
            self.entries.insert(word.to_owned(), Entry { meaning, is_ordinal: false });
        }
    }

    /// Adds an ordinal, unless the word is a cardinal too.
    pub fn add_ordinal(&mut self, word: String, meaning: Meaning) {
        self.entries.entry(word).or_insert(Entry { meaning, is_ordinal: true });
    }
}

fn english() -> Lexicon {
    let mut lexicon =
        Lexicon { and_a_half: &["and", "a", "half"], is_english: true, ..Lexicon::default() };
    let values = (1..20).chain((20..100).step_by(10)).map(Meaning::Value);
    let scales = (1..=4).map(|power| Meaning::Scale(1000_u128.pow(power)));
    let words = [UNITS, TENS, "hundred", SCALES].into_iter().flat_map(|words| words.split(' '));
    for (meaning, cardinal) in values.chain([Meaning::Hundred]).chain(scales).zip(words) {
        lexicon.add(cardinal, meaning);
        lexicon.add_ordinal(ordinal(cardinal), meaning);
    }
    lexicon.add("zero", Meaning::Value(0));
    lexicon.add("oh o", Meaning::Oh);
    lexicon.add("a", Meaning::Article);
    lexicon.add("and", Meaning::And);
    lexicon.add("point", Meaning::Point);
    lexicon.add("% percent", Meaning::Percent);
    lexicon.add("dollar dollars", Meaning::Currency('$'));
    lexicon.add("euro euros", Meaning::Currency('€'));
    lexicon.add("pound pounds", Meaning::Currency('£'));
    lexicon
}
