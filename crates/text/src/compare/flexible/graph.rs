//! The reference as a graph: an arc for each word, a branch for each alternative, and one more arc
//! wherever the hypothesis writes several words as one.

use std::ops::Range;

use asrmark_align::lattice::{Arc, ArcKind, MAX_PARTS};
use asrmark_align::{Interner, Symbol};

use super::heard::Heard;
use super::{Forgiven, are_few_enough, may_join};
use crate::compare::scan::{count_words, half_spaces, offset_in, pieces, words_with_half_spaces};
use crate::rules::HALF_SPACE;

/// Some of the reference's text, and the symbol of its letters without spaces and half-spaces.
#[derive(Clone, Copy, Default)]
pub struct Key<'a> {
    pub text: &'a str,
    pub symbol: Symbol,
}

/// A word's two sides of one half-space.
pub struct Cut<'a> {
    pub head: Key<'a>,
    pub tail: Key<'a>,
}

#[derive(Default)]
pub struct Label<'a> {
    pub whole: Key<'a>,
    pub cuts: Range<usize>,
}

impl Label<'_> {
    /// Of the arcs that take words, only that of an unintelligible stretch has no text.
    pub fn is_unintelligible(&self) -> bool {
        self.whole.text.is_empty()
    }
}

#[derive(Default)]
pub struct Graph<'a> {
    pub arcs: Vec<Arc>,
    /// One for each arc.
    pub labels: Vec<Label<'a>>,
    pub cuts: Vec<Cut<'a>>,
    /// The most half-spaces, and the most bytes, in any word.
    pub most_cuts: usize,
    pub longest_word: usize,
}

/// The latest words of the reference that may be joined.
#[derive(Default)]
struct Chain {
    letters: String,
    links: Vec<Link>,
}

/// The node before a word, and where the word starts.
struct Link {
    node: usize,
    in_text: usize,
    in_letters: usize,
}

impl Chain {
    fn push(&mut self, word: &str, node: usize, in_text: usize, forgiven: Forgiven) {
        self.links.push(Link { node, in_text, in_letters: self.letters.len() });
        if forgiven.half_spaces {
            self.letters.extend(pieces(word));
        } else {
            self.letters.push_str(word);
        }
    }
}

pub struct Builder<'a, 'i> {
    graph: Graph<'a>,
    forgiven: Forgiven,
    interner: &'i mut Interner,
    /// With compounds forgiven, the symbols below this are the hypothesis's words.
    heard_symbols: Symbol,
    letters: String,
}

impl<'a, 'i> Builder<'a, 'i> {
    pub fn new(heard: &Heard, forgiven: Forgiven, interner: &'i mut Interner) -> Self {
        if forgiven.compounds {
            for start in 0..heard.parts.count() {
                for end in heard.parts.word_ends(start) {
                    interner.intern(heard.letters(start..end).as_bytes());
                }
            }
        }
        let (heard_symbols, expected) = (interner.count() as Symbol, heard.parts.count() + 8);
        let (arcs, labels) = (Vec::with_capacity(expected), Vec::with_capacity(expected));
        let graph = Graph { arcs, labels, ..Graph::default() };
        Self { graph, forgiven, interner, heard_symbols, letters: String::new() }
    }

    pub fn add_stretch(&mut self, readings: impl ExactSizeIterator<Item = &'a str>) {
        let start = self.last_node();
        if readings.len() == 0 {
            for kind in [ArcKind::Empty, ArcKind::MatchOnly] {
                self.push(Arc { from: start, to: start + 1, kind }, Label::default());
            }
            return;
        }
        if readings.len() == 1 {
            return readings.for_each(|text| _ = self.add_words(start, text));
        }
        let mut ends: Vec<(usize, usize)> =
            readings.map(|text| (count_words(text), self.add_words(start, text))).collect();
        // Earlier arcs win ties, and a longer reading would lower the rate.
        ends.sort_unstable();
        let to = self.last_node() + 1;
        for (_, from) in ends {
            self.push(Arc { from, to, kind: ArcKind::Empty }, Label::default());
        }
    }

    pub fn finish(self) -> Graph<'a> {
        self.graph
    }

    /// Adds a chain of words after the node `from`, and returns its last node.
    fn add_words(&mut self, mut from: usize, text: &'a str) -> usize {
        let mut chain = Chain::default();
        for (word, cuts) in words_with_half_spaces(text, self.forgiven.half_spaces) {
            let to = self.last_node() + 1;
            let label = self.label(word, cuts);
            self.push(Arc { from, to, kind: ArcKind::Word }, label);
            if self.forgiven.compounds {
                let start = offset_in(text, word);
                if start > 0 && !may_join(&text[..start - 1], &text[start..]) {
                    chain.links.clear();
                }
                chain.push(word, from, start, self.forgiven);
                self.add_compounds(&chain, &text[..start + word.len()], to);
            }
            from = to;
        }
        from
    }

    /// Adds an arc for each run of words at the end of `text` that the hypothesis writes as one.
    fn add_compounds(&mut self, chain: &Chain, text: &'a str, to: usize) {
        for (parts, link) in (1..).zip(chain.links.iter().rev()).skip(1) {
            let letters = &chain.letters[link.in_letters..];
            if !are_few_enough(parts, letters) {
                break;
            }
            let symbol = self.interner.find(letters.as_bytes());
            if let Some(symbol) = symbol.filter(|&symbol| symbol < self.heard_symbols) {
                let whole = Key { text: &text[link.in_text..], symbol };
                let arc = Arc { from: link.node, to, kind: ArcKind::MatchOnly };
                self.push(arc, Label { whole, cuts: 0..0 });
            }
        }
    }

    fn label(&mut self, word: &'a str, cuts: usize) -> Label<'a> {
        self.graph.most_cuts = self.graph.most_cuts.max(cuts);
        self.graph.longest_word = self.graph.longest_word.max(word.len());
        if cuts == 0 {
            let whole = Key { text: word, symbol: self.interner.intern(word.as_bytes()) };
            return Label { whole, cuts: 0..0 };
        }
        let first = self.graph.cuts.len();
        for at in half_spaces(word).filter(|_| cuts < MAX_PARTS) {
            let (head, tail) = (&word[..at], &word[at + HALF_SPACE.len_utf8()..]);
            let cut = Cut { head: self.key(head), tail: self.key(tail) };
            self.graph.cuts.push(cut);
        }
        Label { whole: self.key(word), cuts: first..self.graph.cuts.len() }
    }

    fn key(&mut self, text: &'a str) -> Key<'a> {
        self.letters.clear();
        self.letters.extend(pieces(text));
        Key { text, symbol: self.interner.intern(self.letters.as_bytes()) }
    }

    fn push(&mut self, arc: Arc, label: Label<'a>) {
        self.graph.arcs.push(arc);
        self.graph.labels.push(label);
    }

    fn last_node(&self) -> usize {
        self.graph.arcs.last().map_or(0, |arc| arc.to)
    }
}
