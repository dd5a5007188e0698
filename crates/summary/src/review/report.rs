//! A review's decisions, in a report.

use std::collections::BTreeMap;

use asrmark_journal::review::Log;
use asrmark_text::compare::{Counts, Scored};
use asrmark_text::rules::Rules;
use asrmark_text::stats::Paired;
use asrmark_types::message::count;
use foldhash::HashSet;

use super::answers::{Answers, Counted};
use super::items::Items;
use super::population::Observed;
use super::sample::{Known, Sample};
use crate::judge::{self, all_pairs, difference, ranking};
use crate::*;

pub struct Reviewed {
    pub summary: ReviewSummary,
    pub notes: Vec<String>,
    /// `None` until a drawn item has an answer, and once every recording has its text.
    pub estimates: Option<Estimates>,
    /// The recordings whose whole text a person has given.
    confirmed: HashSet<String>,
    /// By recording, the texts that are checked and that only the estimates use.
    checked: BTreeMap<usize, String>,
}

/// Engines are numbered as in the transcripts that were reviewed.
pub struct Estimates {
    names: Vec<String>,
    pub ranked_by: Metric,
    pub used: usize,
    /// For WER and CER, by engine.
    pub errors: BTreeMap<Metric, Vec<Errors>>,
    /// The second engine's rate less the first's, with a `p` for a single look.
    pub gaps: BTreeMap<(Metric, usize, usize), Paired>,
    /// That the first engine is better, from the stopping rule.
    p: BTreeMap<(usize, usize), f64>,
    /// The first engine against the second, where the first has gaps.
    without_gaps: BTreeMap<(usize, usize), WithoutGaps>,
    winner: Option<usize>,
}

impl Reviewed {
    /// Corrects the references of `transcripts`, and estimates the rest. `None` with no decisions.
    pub fn of(
        log: &Log,
        transcripts: &mut Transcripts,
        contends: &[bool],
        rules: &Rules,
        options: &Options,
    ) -> Option<Self> {
        let plan = log.contents.plan.as_ref().filter(|_| !log.contents.decisions.is_empty())?;
        let items = Items::of(plan, transcripts, rules, options);
        let (answers, mut counted) = (Answers::of(&items, &log.contents), Counted::new());
        answers.count(&mut counted);
        let mut reviewed = Self {
            summary: answers.summary(&counted),
            notes: Vec::new(),
            estimates: None,
            confirmed: HashSet::default(),
            checked: BTreeMap::new(),
        };
        let named = HashSet::from_iter(log.contents.decisions.iter().map(|decision| decision.item));
        reviewed.note(named.len() - answers.by_item.len(), "decision", |decisions| {
            format!(
                "The review has {decisions} that do not count: the recording is left out, or its \
                 audio or its reference has changed."
            )
        });
        reviewed.note(reviewed.summary.corrected, "place", |places| {
            format!("The review corrected the references in {places}.")
        });
        if answers.are_drawn() && options.choice.alone().is_none() {
            reviewed.estimate(&items, &answers, &counted, contends, options);
        }

        let mut texts = answers.whole_texts();
        let is_open = |at: &usize| transcripts.items[*at].untranscribed && !texts.contains_key(at);
        // Recordings that were drawn for their disputes must not be pooled as if they were typical.
        if (0..transcripts.items.len()).any(|at| is_open(&at)) {
            reviewed.checked = std::mem::replace(&mut texts, answers.corrected_references());
            reviewed.checked.retain(|at, _| !texts.contains_key(at));
        } else {
            reviewed.estimates = None;
        }
        let is_suite = transcripts.items.iter().any(|item| item.corpus().is_some());
        if reviewed.estimates.is_some() && (is_suite || !options.group_by.is_empty()) {
            let note = "There are no tables by tag or by corpus: a review estimates the whole run.";
            reviewed.notes.push(note.into());
        }
        if reviewed.estimates.is_some() && items.counter.rules.distinct().len() > 1 {
            let note = "The review estimates all languages together, so another engine may be \
                        better in one of them.";
            reviewed.notes.push(note.into());
        }
        for (at, text) in texts {
            (transcripts.items[at].text, transcripts.items[at].untranscribed) = (text, false);
        }
        let answered = answers.by_item.iter().filter(|(_, decision)| decision.text.is_some());
        let whole = answered
            .filter(|(at, _)| items.stretches[**at].as_ref().is_some_and(|it| it.is_whole()));
        reviewed.confirmed = whole.map(|(_, decision)| decision.recording.clone()).collect();
        Some(reviewed)
    }

