//! A reference's alternatives, dealt to its words or segments.

use asrmark_types::Word;

use crate::compare::Piece;

/// The pieces that start in each word. `None` unless their first readings spell the words.
pub(super) fn by_word(pieces: &[Piece], words: &[Word]) -> Option<Vec<Vec<Piece>>> {
    let letters = |text: &str| text.split_whitespace().map(str::len).sum::<usize>();
    let ends = Vec::from_iter(words.iter().scan(0, |end, word| {
        *end += letters(&word.text);
        Some(*end)
    }));
    let (mut dealt, mut done) = (vec![Vec::new(); words.len()], 0);
    let mut deal = |piece: Piece, length: usize| {
        let word = ends.partition_point(|&end| end <= done).min(ends.len().checked_sub(1)?);
        done += length;
        dealt[word].push(piece);
        Some(())
    };
    for piece in pieces {
        match piece {
            Piece::Text(text) => {
                text.split_whitespace()
                    .try_for_each(|it| deal(Piece::Text(it.into()), it.len()))?;
            }
            Piece::Either(readings) => deal(piece.clone(), letters(readings.first()?))?,
            Piece::Unintelligible => deal(Piece::Unintelligible, 0)?,
        }
    }
    (ends.last() == Some(&done)).then_some(dealt)
}

/// The pieces with neighbouring texts as one, so that the rules see their words together.
pub(super) fn joined<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Vec<Piece> {
    let mut joined = Vec::new();
    for piece in pieces {
        match (joined.last_mut(), piece) {
            (Some(Piece::Text(text)), Piece::Text(next)) => asrmark_types::append_words(text, next),
            _ => joined.push(piece.clone()),
        }
    }
    joined
}
