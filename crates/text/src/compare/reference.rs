//! References, which may offer several readings.

use std::borrow::Cow;

use asrmark_types::append_words;

use super::neighbours::widen_alternatives;
use crate::rules::Rules;

/// A stretch of a reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// Any one of these is right. An empty one makes the piece optional.
    Either(Vec<String>),
    /// Speech that was not made out. It matches a few words or none, and counts as no word.
    Unintelligible,
}

impl Piece {
    pub(super) fn readings(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Either(readings) => readings,
            Self::Unintelligible => &[],
        }
    }
}

/// A reference as it was written.
#[derive(Clone, Copy, Debug)]
pub enum Reference<'a> {
    Plain(&'a str),
    Pieces(&'a [Piece]),
}

/// A normalised reference, ready to be compared with any number of hypotheses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prepared {
    text: String,
    /// Empty where there is only one reading.
    pub(super) pieces: Vec<Piece>,
}

impl Prepared {
    pub fn new(rules: &Rules, reference: Reference) -> Self {
        match reference {
            Reference::Plain(text) if rules.unintelligible(text).next().is_some() => {
                Self::from_pieces(rules, &[Piece::Text(text.to_owned())])
            }
            Reference::Plain(text) => Self::plain(rules.normalize(text)),
            Reference::Pieces(pieces) => Self::from_pieces(rules, pieces),
        }
    }

    /// The reference, and the hypothesis normalised beside it.
    pub fn with_hypothesis(
        rules: &Rules,
        reference: Reference,
        hypothesis: &str,
    ) -> (Self, String) {
        let prepared = Self::new(rules, reference);
        let raw = match reference {
            Reference::Plain(raw) => Cow::Borrowed(raw),
            Reference::Pieces(_) => Self::new(&rules.for_spelling(), reference).text.into(),
        };
        let heard = rules.normalize_beside([&raw, &prepared.text], hypothesis);
        (prepared, heard)
    }

    /// Of a text that is normalised already.
    pub fn plain(text: String) -> Self {
        Self { text, pieces: Vec::new() }
    }

    /// The normalised text, with the first of any alternatives.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds a text that was normalised on its own.
    pub(crate) fn append(&mut self, next: Self) {
        if self.pieces.is_empty() && next.pieces.is_empty() {
            return append_words(&mut self.text, &next.text);
        }
        if self.pieces.is_empty() {
            self.pieces.push(Piece::Text(self.text.clone()));
        }
        if next.pieces.is_empty() {
            return self.push(vec![next.text]);
        }
        for piece in next.pieces {
            match piece {
                Piece::Text(text) => self.push(vec![text]),
                Piece::Either(readings) => self.push(readings),
                Piece::Unintelligible => self.pieces.push(piece),
            }
        }
    }

    fn from_pieces(rules: &Rules, written: &[Piece]) -> Self {
        let mut prepared = Self::default();
        for piece in widen_alternatives(rules, written) {
            match piece {
                Piece::Either(readings) => {
                    prepared.push(distinct(readings.iter().map(|r| rules.normalize(r))));
                }
                Piece::Unintelligible => prepared.pieces.push(Piece::Unintelligible),
                Piece::Text(text) => prepared.push_written(rules, &text),
            }
        }
        if prepared.pieces.iter().all(|piece| matches!(piece, Piece::Text(_))) {
            prepared.pieces.clear();
        }
        prepared
    }

    fn push_written(&mut self, rules: &Rules, written: &str) {
        let mut done = 0;
        for marker in rules.unintelligible(written) {
            self.push(vec![rules.normalize(&written[done..marker.start])]);
            self.pieces.push(Piece::Unintelligible);
            done = marker.end;
        }
        self.push(vec![rules.normalize(&written[done..])]);
    }

    fn push(&mut self, readings: Vec<String>) {
        let Some(first) = readings.first() else { return };
        append_words(&mut self.text, first);
        match self.pieces.last_mut() {
            _ if readings.len() > 1 => self.pieces.push(Piece::Either(readings)),
            Some(Piece::Text(before)) => append_words(before, first),
            _ => self.pieces.push(Piece::Text(first.clone())),
        }
    }
}

fn distinct(readings: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = foldhash::HashSet::default();
    readings.filter(|reading| seen.insert(reading.clone())).collect()
}
