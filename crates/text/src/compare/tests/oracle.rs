//! The fewest word errors, by a full table and the rules taken literally.

use asrmark_align::lattice::MAX_PARTS;

use crate::compare::Piece;
use crate::rules::HALF_SPACE;

pub struct Oracle {
    /// The hypothesis's parts, each with whether a space comes before it.
    parts: Vec<(bool, String)>,
    compounds: bool,
}

impl Oracle {
    pub fn new(hypothesis: &str, compounds: bool) -> Self {
        let parts = |word: &str| -> Vec<_> {
            word.split(HALF_SPACE).enumerate().map(|(n, part)| (n == 0, part.to_owned())).collect()
        };
        Self { parts: hypothesis.split_whitespace().flat_map(parts).collect(), compounds }
    }

    pub fn errors(&self, reference: &[Piece]) -> u64 {
        let mut row = vec![u64::MAX / 2; self.parts.len() + 1];
        row[0] = 0;
        self.allow_insertions(&mut row);
        for piece in reference {
            let rows: Vec<_> = piece.readings().iter().map(|text| self.after(&row, text)).collect();
            row =
                (0..row.len()).map(|end| rows.iter().map(|row| row[end]).min().unwrap()).collect();
        }
        row[self.parts.len()]
    }

    fn after(&self, start: &[u64], text: &str) -> Vec<u64> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut rows = vec![start.to_vec()];
        for (index, word) in words.iter().enumerate() {
            let pieces: Vec<&str> = word.split(HALF_SPACE).collect();
            let mut row: Vec<u64> = rows[index].iter().map(|cost| cost + 1).collect();
            for (from, &before) in rows[index].iter().enumerate() {
                let mut reach = |ends: Vec<usize>, cost: u64| {
                    ends.into_iter().for_each(|end| row[end] = row[end].min(cost));
                };
                reach(self.spelled(&pieces, from, self.compounds), before);
                reach(self.one_error(&pieces, from), before + 1);
                let joinable = if self.compounds { MAX_PARTS } else { 1 };
                for (first, earlier) in rows.iter().enumerate().rev().take(joinable).skip(1) {
                    let joined = words[first..=index].concat().replace(HALF_SPACE, "");
                    reach(self.spelled(&[&joined], from, false), earlier[from]);
                }
            }
            self.allow_insertions(&mut row);
            rows.push(row);
        }
        rows.pop().unwrap()
    }

    /// The ends of: some first pieces spelled right, any one word, some last pieces spelled right.
    fn one_error(&self, pieces: &[&str], from: usize) -> Vec<usize> {
        let spelled = |pieces: &[&str], from| match pieces {
            [] => vec![from],
            _ => self.spelled(pieces, from, self.compounds),
        };
        let mut ends = Vec::new();
        for head in 0..pieces.len() {
            for wrong_end in spelled(&pieces[..head], from).into_iter().flat_map(|at| self.word(at))
            {
                ends.extend(
                    (head + 1..=pieces.len()).flat_map(|tail| spelled(&pieces[tail..], wrong_end)),
                );
            }
        }
        ends
    }

    /// The end of the parts that spell `pieces`, if any do.
    fn spelled(&self, pieces: &[&str], from: usize, any_spaces: bool) -> Vec<usize> {
        if !pieces[0].starts_with(self.parts.get(from).and_then(|p| p.1.get(..1)).unwrap_or(" ")) {
            return Vec::new();
        }
        let (wanted, mut letters) = (pieces.concat(), String::new());
        for (at, (after_space, part)) in self.parts.iter().enumerate().skip(from).take(MAX_PARTS) {
            let at_cut = (0..pieces.len()).any(|cut| pieces[..cut].concat() == letters);
            letters += part;
            if *after_space && !at_cut && !any_spaces || !wanted.starts_with(&letters) {
                break;
            }
            if letters == wanted {
                return vec![at + 1];
            }
        }
        Vec::new()
    }

    /// Where one word from this part may end.
    fn word(&self, from: usize) -> impl Iterator<Item = usize> {
        (from..self.parts.len())
            .take_while(move |&at| at == from || !self.parts[at].0)
            .map(|at| at + 1)
    }

    fn allow_insertions(&self, row: &mut [u64]) {
        for from in 0..self.parts.len() {
            self.word(from).for_each(|end| row[end] = row[end].min(row[from] + 1));
        }
    }
}
