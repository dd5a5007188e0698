//! From texts to a ranking: the path that transcripts and journals share.

mod all_turns;
mod as_written;
pub mod counter;
pub mod dropped;
pub mod groups;
pub mod languages;
mod notes;
mod numbers;
mod parts;
pub mod ranking;
mod scoring;
mod significance;
mod speakers;
mod spoken_names;
mod suite;
mod suspects;
pub mod tags;
pub mod terms;
pub mod units;
pub mod untranscribed;

use asrmark_text::compare::{BothRules, Counts, MAX_TEXT_BYTES};
use asrmark_text::rules::Rules;

pub use self::notes::on_excluded;
pub use self::ranking::sort_key;
pub use self::significance::{LEVEL, all_pairs, difference, paired_tests};

use self::groups::Groups;
use self::parts::Parts;
use self::scoring::Scores;
use self::units::Units;
use crate::metrics::{self, Inputs, Plan};
use crate::*;
use asrmark_types::message::{count, short_list};

/// Scores and ranks transcripts that already exist.
pub fn from_transcripts(
    mut transcripts: Transcripts,
    rules: &Rules,
    options: &Options,
) -> Result<Report, Error> {
    if rules.drops_markers() {
        untranscribed::find_placeholders(&mut transcripts);
    }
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
    metrics::speakers::admit_turns(&mut transcripts, &options.choice);
    if transcripts.items.iter().any(|item| item.untranscribed) {
        let mut report =
            untranscribed::judge_the_rest(transcripts, engines, boundary, rules, options)?;
        report.summary.notes.splice(..0, untranscribed::note(&report.summary.corpus));
        return Ok(report);
    }
    if rules.drops_markers() {
        speakers::assign(&mut transcripts);
    }
    let (rules, overruled) = languages::settle(&mut transcripts, rules, &options.group_by);
    let shown_tags = tags::choose(&transcripts.items, &options.group_by)?;
    let choice = &metrics::speakers::settle_choice(&transcripts, &options.choice)?;
    let units = Units::of_items(&transcripts.items, choice.to_count());
    let groups = Groups::of(&transcripts.items).with_pasted_rows(&transcripts);
    let inputs = Inputs {
        transcripts: &transcripts,
        rules: &rules.ranking,
        units: &units,
        groups: &groups,
        choice,
    };
    let plan = Plan::of(&inputs);
    let mut scored = count_errors(&transcripts, &mut engines, &rules, &units, &plan);
    let mut further = metrics::judge(&inputs, &plan, scored.found, &mut engines);
    let ranked_by =
        metrics::choose_ranking(&inputs, &further, &mut engines, &mut scored.by_system)?;

    let order = ranking::order(&engines, boundary);
    let mut engines = reorder(engines, &order);
    transcripts.systems = reorder(transcripts.systems, &order);
    let scores = reorder(scored.by_system, &order);
    let mut terms = scored.terms;
    for term in &mut terms {
        term.results = reorder(std::mem::take(&mut term.results), &order);
    }
    for counts in &mut further {
        counts.by_engine = reorder(std::mem::take(&mut counts.by_engine), &order);
    }
    let mut verdict = ranking::rank(&mut engines, boundary);
    ranking::compare_without_gaps(&mut engines, |engine| {
        let texts = &transcripts.systems[engine].texts;
        let both = |at: usize| Some([scores[engine][at].ranking()?, scores[0][at].ranking()?]);
        let completed = (0..texts.len()).filter(|&at| texts[at].is_some());
        WithoutGaps::of(completed.filter_map(both).map(|both| (both, 1.0)))
    });

    let pairs = significance::test(&mut engines, &scores, &groups, &mut verdict);
    verdict.order_as_written = as_written::add(&mut engines, &scores, &groups);
    let (items, systems) = (&transcripts.items, &transcripts.systems);
    let parts = Parts { items, systems, engines: &engines, scores: &scores, groups: &groups };
    let by_tag = shown_tags.into_iter().map(|tag| parts.table(tag, &mut verdict)).collect();
    let first = engines.iter().find(|engine| engine.rank == Some(1));
    let mut summary = Summary {
        format: SUMMARY_FORMAT,
        boundary,
        rules: rules.ranking.label(),
        ranked_by,
        corpus: Corpus {
            name: transcripts.name.clone(),
            recordings: transcripts.items.len(),
            excluded: transcripts.excluded.clone(),
            language: rules.ranking.languages(),
            empty_references: scored.empty_references,
            unspaced_script: units.is_mostly_unspaced,
            ..Corpus::default()
        },
        winner: first
            .filter(|_| verdict.better_despite_gaps.is_none())
            .map(|best| best.name.clone()),
        verdict,
        statistics: groups.statistics(),
        pairs,
        metrics: further.iter().map(|it| metrics::verdict(it, &engines, &groups, choice)).collect(),
        common: common(&transcripts, &scores, ranked_by),
        by_tag,
        suspect_references: scored.suspects,
        engines,
        ..Summary::default()
    };
    let engines = &summary.engines;
    let parts = Parts { items, systems, engines, scores: &scores, groups: &groups };
    summary.suite = suite::judge(&parts, &summary);
    summary.notes = notes::on_texts(&units, ranked_by, &transcripts);
    let mut of_choices = metrics::notes(choice, &summary);
    of_choices.extend(metrics::speakers::notes(&transcripts, choice, &summary));
    summary.notes.extend(of_choices.into_iter().chain(overruled).map(Note::from));
    summary.notes.extend(notes::on_numbers(&rules.ranking, &transcripts, &scores));
    let details = Details {
        terms,
        metrics: further,
        asked: options.clone(),
        ..Details::new(rules.ranking, transcripts, scores)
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
    rules: &BothRules,
    units: &Units,
    plan: &Plan,
) -> Scores {
    let mut scored = scoring::score(transcripts, engines, rules, units, plan);
    for (engine, scores) in engines.iter().zip(&mut scored.by_system) {
        all_turns::recount(&transcripts.items, engine, scores, rules, units);
    }
    let items = &transcripts.items;
    for ((engine, system), scores) in
        engines.iter_mut().zip(&transcripts.systems).zip(&scored.by_system)
    {
        engine.ranked_by = units.ranked_by;
        (engine.wer, engine.cer) = pool(scores.iter());
        let inserted = |score: &RecordingScore| Some(score.words?.insertions);
        engine.invented = flagged(items, scores, |score| score.invented, inserted);
        engine.loops = flagged(items, scores, |score| score.looped, inserted);
        let lost = |score: &RecordingScore| Some(score.dropped.words.into());
        engine.dropped = flagged(items, scores, |score| score.dropped.words > 0, lost);
        engine.cut_ends = dropped::cut_ends(items, scores);
        engine.extra.clone_from(&system.extra);
        gaps(engine, items, system);
    }
    scored
}

/// Fills in what the engine covers, and leaves it unranked unless that is everything.
fn gaps(engine: &mut Engine, items: &[Item], system: &System) {
    let gaps = items.iter().zip(&system.texts).filter(|(_, text)| text.is_none());
    engine.missing = gaps.map(|(item, _)| item.id.clone()).collect();
    engine.covered = items.len() - engine.missing.len();
    if !engine.missing.is_empty() {
        engine.leave_unranked_for_gaps(format!(
            "no result for {} of {} ({})",
            engine.missing.len(),
            count(items.len(), "recording"),
            short_list(&engine.missing)
        ));
    }
}

/// Word and character errors over some recordings.
fn pool<'a>(
    scores: impl Iterator<Item = &'a RecordingScore> + Clone,
) -> (Option<Errors>, Option<Errors>) {
    let sum = |counts: fn(&RecordingScore) -> Option<Counts>| {
        scores.clone().filter_map(counts).reduce(|sum, next| sum + next).map(Errors::from)
    };
    (sum(|score| score.words), sum(|score| score.chars))
}

