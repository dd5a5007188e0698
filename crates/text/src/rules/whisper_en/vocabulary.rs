//! The words that Whisper's normaliser takes for parts of a number.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::rules::english::{SCALES, TENS, UNITS, ordinal, ordinal_suffix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Zero,
    /// One to nineteen.
    Unit(u8),
    Tens(u8),
    /// A multiplier, as its count of zeros.
    Scale(usize),
    Sign(char),
    Currency(char),
    Percent,
    Per,
    And,
    /// "double" and "triple".
    Repeat(usize),
    Point,
}

/// A part, with the ending that closes the number if it is a plural or an ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub part: Part,
    pub ending: Option<&'static str>,
}

pub(super) fn look_up(word: &str) -> Option<Entry> {
    static ENTRIES: LazyLock<HashMap<String, Entry>> = LazyLock::new(entries);
    ENTRIES.get(word).copied()
}

/// The part, unless the word is a plural or an ordinal.
pub(super) fn bare(entry: Option<Entry>) -> Option<Part> {
    entry.filter(|entry| entry.ending.is_none()).map(|entry| entry.part)
}

fn entries() -> HashMap<String, Entry> {
    let mut entries = HashMap::default();
    let mut add =
        |word: &str, part, ending| entries.insert(word.to_owned(), Entry { part, ending });
    let parts = (1..20).map(Part::Unit).chain((20..100).step_by(10).map(Part::Tens));
    let parts = parts.chain([2].into_iter().chain((3..).step_by(3)).map(Part::Scale));
    let words = [UNITS, TENS, "hundred", SCALES].into_iter().flat_map(|words| words.split(' '));
    for (part, cardinal) in parts.zip(words) {
        let plural =
            if cardinal == "six" { "sixes".into() } else { cardinal.replace('y', "ie") + "s" };
        // Whisper knows only this misspelling, and leaves "ninth" a word.
        let ordinal = if cardinal == "nine" { "nineth".into() } else { ordinal(cardinal) };
        let suffix = if let Part::Unit(value) = part { ordinal_suffix(value.into()) } else { "th" };
        add(cardinal, part, None);
        add(&plural, part, Some("s"));
        add(&ordinal, part, Some(suffix));
    }
    add("zeroth", Part::Unit(0), Some("th"));
    let others = [
        ("zero oh o", Part::Zero),
        ("minus negative", Part::Sign('-')),
        ("plus positive", Part::Sign('+')),
        ("dollar dollars", Part::Currency('$')),
        ("pound pounds", Part::Currency('£')),
        ("euro euros", Part::Currency('€')),
        ("cent cents", Part::Currency('¢')),
        ("percent", Part::Percent),
        ("per", Part::Per),
        ("and", Part::And),
        ("double", Part::Repeat(2)),
        ("triple", Part::Repeat(3)),
        ("point", Part::Point),
    ];
    for (words, part) in others {
        for word in words.split(' ') {
            add(word, part, None);
        }
    }
    entries
}
