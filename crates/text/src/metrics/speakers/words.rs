//! cpWER and tcpWER.

use std::cmp::{max_by_key, min_by_key};

use asrmark_align::all_pairs::distances;
use asrmark_align::assignment::best_pairs;
use asrmark_align::timed::Timed;
use asrmark_align::{Interner, Symbol, ThreadAligner};

use super::Attributed;
use super::respelt::respell;
use super::streams::{Stream, Streams};
use crate::compare::scan::{half_spaces, words};
use crate::compare::{Comparer, Counts, Metrics};
use crate::rules::{HALF_SPACE, Rules};

/// What the rules forgive only in context, such as a split compound, is slow to find. Speakers who
/// say more than this are paired without it, and their errors are then counted with it.
const MOST_WORDS_PAIRED_IN_FULL: usize = 100;

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Word,
    Character,
}

/// The errors between each speaker's joined words and those of their partner.
pub fn cpwer(rules: &Rules, unit: Unit, reference: &Streams, hypothesis: &Streams) -> Attributed {
    let mut coder = Coder::new(rules, unit);
    let [said, heard] = [reference, hypothesis].map(|side| coder.side(side));
    let [rows, columns] =
        [&said, &heard].map(|side| Vec::from_iter(side.iter().map(Vec::as_slice)));
    let errors = distances(&rows, &columns, coder.interner.count());
    let (mut aligner, mut comparer) = (ThreadAligner::take(), Comparer::new(rules));
    let call = Call { rules, unit, reference, hypothesis, said: &said, heard: &heard };
    call.pair(errors, |row, column| {
        let (own, other) = (&reference.0[row], &hypothesis.0[column]);
        if call.is_flexible(row) {
            return call.count_in_full(&mut comparer, own, &other.text);
        }
        let alignment = aligner.align(|left, right| {
            left.extend(&said[row]);
            right.extend(&heard[column]);
        });
        counts(alignment.counts(), said[row].len())
    })
}

/// As [`cpwer`], of [`Streams::timed`], but two words are paired only where the middle of the
/// hypothesis's is less than `collar_s` from the reference's.
pub fn tcpwer(
    rules: &Rules,
    unit: Unit,
    reference: &Streams,
    hypothesis: &Streams,
    collar_s: f64,
) -> Attributed {
    let mut coder = Coder::new(rules, unit);
    let [said, heard] = [reference, hypothesis].map(|side| coder.side(side));
    let rows = reference.0.iter().zip(&said).map(|(stream, own)| coder.timed(stream, own, None));
    let rows = Vec::from_iter(rows);
    let columns = hypothesis.0.iter().zip(&heard);
    let columns = Vec::from_iter(columns.map(|(it, own)| coder.timed(it, own, Some(collar_s))));
    let against_all = |row: &Timed| Vec::from_iter(columns.iter().map(|column| row.counts(column)));
    let plain = Vec::from_iter(rows.iter().map(against_all));
    let total = |edits: &[u64; 3]| edits.iter().sum::<u64>() as usize;
    let errors = plain.iter().map(|row| row.iter().map(total).collect()).collect();
    let mut comparer = Comparer::new(rules);
    let call = Call { rules, unit, reference, hypothesis, said: &said, heard: &heard };
    call.pair(errors, |row, column| {
        let plain = counts(plain[row][column], said[row].len());
        if !call.is_flexible(row) {
            return plain;
        }
        let ([own, other], untimed) =
            respell(&mut comparer, unit, &reference.0[row], &hypothesis.0[column]);
        let [left, right] = [&own, &other].map(|stream| coder.symbols(&stream.text));
        let timed = coder.timed(&other, &right, Some(collar_s));
        let respelt = counts(coder.timed(&own, &left, None).counts(&timed), left.len());
        // The spelling was chosen without regard to time, so it may be no gain. Nor may words that
        // were joined to match one word gain by standing for another.
        max_by_key(min_by_key(respelt, plain, Counts::errors), untimed, Counts::errors)
    })
}

fn counts([substitutions, deletions, insertions]: [u64; 3], reference: usize) -> Counts {
    Counts { substitutions, deletions, insertions, reference: reference as u64 }
}

struct Call<'a> {
    rules: &'a Rules,
    unit: Unit,
    reference: &'a Streams,
    hypothesis: &'a Streams,
    said: &'a [Vec<Symbol>],
    heard: &'a [Vec<Symbol>],
}

