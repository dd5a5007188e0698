//! Where to cut a long pair, since a flexible alignment takes time in the square of its length.
//!
//! A plain alignment, which is quick, shows where the texts agree for many words in a row. No other
//! spacing or reading gains by leaving such a run, so the stretches between them are aligned apart.

use asrmark_align::{Aligner, EditKind};

use super::letters::Letters;
use super::scan::{count_words, offset_in, words};

/// A pair of up to about a thousand words a side is aligned whole.
const MOST_CELLS: usize = 1 << 20;
/// Texts that agree nowhere are cut only past four thousand, since any cut may cost an error.
const MOST_CELLS_UNCUT: usize = 1 << 24;
/// What must be equal on each side of a cut.
const EQUAL_WORDS: usize = 4;
const EQUAL_LETTERS: usize = 12;
/// How far apart cuts are where they could be anywhere.
const STEP: usize = 192;

/// The start of a word in the reference and in the hypothesis, in bytes.
pub type Cut = [usize; 2];

pub fn is_long(reference: &str, hypothesis: &str) -> bool {
    reference.len().saturating_mul(hypothesis.len()) > MOST_CELLS
        && count_words(reference).saturating_mul(count_words(hypothesis)) > MOST_CELLS
}

/// The texts between two cuts.
pub fn between([reference, hypothesis]: [&str; 2], from: Cut, to: Cut) -> [&str; 2] {
    [&reference[from[0]..to[0]], &hypothesis[from[1]..to[1]]].map(|text| text.trim_end_matches(' '))
}

/// Cuts in order, from the start to the end, at places of the reference that are `allowed`.
pub fn find(aligner: &mut Aligner, texts: [&str; 2], allowed: impl Fn(usize) -> bool) -> Vec<Cut> {
    let mut cuts = vec![[0, 0], texts.map(str::len)];
    for way in [in_equal_words, in_equal_letters, along_plain_alignment] {
        let mut finer = vec![[0, 0]];
        for &[from, to] in cuts.array_windows() {
            let [said, heard] = between(texts, from, to);
            if is_long(said, heard) {
                let found = way(aligner, said, heard).into_iter();
                let found = found.map(|cut| [from[0] + cut[0], from[1] + cut[1]]);
                finer.extend(found.filter(|cut| allowed(cut[0])));
            }
            finer.push(to);
        }
        cuts = finer;
    }
    cuts
}

/// Where each word starts, and then where the text ends.
fn starts(text: &str) -> Vec<usize> {
    words(text).map(|word| offset_in(text, word)).chain([text.len()]).collect()
}

fn in_equal_words(aligner: &mut Aligner, reference: &str, hypothesis: &str) -> Vec<Cut> {
    let (said, heard, mut cuts) = (starts(reference), starts(hypothesis), Vec::new());
    for run in aligner.align_words_any(words(reference), words(hypothesis)).runs() {
        if run.kind == EditKind::Equal && run.reference.len() >= 2 * EQUAL_WORDS {
            let last = run.reference.len() - EQUAL_WORDS;
            let cut = |at| [said[run.reference.start + at], heard[run.hypothesis.start + at]];
            cuts.extend((EQUAL_WORDS..last).step_by(STEP / 8).chain([last]).map(cut));
        }
    }
    cuts
}

/// For texts that differ throughout in their spacing, and so have few words in common.
fn in_equal_letters(aligner: &mut Aligner, reference: &str, hypothesis: &str) -> Vec<Cut> {
    let letters = Letters { skip_half_spaces: true };
    let Some(alignment) = aligner.align_any(letters.count(reference) / 3, |said, heard| {
        letters.decode(reference, said);
        letters.decode(hypothesis, heard);
    }) else {
        return Vec::new();
    };
    // Each word's start, in letters and in bytes.
    let [said, heard] = [reference, hypothesis].map(|text| {
        let place = |before: &mut usize, word| {
            let start = std::mem::replace(before, *before + letters.count(word));
            Some((start, offset_in(text, word)))
        };
        words(text).scan(0, place).collect::<Vec<_>>()
    });
    let (mut cuts, mut next) = (Vec::new(), 0);
    for run in alignment.runs().filter(|run| run.kind == EditKind::Equal) {
        let first = said.partition_point(|&(at, _)| at < run.reference.start + EQUAL_LETTERS);
        let inside =
            said[first..].iter().take_while(|(at, _)| at + EQUAL_LETTERS <= run.reference.end);
        for &(at, byte) in inside {
            let opposite = at - run.reference.start + run.hypothesis.start;
            if at >= next
                && let Ok(word) = heard.binary_search_by_key(&opposite, |&(at, _)| at)
            {
                cuts.push([byte, heard[word].1]);
                next = at + STEP;
            }
        }
    }
    cuts
}

/// For texts that agree nowhere. The errors are then at most those of the plain alignment.
fn along_plain_alignment(aligner: &mut Aligner, reference: &str, hypothesis: &str) -> Vec<Cut> {
    let (said, heard) = (starts(reference), starts(hypothesis));
    if said.len().saturating_mul(heard.len()) <= MOST_CELLS_UNCUT {
        return Vec::new();
    }
    let runs = aligner.align_words_any(words(reference), words(hypothesis)).runs();
    let path = runs.flat_map(|run| {
        let (rows, columns) = (run.reference, run.hypothesis);
        (0..rows.len().max(columns.len()))
            .map(move |at| [rows.end.min(rows.start + at), columns.end.min(columns.start + at)])
    });
    path.step_by(STEP).skip(1).map(|[row, column]| [said[row], heard[column]]).collect()
}