    fn note(&mut self, number: usize, noun: &str, sentence: impl Fn(String) -> String) {
        self.notes.extend((number > 0).then(|| sentence(count(number, noun))));
    }

    fn estimate(
        &mut self,
        items: &Items,
        answers: &Answers,
        counted: &Counted,
        contends: &[bool],
        options: &Options,
    ) {
        let (ranked_by, references) = (items.counter.units.ranked_by, answers.count_references());
        let names = Vec::from_iter(items.transcripts.systems.iter().map(|it| it.name.clone()));
        let (engines, (errors, gaps, p)) = (names.len(), Default::default());
        let without_gaps = without_gaps(items, &references, answers.weighted(counted));
        let mut found =
            Estimates { names, ranked_by, used: 0, errors, gaps, p, without_gaps, winner: None };
        let wanted = options.choice.to_count();
        for metric in [Metric::Wer, Metric::Cer] {
            if metric != ranked_by && !metric.pick(wanted.wer, wanted.cer) {
                continue;
            }
            let population = items.population(metric);
            let known = Vec::from_iter(references.iter().map(|it| Observed::of(it, metric)));
            let known = Known::of(&population, &known);
            let sample = answers.sample((&population, &known), contends, counted, metric);
            let errors = |engine: usize| {
                let of = |all: &Vec<Scored>| metric.pick(all[engine].words, all[engine].chars);
                let drawn =
                    answers.drawn(counted).filter_map(|(all, chance)| Some((of(all)?, chance)));
                estimated_errors(&sample, engine, references.iter().filter_map(of).sum(), drawn)
            };
            found.errors.insert(metric, (0..engines).map(errors).collect());
            for (one, other) in all_pairs(engines).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                let by_chance =
                    sample.p_among_equals(one, other).min(sample.p_among_equals(other, one));
                let gap =
                    sample.paired(one, other).map(|it| Paired { p: it.p.max(by_chance), ..it });
                found.gaps.extend(gap.map(|it| ((metric, one, other), it)));
                found.p.extend((metric == ranked_by).then(|| ((one, other), sample.p(one, other))));
            }
            if metric == ranked_by {
                (found.used, found.winner) = (sample.used(), sample.winner());
                // The sample still holds the items of recordings that are left out.
                let unchecked =
                    self.summary.total_items.saturating_sub(answers.drawn(counted).count());
                self.summary.items_remaining = sample.remaining().map(|more| more.min(unchecked));
                let is_held_up =
                    found.winner.is_none() && sample.unbroken() < answers.drawn(counted).count();
                self.note(answers.waiting().count() * usize::from(is_held_up), "item", |items| {
                    format!(
                        "The review waits for {items}. Answers after the first of those count \
                         towards a winner once it is done, since the hard ones may be those left."
                    )
                });
            }
        }
        let covered = (0..items.drawable).filter_map(|item| Some(items.estimated(item)?.recording));
        let untranscribed = items.transcripts.items.iter().filter(|item| item.untranscribed);
        let beyond = untranscribed.count() - HashSet::from_iter(covered).len();
        self.note(beyond, "recording", |recordings| {
            format!("The estimates leave out {recordings} that the review could not draw from.")
        });
        self.summary.decided = found.winner.is_some();
        self.estimates = (found.used > 0).then_some(found);
    }

    /// Puts the estimates in place of the figures of the transcribed recordings alone.
    pub fn finish(mut self, report: &mut Report, rules: &Rules) {
        let Report { summary, details } = report;
        if let Some(suspects) = &mut summary.suspect_references {
            suspects.retain(|suspect| !self.confirmed.contains(&suspect.recording));
        }
        if let Some(estimates) = &self.estimates {
            estimates.rank(summary, details);
            details.show_checked(self.checked, rules);
            self.summary.is_estimate = true;
            self.summary.decided = summary.winner.is_some();
            let counted_on_some = judge::untranscribed::note(&summary.corpus);
            summary.notes.retain(|note| Some(note) != counted_on_some.as_ref());
            self.notes.extend(counted_on_some.map(|_| {
                "Only WER and CER are estimated for the whole corpus. The other figures of accuracy \
                 are of the transcribed recordings.".into()
            }));
        } else if let Some(close) = &summary.verdict.too_close_to_call {
            // The references alone do not speak for the recordings that have none.
            let is_whole = summary.corpus.untranscribed == 0;
            self.summary.decided = is_whole && summary.winner.is_some() && close.is_empty();
        }
        summary.notes.splice(..0, self.notes.into_iter().map(Note::from));
        summary.review = Some(self.summary);
    }
}

