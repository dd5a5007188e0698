//! Two speakers' words with all that the rules forgive spelt alike, so that only times are left to judge.

use asrmark_align::{EditKind, ThreadAligner};
use asrmark_types::append_words;

use super::Unit;
use super::streams::Stream;
use crate::compare::scan::{pieces, words};
use crate::compare::{Comparer, Counts, Metrics};

/// The reading of `said` that is closest to `heard`, and `heard` spaced as that reading is, with
/// their errors where time does not matter.
pub(super) fn respell(
    comparer: &mut Comparer,
    unit: Unit,
    said: &Stream,
    heard: &Stream,
) -> ([Stream; 2], Counts) {
    let letters = |text: &str| words(text).flat_map(pieces).map(str::len).sum::<usize>();
    let ends = Vec::from_iter(words(&heard.text).scan(0, |end, word| {
        *end += letters(word);
        Some(*end)
    }));
    let times_at =
        |letter| heard.times_s[ends.partition_point(|&end| end <= letter).min(ends.len() - 1)];
    let (mut chosen, mut respelt) = (Stream::default(), Stream::default());
    // The words of the reference that the hypothesis joins to the one before.
    let (mut done, mut count, mut joined) = (0, 0, Vec::new());
    let follow = |kind, own: &str, other: &str| {
        let start = done;
        done += letters(other);
        append_words(&mut chosen.text, own);
        if kind == EditKind::Equal && !own.is_empty() && other.is_empty() {
            joined.push(count);
            append_words(&mut respelt.text, own);
            respelt.times_s.extend(respelt.times_s.last().copied());
        } else if kind != EditKind::Delete && !(kind == EditKind::Equal && own.is_empty()) {
            let word = if kind == EditKind::Equal { own } else { &other.replace(' ', "") };
            append_words(&mut respelt.text, word);
            respelt.times_s.push([times_at(start)[0], times_at(done.max(start + 1) - 1)[1]]);
        }
        count += usize::from(!own.is_empty());
    };
    let metrics = Metrics { wer: true, cer: unit == Unit::Character };
    let scored = said.with_prepared(|said| comparer.compare(said, &heard.text, metrics, follow));
    chosen.times_s = carried_times(said, &chosen.text);
    joined.iter().for_each(|&at| chosen.times_s[at][0] = chosen.times_s[at - 1][0]);
    joined.iter().rev().for_each(|&at| chosen.times_s[at - 1][1] = chosen.times_s[at][1]);
    ([chosen, respelt], scored.chars.or(scored.words).unwrap_or_default())
}

/// Times for the words of another reading: a word that differs has those of all that it replaces.
fn carried_times(said: &Stream, reading: &str) -> Vec<[f64; 2]> {
    let (mut aligner, mut times_s) = (ThreadAligner::take(), Vec::new());
    let at = |word: usize| said.times_s.get(word).or(said.times_s.last()).unwrap_or(&[f64::NAN; 2]);
    for run in aligner.align_words_any(words(reading), words(&said.text)).runs() {
        let replaced = run.hypothesis;
        match run.kind {
            EditKind::Equal => times_s.extend_from_slice(&said.times_s[replaced]),
            _ => {
                let around = [at(replaced.start.saturating_sub(1))[0], at(replaced.end)[1]];
                times_s.extend(run.reference.map(|_| around));
            }
        }
    }
    times_s
}
