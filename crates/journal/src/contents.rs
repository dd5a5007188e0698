//! The one fold over a journal's records. Resuming and reporting both read through it, so they
//! agree on each engine's model and cost, and on what counts as damage.

use std::collections::BTreeMap;

use asrmark_types::Model;
use foldhash::HashMap;

use crate::{
    Attempt, EngineRecord, JobRecord, Level, OtherWork, Record, Recording, Run, Start, Update,
};

/// An update, and the instant at which it came.
pub type TimedUpdate = (u64, Update);

/// What the records so far declare. Attempts are not kept, since raw answers can be large.
#[derive(Debug, Clone, Default)]
pub struct Contents {
    pub run: Option<Run>,
    /// Their engines are moved to `engines`.
    pub starts: Vec<Start>,
    /// Each with its latest corrections.
    pub recordings: Vec<Recording>,
    pub engines: Vec<EngineHistory>,
    recording_numbers: HashMap<String, usize>,
    /// The updates of live turns that have not ended yet.
    open_turns: HashMap<u64, Vec<TimedUpdate>>,
}

/// One engine, over every start.
#[derive(Debug, Clone, Default)]
pub struct EngineHistory {
    /// With the latest price stated, and all that its answers told of its model.
    pub record: EngineRecord,
    /// Some call succeeded, if only a warm-up.
    pub answered: bool,
    /// What changed under this one name after it had answered, if anything did.
    pub mixed: Option<String>,
    /// The audio of every call. A provider may bill failed tries, warm-ups, checks and calls that
    /// were cut off too.
    pub sent_s: f64,
    /// Each with the number of its start.
    pub levels: Vec<(usize, Level)>,
    /// In order of time, each with the number of its start.
    pub other_work: Vec<(usize, OtherWork)>,
    /// By the service's name for each.
    pub undeleted_jobs: BTreeMap<String, JobRecord>,
}

/// An attempt, with its places in the lists of [`Contents`].
pub struct Call {
    pub attempt: Attempt,
    pub engine: usize,
    /// `None` for a warm-up.
    pub recording: Option<usize>,
    pub start: usize,
    /// It only times again a recording that has its result.
    pub is_retimed: bool,
    /// Of a live turn.
    pub updates: Vec<TimedUpdate>,
}

pub fn cost(audio_s: f64, price_per_hour: f64) -> f64 {
    price_per_hour * audio_s / 3600.0
}

impl Contents {
    /// Takes in a record, and hands back any call in it. An error says how the journal is damaged.
    pub fn push(&mut self, mut record: Record) -> Result<Option<Call>, String> {
        if self.run.as_ref().is_some_and(|run| run.format == 1) {
            record.hide_private();
        }
        match record {
            Record::Run(run) => self.run = Some(*run),
            Record::Upgrade(_) | Record::Sending(_) => {}
            Record::Job(record) => {
                let engine = self.engine_number(&record.engine)?;
                let name =
                    record.job.name().ok_or("a job has neither a file nor an id")?.to_owned();
                let jobs = &mut self.engines[engine].undeleted_jobs;
                _ = if record.job.deleted { jobs.remove(&name) } else { jobs.insert(name, record) };
            }
            Record::Charge(charge) => {
                let engine = self.engine_number(&charge.engine)?;
                self.engines[engine].sent_s += charge.audio_s;
            }
            // It may have met another model, so it tells nothing of this engine but its cost.
            Record::Check(attempt) => _ = self.count_sent(&attempt)?,
            Record::Start(start) => self.start(*start),
            Record::Recording(recording) => self.declare(*recording)?,
            Record::Warmup(attempt) => return self.call(*attempt, None).map(Some),
            Record::Attempt(attempt) => return self.call_on_recording(*attempt).map(Some),
            Record::Retimed(attempt) => {
                return Ok(Some(Call { is_retimed: true, ..self.call_on_recording(*attempt)? }));
            }
            Record::OtherWork(span) => {
                let engine = self.engine_number(&span.engine)?;
                self.engines[engine].other_work.push((self.starts.len() - 1, span));
            }
            Record::Event(event) if event.updates.is_empty() => {}
            Record::Event(event) => {
                let updates = event.updates.into_iter().map(|update| (event.at_ns, update));
                self.open_turns.entry(event.turn).or_default().extend(updates);
            }
            Record::Level(level) => {
                let engine = self.engine_number(&level.engine)?;
                self.engines[engine].levels.push((self.starts.len() - 1, level));
            }
        }
        Ok(None)
    }

