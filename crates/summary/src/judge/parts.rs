//! A verdict for each value of a tag, as if its recordings were the whole corpus.

use asrmark_text::compare::Counts;
use rayon::prelude::*;
use serde_json::Value;

use super::groups::Groups;
use super::ranking::{beats_despite_gaps, error_keys};
use super::significance::{LEVEL, all_pairs, difference_of, paired_tests};
use super::{numbers, tags};
use crate::*;

/// The engines are in rank order, and `scores` in theirs.
pub struct Parts<'a> {
    pub items: &'a [Item],
    pub systems: &'a [System],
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
        let are_corpora = tag == tags::CORPUS && self.items.first().is_some_and(|it| it.in_suite);
        let judged: Vec<_> = (parts.par_iter())
            .map(|(value, indices)| {
                self.judge(value, indices, &self.contenders(indices, are_corpora))
            })
            .collect();
        if tag == tags::LANGUAGE && verdict.better_despite_gaps.is_none() {
            verdict.winners_by_language = differing_winners(&judged);
        }
        TagTable { tag, values: judged.into_iter().map(|part| part.row).collect() }
    }

    /// How many of the items at `indices` an engine has no result for.
    pub fn missing(&self, engine: usize, indices: &[usize]) -> usize {
        indices.iter().filter(|&&item| self.systems[engine].texts[item].is_none()).count()
    }

    /// The ranked engines. A corpus of a suite may also be won by one whose gaps are all elsewhere.
    fn contenders(&self, indices: &[usize], is_corpus: bool) -> Vec<usize> {
        let contends = |&at: &usize| match self.engines[at].unranked_because {
            Some(Unranked::Gaps(_)) => is_corpus && self.missing(at, indices) == 0,
            _ => self.engines[at].rank.is_some(),
        };
        (0..self.engines.len()).filter(contends).collect()
    }

    fn judge(&self, value: &Value, indices: &[usize], contenders: &[usize]) -> Judged {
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
        let mut order = contenders.to_vec();
        order.sort_by(|&a, &b| keys(a).partial_cmp(&keys(b)).expect("no key is NaN"));
        let best = (order.first().copied())
            // A part may hold nothing that a further metric judges.
            .filter(|&best| rates[best].further.is_none_or(|it| it.rate.is_some()))
            .filter(|&best| beats_despite_gaps(self.engines, best, keys).is_none());

        let places = all_pairs(order.len()).into_iter().map(|(a, b)| (order[a], order[b]));
        let places = Vec::from_iter(places);
        let sides: Vec<_> = places.iter().map(|&(a, b)| (&*tallies[b], &*tallies[a])).collect();
        let own = |engine: usize| indices.iter().map(move |&item| &self.scores[engine][item]);
        let explained = numbers::could_explain(&places, own, &groups);
        let pair = |(&(better, worse), (test, explained)): (&(usize, usize), _)| {
            let (metric, better, worse) =
                (self.engines[0].ranked_by, &rates[better], &rates[worse]);
            let rate = |rates: &Rates| rates.of(metric)?.rate;
            let mut test = difference_of(metric, rate(better), rate(worse), test);
            test.discount_numbers(explained);
            Pair { better: better.name.clone(), worse: worse.name.clone(), test }
        };
        let tests = paired_tests(&sides).into_iter().zip(explained.iter().copied());
        let pairs = Vec::from_iter(places.iter().zip(tests).map(pair));

        let upset = places.iter().position(|&(better, worse)| Some(better) == best && worse == 0);
        let winner = best.map(|best| rates[best].name.clone());
        Judged {
            upset_p: upset
                .and_then(|at| pairs[at].test.p.map(|p| if explained[at] { 1.0 } else { p })),
            row: TagRow {
                value: value.clone(),
                recordings: indices.len(),
                groups: groups.statistics().groups,
                significant: is_real_lead(&winner, &pairs),
                winner,
                engines: rates,
                pairs,
            },
        }
    }
}

/// Whether the tests tell the `winner` from every other engine. `None` unless each was tested.
pub fn is_real_lead(winner: &Option<String>, pairs: &[Pair]) -> Option<bool> {
    let own = pairs.iter().filter(|pair| Some(&pair.better) == winner.as_ref());
    own.map(|pair| pair.test.significant).reduce(|all, next| Some(all? & next?))?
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