/// Each system's errors over the recordings at `indices`.
fn rates_on(
    indices: &[usize],
    transcripts: &Transcripts,
    scores: &[Vec<RecordingScore>],
) -> Vec<Rates> {
    let rates = |(system, scores): (&System, &Vec<RecordingScore>)| {
        let (wer, cer) = pool(indices.iter().map(|&index| &scores[index]));
        let further = indices.iter().filter_map(|&index| scores[index].further);
        let further = further.reduce(|sum, next| sum + next).map(Errors::from);
        Rates { name: system.name.clone(), wer, cer, further }
    };
    transcripts.systems.iter().zip(scores).map(rates).collect()
}

fn flagged(
    items: &[Item],
    scores: &[RecordingScore],
    flag: fn(&RecordingScore) -> bool,
    words: fn(&RecordingScore) -> Option<u64>,
) -> Flagged {
    let hits: Vec<_> = items.iter().zip(scores).filter(|(_, score)| flag(score)).collect();
    Flagged {
        recordings: hits.len(),
        words: hits.iter().map(|(_, score)| words(score)).sum(),
        ids: hits.iter().map(|(item, _)| item.id.clone()).collect(),
    }
}

/// An engine that completed nothing is left out, or one server that is down would empty the table.
fn common(
    transcripts: &Transcripts,
    scores: &[Vec<RecordingScore>],
    ranked_by: Metric,
) -> Option<Common> {
    let answered = |system: &&System| system.texts.iter().any(Option::is_some);
    let systems: Vec<_> = transcripts.systems.iter().filter(answered).collect();
    let completed: Vec<usize> = (0..transcripts.items.len())
        .filter(|&index| systems.iter().all(|system| system.texts[index].is_some()))
        .collect();
    if completed.is_empty() || completed.len() == transcripts.items.len() {
        return None;
    }
    let mut engines = rates_on(&completed, transcripts, scores);
    engines.retain(|rates| systems.iter().any(|system| system.name == rates.name));
    engines.retain(|rates| rates.of(ranked_by).is_some());
    let key = |rates: &Rates| [rates.of(ranked_by), rates.cer].map(ranking::sort_key);
    engines.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("rates are never NaN"));
    Some(Common { recordings: completed.len(), engines })
}

pub fn reorder<T>(values: Vec<T>, order: &[usize]) -> Vec<T> {
    let mut values: Vec<_> = values.into_iter().map(Some).collect();
    order.iter().filter_map(|&index| values[index].take()).collect()
}
