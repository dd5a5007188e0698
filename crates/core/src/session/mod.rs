//! What `run` and `live` share, from checking the inputs to the last report.
//!
//! A [`Setup`] has checked everything, and written and called nothing. Beginning it gives a
//! [`Session`], which calls the engines one after another.

mod audio;
mod corpora;
mod drift;
mod folder;
mod hosted;
mod languages;
mod plan;
mod ranking;
mod same_model;
mod setup;
mod speakers;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use asrmark_engines::{Engine, protocols};
use asrmark_journal::{EngineRecord, NEW_NAME, Record, Start};
use asrmark_measure::{
    self as measure, Bystanders, CallPolicy, Caller, Clip, Executor, Preparer, RunContext, Stop,
};
use asrmark_summary::Report;
use serde_json::json;

pub use self::plan::{EnginePlan, Plan};
pub(crate) use self::setup::Setup;
use crate::jobs::report;
use crate::{Error, Observer, Result, Stage, registry, sample};

/// What `run` and `live` give.
pub enum PlanOrRun {
    /// Of a dry run.
    Plan(Plan),
    Run(Box<FinishedRun>),
}

pub struct FinishedRun {
    pub report: Report,
    /// The run folder.
    pub out: PathBuf,
    /// An engine is ranked, a shard has covered its share, or a search has named a capacity.
    pub good: bool,
}

impl From<measure::Error> for Error {
    fn from(error: measure::Error) -> Self {
        use measure::Error::{Audio, Cancelled, Descriptors, Journal, Preparer};
        match &error {
            Journal(_) => Self::journal(error),
            Audio { .. } => Self::input(error),
            Preparer { dir, .. } => Self::output(dir, &error),
            Descriptors { .. } => Self::usage(error),
            Cancelled => Self::cancelled("no engine has been called"),
        }
    }
}

/// The engines, known to load, and the audio that they are to hear.
pub(crate) struct Ready {
    executor: Executor,
    engines: Vec<(Engine, EngineRecord)>,
    bystanders: Bystanders,
    pub warm_up: Arc<Clip>,
    /// By the recording's index.
    pub clips: BTreeMap<usize, Arc<Clip>>,
}

pub(crate) struct Session<'a> {
    pub setup: Setup<'a>,
    pub ready: Ready,
    context: Arc<RunContext>,
    /// An engine turned out to be another model than the folder holds.
    refusal: RefCell<Option<Error>>,
    /// Each engine that was stopped, and why.
    stops: RefCell<Vec<(String, String)>>,
}

