//! Punctuation and case: which references can judge them, and which systems write them.

use asrmark_text::compare::Counts;
use asrmark_text::metrics::{Aligned, Mark, case, punctuation};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{BySystem, Found, Inputs, Plan, has_too_few};
use crate::*;

/// Where fewer than one reference in this many has a style, those are strays.
const RAREST_IN_REFERENCES: usize = 5;
/// A reference of up to this many words may well have no mark or no capital.
const LONGEST_PLAIN: usize = 10;
/// A system writes none if it writes this many times fewer than the references.
const RAREST_IN_SYSTEM: usize = 50;
/// This many recordings, evenly spread, show whether a system writes any.
const SAMPLE: usize = 500;

pub struct Style {
    /// By item.
    is_judged: Vec<bool>,
    /// By system.
    is_written: Vec<bool>,
}

impl Style {
    /// `None` where it is not wanted, or no reference can judge it.
    pub fn of(inputs: &Inputs, metric: Metric) -> Option<Self> {
        if !inputs.choice.wants(metric) {
            return None;
        }
        type OfText<T> = fn(&str) -> T;
        let (is_in, signs): (OfText<bool>, OfText<[usize; 2]>) = match metric {
            Metric::Case => (case::is_in, case::capitals_and_small),
            _ => (punctuation::is_in_reference, |text| [punctuation::marks_in(text); 2]),
        };
        let is_judged = judged_items(inputs, is_in, inputs.choice.names(metric));
        let judged = Vec::from_iter((0..is_judged.len()).filter(|&at| is_judged[at]));
        judged.first()?;
        let Transcripts { items, systems, .. } = inputs.transcripts;
        let samples: Vec<_> = systems.par_iter().map(|system| sample(system, &judged)).collect();
        let sampled = HashSet::from_iter(samples.iter().flatten().map(|&(at, _)| at));
        let in_references: HashMap<_, _> =
            sampled.into_par_iter().map(|at| (at, signs(&items[at].text))).collect();
        let add = |sum: [usize; 2], next: [usize; 2]| [sum[0] + next[0], sum[1] + next[1]];
        let writes = |sample: &Vec<(usize, &str)>| {
            let said = sample.iter().map(|(at, _)| in_references[at]).fold([0; 2], add);
            let is_enough =
                |own: [usize; 2]| (0..2).all(|sign| RAREST_IN_SYSTEM * own[sign] >= said[sign]);
            let mut written = [0; 2];
            is_enough(written)
                || sample.iter().any(|(_, text)| {
                    written = add(written, signs(text));
                    is_enough(written)
                })
        };
        let is_written = samples.par_iter().map(writes).collect();
        Some(Self { is_judged, is_written })
    }

    pub fn judges(&self, system: usize, item: usize) -> bool {
        self.is_written[system] && self.is_judged[item]
    }

    fn by_system(&self, gathered: Vec<Gathered>) -> BySystem {
        let matched = Vec::from_iter(gathered.iter().map(|each| each.matched));
        let outcome = |(each, is_written): (Gathered, &bool)| match is_written {
            false => Err(Lack::Absent),
            true if has_too_few(each.matched, matched.iter().copied()) => Err(Lack::TooFewWords),
            true => Ok(each.counts),
        };
        gathered.into_iter().zip(&self.is_written).map(outcome).collect()
    }
}

/// Some of a system's answers to the `judged` items, each with its item.
fn sample<'a>(system: &'a System, judged: &[usize]) -> Vec<(usize, &'a str)> {
    let answers = judged.iter().filter_map(|&at| Some((at, system.texts[at].as_deref()?)));
    let answers = Vec::from_iter(answers.filter(|(_, text)| !text.trim().is_empty()));
    answers.iter().copied().step_by(answers.len().div_ceil(SAMPLE).max(1)).collect()
}

/// A reference without the style would make an error of every mark or capital that a system
/// rightly writes. So it is judged only if it is short, and most others of its corpus and
/// language have the style.
fn judged_items(inputs: &Inputs, is_in: fn(&str) -> bool, is_named: bool) -> Vec<bool> {
    let items = &inputs.transcripts.items;
    let mut is_judged: Vec<bool> = items.par_iter().map(|item| is_in(&item.text)).collect();
    if !is_judged.contains(&true) {
        return is_judged;
    }
    let part = |at: usize| {
        (inputs.rules.number_of(at), items[at].tags.get("corpus").and_then(|name| name.as_str()))
    };
    let spoken = || (0..items.len()).filter(|&at| !items[at].text.is_empty());
    let mut parts = HashMap::<_, [usize; 2]>::default();
    for at in spoken() {
        let [with, all] = parts.entry(part(at)).or_default();
        (*with, *all) = (*with + usize::from(is_judged[at]), *all + 1);
    }
    for at in spoken() {
        let [with, all] = parts[&part(at)];
        is_judged[at] = match is_judged[at] {
            true => is_named || RAREST_IN_REFERENCES * with >= all,
            false => {
                2 * with >= all && items[at].text.split_whitespace().nth(LONGEST_PLAIN).is_none()
            }
        };
    }
    is_judged
}

/// One system's counts by item, and how many words it heard right in the judged ones.
#[derive(Default)]
pub struct Gathered {
    counts: Vec<Counts>,
    matched: u64,
}

impl Gathered {
    pub fn push(&mut self, counts: Counts, judged: Option<&Aligned>) {
        self.counts.push(counts);
        self.matched += judged.map_or(0, Aligned::matches);
    }

    pub fn absorb(&mut self, next: Self) {
        self.counts.extend(next.counts);
        self.matched += next.matched;
    }
}

pub(super) fn punctuation(
    inputs: &Inputs,
    plan: &Plan,
    found: &mut [Found],
    engines: &mut [Engine],
) -> Option<BySystem> {
    let gathered = found.iter_mut().map(|found| std::mem::take(&mut found.punctuation));
    let by_system = plan.punctuation.as_ref()?.by_system(gathered.collect());
    for ((engine, counts), Found { marks, .. }) in engines.iter_mut().zip(&by_system).zip(&*found) {
        let figures = |mark: Mark| {
            let [right, in_reference, written] =
                [marks.right, marks.in_reference, marks.written].map(|all| all[mark as usize]);
            let share_of = |all: u64| (all > 0).then(|| right as f64 / all as f64);
            let (precision, recall) = (share_of(written), share_of(in_reference));
            precision.or(recall)?;
            Some(MarkFigures { mark, right, in_reference, written, precision, recall })
        };
        engine.punctuation = counts.as_ref().ok().map(|counts| Punctuation {
            errors: inputs.pool(counts),
            marks: Mark::ALL.into_iter().filter_map(figures).collect(),
        });
    }
    Some(by_system)
}

pub(super) fn case(
    inputs: &Inputs,
    plan: &Plan,
    found: &mut [Found],
    engines: &mut [Engine],
) -> Option<BySystem> {
    let gathered = found.iter_mut().map(|found| std::mem::take(&mut found.case));
    let by_system = plan.case.as_ref()?.by_system(gathered.collect());
    for (engine, counts) in engines.iter_mut().zip(&by_system) {
        engine.case = counts.as_ref().ok().map(|counts| inputs.pool(counts));
    }
    Some(by_system)
}
