//! What changed for each engine between two runs.

use std::cmp::Reverse;

use asrmark_journal::Boundary;
use asrmark_text::compare::Counts;
use asrmark_text::stats::{Paired, Tally, paired, rate_interval};
use asrmark_types::message::{count, short_list};
use foldhash::HashMap;

use crate::judge::groups::Groups;
use crate::judge::{LEVEL, paired_tests, tags};
use crate::*;

const CHANGES_SHOWN: usize = 5;

pub struct Gate<'a> {
    base: &'a Report,
    new: &'a Report,
    boundary: Boundary,
    groups: Groups,
    /// For each of the base run's recordings, its number in the new run.
    in_new: Vec<Option<usize>>,
    /// Where there are several languages, each with the base run's recordings in it.
    languages: Vec<(Option<String>, Vec<usize>)>,
    /// The same for the corpora of a suite.
    corpora: Vec<(Option<String>, Vec<usize>)>,
}

/// One engine's results on one recording that it completed in both runs.
struct Both<'a> {
    texts: [&'a str; 2],
    scores: [RecordingScore; 2],
}

/// The errors by group in the base run and in the new one.
type Tallies = [Vec<Tally>; 2];

/// An engine's change before it is tested, with the errors that rank.
#[derive(Default)]
struct Untested {
    change: EngineChange,
    overall: Tallies,
    /// One for each of `change.parts()`.
    by_part: Vec<Tallies>,
    /// One for each of `change.metrics`.
    by_metric: Vec<Tallies>,
}

impl<'a> Gate<'a> {
    pub fn new(base: &'a Report, new: &'a Report, boundary: Boundary) -> Self {
        let items = &base.details.transcripts.items;
        let numbers: HashMap<_, _> =
            new.details.transcripts.items.iter().zip(0..).map(|(item, n)| (&item.id, n)).collect();
        let in_new = items.iter().map(|item| numbers.get(&item.id).copied()).collect();
        let parts = |tag, are_several: bool| {
            let parts = are_several.then(|| tags::split(tag, items)).into_iter().flatten();
            parts.map(|(value, indices)| (tags::label(value).map(Into::into), indices)).collect()
        };
        let languages = parts(tags::LANGUAGE, tags::has_several_languages(items));
        let corpora = parts(tags::CORPUS, items.iter().any(|item| item.in_suite));
        Self { groups: Groups::of(items), in_new, languages, corpora, base, new, boundary }
    }

    pub fn changes(&self) -> Vec<EngineChange> {
        let (before, after) = (&self.base.summary.engines, &self.new.summary.engines);
        let added: Vec<_> =
            after.iter().filter(|new| before.iter().all(|base| base.name != new.name)).collect();
        let untested: Vec<_> = (0..before.len()).map(|base| self.change(base, &added)).collect();
        let overall = tests(untested.iter().map(|engine| &engine.overall));
        let by_part = tests(untested.iter().flat_map(|engine| &engine.by_part));
        let by_metric = tests(untested.iter().flat_map(|engine| &engine.by_metric));

        let mut changes: Vec<_> = untested.into_iter().map(|engine| engine.change).collect();
        for (change, p) in changes.iter_mut().zip(overall) {
            (change.p, change.significant) = (p, p.map(|p| p < LEVEL));
        }
        let parts = changes.iter_mut().flat_map(|change| {
            let languages = change.by_language.iter_mut().map(|it| &mut it.part);
            languages.chain(change.by_corpus.iter_mut().map(|it| &mut it.part))
        });
        for (part, p) in parts.zip(by_part) {
            (part.p, part.significant) = (p, p.map(|p| p < LEVEL));
        }
        for (part, p) in changes.iter_mut().flat_map(|it| &mut it.metrics).zip(by_metric) {
            (part.p, part.significant) = (p, p.map(|p| p < LEVEL));
        }
        changes.extend(added.iter().map(|engine| EngineChange {
            name: engine.name.clone(),
            new: Some(self.side(engine)),
            ..EngineChange::default()
        }));
        changes
    }

