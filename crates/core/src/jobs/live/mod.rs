//! Streams recordings to each engine at the pace of speech, or searches for its capacity.

mod search;

use std::sync::Arc;
use std::time::{Duration, Instant};

use asrmark_engines::Engine;
use asrmark_journal::{Conditions, Endpointing, LiveConditions};
use asrmark_measure::{self as measure, Caller, Playlist, Stretch, Until, select};
use asrmark_summary::Report;

use self::search::Search;
use crate::session::{PlanOrRun, Session, Setup};
use crate::settings::{LiveSettings, Settings};
use crate::{Error, Observer, Result, Stage, Unit};

const MAX_CALLS: u32 = 256;
/// For the final text, in a search that was given no budget.
const BUDGET_MS: f64 = 1000.0;
/// What a plan expects to follow each recording until the engine has ended the turn.
const USUAL_LINE_NOISE_S: f64 = 2.0;

/// Runs, resumes or plans. `supplied` are engines that the caller made, such as Python functions.
pub fn run(settings: &Settings, supplied: &[Engine], observer: &dyn Observer) -> Result<PlanOrRun> {
    let live = live_conditions(&settings.live);
    let conditions = Conditions {
        codec: settings.codec,
        sample_rate_hz: settings.sample_rate,
        phase: settings.phase,
        live: Some(live.clone()),
        ..Conditions::default()
    };
    let mut setup = Setup::new(settings, supplied, conditions, None, observer)?;
    setup.require_prices()?;
    measure::reserve_descriptors(live.calls, setup.descriptors_per_call())?;
    check_watched_processes(&setup)?;
    check_word_times(settings, supplied)?;
    let mut noise_s = 0.0;
    if live.endpointing == Endpointing::Server {
        refuse_files_only(&setup)?;
        noise_s = USUAL_LINE_NOISE_S;
    }
    let search = live.find_capacity.then(|| Search::new(&settings.live, &live));
    if search.is_none() && settings.live.max_calls.is_some() {
        observer.warn("--max-calls bounds only --find-capacity; --calls sets a fixed load");
    }
    let looped = settings.live.duration.map(Duration::from_secs_f64);
    let until = looped.map_or(Until::PlayedOnce, Until::Elapsed);
    let stretch = Stretch { calls: live.calls, chunk_ms: live.chunk_ms, until };
    choose_recordings(&mut setup, search.as_ref(), live.calls)?;

    let durations_s = Vec::from_iter(durations_s(&setup).iter().map(|each_s| each_s + noise_s));
    let left: Vec<_> =
        setup.specs.iter().map(|spec| left_to_play(&setup, &spec.name, stretch)).collect();
    let plan = setup.plan(left.iter().map(|left| match &search {
        Some(search) => search.estimate_audio_s(&durations_s),
        None if left.is_empty() => 0.0,
        None => stretch.estimate_s(&Vec::from_iter(left.iter().map(|&index| durations_s[index]))).1,
    }));
    if settings.dry_run {
        return Ok(PlanOrRun::Plan(plan));
    }
    plan.warn(observer);

    let session = setup.begin(&Vec::from_iter(0..durations_s.len()), live.calls)?;
    let each = observer.folding("engine", session.setup.specs.iter().map(|spec| &spec.name));
    for (place, left) in left.iter().enumerate() {
        if let Some(search) = &search {
            search.run(&session, place)?;
        } else if left.is_empty() {
            let (name, out) = (&session.setup.specs[place].name, session.setup.out.display());
            each.note(&format!(
                "engine {name} has played its calls in {out}; give another --out to measure again"
            ));
        } else {
            let playlist = playlist(&session, place, left.iter().copied());
            session.with_engine(place, |caller| {
                play(&session, place, caller, &playlist, stretch, None)
            })?;
        }
    }
    drop(each);
    session
        .finish(|report| report.summary.is_good() && (search.is_none() || names_a_capacity(report)))
}

fn live_conditions(settings: &LiveSettings) -> LiveConditions {
    let find_capacity = settings.find_capacity;
    let unbudgeted = find_capacity && settings.first_text_budget_ms.is_none();
    LiveConditions {
        chunk_ms: settings.chunk_ms,
        calls: match find_capacity {
            true => settings.max_calls.unwrap_or(MAX_CALLS),
            false => settings.calls.unwrap_or(1),
        },
        find_capacity,
        budget_ms: settings.budget_ms.or(unbudgeted.then_some(BUDGET_MS)),
        first_text_budget_ms: settings.first_text_budget_ms,
        endpointing: settings.endpointing,
    }
}

