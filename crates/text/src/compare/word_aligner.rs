//! The quickest way to align the words of a pair that gives its fewest errors.

use std::ops::Range;

use asrmark_align::{EditKind, Interner, ThreadAligner};

use super::compounds::Compounds;
use super::flexible::{self, Forgiven};
use super::plain::count_word_errors;
use super::scan::{half_spaces, pieces};
use super::{Counts, OnEdit, Piece, cuts};
use crate::rules::HALF_SPACE;

pub struct WordAligner {
    pub forgiven: Forgiven,
    pub aligner: ThreadAligner,
    /// Set where the counts may be others if compounds are not forgiven.
    pub compounds_matter: bool,
    interner: Interner,
    compounds: Compounds,
}

/// A piece of the reference, or a part of one that is plain text.
#[derive(Clone, Copy)]
enum Stretch<'a> {
    Text(&'a str),
    Readings(&'a [String]),
}

impl<'a> Stretch<'a> {
    fn of(piece: &'a Piece) -> Self {
        match piece {
            Piece::Text(text) => Self::Text(text),
            other => Self::Readings(other.readings()),
        }
    }

    fn readings(self) -> impl ExactSizeIterator<Item = &'a str> {
        let count = if let Self::Readings(readings) = self { readings.len() } else { 1 };
        (0..count).map(move |at| match self {
            Self::Text(text) => text,
            Self::Readings(readings) => &readings[at],
        })
    }
}

impl WordAligner {
    pub fn new(forgiven: Forgiven) -> Self {
        let (interner, compounds) = Default::default();
        Self {
            forgiven,
            aligner: ThreadAligner::take(),
            compounds_matter: false,
            interner,
            compounds,
        }
    }

    /// `reference` is the first reading of its `pieces`, which are none if it has no other.
    pub fn count(
        &mut self,
        reference: &str,
        pieces: &[Piece],
        hypothesis: &str,
        on_edit: Option<OnEdit>,
    ) -> Counts {
        if !cuts::is_long(reference, hypothesis) {
            return match pieces {
                [] => self.whole(&[Stretch::Text(reference)], hypothesis, on_edit),
                _ => {
                    self.whole(&Vec::from_iter(pieces.iter().map(Stretch::of)), hypothesis, on_edit)
                }
            };
        }
        let is_plain = pieces.is_empty() && !self.has_half_spaces(reference, hypothesis);
        if is_plain && !self.forgiven.compounds {
            return count_word_errors(&mut self.aligner, reference, hypothesis, on_edit);
        }
        self.compounds_matter |= is_plain;
        self.between_cuts([reference, hypothesis], pieces, on_edit)
    }

    fn has_half_spaces(&self, reference: &str, hypothesis: &str) -> bool {
        self.forgiven.half_spaces
            && half_spaces(reference).chain(half_spaces(hypothesis)).next().is_some()
    }

    fn between_cuts(
        &mut self,
        texts: [&str; 2],
        pieces: &[Piece],
        mut on_edit: Option<OnEdit>,
    ) -> Counts {
        let placed = place(pieces);
        let is_inside_text = |at: usize| {
            let piece = placed.get(placed.partition_point(|(place, _)| place.end <= at));
            piece.is_some_and(|(place, piece)| place.start < at && matches!(piece, Piece::Text(_)))
        };
        let cuts =
            cuts::find(&mut self.aligner, texts, |at| pieces.is_empty() || is_inside_text(at));
        let (mut counts, mut stretches, mut rest) = (Counts::default(), Vec::new(), &placed[..]);
        for (number, &[from, to]) in cuts.array_windows().enumerate() {
            let [said, heard] = cuts::between(texts, from, to);
            let is_last = number + 2 == cuts.len();
            stretches.clear();
            stretches.extend(pieces.is_empty().then_some(Stretch::Text(said)));
            while let Some((place, piece)) = rest.first() {
                let part = place.start.max(from[0])..place.end.min(to[0]);
                stretches.push(match piece {
                    Piece::Text(_) => Stretch::Text(texts[0][part].trim_matches(' ')),
                    other => Stretch::of(other),
                });
                if place.end > to[0] && !is_last {
                    break;
                }
                rest = &rest[1..];
            }
            counts += self.whole(&stretches, heard, on_edit.as_mut().map(|each| *each as OnEdit));
        }
        counts
    }

    fn whole(
        &mut self,
        reference: &[Stretch],
        hypothesis: &str,
        mut on_edit: Option<OnEdit>,
    ) -> Counts {
        if let &[Stretch::Text(said)] = reference {
            if said == hypothesis {
                return count_word_errors(&mut self.aligner, said, hypothesis, on_edit);
            }
            if !self.has_half_spaces(said, hypothesis) {
                if !(self.forgiven.compounds && self.compounds.may_be_in(said, hypothesis)) {
                    return count_word_errors(&mut self.aligner, said, hypothesis, on_edit);
                }
                self.compounds_matter = true;
            }
        }
        let (mut counts, readings) = (Counts::default(), reference.iter().map(|it| it.readings()));
        flexible::align(
            readings,
            hypothesis,
            self.forgiven,
            &mut self.interner,
            |kind, said, heard| {
                if !is_unjudged(kind, said) {
                    counts.record(kind);
                    self.compounds_matter =
                        self.compounds_matter || may_be_compound(kind, said, heard);
                }
                on_edit.iter_mut().for_each(|on_edit| on_edit(kind, said, heard));
            },
        );
        counts
    }
}

/// Each piece, with the bytes of its first reading in the text that those make.
fn place(pieces: &[Piece]) -> Vec<(Range<usize>, &Piece)> {
    let mut end = 0;
    let place = |piece| {
        let length = Piece::readings(piece).first().map_or(0, String::len);
        let start = end + usize::from(end > 0 && length > 0);
        end = start + length;
        (start..end, piece)
    };
    pieces.iter().map(place).collect()
}

/// Whether an edit is of words that stand where the reference is unintelligible.
pub fn is_unjudged(kind: EditKind, said: &str) -> bool {
    kind == EditKind::Equal && said.is_empty()
}

/// False only if half-spaces alone would allow this edit.
fn may_be_compound(kind: EditKind, said: &str, heard: &str) -> bool {
    match kind {
        EditKind::Equal if said == heard => false,
        EditKind::Equal if heard.contains(' ') => !pieces(said).eq(heard.split([' ', HALF_SPACE])),
        EditKind::Equal => heard.is_empty(),
        _ => heard.contains(' ') && heard.split([' ', HALF_SPACE]).count() > 2,
    }
}