    /// Changes are taken on the recordings that both runs completed, so that a gap in the base run
    /// cannot hide a rise.
    fn change(&self, base_number: usize, added: &[&Engine]) -> Untested {
        let base = &self.base.summary.engines[base_number];
        let mut change = EngineChange {
            name: base.name.clone(),
            base: Some(self.side(base)),
            ..Default::default()
        };
        let mut engines = self.new.summary.engines.iter().enumerate();
        let Some((new_number, new)) = engines.find(|(_, engine)| engine.name == base.name) else {
            change.regressions.push(lost_engine(added));
            return Untested { change, ..Untested::default() };
        };
        change.new = Some(self.side(new));

        let (both, lost) = self.pair_up(base_number, new_number);
        if !lost.is_empty() {
            let (number, ids) = (count(lost.len(), "recording"), short_list(&lost));
            change.regressions.push(format!("Coverage is lost: no result for {number} ({ids})."));
        } else if let Some(why) =
            new.unranked_because.as_ref().filter(|_| is_newly_unranked(base, new))
        {
            change.regressions.push(format!("It can no longer be ranked: {why}."));
        }
        let all = Vec::from_iter(0..both.len());
        let [words, chars] = [Metric::Wer, Metric::Cer]
            .map(|metric| self.tallies(&both, &all, |score| metric.pick(score.words, score.chars)));
        (change.wer_change, change.wer_change_ci95) = (ratio_change(&words), interval(&words));
        (change.cer_change, change.cer_change_ci95) = (ratio_change(&chars), interval(&chars));
        let overall = self.tallies(&both, &all, RecordingScore::ranking);
        let by_metric;
        (change.metrics, by_metric) = (self.new.summary.metrics.iter())
            .map(|verdict| self.metric_change(verdict, &both, [base_number, new_number]))
            .unzip();
        if let Some(lacking) = base.lack(new.ranked_by) {
            change.regressions.push(format!("It cannot be gated: in the base run it {lacking}."));
        }
        change.regressions.extend(more_invented(&overall));

        let mut unchecked = self.unchecked(&both, &all, new_number, "");
        let mut by_part = Vec::new();
        let mut part = |name: &str, indices: &[usize]| {
            if unchecked.is_none() {
                unchecked = self.unchecked(&both, indices, new_number, &format!(" in {name}"));
            }
            let tallies = by_part.push_mut(self.tallies(&both, indices, RecordingScore::ranking));
            PartChange {
                recordings: indices.iter().filter(|&&at| both[at].is_some()).count(),
                base_rate: ratio(&tallies[0]),
                new_rate: ratio(&tallies[1]),
                change: ratio_change(tallies),
                change_ci95: interval(tallies),
                p: None,
                significant: None,
            }
        };
        for (language, indices) in &self.languages {
            let part = part(language_name(language.as_deref()), indices);
            change.by_language.push(LanguageChange { language: language.clone(), part });
        }
        for (corpus, indices) in &self.corpora {
            let corpus = corpus.clone().unwrap_or_default();
            change.by_corpus.push(CorpusChange { part: part(&corpus, indices), corpus });
        }
        change.regressions.extend(unchecked);
        let terms = [0, 1].map(|run| {
            self.groups.sum(both.iter().map(|both| {
                let (exact, said) = both.as_ref()?.scores[run].exact_terms;
                (said > 0).then_some((exact.into(), said.into()))
            }))
        });
        change.exact_terms_change = ratio_change(&terms);
        change.exact_terms_change_ci95 = interval(&terms);
        let times = self.groups.sum(both.iter().map(|both| {
            let [base, new] = both.as_ref()?.scores;
            new.time_ms.zip(base.time_ms)
        }));
        (change.slowdown, change.slowdown_ci95) = (ratio(&times), rate_interval(&times));
        change.changed = self.changed_most(&both);
        Untested { change, overall, by_part, by_metric }
    }

    fn metric_change(
        &self,
        &MetricVerdict { metric, collar_s, .. }: &MetricVerdict,
        both: &[Option<Both>],
        engines: [usize; 2],
    ) -> (MetricChange, Tallies) {
        let runs = [0, 1].map(|run| {
            let all = &[self.base, self.new][run].details.metrics;
            all.iter().find(|it| it.metric == metric).map(|it| &it.by_engine[engines[run]])
        });
        let tallies = [0, 1].map(|run| {
            let counts = runs[run].and_then(|counts| counts.as_ref().ok());
            self.groups.tally((0..both.len()).map(|at| {
                both[at].as_ref()?;
                Some(counts?[[at, self.in_new[at]?][run]])
            }))
        });
        let [base_lacks, new_lacks] = runs.map(|counts| counts?.as_ref().err().copied());
        let [base_rate, new_rate] = tallies.each_ref().map(|run| ratio(run));
        let change = MetricChange {
            metric,
            also_gated: false,
            collar_s,
            base_rate,
            new_rate,
            base_lacks,
            new_lacks,
            change: ratio_change(&tallies),
            change_ci95: interval(&tallies),
            p: None,
            significant: None,
        };
        (change, tallies)
    }

    fn tallies(
        &self,
        both: &[Option<Both>],
        indices: &[usize],
        counts: impl Fn(&RecordingScore) -> Option<Counts>,
    ) -> Tallies {
        let groups = self.groups.within(indices);
        [0, 1].map(|run| {
            groups.tally(indices.iter().map(|&at| counts(&both[at].as_ref()?.scores[run])))
        })
    }

    /// A pass would mean nothing if the base run lacks most of these recordings' results.
    fn unchecked(
        &self,
        both: &[Option<Both>],
        indices: &[usize],
        new_engine: usize,
        place: &str,
    ) -> Option<String> {
        let texts = &self.new.details.transcripts.systems[new_engine].texts;
        let is_answered = |at: &&usize| self.in_new[**at].is_some_and(|n| texts[n].is_some());
        let answered = indices.iter().filter(is_answered).count();
        let compared = indices.iter().filter(|&&at| both[at].is_some()).count();
        (2 * compared < answered).then(|| {
            format!(
                "It cannot be gated{place}: the base run has a result for only {compared} of {}. \
                 Finish the base run.",
                count(answered, "recording")
            )
        })
    }

