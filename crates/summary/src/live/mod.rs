//! Latency and capacity, from the turns of a live run.

mod capacity;
mod final_words;
mod load;
mod references;
mod timeline;
mod turn;
mod turn_ends;
mod wait;
mod word_times;

pub use capacity::CONFIRMING_TURNS;
pub(crate) use load::WITHIN_BUDGET_PERCENT;
pub(crate) use timeline::{offer_timeline, shared_timeline};
pub(crate) use turn::TurnFigures;
pub(crate) use word_times::WordTimes;

use asrmark_text::rules::Rules;
use foldhash::{HashMap, HashSet};

use self::references::{Played, References};
use crate::measured::{EngineLog, Measured};
use crate::{Live, RecordingTurns};

/// `None` for a run of whole files.
pub(crate) fn figures(
    measured: &Measured,
    log: &EngineLog,
    rules: &Rules,
    times: Option<&WordTimes>,
) -> Option<Live> {
    let conditions = measured.conditions.live.as_ref()?;
    let played = References::of(measured, Some(log), rules).score(log, times);
    let (load, capacity, ranking) = if conditions.find_capacity {
        let capacity = capacity::find(&played, log, conditions);
        let at = |calls| capacity.levels.iter().find(|level| Some(level.load.calls) == calls);
        let shown = at(capacity.calls).or(capacity.levels.first()).map(|level| level.load.clone());
        let load = shown.unwrap_or_else(|| load::figures(1, &[], &[], conditions));
        (load, Some(capacity), with_one_call(&played, log))
    } else {
        let levels: Vec<_> = log.levels.iter().map(|(_, level)| level).collect();
        let turns = not_replayed(&played, log);
        (load::figures(conditions.calls, &turns, &levels, conditions), None, turns)
    };
    let is_under_load = capacity.is_none() && conditions.calls > 1;
    Some(Live {
        load,
        budget_ms: conditions.budget_ms,
        first_text_budget_ms: conditions.first_text_budget_ms,
        capacity,
        word_times: times.map(|times| times.source.clone()),
        by_recording: by_recording(measured, &ranking, is_under_load),
    })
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

fn with_one_call<'a>(played: &'a [Played<'a>], log: &EngineLog) -> Vec<&'a Played<'a>> {
    let alone = log.levels.iter().filter(|(_, level)| level.calls == 1);
    let alone = HashSet::from_iter(alone.map(|(start, level)| (*start, level.level)));
    played.iter().filter(|each| alone.contains(&(each.call.start, each.turn.level))).collect()
}

fn by_recording(
    measured: &Measured,
    turns: &[&Played],
    is_under_load: bool,
) -> HashMap<String, RecordingTurns> {
    let mut found: HashMap<String, RecordingTurns> = HashMap::default();
    for played in turns {
        let own = found.entry(measured.recordings[played.recording].id.clone()).or_default();
        own.waits_ms.extend(played.waits_ms());
        if let Some(ending) = played.wait.and_then(|wait| wait.ending) {
            own.incidents.extend(ending.is_missed.then_some(crate::IncidentKind::MissedTurn));
            own.incidents.extend(std::iter::repeat_n(crate::IncidentKind::CutOff, ending.cut_offs));
        }
        if is_under_load {
            *own.texts.entry(played.text.to_string()).or_default() += 1;
        }
    }
    found
}
