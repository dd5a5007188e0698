//! Under a live load a recording's errors are those of all its turns, not of its first alone.

use asrmark_text::compare::{BothRules, Counts, Scored, Scorer};
use rayon::prelude::*;

use super::units::Units;
use crate::*;

pub fn recount(
    items: &[Item],
    engine: &Engine,
    scores: &mut [RecordingScore],
    rules: &BothRules,
    units: &Units,
) {
    let Some(live) = &engine.live else { return };
    let recount = |scorer: &mut Scorer, (index, score): (usize, &mut RecordingScore)| {
        let item = &items[index];
        let Some(turns) = live.by_recording.get(&item.id).filter(|it| !it.texts.is_empty()) else {
            return;
        };
        let reference = scorer.prepare(index, item.reference());
        let mut sums = [Scored::default(); 2];
        for (text, &times) in &turns.texts {
            let counted = scorer.count(index, &reference, text, units.to_count(&item.text));
            for (sum, counted) in sums.iter_mut().zip(counted) {
                let counted = units.shown(&item.text, counted);
                add(&mut sum.words, counted.words, times);
                add(&mut sum.chars, counted.chars, times);
            }
        }
        (score.words, score.chars, score.as_written) = (sums[0].words, sums[0].chars, sums[1]);
        score.number_errors *= turns.texts.values().sum::<usize>() as u32;
    };
    scores.par_iter_mut().enumerate().for_each_init(|| Scorer::new(rules), recount);
}

fn add(sum: &mut Option<Counts>, counts: Option<Counts>, times: usize) {
    if let Some(counts) = counts {
        *sum.get_or_insert_default() += std::iter::repeat_n(counts, times).sum();
    }
}