impl Call<'_> {
    /// `errors` are those of every pair, symbol by symbol. `count` gives one pair's in full.
    fn pair(
        &self,
        errors: Vec<Vec<usize>>,
        mut count: impl FnMut(usize, usize) -> Counts,
    ) -> Attributed {
        let mut comparer = Comparer::new(self.rules);
        let unheard = |(stream, symbols): (&Stream, &Vec<Symbol>)| match stream.has_readings() {
            true => self.count_in_full(&mut comparer, stream, ""),
            false => counts([0, symbols.len() as u64, 0], symbols.len()),
        };
        let mut by_row = Vec::from_iter(self.reference.0.iter().zip(self.said).map(unheard));
        let mut gain = |row: usize, column: usize| {
            let (said, heard) = (self.said[row].len(), self.heard[column].len());
            match self.is_flexible(row) && said.max(heard) <= MOST_WORDS_PAIRED_IN_FULL {
                true => {
                    (by_row[row].errors() + heard as u64) as i64
                        - count(row, column).errors() as i64
                }
                false => (said + heard - errors[row][column]) as i64,
            }
        };
        let columns = 0..self.hypothesis.0.len();
        let gains =
            (0..self.said.len()).map(|row| columns.clone().map(|it| gain(row, it)).collect());
        let gains: Vec<Vec<i64>> = gains.collect();
        let mut pairs = best_pairs(&gains);
        let mut inserted: usize = self.heard.iter().map(Vec::len).sum();
        for &(row, column) in &pairs {
            by_row[row] = count(row, column);
            inserted -= self.heard[column].len();
        }
        pairs.retain(|&(row, column)| gains[row][column] > 0);
        let counts = by_row.into_iter().sum::<Counts>() + counts([0, 0, inserted as u64], 0);
        Attributed { counts, pairs }
    }

    /// Whether this speaker's errors may be fewer than those counted symbol by symbol.
    fn is_flexible(&self, row: usize) -> bool {
        let forgives_spacing = self.rules.flexible_half_space() || self.rules.joins_compounds();
        self.reference.0[row].has_readings() || self.unit == Unit::Word && forgives_spacing
    }

    fn count_in_full(&self, comparer: &mut Comparer, said: &Stream, heard: &str) -> Counts {
        let metrics = if self.unit == Unit::Word { Metrics::WER } else { Metrics::CER };
        let scored = said.with_prepared(|said| comparer.count(said, heard, metrics));
        scored.words.or(scored.chars).unwrap_or_default()
    }
}

/// Numbers the words or characters of one recording.
struct Coder {
    interner: Interner,
    unit: Unit,
    drops_half_spaces: bool,
}

impl Coder {
    fn new(rules: &Rules, unit: Unit) -> Self {
        Self { interner: Interner::default(), unit, drops_half_spaces: rules.flexible_half_space() }
    }

    fn side(&mut self, side: &Streams) -> Vec<Vec<Symbol>> {
        side.0.iter().map(|stream| self.symbols(&stream.text)).collect()
    }

    fn symbols(&mut self, text: &str) -> Vec<Symbol> {
        let is_changed = self.drops_half_spaces && half_spaces(text).next().is_some();
        let text = if is_changed { &text.replace(HALF_SPACE, "") } else { text };
        let intern = |unit: &str| self.interner.intern(unit.as_bytes());
        match self.unit {
            Unit::Word => words(text).map(intern).collect(),
            Unit::Character => text.matches(|letter| letter != ' ').map(intern).collect(),
        }
    }

    /// With a collar, each symbol is its middle, widened by that on each side.
    fn timed<'a>(
        &self,
        stream: &Stream,
        symbols: &'a [Symbol],
        collar_s: Option<f64>,
    ) -> Timed<'a> {
        let mut times_s = match self.unit {
            Unit::Word => stream.times_s.clone(),
            Unit::Character => self.times_of_characters(stream),
        };
        for times in &mut times_s {
            let middle_s = (times[0] + times[1]) / 2.0;
            *times = match collar_s {
                _ if middle_s.is_nan() => [f64::INFINITY, f64::NEG_INFINITY],
                Some(collar_s) => [middle_s - collar_s, middle_s + collar_s],
                None => *times,
            };
        }
        Timed::new(symbols, times_s)
    }

    fn times_of_characters(&self, stream: &Stream) -> Vec<[f64; 2]> {
        let is_counted = |&letter: &char| !(self.drops_half_spaces && letter == HALF_SPACE);
        let shares =
            words(&stream.text).zip(&stream.times_s).flat_map(|(word, &[start_s, end_s])| {
                let letters = word.chars().filter(is_counted).count();
                let at = move |letter: usize| {
                    start_s + (end_s - start_s) * letter as f64 / letters as f64
                };
                (0..letters).map(move |letter| [at(letter), at(letter + 1)])
            });
        shares.collect()
    }
}