impl<'a> Setup<'a> {
    /// Loads the engines, prepares the `wanted` recordings, checks that no model has changed, and
    /// only then writes the start of the journal.
    pub fn begin(mut self, wanted: &[usize], calls_at_once: u32) -> Result<Session<'a>> {
        self.afford_checks()?;
        let checked = self.specs.iter().flat_map(|spec| self.to_check(&spec.name));
        let wanted: BTreeSet<_> =
            checked.map(|each| each.index).chain(wanted.iter().copied()).collect();
        let executor = Executor::new(calls_at_once);
        let bystanders = Bystanders::now();
        let engines = self.open_engines(&executor)?;
        let preparer = Preparer::new(self.run.conditions.codec, &self.out);
        let mut warm_up =
            preparer.put("", sample::speech().at_rate(self.run.conditions.sample_rate_hz), 0)?;
        warm_up.language = self.languages.for_warm_up();
        let warm_up = Arc::new(warm_up);
        let clips = self.prepare(&preparer, &Vec::from_iter(wanted))?;
        let journal = self.take_journal()?;
        let policy = CallPolicy {
            retries: self.settings.retries,
            timeout: self.settings.timeout.map(Duration::from_secs_f64),
            funds: self.funds(),
            endpointing: (self.run.conditions.live.as_ref())
                .map(|live| live.endpointing)
                .unwrap_or_default(),
        };
        let ready = Ready { executor, engines, bystanders, warm_up, clips };
        let context = RunContext::new(journal, policy);
        let run_id = self.history.run_id().unwrap_or(&self.run.id);
        context.continue_sendings(run_id, self.history.sendings().clone());
        let session = Session {
            setup: self,
            ready,
            context,
            refusal: RefCell::default(),
            stops: RefCell::default(),
        };
        session.check_models()?;
        let engines = session.ready.engines.iter().map(|(_, record)| record.clone()).collect();
        let records = session.setup.declarations(engines);
        session.wait_for(session.context.clone().declare(records), || ())??;
        session.take_up_jobs()?;
        Ok(session)
    }

    /// Only the first engine stays loaded, so that models need not fit in memory together.
    fn open_engines(&self, executor: &Executor) -> Result<Vec<(Engine, EngineRecord)>> {
        let built = self.specs.iter().map(|spec| {
            match self.supplied.iter().find(|engine| engine.name() == spec.name) {
                Some(engine) => Ok(engine.clone()),
                None => registry::build(spec, self.observer),
            }
        });
        let mut opened = Vec::new();
        for (place, engine) in built.collect::<Result<Vec<_>>>()?.into_iter().enumerate().rev() {
            let opening = measure::try_open(engine.clone(), place == 0);
            let model = executor.run(opening, || !self.observer.cancelled())?;
            let model = model.map_err(|failure| Error::engine(engine.spec().error(failure)))?;
            let record = EngineRecord { model, ..self.on_record(engine.spec()) };
            self.history.check_engine(&record)?;
            opened.insert(0, (engine, record));
        }
        Ok(opened)
    }

    fn declarations(&self, engines: Vec<EngineRecord>) -> Vec<Record> {
        let run = self.history.is_empty().then(|| Record::Run(Box::new(self.run.clone())));
        let start = Record::Start(Box::new(self.start(engines)));
        let news =
            self.recordings.iter().filter(|&now| self.history.recording(&now.id) != Some(now));
        let news = news.map(|recording| Record::Recording(Box::new(recording.clone())));
        run.into_iter().chain([start]).chain(news).collect()
    }

    fn start(&self, engines: Vec<EngineRecord>) -> Start {
        let (settings, conditions) = (self.settings, &self.run.conditions);
        let repeatable = self.specs.iter().all(|spec| spec.kind != &protocols::FUNCTION);
        let opus = conditions.codec == asrmark_journal::Codec::Opus;
        let addresses = self.origins.iter().filter_map(|origin| origin.hub_address.clone());
        let addresses = addresses.reduce(|all, next| format!("{all} and {next}"));
        let members = self.origins.iter().map(|origin| origin.on_record(&self.out, &self.run.id));
        let mut suite = Vec::from_iter(members);
        let only = (suite.len() == 1).then(|| suite.remove(0));
        let others = [
            ("warmup", json!(settings.warmup)),
            ("repeats", json!(conditions.live.is_none().then_some(settings.run.repeats))),
            ("retries", json!(settings.retries)),
            ("timeout_s", json!(settings.timeout)),
            ("duration_s", json!(conditions.live.as_ref().and(settings.live.duration))),
            ("limit", json!(settings.limit)),
            ("sample", json!(settings.reading.sample)),
            ("data_set", json!(addresses)),
            ("max_cost", json!(settings.max_cost)),
            ("seed", json!(settings.seed)),
            ("opus_bit_per_s", json!(opus.then_some(measure::OPUS_BITRATE))),
        ];
        let others = others.into_iter().filter(|(_, value)| !value.is_null());
        Start {
            at: jiff::Timestamp::now().to_string(),
            asrmark_version: env!("CARGO_PKG_VERSION").to_owned(),
            command: if repeatable {
                settings.command(conditions.live.is_some())
            } else {
                Vec::new()
            },
            corpus: only.and_then(|only| only.source),
            suite,
            corpus_path: None,
            hardware: measure::hardware(),
            other_work_unmeasured: !measure::can_measure_other_work(),
            engines,
            text: self.text.clone(),
            settings: others.map(|(name, value)| (name.to_owned(), value)).collect(),
        }
    }
}

