//! The words of a turn's final text, each with when it appeared and when it became final.

use std::collections::BTreeMap;

use asrmark_align::{EditKind, ThreadAligner};
use asrmark_journal::{TimedUpdate, Update};
use asrmark_text::languages::is_unspaced;
use asrmark_text::rules::Rules;
use asrmark_types::append_words;

use crate::spread::ms_between;

#[derive(Default)]
pub(crate) struct FinalWords {
    /// The words as the engine wrote them, with one space between.
    pub text: String,
    pub words: Vec<FinalWord>,
    /// Summed over the updates: the earlier text's words after what both texts begin with.
    pub taken_back: usize,
}

/// Times count from the start of the turn's audio.
#[derive(Clone, Copy)]
pub(crate) struct FinalWord {
    pub segment: u32,
    /// Since when it has stood in the text, unchanged.
    pub stood_ms: f32,
    pub final_ms: f64,
}

/// A text's words without marks that stand alone. In an unspaced script they are its characters.
pub(super) fn split(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let parts = text.split_whitespace().flat_map(|word| {
        let by_character = is_unspaced(word);
        word.split_inclusive(move |_| by_character)
    });
    parts.filter(|part| part.contains(char::is_alphanumeric))
}

/// What is compared from one update to the next: a change of case or punctuation is no change.
pub(super) fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Words on show, each with since when.
type Standing<'a> = Vec<(&'a str, f32)>;

#[derive(Default)]
struct Segment<'a> {
    words: Standing<'a>,
    final_ms: Option<f64>,
}

impl FinalWords {
    pub fn of(updates: &[TimedUpdate], audio_start_ns: u64) -> Self {
        let mut found = Self::default();
        let mut segments: BTreeMap<u32, Segment> = BTreeMap::new();
        // Deepgram makes the start of a partial text final, and the rest begins the next segment.
        let mut left_over = Standing::new();
        for (at_ns, update) in updates {
            let segment = segments.entry(update.segment).or_default();
            match segment.words.is_empty() {
                true => segment.words = left_over,
                false => found.taken_back += left_over.len(),
            }
            left_over =
                segment.show(update, ms_between(audio_start_ns, *at_ns), &mut found.taken_back);
        }
        found.taken_back += left_over.len();
        for (segment, Segment { words, final_ms }) in segments {
            let Some(final_ms) = final_ms else { continue };
            for (word, stood_ms) in words {
                append_words(&mut found.text, word);
                found.words.push(FinalWord { segment, stood_ms, final_ms });
            }
        }
        found
    }

    /// The words and their text, without last segments that add nothing: those in which the rules
    /// leave no word, such as `[BLANK_AUDIO]`, and those that repeat what was `said` only once.
    pub fn spoken(&self, rules: &Rules, said: &str) -> (&[FinalWord], &str) {
        let (mut count, mut text) = (self.words.len(), self.text.as_str());
        for segment in self.words.chunk_by(|a, b| a.segment == b.segment).rev() {
            let start = text.rmatch_indices(' ').nth(segment.len() - 1).map_or(0, |(at, _)| at);
            let (before, last) = text.split_at(start);
            let is_repeat =
                ends_with(before, split(last)) && !ends_with(said, split(last).chain(split(last)));
            if !is_repeat && !rules.normalize(last).is_empty() {
                break;
            }
            (count, text) = (count - segment.len(), before);
        }
        (&self.words[..count], text)
    }
}

fn ends_with<'a>(text: &str, words: impl DoubleEndedIterator<Item = &'a str>) -> bool {
    let mut own = split(text).rev();
    words.rev().all(|word| own.next().is_some_and(|own| letters(own).eq(letters(word))))
}

impl<'a> Segment<'a> {
    /// Returns the words that a final text only left off the end.
    fn show(&mut self, update: &'a Update, at_ms: f64, taken_back: &mut usize) -> Standing<'a> {
        let mut words = Vec::from_iter(split(&update.text).map(|word| (word, at_ms as f32)));
        let mut common = 0;
        for (old, new) in self.words.iter().zip(&mut words) {
            if old.0 != new.0 && letters(old.0).ne(letters(new.0)) {
                break;
            }
            (new.1, common) = (old.1, common + 1);
        }
        let mut dropped = std::mem::replace(&mut self.words, words).split_off(common);
        let added = &mut self.words[common..];
        let is_same = dropped.is_empty() && added.is_empty();
        self.final_ms = update.is_final.then(|| self.final_ms.filter(|_| is_same).unwrap_or(at_ms));
        if !(update.is_final && added.is_empty()) {
            let only_grew = matches!((&dropped[..], added.first()), ([old], Some(new))
                if super::turn::continues(old.0, new.0));
            *taken_back += if only_grew { 0 } else { dropped.len() };
            keep_times(&std::mem::take(&mut dropped), added);
        }
        dropped
    }
}

/// A word still stands when one before it is corrected.
fn keep_times(old: &[(&str, f32)], new: &mut [(&str, f32)]) {
    if old.is_empty() {
        return;
    }
    let [from, to] = [old, new]
        .map(|words| Vec::from_iter(words.iter().map(|word| String::from_iter(letters(word.0)))));
    let mut aligner = ThreadAligner::take();
    let [from, to] = [&from, &to].map(|words| words.iter().map(String::as_str));
    for run in aligner.align_words_any(from, to).runs().filter(|run| run.kind == EditKind::Equal) {
        run.reference.zip(run.hypothesis).for_each(|(before, after)| new[after].1 = old[before].1);
    }
}
