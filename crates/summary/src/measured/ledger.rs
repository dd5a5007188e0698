//! Folds a journal's records into what judging needs, dropping raw answers and events on the way.

use std::path::Path;

use asrmark_journal::{self as journal, Attempt, Level, Raw, Reader, Record, Recording, Start};
use asrmark_text::rules::Rules;
use foldhash::HashMap;

use super::{Call, EngineLog, Measured};
use crate::live::{self, TimedUpdate, TurnFigures};
use crate::{Capacity, Failure};

const RAW_EXCERPT_BYTES: usize = 2000;

/// One journal, read as far as it has been written.
pub struct Ledger {
    reader: Reader,
    fold: Fold,
}

#[derive(Default)]
struct Fold {
    measured: Measured,
    declared: bool,
    recording_numbers: HashMap<String, usize>,
    /// The updates of live turns that have not ended yet.
    open_turns: HashMap<u64, Vec<TimedUpdate>>,
}

impl Ledger {
    pub fn open(path: &Path) -> Result<Self, journal::Error> {
        let mut ledger = Self { reader: Reader::open(path)?, fold: Fold::default() };
        ledger.catch_up()?;
        if !ledger.fold.declared {
            let (path, cause) = (ledger.reader.path().into(), "it declares no run".into());
            return Err(journal::Error::Damaged { path, line: 1, cause });
        }
        ledger.fold.measured.source = path.display().to_string();
        Ok(ledger)
    }

    /// Reads what has been appended since.
    pub fn catch_up(&mut self) -> Result<(), journal::Error> {
        self.reader.read(|record| self.fold.push(record))
    }

    /// What has been read so far.
    pub fn measured(&self) -> &Measured {
        &self.fold.measured
    }

    /// Where a capacity search on `engine` stands, by the same rules as its final report.
    pub fn capacity(&self, engine: &str, rules: &Rules) -> Option<Capacity> {
        let measured = self.measured();
        let log = measured.engines.iter().find(|log| log.record.name == engine)?;
        live::figures(measured, log, rules)?.capacity
    }

    pub fn into_measured(self) -> Measured {
        let mut measured = self.fold.measured;
        if !self.reader.torn_tail().trim_ascii().is_empty() {
            measured.notes.push(format!(
                "The last line of the journal in {} is torn, as a killed run leaves it, and was \
                 left out.",
                measured.source
            ));
        }
        measured
    }
}

impl Fold {
    fn push(&mut self, record: Record) -> Result<(), String> {
        match record {
            Record::Run(run) => {
                self.declared = true;
                self.measured.corpus = run.corpus;
                self.measured.conditions = run.conditions;
                self.measured.shards = vec![run.shard];
            }
            Record::Start(start) => self.start(*start),
            Record::Recording(recording) => return self.recording(*recording),
            Record::Warmup(attempt) => return self.attempt(*attempt, None),
            Record::Attempt(attempt) => {
                let id = &attempt.recording;
                let number = (self.recording_numbers.get(id).copied())
                    .ok_or_else(|| format!("the recording {id:?} was never declared"))?;
                return self.attempt(*attempt, Some(number));
            }
            Record::Event(event) if event.updates.is_empty() => {}
            Record::Event(event) => {
                let updates = event.updates.into_iter().map(|update| (event.at_ns, update));
                self.open_turns.entry(event.turn).or_default().extend(updates);
            }
            Record::Level(level) => return self.level(level),
        }
        Ok(())
    }

    fn start(&mut self, mut start: Start) {
        self.open_turns.clear();
        for mut record in std::mem::take(&mut start.engines) {
            let model = record.model.take();
            let engines = &mut self.measured.engines;
            let known = engines.iter().position(|log| log.record.name == record.name);
            let number = known.unwrap_or_else(|| {
                engines.push(EngineLog { record: record.clone(), ..EngineLog::default() });
                engines.len() - 1
            });
            engines[number].restart_as(record, model);
        }
        self.measured.starts.push(start);
    }

    fn recording(&mut self, recording: Recording) -> Result<(), String> {
        let recordings = &mut self.measured.recordings;
        match self.recording_numbers.get(&recording.id) {
            Some(&number) if recordings[number].pcm_sha256 != recording.pcm_sha256 => {
                return Err(format!("the audio of {:?} changes within the run", recording.id));
            }
            Some(&number) => recordings[number] = recording,
            None => {
                self.recording_numbers.insert(recording.id.clone(), recordings.len());
                recordings.push(recording);
            }
        }
        Ok(())
    }

    fn attempt(&mut self, attempt: Attempt, recording: Option<usize>) -> Result<(), String> {
        let engine = self.engine(&attempt.engine)?;
        let log = &mut self.measured.engines[engine];
        let updates = attempt.live.as_ref().and_then(|turn| self.open_turns.remove(&turn.turn));
        let turn = attempt.live.as_ref().zip(recording).map(|(turn, number)| {
            let (updates, played) =
                (updates.unwrap_or_default(), &self.measured.recordings[number]);
            let figures = TurnFigures::of(&attempt, turn, &updates, played);
            live::offer_timeline(&mut log.timelines, &attempt, turn, updates, played);
            Box::new(figures)
        });
        if attempt.ok {
            log.saw_model(attempt.model);
        }
        let failure = (!attempt.ok).then(|| Failure {
            engine: attempt.engine,
            recording: attempt.recording,
            try_number: attempt.try_number,
            error: attempt.error.unwrap_or_default(),
            raw: attempt.raw.map(excerpt),
        });
        log.calls.push(Call {
            recording,
            start: self.measured.starts.len() - 1,
            result: failure.map_or(Ok(attempt.text.unwrap_or_default()), |why| Err(Box::new(why))),
            audio_s: attempt.sent.audio_s,
            as_opus: attempt.sent.as_opus,
            hashes: attempt.input_sha256.map(|seen| Box::new((seen, attempt.sent.pcm_sha256))),
            model_calls: attempt.model_calls,
            clock: attempt.clock,
            reported: attempt.reported,
            turn,
        });
        Ok(())
    }

    fn level(&mut self, level: Level) -> Result<(), String> {
        let engine = self.engine(&level.engine)?;
        self.measured.engines[engine].levels.push((self.measured.starts.len() - 1, level));
        Ok(())
    }

    fn engine(&self, name: &str) -> Result<usize, String> {
        (self.measured.engines.iter().position(|log| log.record.name == name))
            .ok_or_else(|| format!("the engine {name:?} was never declared"))
    }
}

fn excerpt(mut raw: Raw) -> Raw {
    raw.body_base64 = None;
    for text in [Some(&mut raw.body), raw.stderr.as_mut()].into_iter().flatten() {
        raw.truncated |= text.len() > RAW_EXCERPT_BYTES;
        *text = text[..text.floor_char_boundary(RAW_EXCERPT_BYTES)].to_owned();
    }
    raw
}
