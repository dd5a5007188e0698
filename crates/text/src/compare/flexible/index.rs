//! Where the hypothesis spells each word of the reference.

use std::ops::Range;

use asrmark_align::lattice::{ArcKind, MAX_PARTS, MAX_SPAN, Matches, Span};
use asrmark_align::{Interner, Symbol};

use super::graph::{Cut, Graph, Key};
use super::heard::Heard;
use super::{Forgiven, MOST_UNINTELLIGIBLE, are_few_enough};
use crate::compare::scan::pieces;

/// Parts of the hypothesis whose letters have a symbol.
#[derive(Clone, Copy, Default)]
struct Place {
    start: u32,
    length: u8,
    has_space: bool,
}

pub struct Index<'a> {
    graph: &'a Graph<'a>,
    heard: &'a Heard<'a>,
    forgiven: Forgiven,
    /// Grouped by symbol, and then in order.
    places: Vec<Place>,
    /// Where each symbol's places begin, and where the last one's end.
    groups: Vec<usize>,
}

impl<'a> Index<'a> {
    pub fn new(
        graph: &'a Graph,
        heard: &'a Heard,
        forgiven: Forgiven,
        interner: &Interner,
    ) -> Self {
        let found = find_places(graph, heard, forgiven, interner);
        let mut groups = vec![0; interner.count() + 1];
        found.iter().for_each(|&(symbol, _)| groups[symbol as usize] += 1);
        (1..groups.len()).for_each(|symbol| groups[symbol] += groups[symbol - 1]);
        let mut places = vec![Place::default(); found.len()];
        for &(symbol, place) in found.iter().rev() {
            groups[symbol as usize] -= 1;
            places[groups[symbol as usize]] = place;
        }
        Self { graph, heard, forgiven, places, groups }
    }

    /// The places of a symbol that start in `starts`.
    #[inline(always)]
    fn places(&self, symbol: Symbol, starts: Range<usize>) -> &[Place] {
        let all = &self.places[self.groups[symbol as usize]..self.groups[symbol as usize + 1]];
        let rest = &all[all.partition_point(|place| (place.start as usize) < starts.start)..];
        &rest[..rest.partition_point(|place| (place.start as usize) < starts.end)]
    }

    /// The parts that spell `key`, with spaces only where it allows them.
    #[inline(always)]
    fn spellings(&self, key: Key, starts: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let places = self.places(key.symbol, starts).iter();
        let allowed = places.filter(move |p| !p.has_space || self.allows_spaces(key, p.parts()));
        allowed.map(Place::parts)
    }

    fn allows_spaces(&self, key: Key, parts: Range<usize>) -> bool {
        let mut spaces =
            (parts.start + 1..parts.end).filter(|&at| self.heard.parts.is_word_edge(at));
        spaces.all(|at| {
            let before = self.heard.letters(parts.start..at);
            let mut cuts = pieces(key.text).scan(0, |length, piece| {
                *length += piece.len();
                Some(*length)
            });
            self.forgiven.compounds && self.heard.may_join_before(at)
                || self.forgiven.half_spaces && cuts.any(|cut| cut == before.len())
        })
    }

    /// Each run of a few words that starts in `starts`.
    #[cold]
    fn few_words(&self, starts: Range<usize>, mut found: impl FnMut(Span)) {
        let parts = &self.heard.parts;
        // Of spans that tie the first is taken, and the shortest leaves the most to be judged.
        for start in starts.rev() {
            let ends = start + 1..=parts.count().min(start + MAX_SPAN);
            let ends = ends.filter(|&end| parts.is_word_edge(end)).take(MOST_UNINTELLIGIBLE);
            ends.for_each(|end| found(Span { parts: start..end, is_equal: true }));
        }
    }

    /// The spans where a word's start, its end or both are right, and one word stands for the rest.
    fn partly_right(&self, cuts: &[Cut], starts: Range<usize>) -> Vec<Range<usize>> {
        let (parts, mut spans) = (&self.heard.parts, Vec::new());
        for (index, cut) in cuts.iter().enumerate() {
            for head in self.spellings(cut.head, starts.clone()) {
                for end in parts.word_ends(head.end) {
                    spans.push(head.start..end);
                    let later = cuts[index + 1..].iter();
                    let tails = later.flat_map(|later| self.spellings(later.tail, end..end + 1));
                    spans.extend(tails.map(|tail| head.start..tail.end));
                }
            }
            for tail in self.spellings(cut.tail, starts.start..starts.end + MAX_PARTS) {
                let wrong = parts.word_starts(tail.start).filter(|start| starts.contains(start));
                spans.extend(wrong.map(|start| start..tail.end));
            }
        }
        spans
    }
}

impl Matches for Index<'_> {
    fn count(&self, arc: usize) -> usize {
        if self.graph.labels[arc].is_unintelligible() {
            return self.heard.parts.count() * MOST_UNINTELLIGIBLE;
        }
        let symbol = self.graph.labels[arc].whole.symbol as usize;
        self.groups[symbol + 1] - self.groups[symbol]
    }

    #[inline(always)]
    fn spans(&self, arc: usize, starts: Range<usize>, mut found: impl FnMut(Span)) {
        let (kind, label) = (self.graph.arcs[arc].kind, &self.graph.labels[arc]);
        if kind == ArcKind::Empty {
            return;
        }
        if label.is_unintelligible() {
            return self.few_words(starts, found);
        }
        for place in self.places(label.whole.symbol, starts.clone()) {
            let parts = place.parts();
            if !place.has_space
                || kind == ArcKind::Word && self.allows_spaces(label.whole, parts.clone())
            {
                found(Span { parts, is_equal: true });
            }
        }
        if !label.cuts.is_empty() {
            for parts in self.partly_right(&self.graph.cuts[label.cuts.clone()], starts) {
                found(Span { parts, is_equal: false });
            }
        }
    }
}

impl Place {
    fn parts(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

/// Every run of parts whose letters have a symbol, in order of their starts.
fn find_places(
    graph: &Graph,
    heard: &Heard,
    forgiven: Forgiven,
    interner: &Interner,
) -> Vec<(Symbol, Place)> {
    let most_spaces = if forgiven.compounds { usize::MAX } else { graph.most_cuts };
    let count = heard.parts.count();
    let mut found = Vec::with_capacity(2 * count);
    for start in 0..count {
        let mut spaces = 0;
        for end in start + 1..=count {
            let letters = heard.letters(start..end);
            if spaces > most_spaces
                || spaces > 0 && letters.len() > graph.longest_word
                || !are_few_enough(end - start, letters)
            {
                break;
            }
            if let Some(symbol) = interner.find(letters.as_bytes()) {
                let length = (end - start) as u8;
                found.push((symbol, Place { start: start as u32, length, has_space: spaces > 0 }));
            }
            spaces += usize::from(heard.parts.is_word_edge(end));
        }
    }
    found
}
