//! What a run folder already holds, and whether a new start may continue it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use asrmark_journal::{Attempt, EngineRecord, Record, Recording, Run, Shard, TextChoice};
use asrmark_types::Model;

use crate::{Error, Preparation, Result, cost};

const NEW_FOLDER: &str = "Give another --out; `asrmark report` shows both folders side by side";
const NEW_NAME: &str = "Give the engine a new name, or give another --out";

#[derive(Default)]
pub struct History {
    dir: PathBuf,
    run: Option<Run>,
    recordings: HashMap<String, Recording>,
    preparations: HashMap<String, Preparation>,
    engines: HashMap<String, Past>,
    text: TextChoice,
    spent: f64,
}

/// One engine's part of the history.
#[derive(Default)]
pub struct Past {
    record: EngineRecord,
    model: Model,
    answered: bool,
    /// By recording and repeat.
    calls: HashMap<String, HashMap<u32, Tries>>,
    /// By recording.
    turns: HashMap<String, Tries>,
    /// Live stretches that ran to their end.
    pub levels: u32,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tries {
    pub count: u32,
    pub succeeded: bool,
}

impl Past {
    /// What is known of the model that gave the results, if there are any.
    pub fn model(&self) -> Option<&Model> {
        self.answered.then_some(&self.model)
    }

    pub fn calls(&self, recording: &str, repeat: u32) -> Tries {
        let repeats = self.calls.get(recording);
        repeats.and_then(|repeats| repeats.get(&repeat)).copied().unwrap_or_default()
    }

    pub fn turns(&self, recording: &str) -> Tries {
        self.turns.get(recording).copied().unwrap_or_default()
    }
}

impl History {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), ..Self::default() }
    }

    pub fn take_in(&mut self, record: Record) {
        match record {
            Record::Run(run) => self.run = Some(*run),
            Record::Start(start) => {
                self.text = start.text;
                start.engines.into_iter().for_each(|record| self.caller(record));
            }
            Record::Recording(recording) => {
                self.recordings.insert(recording.id.clone(), *recording);
            }
            Record::Warmup(attempt) => self.charge(&attempt),
            Record::Attempt(attempt) => self.count(*attempt),
            Record::Level(level) => self.engines.entry(level.engine).or_default().levels += 1,
            Record::Event(_) => {}
        }
    }

    fn caller(&mut self, mut record: EngineRecord) {
        let past = self.engines.entry(record.name.clone()).or_default();
        if !past.answered {
            past.model = Model::default();
        }
        past.model.fill_from(record.model.take().unwrap_or_default());
        past.record = record;
    }

    fn charge(&mut self, attempt: &Attempt) {
        let past = self.engines.entry(attempt.engine.clone()).or_default();
        past.model.fill_from(attempt.model.clone().unwrap_or_default());
        past.answered |= attempt.ok;
        self.spent += cost(attempt.sent.audio_s, past.record.price_per_hour.unwrap_or(0.0));
    }

    fn count(&mut self, attempt: Attempt) {
        self.charge(&attempt);
        self.preparations.entry(attempt.recording.clone()).or_insert(Preparation {
            pcm_sha256: attempt.sent.pcm_sha256,
            prepare_ns: attempt.clock.prepare_ns,
            encode_ns: attempt.clock.encode_ns,
        });
        let past = self.engines.entry(attempt.engine).or_default();
        let tries = match attempt.live {
            Some(_) => past.turns.entry(attempt.recording).or_default(),
            None => {
                past.calls.entry(attempt.recording).or_default().entry(attempt.repeat).or_default()
            }
        };
        tries.count += 1;
        tries.succeeded |= attempt.ok;
    }

    pub fn is_empty(&self) -> bool {
        self.run.is_none()
    }

    /// What all earlier calls cost, failed ones and warm-ups included.
    pub fn spent(&self) -> f64 {
        self.spent
    }

    /// The text rules of the latest start.
    pub fn text(&self) -> &TextChoice {
        &self.text
    }

    pub fn engine(&self, name: &str) -> Option<&Past> {
        self.engines.get(name)
    }

    pub fn recording(&self, id: &str) -> Option<&Recording> {
        self.recordings.get(id)
    }

    /// Refuses other conditions.
    pub fn check_run(&self, run: &Run) -> Result<()> {
        let Some(before) = &self.run else { return Ok(()) };
        let mut differences = run.conditions.differences(&before.conditions);
        if run.shard != before.shard {
            let [now, before] = [run.shard, before.shard].map(|shard| match shard {
                Some(Shard { index, count }) => format!("{index}/{count}"),
                None => "unset".to_owned(),
            });
            differences.push(format!("shard is {now}, not {before}"));
        }
        self.refuse_any(differences, NEW_FOLDER)
    }

    /// Refuses an old name with new settings or another model. One that never answered has no
    /// results to be mixed with, so a slip in its address can be mended.
    pub fn check_engine(&self, engine: &EngineRecord) -> Result<()> {
        let past = self.engines.get(&engine.name);
        let Some(past) = past.filter(|past| past.answered) else { return Ok(()) };
        let mut differences = engine.differences(&past.record);
        if let Some(model) = engine.model.as_ref().filter(|now| now.conflicts_with(&past.model)) {
            differences.push(format!("model is {model}, not {}", past.model));
        }
        let named = differences.iter().map(|what| format!("engine {}'s {what}", engine.name));
        self.refuse_any(named.collect(), NEW_NAME)
    }

    /// Refuses `ids` that lack a recording of the run; `whose` says what they are the ids of.
    pub fn check_ids<'a>(&self, ids: impl Iterator<Item = &'a str>, whose: &str) -> Result<()> {
        let ids: HashSet<_> = ids.collect();
        let missing = self.recordings.keys().filter(|id| !ids.contains(id.as_str())).min();
        let difference = missing.map(|id| format!("its recording {id} is not in {whose}"));
        self.refuse_any(difference.into_iter().collect(), NEW_FOLDER)
    }

    /// Refuses changed audio, and a recording that has moved to another shard.
    pub fn check_recording(&self, now: &Recording) -> Result<()> {
        let difference = match self.recordings.get(&now.id) {
            Some(before) if before.pcm_sha256 != now.pcm_sha256 => "has other audio now",
            Some(before) if before.shard != now.shard => "falls to another shard now",
            _ => return Ok(()),
        };
        self.refuse_any(vec![format!("recording {} {difference}", now.id)], NEW_FOLDER)
    }

    /// Charges `id` what earlier engines were charged for it, and refuses other packets.
    pub fn prepare_alike(&self, id: &str, now: &mut Preparation) -> Result<()> {
        let Some(before) = self.preparations.get(id) else { return Ok(()) };
        if before.pcm_sha256 != now.pcm_sha256 {
            let difference = format!("its Opus packets for recording {id} were other ones");
            return self.refuse_any(vec![difference], NEW_FOLDER);
        }
        now.clone_from(before);
        Ok(())
    }

    fn refuse_any(&self, differences: Vec<String>, way_out: &'static str) -> Result<()> {
        if differences.is_empty() {
            return Ok(());
        }
        Err(Error::OtherRun { dir: self.dir.clone(), difference: differences.join("; "), way_out })
    }
}
