//! Who speaks when.

use asrmark_types::Word;
use foldhash::HashMap;

/// A shorter pause between two single words of one speaker is part of their turn.
pub const BRIDGED_PAUSE_S: f64 = 1.0;

/// One side's speakers, by first appearance. Words with no speaker are those of one more.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turns<'a> {
    pub names: Vec<Option<&'a str>>,
    /// Each speaker's starts and ends, in order and without overlap.
    pub times_s: Vec<Vec<[f64; 2]>>,
}

impl<'a> Turns<'a> {
    pub fn of(words: &'a [Word]) -> Self {
        let (names, numbers) = numbered(words);
        let mut times_s = vec![Vec::<[f64; 2]>::new(); names.len()];
        for (at, [start_s, end_s]) in filled_times(words).into_iter().flatten().enumerate() {
            let own = &mut times_s[numbers[at]];
            let goes_on = at > 0
                && numbers[at - 1] == numbers[at]
                && !(words[at - 1].is_segment || words[at].is_segment);
            match own.last_mut() {
                Some(last) if goes_on && start_s - last[1] < BRIDGED_PAUSE_S => {
                    *last = [last[0].min(start_s), last[1].max(end_s)];
                }
                _ => own.push([start_s, end_s]),
            }
        }
        times_s.iter_mut().for_each(merge_overlaps);
        Self { names, times_s }
    }
}

/// Turns that only touch stay apart, since a collar goes round each.
fn merge_overlaps(turns: &mut Vec<[f64; 2]>) {
    // A start plus a duration may miss the next start by a rounding error.
    const ROUNDING_S: f64 = 1e-7;
    turns.retain(|turn| turn[0] < turn[1]);
    turns.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    turns.dedup_by(|next, kept| {
        let overlaps = next[0] < kept[1] - ROUNDING_S;
        if overlaps {
            kept[1] = kept[1].max(next[1]);
        }
        overlaps
    });
}

pub fn count_speakers(words: &[Word]) -> usize {
    numbered(words).0.len()
}

/// The speakers' names, and each word's place among them.
pub(super) fn numbered(words: &[Word]) -> (Vec<Option<&str>>, Vec<usize>) {
    let (mut names, mut known) = (Vec::new(), HashMap::default());
    let mut numbers = Vec::with_capacity(words.len());
    for name in words.iter().map(|word| word.speaker.as_deref()) {
        numbers.push(*known.entry(name).or_insert_with(|| {
            names.push(name);
            names.len() - 1
        }));
    }
    (names, numbers)
}

/// Each word's start and end, if any word has one. A time that is missing, as a forced aligner's
/// are for digits, is the nearest one known on that side.
pub(super) fn filled_times(words: &[Word]) -> Option<Vec<[f64; 2]>> {
    let mut known_s = words.iter().find_map(|word| word.start_s.or(word.end_s))?;
    let mut times = Vec::with_capacity(words.len());
    for word in words {
        let start_s = word.start_s.unwrap_or(known_s);
        known_s = word.end_s.unwrap_or(start_s);
        times.push([start_s, known_s]);
    }
    for (word, [start_s, end_s]) in words.iter().zip(&mut times).rev() {
        *end_s = word.end_s.unwrap_or(known_s).max(*start_s);
        known_s = word.start_s.or(word.end_s).unwrap_or(known_s);
    }
    Some(times)
}
