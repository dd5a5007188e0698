//! The times of the words that were heard right.

use std::ops::Range;

use asrmark_types::{Word, append_words};

use super::Aligned;
use super::aligned::Side;
use crate::compare::Counts;
use crate::languages::is_unspaced;
use crate::rules::Rules;

/// The most that a start or an end counts, so that a few words matched far away decide nothing.
pub const MOST_MS: u64 = 1000;
/// In a script without spaces, anything longer is a phrase.
const MOST_UNSPACED_LETTERS: usize = 6;

/// Whether most words have times of their own. Those of a longer segment have none, and a segment or
/// two of one word are a short recording's bounds.
pub fn are_timed(words: &[Word]) -> bool {
    let timed = words.iter().filter(|word| times(word).is_some()).count();
    let is_word_by_word = timed > 2 || words.iter().any(|word| !word.is_segment);
    is_word_by_word && 2 * timed > words.iter().map(|word| length(&word.text)).sum()
}

/// In words.
pub fn length(text: &str) -> usize {
    let words = text.split_whitespace().count();
    match is_unspaced(text) {
        true => words.max(text.chars().count().div_ceil(MOST_UNSPACED_LETTERS)),
        false => words,
    }
}

fn times(word: &Word) -> Option<[f64; 2]> {
    Some([word.start_s?, word.end_s?]).filter(|_| length(&word.text) == 1)
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Judged {
    /// In milliseconds, with [`MOST_MS`] in `reference` for each start and end of a matched word.
    /// Substitutions are the errors, and deletions the times that are missing.
    pub counts: Counts,
    /// How far off each match's start and end are.
    pub errors_ms: Vec<[u32; 2]>,
    /// The reference's timed words that are in those matches, and all of them.
    pub matched: u64,
    pub words: u64,
}

/// With no word in the hypothesis, every timed word of the reference is a deletion.
pub fn judge(rules: &Rules, reference: &[Word], hypothesis: &[Word]) -> Judged {
    let Matches { matches, spoken } = Matches::of(rules, reference, hypothesis);
    let words = spoken.iter().filter(|&&word| times(&reference[word]).is_some()).count() as u64;
    let mut judged = Judged { words, ..Judged::default() };
    if hypothesis.is_empty() {
        judged.counts = Counts {
            deletions: 2 * MOST_MS * words,
            reference: 2 * MOST_MS * words,
            ..Counts::default()
        };
    }
    let extent = |words: &[Word]| Some([times(words.first()?)?[0], times(words.last()?)?[1]]);
    for [said, heard] in matches {
        let Some(truth) = extent(&reference[said.clone()]) else { continue };
        judged.counts.reference += 2 * MOST_MS;
        let Some(given) = extent(&hypothesis[heard]) else {
            judged.counts.deletions += 2 * MOST_MS;
            continue;
        };
        let errors = [0, 1].map(|end| (1000.0 * (given[end] - truth[end]).abs()).round() as u32);
        judged.counts.substitutions += errors.iter().map(|&ms| MOST_MS.min(ms.into())).sum::<u64>();
        judged.errors_ms.push(errors);
        let is_counted = |word: &usize| spoken.binary_search(word).is_ok();
        judged.matched +=
            said.filter(is_counted).filter(|&word| times(&reference[word]).is_some()).count()
                as u64;
    }
    judged
}

/// Which words of two lists say the same.
pub struct Matches {
    /// The indices in the reference and in the hypothesis: mostly one each, but "25" is two words
    /// where it is spelt out.
    pub matches: Vec<[Range<usize>; 2]>,
    /// The reference's words that the rules do not drop.
    pub spoken: Vec<usize>,
}

impl Matches {
    pub fn of(rules: &Rules, reference: &[Word], hypothesis: &[Word]) -> Self {
        let [(said, said_ends), (heard, heard_ends)] = [reference, hypothesis].map(joined);
        let pair = Aligned::of(rules, &said, &heard);
        let words_at = |side: &Side, ends: &[usize], step| {
            let span = side.span(step);
            let word = |byte| ends.partition_point(|&end| end <= byte).min(ends.len() - 1);
            word(span.start)..word(span.end.max(span.start + 1) - 1) + 1
        };
        let (mut matches, mut spoken) = (Vec::<[Range<usize>; 2]>::new(), Vec::new());
        // A written word may be several steps, and matches only if all of them do.
        let (mut ends, mut is_open) = ([0, 0], false);
        for step in pair.steps() {
            let own = [(&pair.said, &said_ends), (&pair.heard, &heard_ends)]
                .map(|(side, ends)| side.has(step).then(|| words_at(side, ends, step)));
            let goes_on =
                [0, 1].iter().any(|&at| own[at].as_ref().is_some_and(|it| it.start < ends[at]));
            spoken.extend(own[0].iter().flat_map(|words| words.start.max(ends[0])..words.end));
            ends = [0, 1].map(|at| own[at].as_ref().map_or(ends[at], |words| words.end));
            let started = (goes_on && is_open).then(|| matches.pop()).flatten();
            is_open = pair.is_match(step) && (!goes_on || started.is_some());
            if let [Some(said), Some(heard)] = own
                && is_open
            {
                let [first, other] = started.unwrap_or([said.clone(), heard.clone()]);
                matches.push([first.start..said.end, other.start..heard.end]);
            }
        }
        Self { matches, spoken }
    }
}

/// The words as one text, and where each ends in it.
fn joined(words: &[Word]) -> (String, Vec<usize>) {
    let mut text = String::new();
    let add = |word: &Word| {
        append_words(&mut text, word.text.trim());
        text.len()
    };
    let ends = words.iter().map(add).collect();
    (text, ends)
}
