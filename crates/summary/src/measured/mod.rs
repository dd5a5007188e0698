//! What one journal holds, or several measured under the same conditions.

mod input_check;
mod merge;
mod narrow;
mod notes;
mod other_work;
mod paths;
mod reader;
mod report;
mod shards;
mod timing;

pub use merge::merge;
pub use other_work::Disturbed;
pub use reader::RunReader;

use std::collections::BTreeSet;

use asrmark_journal::{
    Clock, Conditions, CorpusInfo, EngineRecord, Level, Recording, Reported, Shard, Start,
    TextChoice,
};
use asrmark_types::Transcript;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::live::TurnFigures;
use crate::{Failure, Note, Timeline};

#[derive(Default)]
pub struct Measured {
    pub corpus: CorpusInfo,
    /// References, terms and tags may be corrected before judging.
    pub recordings: Vec<Recording>,
    /// The ids that the user left out.
    pub(crate) excluded: Vec<String>,
    pub(crate) conditions: Conditions,
    /// The folders, as the user named them.
    pub(crate) source: String,
    /// One for each journal.
    pub(crate) shards: Vec<Option<Shard>>,
    pub(crate) starts: Vec<Start>,
    pub(crate) engines: Vec<EngineLog>,
    pub(crate) notes: Vec<String>,
    /// Whose references these are, where they are not simply every journal's own.
    pub references_note: Option<Note>,
    /// The engine whose word times the user chose for a live run's word latency.
    pub word_times: Option<String>,
    pub(crate) apart_because: Option<String>,
    pub(crate) review: asrmark_journal::review::Log,
}

impl Measured {
    /// The text rules that the latest start asked for.
    pub fn text_choice(&self) -> TextChoice {
        self.starts.last().map(|start| start.text.clone()).unwrap_or_default()
    }

    /// Its corpora, if it has several.
    pub fn suite(&self) -> &[asrmark_journal::Member] {
        self.starts.last().map_or(&[], |start| &start.suite)
    }

    /// The corpus's.
    pub(crate) fn language(&self) -> Option<asrmark_types::Language> {
        self.corpus.language.as_ref()?.parse().ok()
    }

    /// Each machine by what bears on its speed: like ones differ a little in memory and system.
    pub(crate) fn machines(&self) -> BTreeSet<String> {
        let describe = |Start { hardware, .. }: &Start| {
            let gpus: String = hardware.gpus.iter().flat_map(|gpu| [", ", gpu]).collect();
            format!("{}, {} cores{gpus}", hardware.cpu, hardware.cores)
        };
        self.starts.iter().map(describe).collect()
    }

    pub(crate) fn audio_sha256(&self) -> String {
        self.digest(|recording| &recording.pcm_sha256)
    }

    pub(crate) fn references_sha256(&self) -> String {
        self.digest(|recording| &recording.text)
    }

    /// Whether both list the same ids with the same `value`, in any order.
    pub(crate) fn agrees_with<T: Ord + Serialize>(
        &self,
        other: &Self,
        value: fn(&Recording) -> &T,
    ) -> bool {
        let [own, theirs] =
            [self, other].map(|run| run.recordings.iter().map(|each| (&each.id, value(each))));
        own.eq(theirs) || self.digest(value) == other.digest(value)
    }

    /// Hashes the JSON list of `[id, value]` pairs, in order of id.
    fn digest<T: Ord + Serialize>(&self, value: fn(&Recording) -> &T) -> String {
        let mut pairs: Vec<_> =
            self.recordings.iter().map(|each| (&each.id, value(each))).collect();
        pairs.sort_unstable();
        hex::encode(Sha256::digest(serde_json::to_vec(&pairs).expect("strings are valid JSON")))
    }
}

#[derive(Default)]
pub(crate) struct EngineLog {
    pub record: EngineRecord,
    /// What changed under this one name, if anything did.
    pub mixed: Option<String>,
    /// The audio of every call, also of those that a merge leaves out of `calls`.
    pub sent_s: f64,
    pub calls: Vec<Call>,
    /// Made in place of disturbed ones, for their times alone.
    pub retimed: Vec<Call>,
    /// Each with the number of its start.
    pub levels: Vec<(usize, Level)>,
    pub timelines: Vec<Timeline>,
}

impl EngineLog {
    /// The calls that the run is about: no warm-up, and in a live run no whole-file call.
    pub fn attempts(&self, live: bool) -> impl Iterator<Item = (usize, &Call)> + Clone {
        (self.calls.iter())
            .filter(move |call| call.turn.is_some() == live)
            .filter_map(|call| Some((call.recording?, call)))
    }

    /// For each of `count` recordings, the call that gives its text and its time.
    pub fn first_successes(&self, count: usize, live: bool) -> Vec<Option<&Call>> {
        let mut firsts = vec![None; count];
        for (recording, call) in self.attempts(live).filter(|(_, call)| call.result.is_ok()) {
            firsts[recording].get_or_insert(call);
        }
        firsts
    }
}

pub(crate) struct Call {
    /// `None` for a warm-up.
    pub recording: Option<usize>,
    /// Which start's clock its instants are on.
    pub start: usize,
    pub result: Result<Transcript, Box<Failure>>,
    pub audio_s: f64,
    pub as_opus: bool,
    /// The hash that the engine gave, and ours of what it was sent.
    pub hashes: Option<Box<(String, String)>>,
    pub model_calls: Option<u32>,
    pub clock: Clock,
    pub reported: Reported,
    pub turn: Option<Box<TurnFigures>>,
    /// The cores that other work kept busy, if that disturbed it.
    pub disturbed_by: Option<f64>,
    /// Its times are those of a later call.
    pub is_retimed: bool,
}

impl Call {
    pub fn text(&self) -> Option<&str> {
        Some(&self.result.as_ref().ok()?.text)
    }
}
