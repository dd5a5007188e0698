//! What a run folder already holds, and whether a new start may continue it.

use std::path::{Path, PathBuf};

use asrmark_types::Model;
use foldhash::{HashMap, HashSet};

use crate::*;

const NEW_FOLDER: &str = "Give another --out; `asrmark report` shows both folders side by side";
/// The way out where an engine is no longer the one that the journal holds.
pub const NEW_NAME: &str = "Give the engine a new name, or give another --out";

#[derive(Default)]
pub struct History {
    dir: PathBuf,
    contents: Contents,
    /// By engine, recording and repeat. Live turns have no repeat.
    tries: HashMap<(usize, usize, Option<u32>), Tries>,
    /// By recording, from its first call: the hash of the PCM if it was exact, and the clock.
    first_calls: HashMap<usize, (Option<String>, Clock)>,
    /// By engine and recording.
    first_answers: HashMap<(usize, usize), FirstAnswer>,
    engines_with_results: HashSet<usize>,
    /// By engine, the last warm-up before its first result: the number of its start, and its answer.
    warm_ups: HashMap<usize, (usize, FirstAnswer)>,
    /// How often each engine has been sent each recording, by their names.
    sendings: std::collections::HashMap<(String, String), u32>,
}

/// What an engine first made of a recording.
#[derive(Debug, Clone)]
pub struct FirstAnswer {
    pub text: String,
    /// It came from a live turn, and not from a whole file.
    pub live: bool,
    /// The number of the sending that it answered, and whether that was varied.
    pub sending: (u32, bool),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tries {
    pub count: u32,
    pub succeeded: bool,
}

impl History {
    /// Reads the journal in `dir`, if there is one. Unless `read_only`, also locks it for writing.
    pub fn open(dir: &Path, read_only: bool) -> Result<(Self, Option<Writer>), Error> {
        let mut history = Self { dir: dir.to_owned(), ..Self::default() };
        let push = |record| history.push(record);
        let writer = match (dir.join(FILE_NAME).exists(), read_only) {
            (false, _) => None,
            (true, false) => Some(Writer::open_checked(dir, push)?),
            (true, true) => Reader::open(dir)?.read(push).map(|()| None)?,
        };
        Ok((history, writer))
    }

    fn push(&mut self, record: Record) -> Result<(), String> {
        if let Record::Sending(Sending { engine, recording, number }) = record {
            self.count_sending(engine, recording, number);
            return Ok(());
        }
        let Some(Call { attempt, engine, recording, start, is_retimed: false, .. }) =
            self.contents.push(record)?
        else {
            return Ok(());
        };
        // Earlier formats have no sendings, and their audio was exact.
        if attempt.sent.number.is_none() {
            self.count_sending(attempt.engine, attempt.recording, 0);
        }
        let sending = (attempt.sent.number.unwrap_or(0), attempt.sent.varied);
        let live = attempt.live.is_some();
        let answer =
            attempt.text.filter(|_| attempt.ok).map(|text| FirstAnswer { text, live, sending });
        if attempt.ok && !self.engines_with_results.contains(&engine) {
            // A start that gave no result may have met another model.
            self.warm_ups.retain(|&of, (then, _)| of != engine || *then == start);
            match recording {
                Some(_) => _ = self.engines_with_results.insert(engine),
                None => self.warm_ups.extend(answer.clone().map(|it| (engine, (start, it)))),
            }
        }
        if let Some(recording) = recording {
            let repeat = attempt.live.is_none().then_some(attempt.repeat);
            let tries = self.tries.entry((engine, recording, repeat)).or_default();
            tries.count += 1;
            tries.succeeded |= attempt.ok;
            if let Some(answer) = answer {
                self.first_answers.entry((engine, recording)).or_insert(answer);
            }
            let exact = (!attempt.sent.varied).then_some(attempt.sent.pcm_sha256);
            self.first_calls.entry(recording).or_insert((exact, attempt.clock));
        }
        Ok(())
    }

    fn count_sending(&mut self, engine: String, recording: String, number: u32) {
        let count = self.sendings.entry((engine, recording)).or_default();
        *count = number.saturating_add(1).max(*count);
    }

    /// How often each engine has been sent each recording, by their names.
    pub fn sendings(&self) -> &std::collections::HashMap<(String, String), u32> {
        &self.sendings
    }

    /// The id that the run got at its first start.
    pub fn run_id(&self) -> Option<&str> {
        Some(&self.contents.run.as_ref()?.id)
    }

    pub fn is_empty(&self) -> bool {
        self.contents.run.is_none()
    }

    /// What all earlier calls cost, as the next report will count it: a price that this start
    /// states for an engine replaces the one on record.
    pub fn spent(&self, price_now: impl Fn(&str) -> Option<f64>) -> f64 {
        let of_engine = |EngineHistory { record, sent_s, .. }: &EngineHistory| {
            Some(cost(*sent_s, price_now(&record.name).or(record.price_per_hour)?))
        };
        self.contents.engines.iter().filter_map(of_engine).sum()
    }

