//! What a text's letters and short words say of each language of its script.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::known::{self, Known};

const MOST_ENTRIES: usize = 16;
/// All of the letters in [`known`] are below this.
const LETTERS: usize = 0x700;
const MOST_WORDS_READ: i32 = 1000;
/// What one common word adds to a score. A word with a foreign letter takes off twice that.
pub const WORD: i32 = 2;

/// A bit for each entry.
pub type Entries = u16;

/// The languages of one script.
pub struct Family {
    pub known: &'static [Known],
    /// For each character: its lower case, or 0 if it is no letter; and who has it.
    letters: Vec<(u16, Entries)>,
    words: HashMap<u64, Entries>,
}

pub static LATIN: LazyLock<Family> =
    LazyLock::new(|| Family::new(known::LATIN_LETTERS, known::LATIN, '\0'..'\u{250}'));
pub static CYRILLIC: LazyLock<Family> =
    LazyLock::new(|| Family::new(known::CYRILLIC_LETTERS, known::CYRILLIC, '\u{400}'..'\u{530}'));
pub static ARABIC: LazyLock<Family> =
    LazyLock::new(|| Family::new(known::ARABIC_LETTERS, known::ARABIC, '\u{620}'..'\u{6D6}'));

/// Counts of a text's words, by entry.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub words: i32,
    pub common: [i32; MOST_ENTRIES],
    /// Words with a letter that the language lacks.
    pub foreign: [i32; MOST_ENTRIES],
}

fn extend_key(key: u64, letter: u16) -> u64 {
    (key ^ u64::from(letter)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23)
}

pub fn each(mut entries: Entries) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let entry = (entries != 0).then(|| entries.trailing_zeros() as usize)?;
        entries &= entries - 1;
        Some(entry)
    })
}

impl Family {
    fn new(shared: &str, known: &'static [Known], script: std::ops::Range<char>) -> Self {
        let mut letters = vec![(0, 0); LETTERS];
        let is_vowel_mark = |c: &char| ('\u{64B}'..='\u{670}').contains(c);
        for letter in script.filter(|c| c.is_alphabetic() && !is_vowel_mark(c)) {
            let lower = letter.to_lowercase().next().unwrap_or(letter);
            let has = |entry: &Known| shared.contains(lower) || entry.letters.contains(lower);
            let owners = known.iter().rfold(0, |bits, entry| bits << 1 | Entries::from(has(entry)));
            letters[letter as usize] = (lower as u16, owners);
        }
        let mut words = HashMap::default();
        for (number, entry) in known.iter().enumerate() {
            for word in entry.words.split_whitespace() {
                let key = word.chars().fold(0, |key, letter| extend_key(key, letter as u16));
                *words.entry(key).or_default() |= 1 << number;
            }
        }
        Self { known, letters, words }
    }

    pub fn all(&self) -> Entries {
        Entries::MAX >> (MOST_ENTRIES - self.known.len())
    }

    fn entry(&self, code: &str) -> Entries {
        self.known.iter().position(|entry| entry.code == Some(code)).map_or(0, |at| 1 << at)
    }

    /// Reads the words of this script, until `is_enough`.
    pub fn read(&self, text: &str, is_enough: impl Fn(&Evidence) -> bool) -> Evidence {
        let mut evidence = Evidence::default();
        let (mut key, mut fits, mut last, mut also_common) = (0, self.all(), 0, 0);
        for character in text.chars().chain([' ']) {
            match self.letters.get(character as usize) {
                Some(&(letter, owners)) if letter != 0 => {
                    // Bulgarian has no letter of its own, but puts the hard sign before consonants.
                    if last == 'ъ' as u16 && !"еёюяЕЁЮЯ".contains(character) {
                        fits &= !self.entry("ru");
                    }
                    // The Arabic article is written as the start of its noun.
                    if letter == 'ل' as u16 && key == extend_key(0, 'ا' as u16) {
                        also_common = self.entry("ar");
                    }
                    (key, fits, last) = (extend_key(key, letter), fits & owners, letter);
                }
                // Uzbek's o' and g' are letters, not the ends of short words such as "o".
                _ if "'’‘ʻʼ`".contains(character)
                    && [b'o', b'g'].map(u16::from).contains(&last) => {}
                // Marks stay inside their word.
                _ if last == 0
                    || matches!(character, '\u{300}'..='\u{36F}' | '\u{64B}'..='\u{652}') => {}
                _ => {
                    let common = self.words.get(&key).copied().unwrap_or(0) | also_common;
                    each(common).for_each(|entry| evidence.common[entry] += 1);
                    each(self.all() & !fits).for_each(|entry| evidence.foreign[entry] += 1);
                    evidence.words += 1;
                    if evidence.words == MOST_WORDS_READ || common != 0 && is_enough(&evidence) {
                        break;
                    }
                    (key, fits, last, also_common) = (0, self.all(), 0, 0);
                }
            }
        }
        evidence
    }
}

impl Evidence {
    /// The first entry, as the script's commonest language, starts half a word ahead.
    pub fn score(&self, entry: usize) -> i32 {
        WORD * (self.common[entry] - 2 * self.foreign[entry]) + i32::from(entry == 0)
    }

    /// The first of `entries` with the highest score.
    pub fn best(&self, entries: Entries) -> usize {
        each(entries).min_by_key(|&entry| -self.score(entry)).unwrap_or(0)
    }

    /// How far `entry` is ahead of all other `entries`.
    pub fn lead(&self, entry: usize, entries: Entries) -> i32 {
        let others = each(entries & !(1 << entry));
        others.map(|other| self.score(entry) - self.score(other)).min().unwrap_or(i32::MAX)
    }

    pub fn add(&mut self, other: &Self) {
        self.words += other.words;
        for entry in 0..MOST_ENTRIES {
            self.common[entry] += other.common[entry];
            self.foreign[entry] += other.foreign[entry];
        }
    }
}
