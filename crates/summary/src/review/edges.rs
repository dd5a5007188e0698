//! Moves an item's edges to the words that the person heard.
//!
//! Word times are often early or late, so a clip holds a few words of the next item and lacks some
//! of its own. Left alone, each of those would be an error of every engine.

use super::words::{Slots, Words};

/// The furthest that an edge moves.
const MOST_WORDS: isize = 12;
/// An edge stays where this many words next to it are the answer's.
const SURE_WORDS: usize = 2;

/// One engine's text of an item and of its neighbours.
pub struct Around<'a> {
    words: Words<'a>,
    /// The item's first word, and the one after its last.
    edges: [usize; 2],
}

impl<'a> Around<'a> {
    /// `own` are the item's bytes in `text`.
    pub fn of(text: &'a str, own: [usize; 2]) -> Self {
        let words = Words::of(text);
        Self { edges: own.map(|byte| words.before(byte)), words }
    }

    /// The edges, with the start (side 0) or the end (1) moved inwards by this many words.
    fn moved(&self, side: usize, inwards: isize) -> Option<[usize; 2]> {
        let mut edges = self.edges;
        edges[side] = edges[side].checked_add_signed([inwards, -inwards][side])?;
        (edges[0] <= edges[1] && edges[1] <= self.words.keys.len()).then_some(edges)
    }

    /// The shortest move that fits the answer best. `None` if the two have little in common.
    fn best_move(&self, side: usize, said: &[String]) -> Option<isize> {
        let keys = |[start, end]: [usize; 2]| &self.words.keys[start..end];
        let outer =
            |keys: &[String]| [keys.first_chunk::<SURE_WORDS>(), keys.last_chunk()][side].cloned();
        if outer(said).is_some_and(|words| Some(words) == outer(keys(self.edges))) {
            return Some(0);
        }
        let fit = |by| Some((Slots::of(said, keys(self.moved(side, by)?)).differences(), by));
        let fits = (-MOST_WORDS..=MOST_WORDS).filter_map(fit);
        let (differences, by) = fits.min_by_key(|&(differences, by)| (differences, by.abs()))?;
        (2 * differences < said.len()).then_some(by)
    }
}

/// Each engine's text of the item. Only an edge that `is_cut` moves, and one engine's at most
/// `slack` words further than the others'.
pub fn fitted<'a>(
    said: &str,
    mut heard: Vec<Around<'a>>,
    is_cut: [bool; 2],
    slack: isize,
) -> Vec<&'a str> {
    let said = Words::of(said).keys;
    for side in (0..2).filter(|&side| is_cut[side]) {
        let own = Vec::from_iter(heard.iter().map(|text| text.best_move(side, &said)));
        let mut all = Vec::from_iter(own.iter().flatten().copied());
        all.sort_unstable();
        let Some(&middle) = all.get(all.len() / 2) else { continue };
        // Words that only some engines have at an edge are their errors, and no sign of the times.
        let shared = if all[0] > 0 { middle } else { middle.min(0) };
        let most = shared + slack * shared.signum();
        for (text, own) in heard.iter_mut().zip(own) {
            let by = own.unwrap_or(shared).clamp(most.min(0), most.max(0));
            text.edges = text.moved(side, by).unwrap_or(text.edges);
        }
    }
    heard.iter().map(|text| text.words.written(text.edges[0]..text.edges[1])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bars mark the item in each text.
    fn fit(said: &str, heard: &[&str], is_cut: [bool; 2]) -> Vec<String> {
        let plain = Vec::from_iter(heard.iter().map(|text| text.replace('|', "")));
        let own = |text: &str| [text.find('|').unwrap(), text.rfind('|').unwrap() - 1];
        let around = plain.iter().zip(heard).map(|(plain, text)| Around::of(plain, own(text)));
        fitted(said, around.collect(), is_cut, 0).iter().map(|text| text.trim().into()).collect()
    }

    #[test]
    fn edges_follow_the_answer() {
        let heard = ["a b |c d e f g h |i j", "a b |c d e x g h |i j", "||"];
        assert_eq!(fit("d e f g h i", &heard, [true; 2]), ["d e f g h i", "d e x g h i", ""]);
        assert_eq!(fit("b c d e f g", &heard, [true; 2]), ["b c d e f g", "b c d e x g", ""]);
    }

    #[test]
    fn invented_words_stay() {
        let (right, invents) = ("a |b c d e f |g", "a |b c d e f thanks |g");
        assert_eq!(fit("b c d e f", &[invents, invents, right], [true; 2])[0], "b c d e f thanks");
        assert_eq!(fit("b c d e f", &[invents], [true, false]), ["b c d e f thanks"]);
        assert_eq!(fit("", &[right, right], [true; 2]), ["b c d e f"; 2]);
    }
}
