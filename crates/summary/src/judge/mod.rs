//! From texts to a ranking: the path that transcripts and journals share.

pub mod groups;
mod notes;
mod ranking;
mod scoring;
mod significance;
mod tags;
mod terms;

use asrmark_text::compare::{Counts, MAX_TEXT_BYTES};
use asrmark_text::rules::{RuleSet, Rules, is_unspaced};

pub use self::significance::{LEVEL, paired_tests};

use self::groups::Groups;
use self::scoring::Scores;
use crate::*;
use asrmark_types::message::{count, short_list};

/// Scores and ranks transcripts that already exist.
pub fn from_transcripts(
    transcripts: Transcripts,
    rules: &Rules,
    options: &Options,
) -> Result<Report, Error> {
    let named = |system: &System| Engine { name: system.name.clone(), ..Engine::default() };
    let engines = transcripts.systems.iter().map(named).collect();
    judge(transcripts, engines, None, rules, options)
}

/// `engines` holds what is known of each system beside its texts, such as its times or a reason
/// not to rank it.
pub(crate) fn judge(
    mut transcripts: Transcripts,
    mut engines: Vec<Engine>,
    boundary: Option<asrmark_journal::Boundary>,
    rules: &Rules,
    options: &Options,
) -> Result<Report, Error> {
    check_lengths(&transcripts)?;
    let shown_tags = tags::choose(&transcripts.items, &options.group_by)?;
    let lenient_winner = options.check_lenient.then(|| {
        let lenient = rules.with_rule_set(RuleSet::Lenient);
        let mut engines = engines.clone();
        count_errors(&transcripts, &mut engines, &lenient, options);
        let best = &engines[*ranking::order(&engines, boundary).first()?];
        best.unranked_because.is_none().then(|| best.name.clone())
    });
    let scores = count_errors(&transcripts, &mut engines, rules, options);

    let order = ranking::order(&engines, boundary);
    let mut engines = reorder(engines, &order);
    transcripts.systems = reorder(transcripts.systems, &order);
    let outcomes = reorder(scores.outcomes, &order);
    let mut terms = scores.terms;
    for term in &mut terms {
        term.results = reorder(std::mem::take(&mut term.results), &order);
    }
    let mut verdict = ranking::rank(&mut engines, boundary);
    verdict.lenient_winner = lenient_winner.flatten();

    let groups = Groups::of(&transcripts.items);
    let pairs = significance::test(&mut engines, &outcomes, &groups, &mut verdict);
    let mut summary = Summary {
        format: SUMMARY_FORMAT,
        boundary,
        rules: rules.label().to_string(),
        corpus: Corpus {
            name: transcripts.name.clone(),
            recordings: transcripts.items.len(),
            language: rules.language().map(Into::into),
            empty_references: scores.empty_references,
            unspaced_script: is_unspaced(transcripts.items.iter().map(|item| &*item.text)),
            ..Corpus::default()
        },
        winner: engines.iter().find(|engine| engine.rank == Some(1)).map(|best| best.name.clone()),
        verdict,
        statistics: groups.statistics(),
        pairs,
        common: common(&transcripts, &outcomes),
        by_tag: shown_tags
            .into_iter()
            .map(|tag| tags::table(tag, &transcripts, &outcomes))
            .collect(),
        engines,
        ..Summary::default()
    };
    summary.notes = notes::on_texts(&summary, &transcripts);
    let details = Details {
        rules: rules.clone(),
        transcripts,
        outcomes,
        terms,
        failures: Vec::new(),
        timelines: Vec::new(),
        corpus_paths: Vec::new(),
    };
    Ok(Report { summary, details })
}

fn check_lengths(transcripts: &Transcripts) -> Result<(), Error> {
    for (index, item) in transcripts.items.iter().enumerate() {
        let systems = transcripts.systems.iter();
        let heard =
            systems.filter_map(|system| Some((&*system.name, system.texts[index].as_ref()?)));
        let mut sides = [("the references", &item.text)].into_iter().chain(heard);
        if let Some((side, _)) = sides.find(|(_, text)| text.len() > MAX_TEXT_BYTES) {
            return Err(Error::TextTooLong { side: side.into(), id: item.id.clone() });
        }
    }
    Ok(())
}

