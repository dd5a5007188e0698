//! A live run's references, and each turn scored against its own.

use std::borrow::Cow;

use asrmark_journal::Recording;
use asrmark_text::compare::{Comparer, Counts, Metrics, Prepared, Reference};
use asrmark_text::languages::RulesByText;
use asrmark_text::metrics::times::Matches;
use asrmark_text::rules::{Rules, Speakers};
use rayon::prelude::*;

use super::TurnFigures;
use super::turn_ends::PAUSE_TAG;
use super::wait::Wait;
use super::word_times::{WordTimes, WordWaits, words_of};
use crate::judge::languages::named;
use crate::measured::{Call, EngineLog, Measured};
use crate::{Languages, Units};

/// A turn with its word errors, which in an unspaced script are those of its characters.
pub(super) struct Played<'a> {
    pub recording: usize,
    pub call: &'a Call,
    pub turn: &'a TurnFigures,
    /// Without speakers' labels, and empty if the turn failed.
    pub text: Cow<'a, str>,
    pub words: Counts,
    /// If not, `words` are against the engine's own first answer, which shows only what load costs.
    pub is_transcribed: bool,
    pub wait: Option<Wait>,
    pub word_waits: Option<WordWaits>,
    pub pause_s: Option<f64>,
}

impl Played<'_> {
    /// The caller's waits: after the speech and, in a long recording, at each pause.
    pub fn waits_ms(&self) -> impl Iterator<Item = f64> {
        let at_pauses = self.turn.at_pauses_ms.iter().copied();
        self.wait.and_then(|wait| wait.last_words_ms).into_iter().chain(at_pauses)
    }
}

pub(super) struct References<'a> {
    pub recordings: &'a [Recording],
    pub rules: RulesByText,
    texts: Vec<&'a str>,
    labels: Speakers,
    labels_in_answers: Speakers,
}

impl<'a> References<'a> {
    /// With an engine's `log`, its first answers stand in for references that nobody has written.
    pub fn of(measured: &'a Measured, log: Option<&'a EngineLog>, rules: &Rules) -> Self {
        let recordings = &measured.recordings;
        let firsts = log.map(|log| log.first_successes(recordings.len(), true));
        let text = |(at, each): (usize, &'a Recording)| {
            each.text.as_deref().or_else(|| firsts.as_ref()?[at]?.text()).unwrap_or_default()
        };
        let texts = Vec::from_iter(recordings.iter().enumerate().map(text));
        let named = named(&texts, recordings.iter().map(|each| &each.tags), measured.language());
        let rules = Languages::of(&texts, &named, std::iter::empty()).rules(rules);
        let turns = log.into_iter().flat_map(|log| log.attempts(true));
        let pairs = Vec::from_iter(turns.filter_map(|(at, call)| Some((texts[at], call.text()?))));
        let (labels, mut in_answers) = match rules.main().drops_markers() {
            true => Speakers::of_sides(texts.iter().copied(), &[pairs.into_iter()]),
            false => Default::default(),
        };
        let labels_in_answers = in_answers.pop().unwrap_or_default();
        Self { recordings, rules, texts, labels, labels_in_answers }
    }

    pub fn said(&self, recording: usize) -> Cow<'a, str> {
        self.labels.remove(self.texts[recording])
    }

    pub fn score(&self, log: &'a EngineLog, times: Option<&WordTimes>) -> Vec<Played<'a>> {
        let units = Units::of(self.texts.iter().copied(), Metrics::WER);
        let score = |comparer: &mut Comparer, (recording, call): (usize, &'a Call)| {
            let (played, turn) = (&self.recordings[recording], call.turn.as_deref()?);
            let (rules, said) = (self.rules.of(recording), &*self.said(recording));
            let text = self.labels_in_answers.remove(call.text().unwrap_or_default());
            let reference = Prepared::new(rules, Reference::Plain(said));
            let counted = comparer.count(&reference, &rules.normalize(&text), units.to_count(said));
            let scored = units.shown(said, counted);
            let words = units.ranked_by.pick(scored.words, scored.chars)?;

            let is_transcribed = played.text.is_some();
            let times = times.filter(|_| is_transcribed);
            let (final_words, final_text) = turn.words.spoken(rules, said);
            let matches = (times.is_some() || words.errors() > 0)
                .then(|| Matches::of(rules, &words_of(said), &words_of(final_text)));
            let word_waits = (times.zip(matches.as_ref()))
                .map(|(times, matches)| times.waits(recording, final_words, matches));
            Some(Played {
                recording,
                call,
                turn,
                text,
                words,
                is_transcribed,
                wait: Wait::of(turn, played, final_words, matches.as_ref()),
                word_waits,
                pause_s: played.tags.get(PAUSE_TAG).and_then(serde_json::Value::as_f64),
            })
        };
        let attempts = Vec::from_iter(log.attempts(true)).into_par_iter();
        attempts.map_init(|| Comparer::new(self.rules.main()), score).flatten().collect()
    }
}
