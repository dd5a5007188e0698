//! Before a resume adds anything but its checks, each engine shows that it is the model whose
//! results the folder holds. One that cannot show it is refused.

use std::fmt::Display;
use std::sync::Arc;

use asrmark_journal::NEW_NAME;
use asrmark_measure::{Caller, Stop, cost, within};

use super::drift::{self, Answered, Verdict, WARM_UP};
use super::{Session, Setup};
use crate::{Error, Result, Stage, Unit, sample};

/// An engine is given up once it has failed this many more checks than it has answered.
const MOST_FAILURES: i32 = 3;

impl Setup<'_> {
    /// The recordings that a check of `engine` may ask for.
    pub(super) fn to_check(&self, engine: &str) -> Vec<Answered<'_>> {
        let answered = self.recordings.iter().enumerate().filter_map(|(index, recording)| {
            let answer = &self.history.first_answer(engine, &recording.id)?.text;
            let (duration_s, reference) =
                (recording.duration_s, recording.text.as_deref().unwrap_or_default());
            Some(Answered { index, duration_s, reference, answer })
        });
        drift::choose(answered.collect())
    }

    /// The same after the warm-up clip, on which two models may differ though they agree on a few
    /// recordings.
    fn to_ask(&self, engine: &str) -> Vec<Answered<'_>> {
        let recordings = self.to_check(engine);
        let answer = self.history.warm_up_answer(engine).filter(|_| !recordings.is_empty());
        let warm_up = answer.map(|answer| {
            let duration_s = sample::speech().duration_s();
            Answered { index: WARM_UP, duration_s, reference: "", answer: &answer.text }
        });
        warm_up.into_iter().chain(recordings).collect()
    }

    /// The audio that checks `engine`, if it answers as it did before.
    pub(super) fn check_s(&self, engine: &str) -> f64 {
        drift::first_round(&self.to_ask(engine)).iter().map(|each| each.duration_s).sum()
    }

    /// Spends nothing on checks that the cap could not finish.
    pub(super) fn afford_checks(&self) -> Result<()> {
        let priced = self.specs.iter().filter_map(|spec| Some((spec, spec.price_per_hour()?)));
        let needed: f64 = priced.map(|(spec, price)| cost(self.check_s(&spec.name), price)).sum();
        match self.funds().filter(|&funds| !within(needed, funds)) {
            Some(funds) => Err(self.refusal(
                format!(
                    "a resume first checks that no model has changed, which costs {needed:.4}, and \
                     --max-cost leaves {funds:.4}"
                ),
                "Raise --max-cost to go on",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn refusal(&self, problem: impl Display, way_out: &str) -> Error {
        Error::journal(format!(
            "{problem}. {way_out}. `asrmark report {}` shows the results so far, and calls no engine",
            self.out.display()
        ))
    }
}

impl Session<'_> {
    pub(super) fn check_models(&self) -> Result<()> {
        let engines = &self.ready.engines;
        for (place, (engine, _)) in engines.iter().enumerate() {
            // The first is still loaded, and the next model may need its memory.
            let caller = self.caller(place);
            if self.setup.history.has_results(engine.name()) {
                self.wait_for(caller.clone().open(), || ())?;
                self.check_model(place, &caller)?;
            }
            if engines[1..].iter().any(|(later, _)| self.setup.history.has_results(later.name())) {
                self.wait_for(caller.leave(), || ())??;
            }
        }
        Ok(())
    }

    fn check_model(&self, place: usize, caller: &Arc<Caller>) -> Result<()> {
        let (setup, name) = (&self.setup, &self.setup.specs[place].name);
        let unchecked = |cause: &dyn Display, way_out: &str| {
            let problem =
                format!("cannot check that engine {name} is still the same model: {cause}");
            setup.refusal(problem, way_out)
        };
        let chosen = setup.to_ask(name);
        if chosen.is_empty() {
            return Err(unchecked(&"it has answered none of these recordings", "Raise --limit"));
        }
        let label = format!("checking {}", setup.label(place));
        let total = drift::first_round(&chosen).len() as u64;
        let stage = Stage { label: &label, unit: Unit::Items, done: 0, total };
        let (mut asked, mut failures, mut last_failure) = (0, 0, String::new());
        let unanswered = |cause: &String| {
            unchecked(cause, "Mend that and run this again, or leave the engine out with --only")
        };
        let verdict = drift::check(&chosen, |recording| {
            let clip = match recording.index {
                WARM_UP => self.ready.warm_up.clone(),
                index => self.ready.clips[&index].clone(),
            };
            let first = match recording.index {
                WARM_UP => setup.history.warm_up_answer(name),
                _ => setup.history.first_answer(name, &clip.id),
            };
            let first = first.expect("only what it has answered is asked for");
            let live = setup.run.conditions.live.as_ref().filter(|_| first.live);
            let asking =
                caller.clone().ask_again(clip, first.sending, live.map(|live| live.chunk_ms));
            let shown = Stage { done: asked, total: total.max(asked + 1), ..stage };
            let answer = self.wait_for(asking, || setup.observer.progress(shown))??;
            asked += 1;
            match caller.stopped() {
                Some(stop @ Stop::OtherModel { .. }) => {
                    return Err(setup.refusal(format!("engine {name}: {stop}"), NEW_NAME));
                }
                Some(stop @ Stop::OutOfFunds) => return Err(unchecked(stop, "Raise --max-cost")),
                Some(Stop::Failed(cause)) => return Err(unanswered(cause)),
                None => {}
            }
            failures += if answer.is_ok() { -1 } else { 1 };
            let text = answer.map_err(|cause| last_failure = cause).ok();
            if failures < MOST_FAILURES { Ok(text) } else { Err(unanswered(&last_failure)) }
        });
        setup.observer.progress(Stage { done: total, ..stage });
        match verdict? {
            Verdict::Same => Ok(()),
            Verdict::Unanswered => Err(unanswered(&last_failure)),
            Verdict::Changed { drift, recordings } => Err(setup.refusal(
                format!(
                    "engine {name} has changed since it gave its results: on {}, {:.1}% of the text \
                     is different now, which is more than sampling explains",
                    asrmark_types::message::count(recordings, "recording"),
                    100.0 * drift
                ),
                NEW_NAME,
            )),
        }
    }
}
