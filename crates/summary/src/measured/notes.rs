//! What the measuring shows that a reader should know.

use asrmark_journal::{Boundary, EngineHistory, Phase};

use super::{EngineLog, Measured, other_work};
use crate::*;
use asrmark_types::message::{count, short_list};

pub fn on_run(measured: &Measured, run: &RunInfo, engines: &[Engine]) -> Vec<Note> {
    let mut notes = Vec::from_iter(measured.notes.iter().cloned().map(Note::from));
    notes.extend(measured.references_note.clone());
    if run.conditions.phase == Phase::Preliminary {
        notes.push(Note::public("This run is preliminary: its figures enter no ranking."));
    }
    if measured.corpus.synthetic {
        notes.push(Note::public(
            "The speech is synthetic, so this is no comparison on live speech.",
        ));
    }
    if let Some(Shards { count, missing }) = &run.shards
        && !missing.is_empty()
    {
        let missing: Vec<_> = missing.iter().map(|index| format!("{index}/{count}")).collect();
        let note = Note::from(format!(
            "Not every shard is here; missing: shard {}. Give `report` the folders of all {count}.",
            short_list(&missing)
        ));
        notes.push(note.for_outsiders("Not every shard is here."));
    }
    notes.extend(other_work::note_if_unmeasured(measured));
    let machines = Vec::from_iter(measured.machines());
    if machines.len() > 1 {
        let note = Note::from(format!(
            "Times come from unlike hardware ({}), so they do not compare the engines alone.",
            machines.join("; ")
        ));
        notes.push(note.for_outsiders(
            "Times come from unlike hardware, so they do not compare the engines alone.",
        ));
    }
    for (log, engine) in measured.engines.iter().zip(engines) {
        let name = &engine.name;
        let about = |text: String| Note::from(text).about(name);
        let mut answered = log.calls.iter().filter(|call| call.result.is_ok());
        let Some(first) = answered.next() else { continue };
        if log.record.times_include_load {
            let note = about(format!(
                "{name} starts afresh for each recording, so its times include load."
            ));
            notes.push(note.for_outsiders("The times of {} include loading its model."));
        } else if first.recording.is_some() {
            let note =
                about(format!("{name} had no warm-up, so its times include its first, cold call."));
            notes.push(note.for_outsiders("The times of {} include its first, cold call."));
        }
        notes.extend(on_jobs(log).map(about));
        let disturbed = other_work::notes(log, engine, run.conditions.is_one_at_a_time());
        notes.extend(disturbed.into_iter().map(about));
        if run.conditions.boundary == Boundary::Decode
            && engine.median_ms(Boundary::Decode).is_none()
        {
            notes.push(about(format!(
                "{name} did not give a decode time for every recording, so it has none."
            )));
        }
        if engine.live.as_ref().is_some_and(|live| live.load.harness_limited) {
            let note = about(format!(
                "The harness was the limit for {name}: it sent audio too late for these latencies \
                 to be the engine's. Use fewer calls, or a less busy machine."
            ));
            notes.push(
                note.for_outsiders(
                    "Audio was sent too late for some latencies to be the engine's.",
                ),
            );
        }
    }
    notes
}

/// Live turns that failed under load, were cut off, were never ended or lost their last words.
pub fn on_turns(engine: &Engine) -> Vec<Note> {
    let (name, Some(live)) = (&engine.name, &engine.live) else { return Vec::new() };
    let about = |text: String| Note::from(text).about(name);
    let load = live.common_load();
    let (mut notes, turns) = (Vec::new(), count(load.turns, "turn"));
    if load.calls > 1 && (1..load.turns).contains(&load.failed_turns) {
        let note = about(format!(
            "{name} does not hold {} calls: {} of {turns} failed, and their words count as deleted.",
            load.calls, load.failed_turns
        ));
        notes.push(
            note.for_outsiders("{} does not hold this many calls: some of its turns failed."),
        );
    }
    for (fault, number) in load.faults() {
        let (did, for_outsiders) = match fault {
            TurnFault::CutOff => {
                ("cut its caller off in", "{} cut its caller off, so it is not called the fastest.")
            }
            TurnFault::NeverEnded => {
                ("never ended", "{} never ended some turns, so it is not called the fastest.")
            }
            TurnFault::LostLastWords => (
                "lost the last words of",
                "{} lost the last words of some turns, so it is not called the fastest.",
            ),
            TurnFault::Failed => {
                ("failed in", "{} failed in some turns, so it is not called the fastest.")
            }
        };
        let note =
            about(format!("{name} {did} {number} of {turns}, so it is not called the fastest."));
        notes.push(note.for_outsiders(for_outsiders));
    }
    notes
}

/// What polling and resuming do to a hosted service's times.
fn on_jobs(log: &EngineLog) -> impl Iterator<Item = String> {
    let name = &log.record.name;
    let results = log.calls.iter().filter(|call| call.recording.is_some() && call.result.is_ok());
    let resumed = results.clone().filter(|call| call.reported.resumed_job).count();
    let polled =
        results.filter_map(|it| it.reported.poll_wait_ms.zip(it.time_ms(Boundary::Request)));
    let polling = polled.reduce(|sum, call| (sum.0 + call.0, sum.1 + call.1)).map(|(wait, all)| {
        format!(
            "{name} is polled, and a job may end at any moment between two polls: up to {:.0}% of its \
             time is that wait, and about half as much on average. poll_s= sets the interval.",
            100.0 * wait / all
        )
    });
    let untimed = (resumed > 0).then(|| {
        format!(
            "{name}'s times leave out {} that a retry or a resume took from a job begun earlier.",
            count(resumed, "result")
        )
    });
    polling.into_iter().chain(untimed)
}

pub fn on_uploads(engine: &EngineHistory) -> Option<String> {
    let jobs = engine.undeleted_jobs.values().map(|it| &it.job);
    let names: Vec<_> = jobs.clone().filter_map(|job| job.id.as_deref().or(job.name())).collect();
    let reason = jobs.filter_map(|job| job.not_deleted_because.as_deref()).next_back();
    (!names.is_empty()).then(|| {
        format!(
            "{}'s service may still hold {} ({}), not deleted: {}.",
            engine.record.name,
            count(names.len(), "upload"),
            short_list(&names),
            reason.unwrap_or("the run was stopped first, and resuming it deletes them")
        )
    })
}

/// One set of text rules judges a whole suite, so it may not be the one that a corpus names.
pub(super) fn on_suite(
    suite: &[asrmark_journal::Member],
    rules: &asrmark_text::rules::Rules,
) -> Vec<String> {
    let used = rules.rule_set().to_string();
    let other_rules = suite.iter().filter_map(|member| {
        let own = member.normalize.as_ref().filter(|&own| *own != used)?;
        Some(format!(
            "{} names the text rules {own}, but {used} judges every corpus here; `asrmark report \
             --normalize {own}` judges by those.",
            member.info.name
        ))
    });
    let synthetic = suite.iter().filter(|member| member.info.synthetic);
    let synthetic = Vec::from_iter(synthetic.map(|member| &member.info.name));
    let some_synthetic = (1..suite.len()).contains(&synthetic.len()).then(|| {
        format!("The speech of {} is synthetic.", asrmark_types::message::short_list(&synthetic))
    });
    other_rules.chain(some_synthetic).collect()
}