    pub(crate) fn recording_number(&self, id: &str) -> Option<usize> {
        self.recording_numbers.get(id).copied()
    }

    pub(crate) fn engine_number(&self, name: &str) -> Result<usize, String> {
        (self.engines.iter().position(|engine| engine.record.name == name))
            .ok_or_else(|| format!("the engine {name:?} was never declared"))
    }

    fn start(&mut self, mut start: Start) {
        self.open_turns.clear();
        for record in std::mem::take(&mut start.engines) {
            match self.engine_number(&record.name) {
                Ok(number) => self.engines[number].restart_as(record),
                Err(_) => self.engines.push(EngineHistory { record, ..EngineHistory::default() }),
            }
        }
        self.starts.push(start);
    }

    fn declare(&mut self, recording: Recording) -> Result<(), String> {
        match self.recording_number(&recording.id) {
            Some(number) if self.recordings[number].pcm_sha256 != recording.pcm_sha256 => {
                return Err(format!("the audio of {:?} changes within the run", recording.id));
            }
            Some(number) => self.recordings[number] = recording,
            None => {
                self.recording_numbers.insert(recording.id.clone(), self.recordings.len());
                self.recordings.push(recording);
            }
        }
        Ok(())
    }

    /// Adds the audio of a call that no charge has counted, and gives its engine's number.
    fn count_sent(&mut self, attempt: &Attempt) -> Result<usize, String> {
        let engine = self.engine_number(&attempt.engine)?;
        if !attempt.charged {
            self.engines[engine].sent_s += attempt.sent.audio_s;
        }
        Ok(engine)
    }

    fn call_on_recording(&mut self, attempt: Attempt) -> Result<Call, String> {
        let id = &attempt.recording;
        let number = (self.recording_number(id))
            .ok_or_else(|| format!("the recording {id:?} was never declared"))?;
        self.call(attempt, Some(number))
    }

    fn call(&mut self, mut attempt: Attempt, recording: Option<usize>) -> Result<Call, String> {
        let engine = self.count_sent(&attempt)?;
        let history = &mut self.engines[engine];
        if attempt.ok {
            history.answered = true;
            history.saw_model(attempt.model.take());
        }
        let updates = attempt.live.as_ref().and_then(|turn| self.open_turns.remove(&turn.turn));
        let (start, updates) = (self.starts.len() - 1, updates.unwrap_or_default());
        Ok(Call { attempt, engine, recording, start, is_retimed: false, updates })
    }
}

impl EngineHistory {
    /// An engine that never answered has no results to be mixed, so it may become another.
    fn restart_as(&mut self, mut record: EngineRecord) {
        let changes = record.differences(&self.record);
        if changes.is_empty() {
            record.price_per_hour = record.price_per_hour.or(self.record.price_per_hour);
            self.record.price_per_hour = record.price_per_hour;
        }
        if !self.answered {
            self.record = record;
            return;
        }
        if !changes.is_empty() {
            self.mixed =
                Some(format!("its settings changed within the run: {}", changes.join(", ")));
        }
        self.saw_model(record.model);
    }

    fn saw_model(&mut self, seen: Option<Model>) {
        let Some(seen) = seen else { return };
        let known = self.record.model.get_or_insert_default();
        if known.conflicts_with(&seen) {
            self.mixed = Some(format!("its answers came from two models, {known} and {seen}"));
        } else {
            known.fill_from(seen);
        }
    }
}
