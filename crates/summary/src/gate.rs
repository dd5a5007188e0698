//! The regression gate: has any engine become worse between two runs?

use std::cmp::Reverse;

use asrmark_journal::Boundary;
use asrmark_text::rules::Rules;
use asrmark_text::stats::{Tally, paired, rate_interval};
use foldhash::HashMap;

use crate::judge::groups::Groups;
use crate::judge::{LEVEL, paired_tests};
use crate::*;
use asrmark_types::message::{count, points, short_list};

const CHANGES_SHOWN: usize = 5;
/// Keeps a change that is exactly at its threshold from failing by rounding.
const ROUNDING: f64 = 1e-12;

/// Scores both runs again, under `rules` and against the new run's references.
pub fn compare(
    mut base: Measured,
    new: Measured,
    rules: &Rules,
    thresholds: Thresholds,
) -> Result<Comparison, Error> {
    let mut notes = reconcile(&mut base, &new)?;
    let (boundary, live) = (new.conditions.boundary, new.conditions.live.is_some());
    let (options, source) = (Options::default(), base.source.clone());
    let (base, new) = rayon::join(|| base.judge(rules, &options), || new.judge(rules, &options));
    let gate = Gate::new(base?, new?, boundary);
    let before = gate.base.summary.engines.iter();
    if before.clone().all(|engine| engine.covered == 0) {
        return Err(Error::NoBaseResults(source));
    }
    notes.extend(before.filter(|engine| engine.covered == 0).map(|Engine { name, .. }| {
        format!("{name} has no result in the base run, so its errors and times are not gated.")
    }));

    let mut engines = gate.changes();
    for change in &mut engines {
        apply(thresholds, change)?;
    }
    if thresholds.max_wer_increase.is_none() && engines.iter().all(|change| change.p.is_none()) {
        notes
            .push("There are too few groups to test a rise in WER: set --max-wer-increase.".into());
    }
    let Summary { format, rules, corpus, statistics, .. } = gate.new.summary;
    let passed = engines.iter().all(|change| change.regressions.is_empty());
    Ok(Comparison {
        format,
        passed,
        boundary,
        live,
        rules,
        corpus,
        statistics,
        thresholds,
        engines,
        notes,
    })
}

/// Refuses runs that do not compare, and gives the base the new run's references.
fn reconcile(base: &mut Measured, new: &Measured) -> Result<Vec<String>, Error> {
    let mut differences = new.differences(base);
    if new.shards != base.shards {
        differences.push("the shard is another".into());
    }
    if !differences.is_empty() {
        return Err(Error::NotComparable(differences.join("; ")));
    }
    let mut notes = Vec::new();
    if !base.agrees_with(new, |recording| &recording.text) {
        notes.push("The references differ; both runs are scored against the new run's.".into());
    }
    if base.machines() != new.machines() {
        notes.push(
            "The runs are from unlike hardware, so a change in time may be the machine's.".into(),
        );
    }
    let corrected: HashMap<_, _> = new.recordings.iter().map(|each| (&each.id, each)).collect();
    for recording in &mut base.recordings {
        *recording = corrected[&recording.id].clone();
    }
    Ok(notes)
}

struct Gate {
    base: Report,
    new: Report,
    boundary: Boundary,
    groups: Groups,
    /// For each of the base run's recordings, its number in the new run.
    in_new: Vec<Option<usize>>,
}

/// One engine's results on one recording that it completed in both runs.
struct Both<'a> {
    texts: [&'a str; 2],
    scores: [RecordingScore; 2],
}

impl Gate {
    fn new(base: Report, new: Report, boundary: Boundary) -> Self {
        let items = &base.details.transcripts.items;
        let numbers: HashMap<_, _> =
            new.details.transcripts.items.iter().zip(0..).map(|(item, n)| (&item.id, n)).collect();
        let in_new = items.iter().map(|item| numbers.get(&item.id).copied()).collect();
        Self { groups: Groups::of(items), in_new, base, new, boundary }
    }

    fn changes(&self) -> Vec<EngineChange> {
        let (before, after) = (&self.base.summary.engines, &self.new.summary.engines);
        let (mut changes, tallies): (Vec<_>, Vec<_>) =
            (0..before.len()).map(|engine| self.change(engine)).unzip();
        let sides: Vec<_> = tallies.iter().map(|[base, new]| (&new[..], &base[..])).collect();
        for (change, test) in changes.iter_mut().zip(paired_tests(&sides)) {
            change.wer_change_ci95 = test.map(|test| test.ci95);
            change.p = test.map(|test| test.p);
            change.significant = test.map(|test| test.p < LEVEL);
        }
        let added = after.iter().filter(|new| before.iter().all(|base| base.name != new.name));
        changes.extend(added.map(|engine| EngineChange {
            name: engine.name.clone(),
            new: Some(self.side(engine)),
            ..EngineChange::default()
        }));
        changes
    }

