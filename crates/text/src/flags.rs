//! Faults of a hypothesis that an error rate would hide.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use crate::compare::scan::words;

/// The longest phrase, in words, whose repeats are looked for.
const LONGEST_PERIOD: usize = 60;

/// A word of this many bytes may be a loop with no spaces in it.
const LONG_WORD: usize = 40;

/// Whether the hypothesis says something over and over that the reference does not: a word five
/// times in a row, two or three words four times, or a longer phrase three times. Both texts are
/// normalised.
pub fn is_loop(reference: &str, hypothesis: &str) -> bool {
    if reference == hypothesis {
        return false;
    }
    let heard = looping_words(hypothesis).len();
    let repeats_words = heard > 0 && heard >= 2 * repeated_words(&hashes(reference), |_| 2).len();
    repeats_words || (has_looping_word(hypothesis) && !has_looping_word(reference))
}

/// The bytes of a loop's repeats in a normalised text or, if it has no spaces, of the longest word.
pub fn loop_in(hypothesis: &str) -> Range<usize> {
    let all = Vec::from_iter(words(hypothesis));
    let longest = (0..all.len()).max_by_key(|&word| all[word].len()).map_or(0..0, |it| it..it + 1);
    let repeats = Some(looping_words(hypothesis)).filter(|it| !it.is_empty()).unwrap_or(longest);
    let byte = |word: usize| all[..word].iter().map(|word| word.len() + 1).sum::<usize>();
    byte(repeats.start)..byte(repeats.end).saturating_sub(1)
}

fn hashes(text: &str) -> Vec<u64> {
    let hasher = FixedState::default();
    let mut hashes = Vec::with_capacity(text.len() / 3);
    hashes.extend(words(text).map(|word| hasher.hash_one(word)));
    hashes
}

fn looping_words(text: &str) -> Range<usize> {
    repeated_words(&hashes(text), |period| match period {
        1 => 5,
        2 | 3 => 4,
        _ => 3,
    })
}

fn has_looping_word(text: &str) -> bool {
    // A long word covers one of these blocks whole, and most texts have a space in each.
    let has_space =
        |block: &[u8; LONG_WORD / 2]| block.iter().fold(false, |has, &byte| has | (byte == b' '));
    if text.as_bytes().as_chunks().0.iter().all(has_space) {
        return false;
    }
    words(text).filter(|word| word.len() >= LONG_WORD).any(|word| {
        let letters: Vec<char> = word.chars().collect();
        !repeated_words(&letters, |period| (20 / period).max(5)).is_empty()
    })
}

/// The most items that only repeat what stands just before them, in a stretch where some period
/// comes at least `least_times(period)` times. Empty if there is no such stretch.
fn repeated_words<T: PartialEq>(items: &[T], least_times: impl Fn(usize) -> usize) -> Range<usize> {
    let mut most = 0..0;
    for period in 1..=LONGEST_PERIOD.min(items.len() / 2) {
        let needed = period * (least_times(period) - 1);
        let repeats = |&at: &usize| items[at] == items[at - period];
        // A stretch of `needed` repeats cannot lie between two probes that far apart.
        let mut probe = period + needed - 1;
        while probe < items.len() {
            let after = (probe..items.len()).take_while(repeats).count();
            if after > 0 {
                let length = after + (period..probe).rev().take_while(repeats).count();
                if length >= needed && length > most.len() {
                    most = probe + after - length..probe + after;
                }
            }
            probe += after + needed;
        }
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_heard_six_times_is_a_loop() {
        assert!(is_loop("stop", "stop stop stop stop stop stop"));
        assert!(!is_loop("stop", "stop stop stop"));
    }

    #[test]
    fn a_repeated_phrase_is_a_loop_wherever_it_stands() {
        for lead in ["", "a ", "a b ", "a b c d e f g "] {
            let heard = format!("{lead}{}the end", "thanks for your time ".repeat(3));
            assert!(is_loop("thanks for your time the end", &heard), "{heard}");
        }
    }

    #[test]
    fn what_the_speaker_repeated_is_no_loop() {
        assert!(!is_loop("no no no no i said", "no no no no no i said"));
        assert!(is_loop("no no no i said", &"no ".repeat(30)));
    }

    #[test]
    fn a_loop_may_have_no_spaces() {
        assert!(is_loop("hello", &"ha".repeat(40)));
        assert!(!is_loop("a", "donaudampfschifffahrtsgesellschaftskapitaenswitwe"));
    }
}