fn check_word_times(settings: &Settings, supplied: &[Engine]) -> Result<()> {
    let Some(name) = &settings.live.word_times else { return Ok(()) };
    let mut names =
        settings.engines.iter().map(|spec| &*spec.name).chain(supplied.iter().map(Engine::name));
    match names.any(|known| known == name) {
        true => Ok(()),
        false => Err(Error::usage(asrmark_summary::Error::UnknownWordTimes(name.clone()))),
    }
}

fn refuse_files_only(setup: &Setup) -> Result<()> {
    for spec in &setup.specs {
        if !(spec.kind.live && Engine::remote(spec).map_or(true, |engine| engine.streams())) {
            return Err(Error::usage(spec.error(
                "it takes whole files only, so it cannot find the end of a turn; leave it out \
                 with --only, or leave out --endpointing server",
            )));
        }
    }
    Ok(())
}

fn check_watched_processes(setup: &Setup) -> Result<()> {
    for spec in &setup.specs {
        if let Some(pid) = spec.pid().filter(|&pid| !measure::process_exists(pid)) {
            let problem = format!("no process on this machine has pid={pid}; give the server's");
            return Err(Error::usage(spec.error(problem)));
        }
    }
    Ok(())
}

fn durations_s(setup: &Setup) -> Vec<f64> {
    setup.recordings.iter().map(|recording| recording.duration_s).collect()
}

/// A run that is bounded in time declares only the recordings that it has the time to play, so
/// that every engine plays them all.
fn choose_recordings(setup: &mut Setup, search: Option<&Search>, calls: u32) -> Result<()> {
    let (listed, seed) = (setup.corpus.recordings.len(), setup.settings.seed);
    if search.is_some() {
        setup.keep(&select::sample(&vec![1.0; listed], search::CANDIDATES, 1.0, seed));
    }
    setup.check_audio()?;
    let durations_s = durations_s(setup);
    let chosen = match (search, setup.settings.live.duration) {
        (Some(search), _) => search.sample(&durations_s, seed, setup.observer),
        (None, Some(each_s)) => {
            select::sample(&durations_s, each_s * f64::from(calls), f64::INFINITY, seed)
        }
        (None, None) => return Ok(()),
    };
    if chosen.len() < listed {
        let count = chosen.len();
        setup.observer.note(&format!(
            "playing a seeded sample of {count} of the {listed} recordings; a longer \
             --duration takes more"
        ));
    }
    setup.keep(&chosen);
    let ids = setup.recordings.iter().map(|recording| recording.id.as_str());
    Ok(setup.history.check_ids(ids, "the sample that this --duration and --seed give")?)
}

/// One call goes on with the recordings that lack a result. A load is played again whole, unless
/// it ran to its end and covered them all.
fn left_to_play(setup: &Setup, engine: &str, stretch: Stretch) -> Vec<usize> {
    let all = 0..setup.recordings.len();
    let Some(past) = setup.history.engine(engine) else { return all.collect() };
    let lacks =
        |&index: &usize| !setup.history.tries(engine, &setup.recordings[index].id, None).succeeded;
    let lacking: Vec<_> = all.clone().filter(lacks).collect();
    let one_by_one = stretch.calls == 1 && matches!(stretch.until, Until::PlayedOnce);
    if one_by_one || (lacking.is_empty() && !past.levels.is_empty()) {
        lacking
    } else {
        all.collect()
    }
}

fn playlist(
    session: &Session,
    place: usize,
    indices: impl Iterator<Item = usize>,
) -> Arc<Playlist> {
    let (history, engine) = (&session.setup.history, &session.setup.specs[place].name);
    Playlist::new(indices.map(|index| {
        let clip = session.ready.clips[&index].clone();
        let plays = history.tries(engine, &clip.id, None).count;
        (clip, plays)
    }))
}

/// Its progress bar spans `search_s`, the rest of a search, or else the stretch.
fn play(
    session: &Session,
    place: usize,
    caller: &Arc<Caller>,
    playlist: &Arc<Playlist>,
    stretch: Stretch,
    search_s: Option<f64>,
) -> Result<()> {
    let label = format!("{}, {} at once", session.setup.label(place), stretch.calls);
    let total = search_s.unwrap_or(stretch.estimate_s(&playlist.durations_s()).0).ceil() as u64;
    let (stage, began) =
        (Stage { label: &label, unit: Unit::Seconds, done: 0, total }, Instant::now());
    session.watch(
        stage,
        || began.elapsed().as_secs(),
        caller.clone().play(playlist.clone(), stretch),
    )
}

fn names_a_capacity(report: &Report) -> bool {
    let mut searches =
        report.summary.engines.iter().filter_map(|e| e.live.as_ref()?.capacity.as_ref());
    searches.any(|capacity| capacity.calls.is_some())
}
