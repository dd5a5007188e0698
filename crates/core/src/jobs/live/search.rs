//! The capacity search. Each step follows from the journal's verdicts alone, so it resumes
//! anywhere, and `report` gives the same answer.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use asrmark_journal::LiveConditions;
use asrmark_measure::{Caller, Job, Schedule, Stretch, Until, select};
use asrmark_summary::{CONFIRMING_TURNS, CapacityLevel, RunReader};
use asrmark_types::message::count;

use super::{play, playlist};
use crate::jobs::report::rules_for;
use crate::session::Session;
use crate::settings::LiveSettings;
use crate::{Observer, Result, Silent, Stage, Unit};

/// No more recordings than this are even decoded, whatever the corpus's length.
pub(super) const CANDIDATES: f64 = 500.0;
const LEVEL_S: f64 = 60.0;
/// A longer recording gives too few turns in a level, and is played only if all are.
const LONGEST_TURN_S: f64 = 30.0;
/// The least audio in the sample, so that a short level still hears more than one recording.
const LEAST_SAMPLE_S: f64 = 10.0;
/// Lets the engine notice that the last level's calls have hung up.
const REST: Duration = Duration::from_millis(500);

pub(super) struct Search {
    level_s: f64,
    chunk_ms: u32,
    /// The first level above one call.
    first_calls: u32,
    max_calls: u32,
}

/// What the journal says of one number of calls.
#[derive(Debug, Clone, Copy)]
struct Verdict {
    calls: u32,
    passed: bool,
    /// It missed so narrowly, on so few turns, that more may still pass it.
    near_miss: bool,
    turns: usize,
}

impl Search {
    pub fn new(settings: &LiveSettings, live: &LiveConditions) -> Self {
        Self {
            level_s: settings.duration.unwrap_or(LEVEL_S),
            chunk_ms: live.chunk_ms,
            first_calls: settings.calls.unwrap_or(2),
            max_calls: live.calls,
        }
    }

    /// The recordings to play. One call plays them all first, as the measure of accuracy.
    pub fn sample(&self, durations_s: &[f64], seed: u64, observer: &dyn Observer) -> Vec<usize> {
        let (wanted_s, longest_s) = (2.0 * self.level_s, LONGEST_TURN_S.max(self.level_s));
        let chosen = select::sample(durations_s, wanted_s.max(LEAST_SAMPLE_S), longest_s, seed);
        if let Some(turn_s) =
            chosen.iter().map(|&index| durations_s[index]).find(|&s| s > longest_s)
        {
            observer.warn(&format!(
                "the shortest recording lasts {turn_s:.0} s, so each level takes at least twice \
                 that. Cut turns with start_s and end_s for a quicker search"
            ));
        }
        chosen
    }

    /// The audio sent to an engine that holds `--max-calls`.
    pub fn estimate_audio_s(&self, durations_s: &[f64]) -> f64 {
        let mut verdicts = Vec::new();
        let mut audio_s = durations_s.iter().sum();
        while let Some(stretch) = self.next(&verdicts, durations_s.len()) {
            audio_s += stretch.estimate_s(durations_s).1;
            let (calls, turns) = (stretch.calls, CONFIRMING_TURNS);
            verdicts.push(Verdict { calls, passed: true, near_miss: false, turns });
        }
        audio_s
    }

    /// The time left, if the capacity turns out to be the one that takes longest to find.
    fn most_left_s(&self, verdicts: &[Verdict], durations_s: &[f64]) -> f64 {
        let least = verdicts.iter().take_while(|it| it.passed).last().map_or(1, |it| it.calls);
        let failed = verdicts.iter().find(|it| !it.passed && !it.near_miss);
        let most = failed.map_or(self.max_calls, |it| it.calls - 1);
        // Each doubling adds levels to halve, and few calls take long to be confirmed.
        let doublings = (0..u32::BITS).map(|power| 1 << power);
        let capacities = doublings.filter(|it| (least..most).contains(it)).chain([least, most]);
        capacities.map(|it| self.left_s(verdicts, durations_s, it)).fold(0.0, f64::max)
    }

    /// The time left for an engine that answers at once, and holds `capacity` calls.
    fn left_s(&self, verdicts: &[Verdict], durations_s: &[f64], capacity: u32) -> f64 {
        let turn_s = durations_s.iter().sum::<f64>() / durations_s.len() as f64;
        let mut levels = BTreeMap::from_iter(verdicts.iter().map(|it| (it.calls, *it)));
        let mut left_s = 0.0;
        while let Some(stretch @ Stretch { calls, .. }) =
            self.next(&Vec::from_iter(levels.values().copied()), durations_s.len())
        {
            let (stretch_s, audio_s) = stretch.estimate_s(durations_s);
            left_s += stretch_s + REST.as_secs_f64();
            // Each call's last turn ends after the first call has hung up, and does not count.
            let added = ((audio_s / turn_s).round() as usize).saturating_sub(calls as usize);
            let turns = levels.get(&calls).map_or(0, |it| it.turns) + added.max(1);
            levels.insert(
                calls,
                Verdict { calls, passed: calls <= capacity, near_miss: false, turns },
            );
        }
        left_s
    }