    /// The text rules of the latest start.
    pub fn text(&self) -> TextChoice {
        self.contents.starts.last().map(|start| start.text.clone()).unwrap_or_default()
    }

    /// The data sets that the run has read from the hub, each with its commit, the latest first.
    pub fn hub_addresses(&self) -> impl Iterator<Item = &str> {
        self.contents
            .starts
            .iter()
            .rev()
            .flat_map(Start::sources)
            .filter_map(|(_, source)| source.hub_address.as_deref())
    }

    pub fn engine(&self, name: &str) -> Option<&EngineHistory> {
        Some(&self.contents.engines[self.contents.engine_number(name).ok()?])
    }

    /// What is known of the model that gave an engine's results, if it has any.
    pub fn model(&self, engine: &str) -> Option<Model> {
        let answered = self.engine(engine).filter(|engine| engine.answered)?;
        Some(answered.record.model.clone().unwrap_or_default())
    }

    pub fn recording(&self, id: &str) -> Option<&Recording> {
        Some(&self.contents.recordings[self.contents.recording_number(id)?])
    }

    /// The whole-file calls of one `repeat` or, with `None`, the live turns.
    pub fn tries(&self, engine: &str, id: &str, repeat: Option<u32>) -> Tries {
        let numbers = self.contents.recording_number(id).and_then(|recording| {
            Some((self.contents.engine_number(engine).ok()?, recording, repeat))
        });
        numbers.and_then(|key| self.tries.get(&key)).copied().unwrap_or_default()
    }

    /// Whether `engine` has answered any recording.
    pub fn has_results(&self, engine: &str) -> bool {
        let number = self.contents.engine_number(engine);
        number.is_ok_and(|number| self.engines_with_results.contains(&number))
    }

    /// What the model that gave an engine's results made of the warm-up clip.
    pub fn warm_up_answer(&self, engine: &str) -> Option<&FirstAnswer> {
        Some(&self.warm_ups.get(&self.contents.engine_number(engine).ok()?)?.1)
    }

    pub fn first_answer(&self, engine: &str, id: &str) -> Option<&FirstAnswer> {
        let engine = self.contents.engine_number(engine).ok()?;
        self.first_answers.get(&(engine, self.contents.recording_number(id)?))
    }

    /// Refuses other conditions.
    pub fn check_run(&self, run: &Run) -> Result<(), Error> {
        let Some(before) = &self.contents.run else { return Ok(()) };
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
    /// results to be mixed with, so a mistake in its address can be corrected.
    pub fn check_engine(&self, now: &EngineRecord) -> Result<(), Error> {
        let Some(before) = self.engine(&now.name).filter(|it| it.answered) else { return Ok(()) };
        let mut differences = now.differences(&before.record);
        differences.extend(now.model_difference(&before.record));
        let named = differences.iter().map(|what| format!("engine {}'s {what}", now.name));
        self.refuse_any(named.collect(), NEW_NAME)
    }

    /// Refuses `ids` that lack a recording of the run; `whose` says what they are the ids of.
    pub fn check_ids<'a>(
        &self,
        ids: impl Iterator<Item = &'a str>,
        whose: &str,
    ) -> Result<(), Error> {
        let ids: HashSet<_> = ids.collect();
        let declared = self.contents.recordings.iter().map(|each| each.id.as_str());
        let missing = declared.filter(|id| !ids.contains(id)).min();
        let difference = missing.map(|id| format!("its recording {id} is not in {whose}"));
        self.refuse_any(difference.into_iter().collect(), NEW_FOLDER)
    }

    /// Refuses changed audio, and a recording that has moved to another shard.
    pub fn check_recording(&self, now: &Recording) -> Result<(), Error> {
        let difference = match self.recording(&now.id) {
            Some(before) if before.pcm_sha256 != now.pcm_sha256 => "has other audio now",
            Some(before) if before.shard != now.shard => "falls to another shard now",
            _ => return Ok(()),
        };
        self.refuse_any(vec![format!("recording {} {difference}", now.id)], NEW_FOLDER)
    }

    /// The clock of the first call on `id`, whose times to prepare and encode every engine is
    /// charged. Refuses if that call sent other audio than `pcm_sha256`.
    pub fn first_clock(&self, id: &str, pcm_sha256: &str) -> Result<Option<Clock>, Error> {
        let first = self.contents.recording_number(id).and_then(|at| self.first_calls.get(&at));
        let other = first.filter(|(sent, _)| sent.as_ref().is_some_and(|sent| sent != pcm_sha256));
        let difference =
            other.map(|_| format!("its Opus packets for recording {id} were other ones"));
        self.refuse_any(difference.into_iter().collect(), NEW_FOLDER)?;
        Ok(first.map(|&(_, clock)| clock))
    }

    fn refuse_any(&self, differences: Vec<String>, way_out: &'static str) -> Result<(), Error> {
        if differences.is_empty() {
            return Ok(());
        }
        Err(Error::OtherRun { dir: self.dir.clone(), difference: differences.join("; "), way_out })
    }
}
