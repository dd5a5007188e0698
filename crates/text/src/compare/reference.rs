//! References, which may offer several readings.

use asrmark_types::append_words;

use crate::rules::Rules;

/// A stretch of a reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// Any one of these is right. An empty one makes the piece optional.
    Either(Vec<String>),
}

impl Piece {
    pub(super) fn readings(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Either(readings) => readings,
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
#[derive(Clone, Debug, Default)]
pub struct Prepared {
    text: String,
    /// Empty where there is only one reading.
    pub(super) pieces: Vec<Piece>,
}

impl Prepared {
    pub fn new(rules: &Rules, reference: Reference) -> Self {
        match reference {
            Reference::Plain(text) => Self { text: rules.normalize(text), pieces: Vec::new() },
            Reference::Pieces(pieces) => Self::from_pieces(rules, pieces),
        }
    }

    /// The normalised text, with the first of any alternatives.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn from_pieces(rules: &Rules, written: &[Piece]) -> Self {
        let (mut text, mut pieces) = (String::new(), Vec::new());
        let is_text = |piece: &Piece| matches!(piece, Piece::Text(_));
        // Neighbouring texts are normalised as one, since a rule may span words.
        for stretch in written.chunk_by(|a, b| is_text(a) && is_text(b)) {
            let readings = match stretch {
                [Piece::Either(readings)] => distinct(readings.iter().map(|r| rules.normalize(r))),
                texts => {
                    let mut whole = String::new();
                    texts
                        .iter()
                        .flat_map(Piece::readings)
                        .for_each(|t| append_words(&mut whole, t));
                    vec![rules.normalize(&whole)]
                }
            };
            let Some(first) = readings.first() else { continue };
            append_words(&mut text, first);
            match pieces.last_mut() {
                _ if readings.len() > 1 => pieces.push(Piece::Either(readings)),
                Some(Piece::Text(before)) => append_words(before, first),
                _ => pieces.push(Piece::Text(first.clone())),
            }
        }
        if pieces.iter().all(is_text) {
            pieces.clear();
        }
        Self { text, pieces }
    }
}

fn distinct(readings: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = foldhash::HashSet::default();
    readings.filter(|reading| seen.insert(reading.clone())).collect()
}
