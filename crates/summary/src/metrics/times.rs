//! How far off the times of the words heard right are.

use asrmark_text::languages::RulesByText;
use asrmark_text::metrics::times::{self, Judged, are_timed};
use rayon::prelude::*;

use super::{BySystem, Inputs, has_too_few};
use crate::*;

pub(super) fn judge(
    inputs: &Inputs,
    rules: &RulesByText,
    engines: &mut [Engine],
) -> Option<BySystem> {
    let Transcripts { items, reference_words, systems, .. } = inputs.transcripts;
    let timed = Vec::from_iter((0..items.len()).filter(|&at| are_timed(reference_words.of(at))));
    timed.first()?;
    let judge = |system: &System| {
        let one =
            |&at: &usize| times::judge(rules.of(at), reference_words.of(at), system.words.of(at));
        let has_times = timed.iter().any(|&at| are_timed(system.words.of(at)));
        has_times.then(|| timed.par_iter().map(one).collect::<Vec<_>>())
    };
    let judged: Vec<_> = systems.par_iter().map(judge).collect();
    let matched = |judged: &Vec<Judged>| judged.iter().map(|it| it.matched).sum::<u64>();

    let outcome = |(engine, own): (&mut Engine, &Option<Vec<Judged>>)| {
        let own = own.as_ref().ok_or(Lack::Absent)?;
        if has_too_few(matched(own), judged.iter().flatten().map(matched)) {
            return Err(Lack::TooFewWords);
        }
        let mut counts = vec![Default::default(); items.len()];
        timed.iter().zip(own).for_each(|(&at, judged)| counts[at] = judged.counts);
        let Errors { rate, ci95, .. } = inputs.pool(&counts);
        let [start, end] = [0, 1].map(|end| {
            let errors = own.iter().flat_map(|it| &it.errors_ms).map(|errors| errors[end]);
            Spread::of(errors.collect(), usize::MAX)
        });
        let words = own.iter().map(|it| it.words).sum();
        engine.word_times =
            Some(WordTimes { rate, ci95, start, end, matched: matched(own), words });
        Ok(counts)
    };
    Some(engines.iter_mut().zip(&judged).map(outcome).collect())
}
