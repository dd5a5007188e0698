//! What `lenient` knows of a language: its number words, units, hesitations and abbreviations.

use std::sync::LazyLock;

use foldhash::HashMap;
use text2num::digit_string::DigitString;

use super::european::{self, Library};
use super::{english, persian, russian};
use crate::compare::scan::{half_spaces, words};
use crate::rules::HALF_SPACE;
use crate::rules::standard::CURRENCIES;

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
    /// English "a", a one only before a scale or a currency.
    Article,
    Minus,
    Percent,
    Currency(char),
    /// A hundredth of a currency.
    Cents,
    /// A unit of measure, with its abbreviation.
    Unit(&'static str),
    /// The word for a year, with the abbreviation that it has after four digits.
    Year(&'static str),
    Hesitation,
    /// Another way to write a word, or an abbreviation: see [`Lexicon::variants`].
    Variant,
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
    /// One word or two, and what they stand for.
    pub variants: HashMap<String, String>,
    /// Reads the language's number words, where `entries` does not hold them.
    pub library: Option<Library>,
    /// The words that add a half to the number before them.
    pub and_a_half: &'static [&'static str],
    /// Percent, where it may be two words.
    pub per_cent: &'static [&'static str],
    /// Whether `And` must stand between a number's parts.
    pub needs_and: bool,
    /// English reads years in pairs, writes an ending on its ordinals and says "to" in a range.
    pub is_english: bool,
    /// Whether `2/5` is 2.5.
    pub has_decimal_slash: bool,
    /// Whether 10:00 is read with its zeros.
    pub reads_zero_minutes: bool,
    /// One, two and so on, where these are also articles or begin compounds, and so stay words.
    pub small_numbers: &'static [&'static str],
    /// The abbreviations of the units of measure.
    pub units: Vec<&'static str>,
    /// Words that are numbers only as part of a longer number or before a unit.
    pub other_words_alone: &'static [&'static str],
    /// The words after which the word for minus means "least".
    pub before_least: &'static [&'static str],
    /// What may follow digits to make them an ordinal, and the ending that is written for it.
    pub digit_endings: &'static [(&'static str, &'static str)],
    /// Signs, and the words that they are read as.
    pub sign_words: &'static [(char, &'static str)],
}

/// What a text holds that the rules are about.
#[derive(Default)]
pub(super) struct Survey {
    pub variants: bool,
    pub numbers: bool,
}

impl Lexicon {
    /// Text of no known language is read as English.
    pub fn of(language: Option<&str>) -> Option<&'static Self> {
        macro_rules! built_once {
            ($build:path) => {{
                static LEXICON: LazyLock<Lexicon> = LazyLock::new($build);
                Some(&*LEXICON)
            }};
        }
        match language.unwrap_or("en") {
            "en" => built_once!(english::lexicon),
            "ru" => built_once!(russian::lexicon),
            "fa" => built_once!(persian::lexicon),
            "de" => built_once!(european::german),
            "es" => built_once!(european::spanish),
            "fr" => built_once!(european::french),
            "it" => built_once!(european::italian),
            "nl" => built_once!(european::dutch),
            "pt" => built_once!(european::portuguese),
            _ => None,
        }
    }

    /// One that knows only the signs and Roman numerals that all languages share.
    pub fn new() -> Self {
        let mut lexicon = Self::default();
        lexicon.add("%", Meaning::Percent);
        // Those that are no word, name or abbreviation.
        lexicon.add_variants(
            "ii=2, iii=3, vii=7, viii=8, ix=9, xii=12, xiii=13, xiv=14, xv=15, xvi=16, xvii=17, \
             xviii=18, xix=19, xxi=21",
        );
        CURRENCIES
            .into_iter()
            .for_each(|sign| lexicon.add(&sign.to_string(), Meaning::Currency(sign)));
        lexicon
    }

    #[inline]
    pub fn look_up(&self, word: &str) -> Option<Entry> {
        if self.needs_and && half_spaces(word).next().is_some() {
            return self.entries.get(&word.replace(HALF_SPACE, "")).copied();
        }
        self.entries.get(word).copied()
    }

    pub fn survey(&self, text: &str) -> Survey {
        use Meaning::{Currency, Hesitation, Hundred, OneAndAHalf, Scale, Value, Variant};
        let mut found = Survey::default();
        for entry in words(text).filter_map(|word| self.look_up(word)) {
            found.variants |= matches!(entry.meaning, Hesitation | Variant);
            found.numbers |= matches!(
                entry.meaning,
                Value(_) | Hundred | Scale(_) | OneAndAHalf | Currency(_) | Variant
            );
            if found.variants && found.numbers {
                return found;
            }
        }
        if let Some(library) = &self.library {
            let mut digits = DigitString::new();
            found.numbers =
                found.numbers || words(text).any(|word| library.value(word, &mut digits).is_some());
        }
        found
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

    /// Adds units, as `km kilometre kilometres, kg ...`, with each of `endings` on each name.
    pub fn add_units(&mut self, units: &'static str, endings: &[&str]) {
        for (short, names) in units.split(", ").filter_map(|unit| unit.split_once(' ')) {
            self.units.push(short);
            for (name, ending) in
                names.split(' ').flat_map(|name| endings.iter().map(move |end| (name, end)))
            {
                self.add(&format!("{name}{ending}"), Meaning::Unit(short));
            }
        }
    }

    /// Adds variants, as `mr=mister, et cetera=etc`.
    pub fn add_variants(&mut self, pairs: &str) {
        for (from, to) in pairs.split(", ").filter_map(|pair| pair.split_once('=')) {
            self.add_variant(from.to_owned(), to.to_owned());
        }
    }

    pub fn add_variant(&mut self, from: String, to: String) {
        let first = from.split(' ').next().unwrap_or_default().to_owned();
        self.entries.entry(first).or_insert(Entry { meaning: Meaning::Variant, is_ordinal: false });
        self.variants.insert(from, to);
    }
}
