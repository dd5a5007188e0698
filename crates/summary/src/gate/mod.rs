//! The regression gate: has any engine become worse between two runs?

mod changes;
mod limits;
mod live;
mod reviewed;

use asrmark_text::rules::Rules;
use asrmark_types::message::count;
use foldhash::HashMap;

use self::changes::Gate;
use self::reviewed::BothRuns;
use crate::judge::on_excluded;
use crate::*;

pub use self::limits::DEFAULT_MAX_INCREASE;
pub use self::live::DEFAULT_MAX_CAPACITY_DROP;

/// Scores both runs again, under `rules` and against the new run's references.
pub fn compare(
    mut base: Measured,
    mut new: Measured,
    rules: &Rules,
    thresholds: Thresholds,
    choice: &MetricChoice,
) -> Result<Comparison, Error> {
    let mut notes = reconcile(&mut base, &new)?;
    let (boundary, live) = (new.conditions.boundary, new.conditions.live.is_some());
    let options = Options { choice: choice.clone(), ..Options::default() };
    let source = base.source.clone();
    let reviewed = BothRuns::of(&mut base, &mut new, rules, &options);
    let estimated = reviewed.as_ref().and_then(BothRuns::statistics);
    let (base, new) = rayon::join(|| base.judge(rules, &options), || new.judge(rules, &options));
    let (base, new) = (base?, new?);
    if base.summary.engines.iter().all(|engine| engine.covered == 0) {
        return Err(Error::NoBaseResults(source));
    }
    if new.summary.is_unscored() && estimated.is_none() {
        if thresholds.max_slowdown.is_none() || thresholds.max_wer_increase.is_some() {
            return Err(Error::NothingToGate);
        }
        notes.push("Nothing is transcribed, so only speed and coverage are gated.".into());
    }
    let counted_on_some = judge::untranscribed::note(&new.summary.corpus);
    notes.extend(counted_on_some.filter(|_| estimated.is_none()).map(String::from));
    notes.extend(base.summary.engines.iter().filter(|engine| !engine.missing.is_empty()).map(
        |Engine { name, missing, .. }| {
            let recordings = count(missing.len(), "recording");
            format!("In the base run {name} has no result for {recordings}, where it is not gated.")
        },
    ));
    notes.extend(metrics::notes(choice, &new.summary));

    let mut engines = Gate::new(&base, &new, boundary).changes();
    if let Some(reviewed) = reviewed {
        reviewed.estimate(&mut engines);
        notes.extend(reviewed.notes);
    }
    let Summary { format, rules, ranked_by, mut corpus, statistics, .. } = new.summary;
    let mut unchecked = Vec::new();
    for change in &mut engines {
        limits::apply(thresholds, ranked_by, change, &mut unchecked)?;
        limits::apply_further(thresholds, choice, change);
    }
    notes.extend(engines.iter().filter_map(live::ungated_capacity));
    corpus.excluded.extend(base.summary.corpus.excluded);
    corpus.excluded.sort_unstable();
    corpus.excluded.dedup();
    notes.extend(on_excluded(&corpus.excluded).map(String::from));
    let passed = engines.iter().all(|change| change.regressions.is_empty());
    // A gate that could not be checked has not passed.
    if passed && !unchecked.is_empty() {
        return Err(unchecked.remove(0));
    }
    notes.extend(unchecked.iter().map(|why| format!("{why}.")));
    Ok(Comparison {
        format,
        passed,
        boundary,
        live,
        rules,
        ranked_by,
        corpus,
        statistics: estimated.unwrap_or(statistics),
        thresholds,
        named_metrics: choice.metrics.clone(),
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
