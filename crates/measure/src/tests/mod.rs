//! The schedules on scripted engines, in simulated time, so that every instant is exact.

mod endpointing;
mod files;
mod live;
mod sendings;

use std::sync::Arc;
use std::time::Duration;

use asrmark_audio::Pcm;
use asrmark_engines::{Engine, EngineSpec};
use asrmark_journal::{self as journal, Attempt, Codec, Reader, Record, Run, Writer};
use asrmark_types::Model;
use tempfile::TempDir;

use crate::clock::Clock;
use crate::{CallPolicy, Caller, Clip, Preparer, RunContext};

fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

fn ms_between(from_ns: u64, to_ns: u64) -> u64 {
    (to_ns - from_ns) / 1_000_000
}

fn spec() -> EngineSpec {
    EngineSpec::function("e", "")
}

/// A run folder with a caller of one engine.
struct Rig {
    dir: TempDir,
    caller: Arc<Caller>,
}

impl Rig {
    fn new(engine: &Engine, policy: CallPolicy) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut writer = Writer::open(dir.path(), drop).unwrap();
        let (id, corpus, conditions) = Default::default();
        let run = Run { format: journal::FORMAT, id, corpus, conditions, shard: None };
        writer.append(&Record::Run(Box::new(run))).unwrap();
        let context = RunContext::with_clock(writer, policy, Clock::simulated());
        Self { dir, caller: Caller::new(&context, engine, Model::default()) }
    }

    fn clips(&self, count: usize, length_ms: usize) -> impl Iterator<Item = Arc<Clip>> {
        let preparer = Preparer::new(Codec::Pcm, self.dir.path());
        let silence = move || Pcm::from_samples(vec![0; 16 * length_ms]);
        (0..count).map(move |id| Arc::new(preparer.put(&id.to_string(), silence(), 0).unwrap()))
    }

    fn records(&self) -> Vec<Record> {
        let mut records = Vec::new();
        let keep = |record| {
            records.push(record);
            Ok(())
        };
        Reader::open(self.dir.path()).unwrap().read(keep).unwrap();
        records
    }

    fn attempts(&self) -> Vec<Attempt> {
        let attempt =
            |record| if let Record::Attempt(found) = record { Some(*found) } else { None };
        self.records().into_iter().filter_map(attempt).collect()
    }
}