impl Session<'_> {
    /// What `--max-cost` leaves now.
    pub fn funds(&self) -> Option<f64> {
        self.context.funds()
    }

    /// It knows the model of the engine's earlier results, and takes no answer from another.
    fn caller(&self, place: usize) -> Arc<Caller> {
        let (engine, record) = &self.ready.engines[place];
        let mut model = self.setup.history.model(engine.name()).unwrap_or_default();
        model.fill_from(record.model.clone().unwrap_or_default());
        Caller::new(&self.context, engine, model)
    }

    /// Loads and warms up the engine at `place`, lets `work` call it, and then unloads it.
    pub fn with_engine<T>(
        &self,
        place: usize,
        work: impl FnOnce(&Arc<Caller>) -> Result<T>,
    ) -> Result<T> {
        let caller = self.caller(place);
        self.wait_for(caller.clone().open(), || ())?;
        let warming =
            caller.clone().warm_up(self.ready.warm_up.clone(), self.setup.settings.warmup);
        self.wait_for(warming, || ())??;
        let conditions = &self.setup.run.conditions;
        let is_kept_busy = conditions.live.is_none() && conditions.rate_per_s.is_none();
        caller.watch_other_work(&self.ready.bystanders, is_kept_busy);
        let result = work(&caller)?;
        self.wait_for(caller.clone().leave(), || ())??;

        let name = &self.setup.specs[place].name;
        match caller.stopped() {
            Some(stop @ Stop::OtherModel { .. }) if self.setup.history.model(name).is_some() => {
                let refusal = self.setup.refusal(format!("engine {name}: {stop}"), NEW_NAME);
                self.refusal.replace(Some(refusal));
            }
            Some(stop) => {
                self.setup.observer.caution(&format!(
                    "engine {name} was stopped: {stop}. Once that is mended, the same command with \
                     --out {} goes on from here",
                    self.setup.out.display()
                ));
                self.stops.borrow_mut().push((name.clone(), stop.to_string()));
            }
            None => {}
        }
        Ok(result)
    }

    /// Runs `work` under a progress bar whose position `done` gives.
    pub fn watch<T: Send + 'static>(
        &self,
        stage: Stage<'_>,
        done: impl Fn() -> u64,
        work: impl Future<Output = measure::Result<T>> + Send + 'static,
    ) -> Result<T> {
        let show = |done| self.setup.observer.progress(Stage { done, ..stage });
        let ended = self.wait_for(work, || show(done().min(stage.total.saturating_sub(1))));
        show(stage.total);
        Ok(ended??)
    }

    pub fn wait_for<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        tick: impl Fn(),
    ) -> Result<T> {
        let go_on = || {
            tick();
            !self.setup.observer.cancelled()
        };
        self.ready.executor.run(work, go_on).map_err(|_| {
            self.finish_jobs();
            let out = self.setup.out.display();
            Error::cancelled(format!(
                "the results so far are kept; the same command with --out {out} resumes"
            ))
        })
    }

    /// Returns once every record so far is in the file.
    pub fn write_journal(&self) -> Result<()> {
        Ok(self.wait_for(self.context.clone().declare(Vec::new()), || ())??)
    }

    /// Judges the journal and writes the folder's files, still holding its lock.
    pub fn finish(self, good: impl FnOnce(&Report) -> bool) -> Result<PlanOrRun> {
        self.finish_jobs();
        self.write_journal()?;
        let folder = self.setup.report_settings();
        let Self { setup: Setup { out, observer, .. }, ready, context: _lock, refusal, stops } =
            self;
        drop(ready);
        let report = report::run(&folder, observer)?;
        warn_of_unreported(&stops.into_inner(), &report, observer);
        match refusal.into_inner() {
            Some(refusal) => Err(refusal),
            None => Ok(PlanOrRun::Run(Box::new(FinishedRun { good: good(&report), report, out }))),
        }
    }
}

/// The cautions give failed calls, but a stop that no call caused is in no journal.
fn warn_of_unreported(stops: &[(String, String)], report: &Report, observer: &dyn Observer) {
    let each = observer.folding("engine", report.summary.engines.iter().map(|it| &it.name));
    for (name, why) in stops.iter().filter(|_| observer.prints_cautions().is_some()) {
        let mut failures = report.details.failures.iter();
        if !failures.any(|failure| failure.engine == *name && why.contains(&failure.error)) {
            each.warn(&format!("engine {name} was stopped: {why}"));
        }
    }
}
