//! Finding many phrases at once in normalised text, at word boundaries.

use foldhash::HashMap;

use crate::rules::HALF_SPACE;

/// A place where a phrase stands, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Found {
    pub phrase: usize,
    pub start: usize,
    pub end: usize,
    /// False where the phrase starts or ends at a half-space, inside a word.
    pub whole_words: bool,
}

/// A trie over the letters of the phrases, with their spaces left out.
#[derive(Debug)]
pub(crate) struct PhraseSet {
    phrases: Vec<String>,
    children: HashMap<(u32, char), u32>,
    ending_at: HashMap<u32, Vec<usize>>,
    flexible_half_space: bool,
    joins_compounds: bool,
}

const ROOT: u32 = 0;

impl PhraseSet {
    /// The phrases are normalised already. An empty one is never found.
    pub fn new(
        phrases: impl IntoIterator<Item = String>,
        flexible_half_space: bool,
        joins_compounds: bool,
    ) -> Self {
        let (children, ending_at) = Default::default();
        let mut set =
            Self { phrases: Vec::new(), children, ending_at, flexible_half_space, joins_compounds };
        for phrase in phrases {
            let mut node = ROOT;
            for c in phrase.chars() {
                if !set.is_gap(c) {
                    let new = set.children.len() as u32 + 1;
                    node = *set.children.entry((node, c)).or_insert(new);
                }
            }
            set.ending_at.entry(node).or_default().push(set.phrases.len());
            set.phrases.push(phrase);
        }
        set
    }

    fn is_gap(&self, c: char) -> bool {
        c == ' ' || (c == HALF_SPACE && self.flexible_half_space)
    }

    /// Every place where a phrase stands, from the left. Places may overlap.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        if self.children.is_empty() {
            return found;
        }
        let mut after_gap = true;
        for (start, c) in text.char_indices() {
            let is_gap = self.is_gap(c);
            if after_gap && !is_gap {
                self.find_from(text, start, &mut found);
            }
            after_gap = is_gap;
        }
        found
    }

    fn find_from(&self, text: &str, start: usize, found: &mut Vec<Found>) {
        let starts_word = start == 0 || text[..start].ends_with(' ');
        let mut node = ROOT;
        for (offset, c) in text[start..].char_indices().chain([(text.len() - start, ' ')]) {
            if !self.is_gap(c) {
                let Some(&child) = self.children.get(&(node, c)) else { return };
                node = child;
                continue;
            }
            let end = start + offset;
            for &phrase in self.ending_at.get(&node).into_iter().flatten() {
                if self.gaps_agree(&self.phrases[phrase], &text[start..end]) {
                    found.push(Found { phrase, start, end, whole_words: starts_word && c == ' ' });
                }
            }
        }
    }

    /// Whether two texts of the same letters have their gaps where the rules allow.
    fn gaps_agree(&self, one: &str, other: &str) -> bool {
        let (mut one, mut other) = (one.chars().peekable(), other.chars().peekable());
        let mut last = ' ';
        while let (Some(&a), Some(&b)) = (one.peek(), other.peek()) {
            let (gap, letter) = match (self.is_gap(a), self.is_gap(b)) {
                (true, false) => (one.next(), b),
                (false, true) => (other.next(), a),
                _ => {
                    last = a;
                    one.next();
                    other.next();
                    continue;
                }
            };
            // "1 2" is not "12", even where compounds are joined.
            let joined = self.joins_compounds && !(last.is_numeric() && letter.is_numeric());
            if gap == Some(' ') && !joined {
                return false;
            }
        }
        true
    }
}
