//! A verdict for each value of a tag, as if its recordings were the whole corpus.

use asrmark_text::compare::Counts;
use rayon::prelude::*;
use serde_json::Value;

use super::groups::Groups;
use super::ranking::{beats_despite_gaps, error_keys};
use super::significance::{LEVEL, all_pairs, paired_tests};
use super::{numbers, tags};
use crate::*;

/// The engines are in rank order, and `scores` in theirs.
pub struct Parts<'a> {
    pub items: &'a [Item],
    pub engines: &'a [Engine],
    pub scores: &'a [Vec<RecordingScore>],
    pub groups: &'a Groups,
}

struct Judged {
    row: TagRow,
    /// Where this part's winner is not the first ranked engine, the `p` of their gap.
    upset_p: Option<f64>,
}

impl Parts<'_> {
    /// Also tells the verdict if the winner differs by language.
    pub fn table(&self, tag: String, verdict: &mut Verdict) -> TagTable {
        let parts = tags::split(&tag, self.items);
        let judged: Vec<_> =
            parts.par_iter().map(|(value, indices)| self.judge(value, indices)).collect();
        if tag == tags::LANGUAGE && verdict.better_despite_gaps.is_none() {
            verdict.winners_by_language = differing_winners(&judged);
        }
        TagTable { tag, values: judged.into_iter().map(|part| part.row).collect() }
    }

    fn judge(&self, value: &Value, indices: &[usize]) -> Judged {
        let groups = self.groups.within(indices);
        let pool = |(engine, scores): (&Engine, &Vec<RecordingScore>)| {
            let of = |counts: fn(&RecordingScore) -> Option<Counts>| {
                let all = indices.iter().filter_map(|&item| counts(&scores[item]));
                counts(&scores[indices[0]]).map(|_| groups.pool(all)).unzip()
            };
            let ((wer, words), (cer, chars)) = (of(|it| it.words), of(|it| it.chars));
            let (further, others) = of(|it| it.further);
            let tallies = engine.ranked_by.pick_any(words, chars, others).unwrap_or_default();
            (Rates { name: engine.name.clone(), wer, cer, further }, tallies)
        };
        let (rates, tallies): (Vec<_>, Vec<_>) =
            self.engines.iter().zip(self.scores).map(pool).unzip();

        let keys = |at: usize| error_keys(rates[at].of(self.engines[at].ranked_by), rates[at].cer);
        let ranked = self.engines.iter().filter(|engine| engine.rank.is_some()).count();
        let best = (0..ranked)
            .min_by(|&a, &b| keys(a).partial_cmp(&keys(b)).expect("no key is NaN"))
            // A part may hold nothing that a further metric judges.
            .filter(|&best| rates[best].further.is_none_or(|it| it.rate.is_some()))
            .filter(|&best| beats_despite_gaps(self.engines, best, keys).is_none());

        let places = all_pairs(ranked);
        let sides: Vec<_> = places.iter().map(|&(a, b)| (&*tallies[a], &*tallies[b])).collect();
        let ahead_first: Vec<_> =
            places.iter().map(|&(a, b)| if best == Some(b) { (b, a) } else { (a, b) }).collect();
        let own = |engine: usize| indices.iter().map(move |&item| &self.scores[engine][item]);
        let explained = numbers::could_explain(&ahead_first, own, &groups);
        // In the order of the other engines, so the first ranked one comes first.
        let against_best: Vec<Option<f64>> =
            (places.iter().zip(paired_tests(&sides).into_iter().zip(explained)))
                .filter(|&(&(a, b), _)| best == Some(a) || best == Some(b))
                .map(|(_, (test, explained))| test.map(|test| if explained { 1.0 } else { test.p }))
                .collect();
        let highest_p = against_best.iter().copied().reduce(|a, b| Some(a?.max(b?))).flatten();
        Judged {
            upset_p: best.filter(|&best| best > 0).and_then(|_| against_best[0]),
            row: TagRow {
                value: value.clone(),
                recordings: indices.len(),
                groups: groups.statistics().groups,
                winner: best.map(|best| rates[best].name.clone()),
                significant: highest_p.map(|p| p < LEVEL),
                engines: rates,
            },
        }
    }
}

/// Each language is one more chance of a false upset, so they share the level. Only one direction
/// of a two-sided test is an upset, which halves that chance.
fn differing_winners(languages: &[Judged]) -> Vec<LanguageWinner> {
    let tested = languages.iter().filter(|part| part.row.significant.is_some()).count();
    let level = 2.0 * LEVEL / tested.max(2) as f64;
    let is_upset = |part: &Judged| part.upset_p.is_some_and(|p| p < level);
    if !languages.iter().any(is_upset) {
        return Vec::new();
    }
    let is_held = |part: &Judged| part.upset_p.is_none() && part.row.significant == Some(true);
    let named = |Judged { row, .. }: &Judged| {
        let language = tags::label(&row.value).map(Into::into);
        Some(LanguageWinner { language, winner: row.winner.clone()? })
    };
    languages.iter().filter(|part| is_upset(part) || is_held(part)).filter_map(named).collect()
}
