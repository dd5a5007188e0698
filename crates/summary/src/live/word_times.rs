//! When each word of the references was spoken, and how long it took to stand in an engine's text.

use asrmark_text::metrics::times::{Matches, length};
use asrmark_text::rules::Rules;
use asrmark_types::Word;
use rayon::prelude::*;

use super::References;
use super::final_words::{FinalWord, split};
use crate::measured::{EngineLog, Measured};
use crate::{Error, TimesFrom, WordTimesSource};

/// An engine's time this far past the end of the recording is no time in it.
const PAST_THE_END_S: f64 = 0.5;

/// One set of times for all engines, so that an engine's own clock cannot flatter it.
pub(crate) struct WordTimes {
    pub source: WordTimesSource,
    /// By recording, then by the reference's word: where it ends.
    ends_ms: Vec<Vec<Option<f32>>>,
}

/// Of one turn.
#[derive(Default)]
pub(super) struct WordWaits {
    /// For each word that was heard right and has a time.
    pub waits_ms: Vec<f32>,
    /// The reference's words that the final text lacks or has otherwise.
    pub misheard: usize,
    /// Those heard right that have no time.
    pub untimed: usize,
}

impl WordTimes {
    /// Those of the engine that the user named; else the references' own, if they time most of
    /// their words; else those of the engine that times the most words.
    pub fn choose(measured: &Measured, rules: &Rules) -> Result<Option<Self>, Error> {
        if measured.conditions.live.is_none() {
            return Ok(None);
        }
        let references = References::of(measured, None, rules);
        let of_engine = |log: &EngineLog| {
            let mut given = vec![&[][..]; measured.recordings.len()];
            for call in log.calls.iter().rev() {
                if let (Some(at), Ok(transcript)) = (call.recording, &call.result)
                    && !transcript.words.is_empty()
                {
                    given[at] = &transcript.words;
                }
            }
            let engine = Some(log.record.name.clone());
            Self::of(WordTimesSource { from: TimesFrom::Engine, engine }, &references, &given)
        };
        if let Some(name) = &measured.word_times {
            let named = measured.engines.iter().find(|log| log.record.name == *name);
            return named
                .map(|log| Some(of_engine(log)))
                .ok_or_else(|| Error::UnknownWordTimes(name.clone()));
        }
        let segments = Vec::from_iter(
            measured
                .recordings
                .iter()
                .map(|each| Vec::from_iter(each.segments.iter().cloned().map(Word::from))),
        );
        let given = Vec::from_iter(segments.iter().map(Vec::as_slice));
        let source = WordTimesSource { from: TimesFrom::Reference, engine: None };
        let own = Self::of(source, &references, &given);
        let all = || (0..given.len()).map(|at| split(&references.said(at)).count()).sum::<usize>();
        if own.timed() > 0 && 2 * own.timed() >= all() {
            return Ok(Some(own));
        }
        let candidates = measured.engines.iter().rev().map(of_engine).chain([own]);
        Ok(candidates.max_by_key(Self::timed).filter(|times| times.timed() > 0))
    }

    fn of(source: WordTimesSource, references: &References, given: &[&[Word]]) -> Self {
        let ends_ms = |(at, given): (usize, &&[Word])| {
            let latest_s = references.recordings[at].duration_s + PAST_THE_END_S;
            let given = Vec::from_iter(given.iter().flat_map(|word| timed_parts(word, latest_s)));
            if given.is_empty() {
                return Vec::new();
            }
            let said = words_of(&references.said(at));
            let mut ends_ms = vec![None; said.len()];
            for [own, theirs] in Matches::of(references.rules.of(at), &said, &given).matches {
                ends_ms[own].fill(given[theirs.end - 1].end_s.map(|end_s| (end_s * 1e3) as f32));
            }
            ends_ms
        };
        Self { source, ends_ms: given.par_iter().enumerate().map(ends_ms).collect() }
    }

    fn timed(&self) -> usize {
        self.ends_ms.iter().flatten().flatten().count()
    }

    /// `matches` are those of the recording's reference and a turn's final `words`.
    pub(super) fn waits(&self, at: usize, words: &[FinalWord], matches: &Matches) -> WordWaits {
        let mut found = WordWaits { misheard: matches.spoken.len(), ..WordWaits::default() };
        for [said, heard] in &matches.matches {
            let stood_ms = words[heard.clone()].iter().map(|it| it.stood_ms).fold(0.0, f32::max);
            let end_ms = self.ends_ms[at].get(said.end - 1).copied().flatten();
            for _ in said.clone().filter(|word| matches.spoken.binary_search(word).is_ok()) {
                found.misheard -= 1;
                found.untimed += usize::from(end_ms.is_none());
                found.waits_ms.extend(end_ms.map(|end_ms| (stood_ms - end_ms).max(0.0)));
            }
        }
        found
    }
}

pub(super) fn words_of(text: &str) -> Vec<Word> {
    split(text).map(|word| Word { text: word.into(), ..Word::default() }).collect()
}

/// A word, split as the references are. A longer stretch tells the time of none of its words.
fn timed_parts(word: &Word, latest_s: f64) -> impl Iterator<Item = Word> {
    let is_one = length(&word.text) == 1;
    let end_s = word.end_s.filter(|&end_s| is_one && end_s > 0.0 && end_s <= latest_s);
    words_of(&word.text).into_iter().map(move |part| Word { end_s, ..part })
}