    /// By the base run's recordings; and the ids that only the base run completed.
    fn pair_up(&self, base_engine: usize, new_engine: usize) -> (Vec<Option<Both<'_>>>, Vec<&str>) {
        fn result(
            report: &Report,
            engine: usize,
            recording: usize,
        ) -> Option<(&str, RecordingScore)> {
            let text = report.details.transcripts.systems[engine].texts[recording].as_deref()?;
            Some((text, report.details.scores[engine][recording]))
        }
        let mut lost = Vec::new();
        let both = (self.base.details.transcripts.items.iter().enumerate())
            .map(|(recording, item)| {
                let base = result(self.base, base_engine, recording)?;
                let new = self.in_new[recording].and_then(|n| result(self.new, new_engine, n));
                lost.extend(new.is_none().then_some(item.id.as_str()));
                new.map(|new| Both { texts: [base.0, new.0], scores: [base.1, new.1] })
            })
            .collect();
        (both, lost)
    }

    fn changed_most(&self, both: &[Option<Both>]) -> Vec<RecordingChange> {
        let mut changed: Vec<_> = (both.iter().zip(&self.base.details.transcripts.items))
            .filter_map(|(both, item)| {
                let both = both.as_ref()?;
                let [base, new] =
                    [both.scores[0].ranking()?.errors(), both.scores[1].ranking()?.errors()];
                (base != new).then_some((item, both.texts, base, new))
            })
            .collect();
        changed.sort_by_key(|&(_, _, base, new)| Reverse((base.abs_diff(new), new > base)));
        (changed.into_iter().take(CHANGES_SHOWN))
            .map(|(item, texts, base_errors, new_errors)| RecordingChange {
                id: item.id.clone(),
                reference: item.text.clone(),
                base_text: Some(texts[0].into()),
                new_text: Some(texts[1].into()),
                base_errors,
                new_errors,
            })
            .collect()
    }

    fn side(&self, engine: &Engine) -> Side {
        Side {
            covered: engine.covered,
            wer: engine.wer,
            cer: engine.cer,
            terms: engine.terms,
            median_ms: engine.median_ms(self.boundary),
            rtf_total: engine.times(self.boundary).map(|times| times.speed.rtf_total.0),
            disturbed: engine.is_disturbed(),
            live: engine.live.clone(),
            model: engine.setup.as_ref().and_then(|setup| Some(setup.model.as_ref()?.to_string())),
        }
    }
}

fn lost_engine(added: &[&Engine]) -> String {
    let mut why = "No engine of this name is in the new run.".to_owned();
    if !added.is_empty() {
        let names = short_list(&Vec::from_iter(added.iter().map(|engine| &engine.name)));
        why += &format!(" It has {names}: give an engine the same name in both runs.");
    }
    why
}

/// Over silence alone there is no rate that could rise.
fn more_invented(tallies: &Tallies) -> Option<String> {
    let [base, new] = tallies.each_ref().map(|run| run.iter().map(|it| it.errors).sum::<f64>());
    (ratio(&tallies[1]).is_none() && !tallies[0].is_empty() && new > base)
        .then(|| format!("The errors on silence rose from {base} to {new}."))
}

/// Each change's `p`, Holm-adjusted for all of them.
fn tests<'a>(changes: impl Iterator<Item = &'a Tallies>) -> Vec<Option<f64>> {
    let sides: Vec<_> = changes.map(sides).collect();
    paired_tests(&sides).into_iter().map(|test| Some(test?.p)).collect()
}

/// The new run first. There is nothing to pair where only one run has the metric.
fn sides([base, new]: &Tallies) -> (&[Tally], &[Tally]) {
    if base.len() == new.len() { (new, base) } else { (&[], &[]) }
}

fn interval(tallies: &Tallies) -> Option<[f64; 2]> {
    let (new, base) = sides(tallies);
    paired(new, base).map(|Paired { ci95, .. }| ci95)
}

/// A fault that is new counts even if gaps or another fault left the base run unranked too.
fn is_newly_unranked(base: &Engine, new: &Engine) -> bool {
    let mismatch = |engine: &Engine| engine.input_check == Some(InputCheck::Mismatch);
    let fault = |engine: &Engine| matches!(engine.unranked_because, Some(Unranked::Fault(_)));
    (base.is_rankable() && !new.is_rankable())
        || (fault(new) && !fault(base))
        || (mismatch(new) && !mismatch(base))
}

fn ratio_change([base, new]: &Tallies) -> Option<f64> {
    Some(ratio(new)? - ratio(base)?)
}

fn ratio(tallies: &[Tally]) -> Option<f64> {
    let sum = |part: fn(&Tally) -> f64| tallies.iter().map(part).sum::<f64>();
    Some(sum(|tally| tally.errors) / sum(|tally| tally.reference)).filter(|ratio| ratio.is_finite())
}