/// Each engine with gaps against each other one, on the recordings that it completed.
fn without_gaps<'a>(
    items: &Items,
    references: &'a [Vec<Scored>],
    mut all: Vec<(usize, &'a Vec<Scored>, f64)>,
) -> BTreeMap<(usize, usize), WithoutGaps> {
    let (Transcripts { items: recordings, systems, .. }, metric) =
        (&items.transcripts, items.counter.units.ranked_by);
    let transcribed = (0..recordings.len()).filter(|&at| !recordings[at].untranscribed);
    all.extend(transcribed.zip(references).map(|(at, counts)| (at, counts, 1.0)));
    let compare = |(own, other): (usize, usize)| {
        let completed = all.iter().filter(|(at, ..)| systems[own].texts[*at].is_some());
        let both = completed.filter_map(|&(_, counts, weight)| {
            let of = |engine: usize| metric.pick(counts[engine].words, counts[engine].chars);
            Some(([of(own)?, of(other)?], weight))
        });
        Some(((own, other), WithoutGaps::of(both)?))
    };
    let pairs = all_pairs(systems.len()).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    pairs.filter(|&(own, _)| systems[own].texts.contains(&None)).filter_map(compare).collect()
}

/// The estimated total, divided among the kinds of error as the sample has them.
fn estimated_errors(
    sample: &Sample,
    engine: usize,
    known: Counts,
    drawn: impl Iterator<Item = (Counts, f64)>,
) -> Errors {
    let [all, deletions, insertions] = drawn.fold([0.0; 3], |sums, (own, chance)| {
        let own = [own.errors(), own.deletions, own.insertions];
        std::array::from_fn(|kind| sums[kind] + own[kind] as f64 / chance)
    });
    let errors = (sample.errors(engine).round() as u64).max(known.errors());
    let share = |part: f64| (part / all.max(1.0) * (errors - known.errors()) as f64) as u64;
    let (deletions, insertions) =
        (known.deletions + share(deletions), known.insertions + share(insertions));
    Errors {
        rate: sample.rate(engine),
        errors,
        reference: sample.length().unwrap_or(0.0).round() as u64,
        substitutions: errors.saturating_sub(deletions + insertions),
        deletions,
        insertions,
        ci95: sample.rate_interval(engine),
    }
}

impl Estimates {
    pub fn errors_of(&self, engine: usize) -> [Option<Errors>; 2] {
        [Metric::Wer, Metric::Cer].map(|metric| Some(self.errors.get(&metric)?[engine]))
    }

    pub fn statistics(&self) -> Statistics {
        let method = "Des Raj's estimator over items drawn by disagreement; sequential tests";
        Statistics { method: method.into(), grouped_by: "checked item".into(), groups: self.used }
    }

    fn number(&self, engine: &Engine) -> usize {
        self.names.iter().position(|name| *name == engine.name).expect("the engines are the same")
    }