    /// Doubles the calls until a level fails, halves the gap, then confirms the level that holds.
    /// If that fails on more turns, the search goes on below it. A near miss gets more turns
    /// before it counts as a failure. `verdicts` rise in calls.
    fn next(&self, verdicts: &[Verdict], recordings: usize) -> Option<Stretch> {
        let stretch = |calls, length_s, turns: usize| {
            let until = Until::Counted(Duration::from_secs_f64(length_s), turns as u32);
            Some(Stretch { calls, chunk_ms: self.chunk_ms, until })
        };
        if verdicts.is_empty() {
            return stretch(1, self.level_s, recordings);
        }
        let (passed, rest) = verdicts.split_at(verdicts.iter().take_while(|v| v.passed).count());
        if let Some(&Verdict { calls, turns, .. }) = rest.first().filter(|fails| fails.near_miss) {
            return stretch(calls, 0.0, turns.min(CONFIRMING_TURNS - turns).max(calls as usize));
        }
        let holds = passed.last()?;
        let calls = match rest.first() {
            Some(fails) => holds.calls.midpoint(fails.calls),
            None => (2 * holds.calls).max(self.first_calls).min(self.max_calls),
        };
        if calls > holds.calls {
            return stretch(calls, self.level_s, calls as usize);
        }
        let lacking = CONFIRMING_TURNS.checked_sub(holds.turns).filter(|&lacking| lacking > 0)?;
        stretch(holds.calls, 0.0, lacking.max(holds.calls as usize))
    }

    pub fn run(&self, session: &Session, place: usize) -> Result<()> {
        let (setup, recordings) = (&session.setup, session.setup.recordings.len());
        // The journal is judged as it grows, with the rules that the report will use.
        let (mut reader, engine) = (RunReader::open(&setup.out)?, &setup.specs[place].name);
        let rules = rules_for(reader.measured(), &setup.text, &Silent)?;
        let mut levels_so_far = || -> Result<_> {
            reader.catch_up()?;
            Ok(reader.capacity(engine, &rules).map(|capacity| capacity.levels).unwrap_or_default())
        };
        let mut so_far = verdicts(&levels_so_far()?);
        let Some(mut stretch) = self.next(&so_far, recordings) else { return Ok(()) };
        let playlist = playlist(session, place, 0..recordings);
        session.with_engine(place, |caller| {
            let takes_files = time_whole_files(session, place, &caller.aside())?;
            while caller.stopped().is_none() {
                let left_s = self.most_left_s(&so_far, &playlist.durations_s());
                setup.observer.status(&format!(
                    "{engine}: trying {} at once; up to about {} left",
                    stretch.calls,
                    rough_time(left_s)
                ));
                play(session, place, caller, &playlist, stretch, Some(left_s))?;
                let levels = levels_so_far()?;
                let Some(level) = levels.iter().find(|level| level.load.calls == stretch.calls)
                else {
                    break;
                };
                setup.observer.status(&describe(engine, level));
                so_far = verdicts(&levels);
                let Some(next) = self.next(&so_far, recordings) else { break };
                stretch = next;
                drain(session, caller, takes_files && level.load.failed_turns > 0)?;
            }
            Ok(())
        })
    }
}

fn verdicts(levels: &[CapacityLevel]) -> Vec<Verdict> {
    let verdict = |level: &CapacityLevel| Verdict {
        calls: level.load.calls,
        passed: level.passed,
        near_miss: level.is_near_miss(),
        turns: level.load.turns,
    };
    levels.iter().map(verdict).collect()
}

/// Single-file speed, for what multiplying it would have promised. Returns whether the engine
/// takes whole files: a server may offer live calls alone, so the first failure ends this.
fn time_whole_files(session: &Session, place: usize, caller: &Arc<Caller>) -> Result<bool> {
    let (history, engine) = (&session.setup.history, &session.setup.specs[place].name);
    let owed = session.ready.clips.values().filter_map(|clip| {
        let tries = history.tries(engine, &clip.id, Some(0));
        (!tries.succeeded).then(|| Job { clip: clip.clone(), repeat: 0, tries: tries.count })
    });
    let jobs: Vec<_> = owed.collect();
    let label = format!("{}, whole files", session.setup.label(place));
    let stage = Stage { label: &label, unit: Unit::Items, done: 0, total: jobs.len() as u64 };
    let sender = caller.clone();
    let sending = async move {
        let mut answered = 0;
        for job in jobs {
            match sender.clone().send(vec![job], Schedule::ONE_AT_A_TIME).await? {
                0 => break,
                one => answered += one,
            }
        }
        Ok(answered)
    };
    Ok(session.watch(stage, || caller.finished(), sending)? > 0 || stage.total == 0)
}

