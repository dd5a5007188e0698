//! What the measuring shows that a reader should know.

use asrmark_journal::{Boundary, Phase};

use super::Measured;
use crate::live::MOST_WER_INCREASE;
use crate::*;
use asrmark_types::message::short_list;

pub fn on_run(measured: &Measured, run: &RunInfo, engines: &[Engine]) -> Vec<String> {
    let mut notes = measured.notes.clone();
    notes.extend(measured.references_note.clone());
    if run.conditions.phase == Phase::Preliminary {
        notes.push("This run is preliminary: its figures enter no ranking.".into());
    }
    if measured.corpus.synthetic {
        notes.push("The speech is synthetic, so this is no comparison on live speech.".into());
    }
    if let Some(Shards { count, missing }) = &run.shards
        && !missing.is_empty()
    {
        let missing: Vec<_> = missing.iter().map(|index| format!("{index}/{count}")).collect();
        notes.push(format!(
            "Not every shard is here; missing: shard {}. Give `report` the folders of all {count}.",
            short_list(&missing)
        ));
    }
    let machines = Vec::from_iter(measured.machines());
    if machines.len() > 1 {
        notes.push(format!(
            "Times come from unlike hardware ({}), so they do not compare the engines alone.",
            machines.join("; ")
        ));
    }
    for (log, engine) in measured.engines.iter().zip(engines) {
        let name = &engine.name;
        let mut answered = log.calls.iter().filter(|call| call.result.is_ok());
        let Some(first) = answered.next() else { continue };
        if log.record.times_include_load {
            notes.push(format!(
                "{name} starts afresh for each recording, so its times include load."
            ));
        } else if first.recording.is_some() {
            notes
                .push(format!("{name} had no warm-up, so its times include its first, cold call."));
        }
        if run.conditions.boundary == Boundary::Decode
            && engine.median_ms(Boundary::Decode).is_none()
        {
            notes.push(format!(
                "{name} did not give a decode time for every recording, so it has none."
            ));
        }
        if engine.live.as_ref().is_some_and(|live| live.load.harness_limited) {
            notes.push(format!(
                "The harness was the limit for {name}: it sent audio too late for these latencies \
                 to be the engine's. Use fewer calls, or a less busy machine."
            ));
        }
    }
    notes
}

/// The ranking takes each recording's first finished turn, which can hide errors made under load.
pub fn on_load(engine: &Engine) -> Option<String> {
    let load = &engine.live.as_ref().filter(|live| live.capacity.is_none())?.load;
    let (ranked, all) = (engine.wer.as_ref()?.rate?, load.wer.as_ref()?.rate?);
    (load.calls > 1 && all - ranked > MOST_WER_INCREASE).then(|| {
        format!(
            "{} does not hold {} calls: over all its turns, {} of which failed, WER is {:.1}%. The \
             ranking takes only each recording's first finished turn.",
            engine.name,
            load.calls,
            load.failed_turns,
            all * 100.0
        )
    })
}
