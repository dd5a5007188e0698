//! Words as small numbers, so that comparing two costs one instruction.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::Symbol;

const MAX_KEPT_WORDS: usize = 4096;

/// Numbers distinct words from zero, in order of first appearance. It copies them, so one
/// interner serves many pairs without allocating.
#[derive(Default)]
pub struct Interner {
    symbols: HashTable<Symbol>,
    words: Vec<Range<usize>>,
    letters: Vec<u8>,
    hasher: RandomState,
}

impl Interner {
    pub fn intern(&mut self, word: &[u8]) -> Symbol {
        let hash = self.hash(word);
        self.find_hashed(word, hash).unwrap_or_else(|| {
            let symbol = self.words.len() as Symbol;
            self.words.push(self.letters.len()..self.letters.len() + word.len());
            self.letters.extend_from_slice(word);
            let mut symbols = std::mem::take(&mut self.symbols);
            symbols.insert_unique(hash, symbol, |&known| self.hash(self.word(known)));
            self.symbols = symbols;
            symbol
        })
    }

    #[inline]
    pub fn find(&self, word: &[u8]) -> Option<Symbol> {
        self.find_hashed(word, self.hash(word))
    }

    /// How many distinct words it knows.
    pub fn count(&self) -> usize {
        self.words.len()
    }

    /// Forgets every word.
    pub fn clear(&mut self) {
        // Clearing takes time in proportion to the room, which one long text may have left large.
        if self.symbols.capacity() > MAX_KEPT_WORDS {
            self.symbols = HashTable::new();
        }
        self.symbols.clear();
        self.words.clear();
        self.letters.clear();
    }

    #[inline]
    fn find_hashed(&self, word: &[u8], hash: u64) -> Option<Symbol> {
        self.symbols.find(hash, |&known| self.word(known) == word).copied()
    }

    #[inline]
    fn word(&self, symbol: Symbol) -> &[u8] {
        &self.letters[self.words[symbol as usize].clone()]
    }

    #[inline]
    fn hash(&self, word: &[u8]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(word);
        hasher.finish()
    }
}

/// Both sequences with the reference's symbols numbered from one and all others as zero, and how
/// many numbers that takes.
pub(crate) fn renumbered(
    reference: &[Symbol],
    hypothesis: &[Symbol],
) -> (Vec<Symbol>, Vec<Symbol>, usize) {
    let mut numbers = vec![0; reference.iter().max().map_or(0, |&largest| largest as usize + 1)];
    let mut used = 0;
    let number = |&symbol: &Symbol| {
        let number = &mut numbers[symbol as usize];
        if *number == 0 {
            used += 1;
            *number = used;
        }
        *number
    };
    let reference = reference.iter().map(number).collect();
    let known = |&symbol: &Symbol| numbers.get(symbol as usize).copied().unwrap_or(0);
    (reference, hypothesis.iter().map(known).collect(), used as usize + 1)
}