/// Every finished turn has left the engine, but a failed one may still be in its queue.
fn drain(session: &Session, caller: &Arc<Caller>, may_be_busy: bool) -> Result<()> {
    session.wait_for(async { tokio::time::sleep(REST).await }, || ())?;
    if may_be_busy {
        session.wait_for(caller.clone().drain(session.ready.warm_up.clone()), || ())??;
    }
    Ok(())
}

fn rough_time(seconds: f64) -> String {
    if seconds < 120.0 { format!("{seconds:.0} s") } else { format!("{:.0} min", seconds / 60.0) }
}

fn describe(engine: &str, level: &CapacityLevel) -> String {
    let load = &level.load;
    let wait = match &load.endpointing {
        Some(ends) => ends.counts.delay.map(|delay| ("turn ended", delay)),
        None => load.final_text.map(|wait| ("final text", wait)),
    };
    let wait = wait.map(|(what, wait)| {
        format!(", {what} in {:.0} ms (at most {:.0})", wait.median_ms, wait.max_ms)
    });
    let verdict = level.failed_because.as_deref().unwrap_or("passed");
    let so_far = if level.is_near_miss() { " so far" } else { "" };
    let (calls, turns, wait) = (load.calls, count(load.turns, "turn"), wait.unwrap_or_default());
    format!("{engine}, {calls} at once: {verdict}{so_far} ({turns}{wait})")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches an engine whose levels pass as `holds(calls, turns)` says, at 7 turns a stretch.
    /// A miss is near if the level would pass on enough turns.
    fn search(max_calls: u32, holds: impl Fn(u32, usize) -> bool) -> Vec<Verdict> {
        let search = Search { level_s: 60.0, chunk_ms: 100, first_calls: 2, max_calls };
        let mut levels = BTreeMap::<u32, Verdict>::new();
        loop {
            let verdicts: Vec<_> = levels.values().copied().collect();
            let Some(Stretch { calls, until, .. }) = search.next(&verdicts, 5) else {
                return verdicts;
            };
            let Until::Counted(_, wanted) = until else { panic!("{until:?}") };
            let turns = levels.get(&calls).map_or(0, |level| level.turns) + wanted.max(7) as usize;
            let passed = holds(calls, turns);
            let near_miss = !passed && holds(calls, turns.max(CONFIRMING_TURNS));
            levels.insert(calls, Verdict { calls, passed, near_miss, turns });
        }
    }

    fn found(verdicts: &[Verdict]) -> Option<u32> {
        let holds = verdicts.iter().take_while(|verdict| verdict.passed).last()?;
        assert!(holds.turns >= CONFIRMING_TURNS);
        Some(holds.calls)
    }

    #[test]
    fn every_capacity_is_found_exactly_in_few_levels() {
        for capacity in 0..=120 {
            let verdicts = search(100, |calls, _| calls <= capacity);
            assert_eq!(found(&verdicts), Some(capacity.min(100)).filter(|&calls| calls > 0));
            assert!(verdicts.len() <= 14);
        }
    }

    #[test]
    fn the_time_left_covers_every_capacity_and_falls_as_levels_are_decided() {
        let search = Search { level_s: 60.0, chunk_ms: 100, first_calls: 2, max_calls: 64 };
        let most_s = search.most_left_s(&[], &[5.0]);
        for capacity in 1..=64 {
            assert!(search.left_s(&[], &[5.0], capacity) < 1.05 * most_s, "{capacity}");
        }
        let level = |calls, passed| Verdict { calls, passed, near_miss: false, turns: 60 };
        // Six calls, and then five or seven: a minute each, with the stagger and the last turn.
        let left_s = search.most_left_s(&[level(4, true), level(8, false)], &[5.0]);
        assert!((135.0..145.0).contains(&left_s) && left_s < most_s, "{left_s}");
        assert_eq!(search.most_left_s(&[level(4, true), level(5, false)], &[5.0]), 0.0);
    }

    #[test]
    fn one_late_turn_among_few_does_not_end_the_search() {
        assert_eq!(found(&search(64, |calls, turns| calls <= 9 && turns >= 20)), Some(9));
    }

    #[test]
    fn a_level_that_fails_its_confirmation_is_not_the_answer() {
        let verdicts = search(64, |calls, turns| calls <= 9 || (calls <= 12 && turns < 60));
        assert_eq!(found(&verdicts), Some(9));
    }
}
