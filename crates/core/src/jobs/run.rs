//! Sends whole recordings to one engine after another, and ranks them.

use std::collections::BTreeSet;
use std::sync::Arc;

use asrmark_engines::Engine;
use asrmark_journal::Conditions;
use asrmark_measure::{self as measure, Caller, Job, Schedule};

use super::time_again;
pub use crate::session::{EnginePlan, FinishedRun, Plan, PlanOrRun};
use crate::session::{Session, Setup};
use crate::settings::Settings;
use crate::{Error, Observer, Result, Stage, Unit};

/// The most results that one engine may still have to give.
const MOST_CALLS: usize = 10_000_000;
/// What an open loop with no cap of the user's may have in flight.
const OPEN_LOOP_SLOTS: u32 = 4096;

/// A result that the journal lacks.
#[derive(Clone, Copy)]
struct Pending {
    recording: usize,
    repeat: u32,
    tries: u32,
    /// A hosted job of an earlier start will give it.
    is_paid: bool,
}

/// Runs, resumes or plans. `supplied` are engines that the caller made, such as Python functions.
pub fn run(settings: &Settings, supplied: &[Engine], observer: &dyn Observer) -> Result<PlanOrRun> {
    let conditions = Conditions {
        boundary: settings.run.boundary,
        codec: settings.codec,
        sample_rate_hz: settings.sample_rate,
        phase: settings.phase,
        concurrency: settings.run.concurrency.or(settings.run.rate.is_none().then_some(1)),
        rate_per_s: settings.run.rate,
        live: None,
    };
    let mut setup = Setup::new(settings, supplied, conditions, settings.run.shard, observer)?;
    setup.require_prices()?;
    let schedule = schedule(&setup)?;
    setup.check_audio()?;

    let pending = setup.specs.iter().map(|spec| pending_for(&setup, &spec.name));
    let mut pending: Vec<_> = pending.collect::<Result<_>>()?;
    let audio_s =
        |pending: &Vec<Pending>| pending.iter().map(|each| duration_s(&setup, each)).sum();
    let plan = setup.plan(pending.iter().map(audio_s));
    if settings.dry_run {
        return Ok(PlanOrRun::Plan(plan));
    }
    plan.warn(observer);
    let mut missing: usize = pending.iter().map(Vec::len).sum();
    if !setup.history.is_empty() {
        observer.note(&format!("resuming {}; calls left: {missing}", setup.out.display()));
    }
    keep_affordable(&setup, setup.funds(), &mut pending);

    let disturbed = (0..pending.len()).map(|place| time_again::left_disturbed(&setup, place));
    let disturbed: Vec<_> = disturbed.collect::<Result<_>>()?;
    let mut wanted: BTreeSet<_> = pending.iter().flatten().map(|each| each.recording).collect();
    wanted.extend(disturbed.iter().flatten());
    let sharded = setup.run.shard.is_some();
    let session = setup.begin(&Vec::from_iter(wanted), schedule.slots)?;
    // The checks of a resume have taken their part.
    keep_affordable(&session.setup, session.funds(), &mut pending);
    for (place, pending) in pending.iter().enumerate() {
        let was_disturbed = !disturbed[place].is_empty();
        if was_disturbed || !pending.is_empty() {
            missing -= session.with_engine(place, |caller| {
                let answered = send(&session, place, caller, pending, schedule)?;
                time_again::run(&session, place, caller, was_disturbed).map(|()| answered)
            })?;
        }
    }
    session.finish(|report| if sharded { missing == 0 } else { report.summary.is_good() })
}

fn schedule(setup: &Setup) -> Result<Schedule> {
    let each = setup.descriptors_per_call();
    let slots = match setup.run.conditions.concurrency {
        Some(cap) => measure::reserve_descriptors(cap, each).map(|()| cap)?,
        None => measure::calls_possible(OPEN_LOOP_SLOTS, each),
    };
    Ok(Schedule { slots, rate_per_s: setup.settings.run.rate, seed: setup.settings.seed })
}

/// The audio that is still to be sent for it.
fn duration_s(setup: &Setup, pending: &Pending) -> f64 {
    if pending.is_paid { 0.0 } else { setup.recordings[pending.recording].duration_s }
}

/// Every recording comes before any repeat. Those that have failed come last, so that they cannot
/// stop the engine before the others at every resume.
fn pending_for(setup: &Setup, engine: &str) -> Result<Vec<Pending>> {
    let repeats = setup.settings.run.repeats;
    if setup.recordings.len() * repeats as usize > MOST_CALLS {
        return Err(Error::usage(format!(
            "recordings times --repeats is over {MOST_CALLS} calls an engine; lower --repeats or \
             set --limit"
        )));
    }
    let share = setup.recordings.iter().enumerate().filter(|(_, each)| setup.is_in_share(each));
    let paid: BTreeSet<_> =
        setup.resumable_jobs(engine).map(|it| (&it.recording, it.repeat)).collect();
    let mut pending = Vec::new();
    for (recording, each) in share {
        for repeat in 0..repeats {
            let tries = setup.history.tries(engine, &each.id, Some(repeat));
            pending.extend((!tries.succeeded).then_some(Pending {
                recording,
                repeat,
                tries: tries.count,
                is_paid: paid.contains(&(&each.id, repeat)),
            }));
        }
    }
    pending.sort_by_key(|each| (each.repeat, each.tries));
    Ok(pending)
}

/// Where `--max-cost` does not cover everything, all paid engines stop at the same recording, so that what they
/// did can be compared.
fn keep_affordable(setup: &Setup, funds: Option<f64>, pending: &mut [Vec<Pending>]) {
    let Some(funds) = funds else { return };
    let prices = setup.specs.iter().map(|spec| spec.price_per_hour().unwrap_or(0.0));
    let mut paid: Vec<_> = prices
        .zip(pending)
        .filter(|(price, pending)| *price > 0.0 && !pending.is_empty())
        .collect();
    let mut total: f64 =
        paid.iter().map(|(price, _)| measure::cost(setup.warm_up_s(), *price)).sum();
    let mut costs: Vec<_> = (paid.iter())
        .flat_map(|(price, pending)| pending.iter().map(move |each| (each, *price)))
        .map(|(each, price)| {
            ((each.repeat, each.recording), measure::cost(duration_s(setup, each), price))
        })
        .collect();
    costs.sort_by_key(|&(place, _)| place);
    let first_unaffordable = costs.into_iter().find_map(|(place, cost)| {
        total += cost;
        (!measure::within(total, funds)).then_some(place)
    });
    if let Some(end) = first_unaffordable {
        for (_, pending) in &mut paid {
            pending.retain(|each| (each.repeat, each.recording) < end);
        }
    }
}

/// Calls one engine, and returns how many of its results it gave.
fn send(
    session: &Session,
    place: usize,
    caller: &Arc<Caller>,
    pending: &[Pending],
    schedule: Schedule,
) -> Result<usize> {
    let job = |&Pending { recording, repeat, tries, .. }: &Pending| Job {
        clip: session.ready.clips[&recording].clone(),
        repeat,
        tries,
    };
    let label = session.setup.label(place);
    let stage = Stage { label: &label, unit: Unit::Items, done: 0, total: pending.len() as u64 };
    let sending = caller.clone().send(pending.iter().map(job).collect(), schedule);
    session.watch(stage, || caller.finished(), sending)
}