    fn rank(&self, summary: &mut Summary, details: &mut Details) {
        for engine in &mut summary.engines {
            [engine.wer, engine.cer] = self.errors_of(self.number(engine));
            (engine.rank, engine.versus_winner, engine.as_written) = (None, None, None);
            engine.ranked_by = self.ranked_by;
            engine.unranked_because.take_if(|why| matches!(why, Unranked::Untranscribed));
        }
        let order = ranking::order(&summary.engines, summary.boundary);
        summary.engines = judge::reorder(std::mem::take(&mut summary.engines), &order);
        details.reorder(&order);
        let engines = &mut summary.engines;
        let mut verdict = ranking::rank(engines, summary.boundary);
        let numbers = Vec::from_iter(engines.iter().map(|engine| self.number(engine)));
        ranking::compare_without_gaps(engines, |at| {
            self.without_gaps.get(&(numbers[at], numbers[0])).copied()
        });

        let ranked = engines.iter().filter(|engine| engine.rank.is_some()).count();
        let pair = |(better, worse): (usize, usize)| {
            let (better, worse) = (&engines[better], &engines[worse]);
            let (one, other) = (self.number(better), self.number(worse));
            let gap = self.gaps.get(&(self.ranked_by, one, other));
            let test = gap.map(|&gap| Paired { p: self.p[&(one, other)], ..gap });
            let test = difference(self.ranked_by, better, worse, test);
            Pair { better: better.name.clone(), worse: worse.name.clone(), test }
        };
        summary.pairs = all_pairs(ranked).into_iter().map(pair).collect();
        let with_first = &summary.pairs[..ranked.saturating_sub(1)];
        for (engine, pair) in engines.iter_mut().skip(1).zip(with_first) {
            engine.versus_winner = Some(pair.test);
        }
        let close = with_first.iter().filter(|pair| pair.test.significant != Some(true));
        verdict.too_close_to_call = Some(close.map(|pair| pair.worse.clone()).collect());

        let winner = self.winner.map(|winner| &self.names[winner]);
        verdict.better_despite_gaps.take_if(|better| winner != Some(better));
        summary.winner = winner.filter(|&name| ranked > 0 && *name == engines[0].name).cloned();
        verdict.decided_by = verdict.decided_by.filter(|_| summary.winner.is_some());
        (summary.verdict, summary.statistics) = (verdict, self.statistics());
        summary.suite = None;
        (summary.ranked_by, summary.common, summary.by_tag) = (self.ranked_by, None, Vec::new());
    }
}

impl Details {
    /// Gives the checked recordings their references and their own counts. No total uses these.
    fn show_checked(&mut self, texts: BTreeMap<usize, String>, rules: &Rules) {
        let places = Vec::from_iter(texts.keys().copied());
        if places.is_empty() {
            return;
        }
        let mut checked = judge::untranscribed::part(&self.transcripts, &places, &self.rules);
        for (item, text) in checked.items.iter_mut().zip(texts.into_values()) {
            (item.text, item.untranscribed) = (text, false);
        }
        let options = Options { choice: self.asked.choice.clone(), ..Options::default() };
        // So few texts may not support a metric that was asked for, which is no fault of the run.
        let Ok(Report { details: own, .. }) = from_transcripts(checked, rules, &options) else {
            return;
        };
        for (system, scores) in own.transcripts.systems.iter().zip(own.scores) {
            let engine = self.transcripts.systems.iter().position(|it| it.name == system.name);
            let all = &mut self.scores[engine.expect("the engines are the same")];
            for (&at, score) in places.iter().zip(scores) {
                // Loops were counted over the whole run, before any text was checked.
                all[at] = RecordingScore { looped: all[at].looped, ..score };
            }
        }
        for (&at, item) in places.iter().zip(own.transcripts.items) {
            let tags = std::mem::take(&mut self.transcripts.items[at].tags);
            self.transcripts.items[at] = Item { tags, ..item };
        }
    }

    fn reorder(&mut self, order: &[usize]) {
        fn reorder<T>(values: &mut Vec<T>, order: &[usize]) {
            *values = judge::reorder(std::mem::take(values), order);
        }
        reorder(&mut self.transcripts.systems, order);
        reorder(&mut self.scores, order);
        self.terms.iter_mut().for_each(|term| reorder(&mut term.results, order));
        self.metrics.iter_mut().for_each(|counts| reorder(&mut counts.by_engine, order));
    }
}
