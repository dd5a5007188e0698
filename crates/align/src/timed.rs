//! Edit distance where two symbols may match or substitute only if their times overlap.

use crate::{Symbol, threads};

/// Symbols, each with a start and an end. The times need not be in order, but the work is least
/// where they are.
pub struct Timed<'a> {
    symbols: &'a [Symbol],
    times: Vec<[f64; 2]>,
    /// For each place, the earliest start from there on and the latest end up to there. Both rise.
    bounds: Vec<[f64; 2]>,
}

/// A pair saves one error, and a match two. The low half counts the matches.
const SUBSTITUTION: u64 = 1 << 32;
const MATCH: u64 = 2 << 32 | 1;

impl<'a> Timed<'a> {
    pub fn new(symbols: &'a [Symbol], times: Vec<[f64; 2]>) -> Self {
        assert_eq!(symbols.len(), times.len(), "each symbol needs its times");
        let mut bounds = times.clone();
        for at in 1..bounds.len() {
            bounds[at][1] = bounds[at][1].max(bounds[at - 1][1]);
            let back = bounds.len() - 1 - at;
            bounds[back][0] = bounds[back][0].min(bounds[back + 1][0]);
        }
        Self { symbols, times, bounds }
    }

    /// The substitutions, deletions and insertions of a cheapest alignment with `hypothesis`.
    /// Times that only touch do not overlap.
    pub fn counts(&self, hypothesis: &Timed) -> [u64; 3] {
        let (rows, columns) = (self.symbols.len(), hypothesis.symbols.len());
        // The most saved with so many columns. Past its end, that is the same as at its end.
        let mut saved = vec![0];
        let (mut row, mut first, mut end) = (0, 0, 0);
        while row < rows {
            let [earliest, latest] = self.bounds[row];
            first += leading(&hypothesis.bounds[first..], |bound| bound[1] <= earliest);
            let Some(&[next_start, _]) = hypothesis.bounds.get(first) else { break };
            if latest <= next_start {
                row += leading(&self.bounds[row..], |bound| bound[1] <= next_start);
                continue;
            }
            end += leading(&hypothesis.bounds[end..], |bound| bound[0] < latest);
            saved.resize(end + 1, saved[saved.len() - 1]);
            let (symbol, [start_s, end_s]) = (self.symbols[row], self.times[row]);
            let (mut diagonal, mut left) = (saved[first], saved[first]);
            let others = hypothesis.symbols[first..end].iter().zip(&hypothesis.times[first..end]);
            for (cell, (&other, times)) in saved[first + 1..].iter_mut().zip(others) {
                let pair = if other == symbol { MATCH } else { SUBSTITUTION };
                let overlaps = (times[0] < end_s) & (times[1] > start_s);
                left = left.max(*cell).max(diagonal + pair * u64::from(overlaps));
                diagonal = std::mem::replace(cell, left);
            }
            row += 1;
            if row % 1024 == 0 {
                threads::stop_if_cancelled();
            }
        }
        let best = saved[saved.len() - 1];
        let matches = best % SUBSTITUTION;
        let substitutions = best / SUBSTITUTION - 2 * matches;
        let paired = matches + substitutions;
        [substitutions, rows as u64 - paired, columns as u64 - paired]
    }
}

/// How many bounds pass, where those that do come first. Mostly they are very few.
#[inline]
fn leading(bounds: &[[f64; 2]], passes: impl Fn(&[f64; 2]) -> bool) -> usize {
    const NEAR: usize = 4;
    match bounds.iter().take(NEAR).take_while(|bound| passes(bound)).count() {
        NEAR => bounds.partition_point(passes),
        near => near,
    }
}
