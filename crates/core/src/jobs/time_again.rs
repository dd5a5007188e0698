//! Times again the calls that other work disturbed, once that work has eased.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use asrmark_journal::MOST_LOST;
use asrmark_measure::{Caller, OTHER_WORK_SPAN};
use asrmark_summary::{Disturbed, RunReader};

use crate::session::{Session, Setup};
use crate::{Result, Stage, Unit};

const ROUNDS: usize = 3;
/// The wait for other work to ease lasts as long as the disturbed calls took, within these limits.
const WAIT: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(10));
/// Other work on fewer cores than this is the machine's usual background.
const BACKGROUND_CORES: f64 = 0.1;

/// The recordings on which earlier starts left the engine at `place` with disturbed times.
pub(super) fn left_disturbed(setup: &Setup, place: usize) -> Result<Vec<usize>> {
    let earlier = setup.history.engine(&setup.specs[place].name);
    if !is_possible(setup, place) || earlier.is_none_or(|it| it.other_work.is_empty()) {
        return Ok(Vec::new());
    }
    Ok(disturbed(setup, place)?.1)
}

/// `was_disturbed` says that an earlier start has left such calls.
pub(super) fn run(
    session: &Session,
    place: usize,
    caller: &Arc<Caller>,
    was_disturbed: bool,
) -> Result<()> {
    let setup = &session.setup;
    for _ in 0..ROUNDS {
        let may_be_disturbed = caller.has_met_other_work().is_some_and(|met| met || was_disturbed);
        if !may_be_disturbed || !is_possible(setup, place) || caller.stopped().is_some() {
            break;
        }
        session.write_journal()?;
        let (disturbed, indices) = disturbed(setup, place)?;
        let clips = indices.iter().filter_map(|index| session.ready.clips.get(index).cloned());
        let clips = Vec::from_iter(clips);
        if clips.is_empty() || !has_eased(session, caller, &disturbed)? {
            break;
        }
        let label = format!("{}, timing disturbed calls again", setup.label(place));
        let stage = Stage { label: &label, unit: Unit::Items, done: 0, total: clips.len() as u64 };
        // A failure here loses no result, so it does not stop the engine.
        let aside = caller.aside();
        if !session.watch(stage, || aside.finished(), aside.clone().time_again(clips))? {
            break;
        }
    }
    Ok(())
}

/// A call of a load cannot be made again alone, and `--max-cost` is kept for results.
fn is_possible(setup: &Setup, place: usize) -> bool {
    let is_free = setup.specs[place].price_per_hour().is_none_or(|price| price == 0.0);
    setup.run.conditions.is_one_at_a_time() && (is_free || setup.settings.max_cost.is_none())
}

/// With the indices of its recordings.
fn disturbed(setup: &Setup, place: usize) -> Result<(Disturbed, Vec<usize>)> {
    let disturbed = RunReader::open(&setup.out)?.disturbed(&setup.specs[place].name);
    let ids = BTreeSet::from_iter(&disturbed.recordings);
    let indices = (0..setup.recordings.len()).filter(|&at| ids.contains(&setup.recordings[at].id));
    let indices = indices.collect();
    Ok((disturbed, indices))
}

/// Waits for other work to fall to half of what it was. Until it has, a new time would be no better.
fn has_eased(session: &Session, caller: &Caller, disturbed: &Disturbed) -> Result<bool> {
    let deadline = Instant::now() + disturbed.time.clamp(WAIT.0, WAIT.1);
    let most_cores = (disturbed.other_cores / 2.0).max(BACKGROUND_CORES);
    while Instant::now() < deadline {
        session.wait_for(async { tokio::time::sleep(OTHER_WORK_SPAN).await }, || ())?;
        if caller
            .latest_other_work()
            .is_some_and(|it| it.cores <= most_cores && it.lost <= MOST_LOST)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