    /// Changes are taken on the recordings that both runs completed, so that a gap in the base run
    /// cannot hide a rise. Also gives each run's word errors by group.
    fn change(&self, base_number: usize) -> (EngineChange, [Vec<Tally>; 2]) {
        let base = &self.base.summary.engines[base_number];
        let mut change = EngineChange {
            name: base.name.clone(),
            base: Some(self.side(base)),
            ..Default::default()
        };
        let mut engines = self.new.summary.engines.iter().enumerate();
        let Some((new_number, new)) = engines.find(|(_, engine)| engine.name == base.name) else {
            change.regressions.push("No engine of this name is in the new run.".into());
            return (change, Default::default());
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
        let words = [0, 1]
            .map(|run| self.groups.tally(both.iter().map(|both| both.as_ref()?.scores[run].words)));
        change.wer_change = ratio_change(&words);
        let terms = [0, 1].map(|run| {
            self.groups.sum(both.iter().map(|both| {
                let (exact, said) = both.as_ref()?.scores[run].exact_terms;
                (said > 0).then_some((exact.into(), said.into()))
            }))
        });
        change.exact_terms_change = ratio_change(&terms);
        change.exact_terms_change_ci95 = paired(&terms[1], &terms[0]).map(|test| test.ci95);
        let times = self.groups.sum(both.iter().map(|both| {
            let [base, new] = both.as_ref()?.scores;
            new.time_ms.zip(base.time_ms)
        }));
        (change.slowdown, change.slowdown_ci95) = (ratio(&times), rate_interval(&times));
        change.changed = self.changed_most(&both);
        (change, words)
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
                let base = result(&self.base, base_engine, recording)?;
                let new = self.in_new[recording].and_then(|n| result(&self.new, new_engine, n));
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
                let [base, new] = [both.scores[0].words?.errors(), both.scores[1].words?.errors()];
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
            model: engine.setup.as_ref().and_then(|setup| Some(setup.model.as_ref()?.to_string())),
        }
    }
}

/// An input mismatch that is new counts even if gaps left the base run unranked too.
fn is_newly_unranked(base: &Engine, new: &Engine) -> bool {
    let mismatch = |engine: &Engine| engine.input_check == Some(InputCheck::Mismatch);
    (base.is_rankable() && !new.is_rankable()) || (mismatch(new) && !mismatch(base))
}

fn ratio_change([base, new]: &[Vec<Tally>; 2]) -> Option<f64> {
    Some(ratio(new)? - ratio(base)?)
}

fn ratio(tallies: &[Tally]) -> Option<f64> {
    let sum = |part: fn(&Tally) -> f64| tallies.iter().map(part).sum::<f64>();
    Some(sum(|tally| tally.errors) / sum(|tally| tally.reference)).filter(|ratio| ratio.is_finite())
}

/// Adds the reasons for which `change` is past the thresholds.
fn apply(thresholds: Thresholds, change: &mut EngineChange) -> Result<(), Error> {
    let (Some(base), Some(new)) = (&change.base, &change.new) else { return Ok(()) };
    let rise = change.wer_change.unwrap_or(0.0);
    change.regressions.extend(match (thresholds.max_wer_increase, change.p) {
        (Some(most), _) if rise > most + ROUNDING => {
            Some(format!("WER rose by {}, more than the {} allowed.", points(rise), points(most)))
        }
        (None, Some(p)) if rise > 0.0 && p < LEVEL => {
            let p = if p < 0.001 { "< 0.001".into() } else { format!("= {p:.3}") };
            Some(format!("WER rose by {}, which is significant (p {p}).", points(rise)))
        }
        _ => None,
    });
    let Some(most) = thresholds.max_slowdown.filter(|_| base.covered > 0) else { return Ok(()) };
    if base.median_ms.is_none() {
        return Err(Error::NoBaseTimes(change.name.clone()));
    }
    change.regressions.extend(match change.slowdown.filter(|_| new.median_ms.is_some()) {
        None => Some("It has no times at the declared boundary any more.".into()),
        Some(slowdown) => (slowdown > most + ROUNDING).then(|| {
            format!("It takes {slowdown:.2} times as long, more than the {most} allowed.")
        }),
    });
    Ok(())
}
