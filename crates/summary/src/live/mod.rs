//! Latency and capacity, from the turns of a live run.

mod capacity;
mod load;
mod timeline;
mod turn;

pub use capacity::CONFIRMING_TURNS;
pub(crate) use capacity::MOST_WER_INCREASE;
pub(crate) use timeline::{offer_timeline, shared_timeline};
pub(crate) use turn::TurnFigures;

use asrmark_text::compare::{Comparer, Counts, Metrics, Prepared, Reference};
use asrmark_text::rules::{Rules, Speakers};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::judge::languages::named;
use crate::measured::{Call, EngineLog, Measured};
use crate::{Languages, Live, Units};

/// A turn with its word errors, which in an unspaced script are those of its characters.
struct Played<'a> {
    recording: usize,
    call: &'a Call,
    turn: &'a TurnFigures,
    words: Counts,
    /// If not, `words` are against the engine's own first answer, which shows only what load costs.
    is_transcribed: bool,
}

/// `None` for a run of whole files.
pub(crate) fn figures(measured: &Measured, log: &EngineLog, rules: &Rules) -> Option<Live> {
    let conditions = measured.conditions.live.as_ref()?;
    let played = score_turns(measured, log, rules);
    let (load, capacity) = if conditions.find_capacity {
        let capacity = capacity::find(&played, log, conditions);
        let at = |calls| capacity.levels.iter().find(|level| Some(level.load.calls) == calls);
        let shown = at(capacity.calls).or(capacity.levels.first()).map(|level| level.load.clone());
        (shown.unwrap_or_else(|| load::figures(1, &[], &[], conditions)), Some(capacity))
    } else {
        let levels: Vec<_> = log.levels.iter().map(|(_, level)| level).collect();
        (load::figures(conditions.calls, &not_replayed(&played, log), &levels, conditions), None)
    };
    let (budget_ms, first_text_budget_ms) = (conditions.budget_ms, conditions.first_text_budget_ms);
    Some(Live { load, budget_ms, first_text_budget_ms, capacity })
}

/// A load that was cut short is played again on a resume, and only the new turns count.
fn not_replayed<'a>(played: &'a [Played<'a>], log: &EngineLog) -> Vec<&'a Played<'a>> {
    let last_start: HashMap<_, _> =
        played.iter().map(|each| (each.recording, each.call.start)).collect();
    let stands = |each: &&Played| {
        let start = each.call.start;
        last_start[&each.recording] == start || log.levels.iter().any(|level| level.0 == start)
    };
    played.iter().filter(stands).collect()
}

fn score_turns<'a>(measured: &Measured, log: &'a EngineLog, rules: &Rules) -> Vec<Played<'a>> {
    let firsts = log.first_successes(measured.recordings.len(), true);
    let texts: Vec<_> = (measured.recordings.iter().zip(firsts))
        .map(|(each, first)| each.text.as_deref().or_else(|| first?.text()).unwrap_or_default())
        .collect();
    let named = named(measured.recordings.iter().map(|each| &each.tags), measured.language());
    let rules = Languages::of(&texts, &named, std::iter::empty()).rules(rules);
    let units = Units::of(texts.iter().copied(), Metrics::WER);
    let pairs = log.attempts(true).filter_map(|(at, call)| Some((texts[at], call.text()?)));
    let (in_references, in_answers) = match rules.main().drops_markers() {
        true => Speakers::of_sides(texts.iter().copied(), &[Vec::from_iter(pairs).into_iter()]),
        false => (Speakers::default(), vec![Speakers::default()]),
    };
    let score = |comparer: &mut Comparer, (recording, call): (usize, &'a Call)| {
        let (rules, said) = (rules.of(recording), &*in_references.remove(texts[recording]));
        let heard = rules.normalize(&in_answers[0].remove(call.text().unwrap_or_default()));
        let reference = Prepared::new(rules, Reference::Plain(said));
        let scored = units.shown(said, comparer.count(&reference, &heard, units.to_count(said)));
        let words = units.ranked_by.pick(scored.words, scored.chars)?;
        let is_transcribed = measured.recordings[recording].text.is_some();
        Some(Played { recording, call, turn: call.turn.as_deref()?, words, is_transcribed })
    };
    let attempts = Vec::from_iter(log.attempts(true)).into_par_iter();
    attempts.map_init(|| Comparer::new(rules.main()), score).flatten().collect()
}
