//! The words from which a language builds its numbers.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{persian, russian};
use crate::rules::HALF_SPACE;
use crate::rules::english::{SCALES, TENS, UNITS};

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
    Dollars,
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
    /// What may follow digits to make them an ordinal, and is dropped.
    pub digit_endings: &'static [&'static str],
}

impl Lexicon {
    /// With no language all three apply, since each has its own script.
    pub fn all_for(language: Option<&str>) -> impl Iterator<Item = &'static Self> {
        static LEXICONS: [(&str, LazyLock<Lexicon>); 3] = [
            ("en", LazyLock::new(english)),
            ("ru", LazyLock::new(russian::lexicon)),
            ("fa", LazyLock::new(persian::lexicon)),
        ];
        let applies = move |code: &str| language.is_none_or(|language| language == code);
        LEXICONS.iter().filter(move |(code, _)| applies(code)).map(|(_, lexicon)| &**lexicon)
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
    let units = (1..).zip(UNITS).map(|(n, (word, nth))| (Meaning::Value(n), word, nth.to_owned()));
    let tens =
        (2..).zip(TENS).map(|(n, word)| (Meaning::Value(n * 10), word, word.replace('y', "ieth")));
    let scales = (1..=4).map(|power| Meaning::Scale(1000_u128.pow(power))).zip(SCALES);
    let scales = scales
        .chain([(Meaning::Hundred, "hundred")])
        .map(|(n, word)| (n, word, format!("{word}th")));
    for (meaning, cardinal, ordinal) in units.chain(tens).chain(scales) {
        lexicon.add(cardinal, meaning);
        lexicon.add_ordinal(ordinal, meaning);
    }
    lexicon.add("zero", Meaning::Value(0));
    lexicon.add("oh o", Meaning::Oh);
    lexicon.add("a", Meaning::Article);
    lexicon.add("and", Meaning::And);
    lexicon.add("point", Meaning::Point);
    lexicon.add("% percent", Meaning::Percent);
    lexicon.add("dollar dollars", Meaning::Dollars);
    lexicon
}