/// Scores every text, and fills in each engine's counts and gaps.
fn count_errors(
    transcripts: &Transcripts,
    engines: &mut [Engine],
    rules: &Rules,
    options: &Options,
) -> Scores {
    let scores = scoring::score(transcripts, engines, rules, Metric::to_count(&options.metrics));
    let items = &transcripts.items;
    for ((engine, system), outcomes) in
        engines.iter_mut().zip(&transcripts.systems).zip(&scores.outcomes)
    {
        (engine.wer, engine.cer) = pool(outcomes.iter());
        engine.invented = flagged(items, outcomes, |outcome| outcome.invented);
        engine.loops = flagged(items, outcomes, |outcome| outcome.looped);
        engine.extra.clone_from(&system.extra);
        let gaps = items.iter().zip(&system.texts).filter(|(_, text)| text.is_none());
        engine.missing = gaps.map(|(item, _)| item.id.clone()).collect();
        engine.covered = items.len() - engine.missing.len();
        if !engine.missing.is_empty() {
            engine.leave_unranked(format!(
                "no result for {} of {} ({})",
                engine.missing.len(),
                count(items.len(), "recording"),
                short_list(&engine.missing)
            ));
        }
    }
    scores
}

/// Word and character errors over some recordings.
fn pool<'a>(
    outcomes: impl Iterator<Item = &'a Outcome> + Clone,
) -> (Option<Errors>, Option<Errors>) {
    let sum = |counts: fn(&Outcome) -> Option<Counts>| {
        outcomes.clone().filter_map(counts).reduce(|sum, next| sum + next).map(Errors::from)
    };
    (sum(|outcome| outcome.words), sum(|outcome| outcome.chars))
}

/// Each system's errors over the recordings at `indices`.
fn rates_on(indices: &[usize], transcripts: &Transcripts, outcomes: &[Vec<Outcome>]) -> Vec<Rates> {
    let rates = |(system, outcomes): (&System, &Vec<Outcome>)| {
        let (wer, cer) = pool(indices.iter().map(|&index| &outcomes[index]));
        Rates { name: system.name.clone(), wer, cer }
    };
    transcripts.systems.iter().zip(outcomes).map(rates).collect()
}

fn flagged(items: &[Item], outcomes: &[Outcome], flag: fn(&Outcome) -> bool) -> Flagged {
    let hits: Vec<_> = items.iter().zip(outcomes).filter(|(_, outcome)| flag(outcome)).collect();
    Flagged {
        recordings: hits.len(),
        words: hits.iter().map(|(_, outcome)| Some(outcome.words?.insertions)).sum(),
        ids: hits.iter().map(|(item, _)| item.id.clone()).collect(),
    }
}

/// An engine that completed nothing is left out, or one dead server would empty the table.
fn common(transcripts: &Transcripts, outcomes: &[Vec<Outcome>]) -> Option<Common> {
    let answered = |system: &&System| system.texts.iter().any(Option::is_some);
    let systems: Vec<_> = transcripts.systems.iter().filter(answered).collect();
    let completed: Vec<usize> = (0..transcripts.items.len())
        .filter(|&index| systems.iter().all(|system| system.texts[index].is_some()))
        .collect();
    if completed.is_empty() || completed.len() == transcripts.items.len() {
        return None;
    }
    let mut engines = rates_on(&completed, transcripts, outcomes);
    engines.retain(|rates| systems.iter().any(|system| system.name == rates.name));
    let key = |rates: &Rates| (ranking::burden(rates.wer), ranking::burden(rates.cer));
    engines.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("rates are never NaN"));
    Some(Common { recordings: completed.len(), engines })
}

fn reorder<T>(values: Vec<T>, order: &[usize]) -> Vec<T> {
    let mut values: Vec<_> = values.into_iter().map(Some).collect();
    order.iter().filter_map(|&index| values[index].take()).collect()
}
