//! Builds a journal, and reads it back as `report` does.

use asrmark_journal::*;
use asrmark_summary::{Engine, Measured, Options, RunReader, Summary, merge};
use asrmark_text::rules::{RuleSet, Rules};

pub const MS: u64 = 1_000_000;

#[derive(Clone)]
pub struct Journal {
    pub run: Run,
    pub start: Start,
    pub recordings: Vec<Recording>,
    pub records: Vec<Record>,
    now_ns: u64,
}

impl Journal {
    /// Recordings of one second, named r0, r1 and so on.
    pub fn of(references: &[&str]) -> Self {
        let recording = |(number, text): (usize, &&str)| Recording {
            id: format!("r{number}"),
            text: Some((*text).into()),
            duration_s: 1.0,
            pcm_sha256: format!("pcm{number}"),
            ..Recording::default()
        };
        let (corpus, conditions) = Default::default();
        Self {
            run: Run { format: FORMAT, id: "run".into(), corpus, conditions, shard: None },
            start: Start::default(),
            recordings: references.iter().enumerate().map(recording).collect(),
            records: Vec::new(),
            now_ns: 0,
        }
    }

    /// A call that takes `ms` and begins when the last one ended. With no text, it fails.
    pub fn call(
        &mut self,
        engine: &str,
        number: usize,
        text: Option<&str>,
        ms: u64,
    ) -> &mut Attempt {
        if self.start.engines.iter().all(|known| known.name != engine) {
            self.start.engines.push(EngineRecord { name: engine.into(), ..Default::default() });
        }
        let recording = &self.recordings[number];
        let (due_ns, done_ns) = (self.now_ns, self.now_ns + ms * MS);
        self.now_ns = done_ns;
        self.records.push(Record::Attempt(Box::new(Attempt {
            engine: engine.into(),
            recording: recording.id.clone(),
            ok: text.is_some(),
            text: text.map(Into::into),
            sent: Sent {
                number: Some(0),
                varied: false,
                audio_s: recording.duration_s,
                pcm_sha256: recording.pcm_sha256.clone(),
                ..Sent::default()
            },
            clock: Clock {
                due_ns,
                sent_ns: due_ns,
                received_ns: done_ns,
                done_ns,
                ..Clock::default()
            },
            ..Attempt::default()
        })));
        let Some(Record::Attempt(attempt)) = self.records.last_mut() else { unreachable!() };
        attempt
    }

    pub fn answers(mut self, engine: &str, texts: &[&str], ms: u64) -> Self {
        for (number, text) in texts.iter().enumerate() {
            self.call(engine, number, Some(text), ms);
        }
        self
    }

    pub fn lines(&self) -> Vec<Record> {
        let mut records =
            vec![Record::Run(self.run.clone().into()), Record::Start(self.start.clone().into())];
        records.extend(self.recordings.iter().map(|each| Record::Recording(each.clone().into())));
        records.extend(self.records.iter().cloned());
        records
    }

    pub fn measured(&self) -> Measured {
        let dir = tempfile::tempdir().unwrap();
        Writer::open(dir.path(), drop).unwrap().append_all(&self.lines()).unwrap();
        RunReader::open(dir.path()).unwrap().into_measured()
    }

    pub fn summary(&self) -> Summary {
        merged(&[self]).remove(0)
    }
}

pub fn rules() -> Rules {
    Rules::new(RuleSet::Standard, None)
}

/// The ranking first, then the runs kept apart.
pub fn merged(journals: &[&Journal]) -> Vec<Summary> {
    let runs = merge(journals.iter().map(|journal| Ok::<_, ()>(journal.measured()))).unwrap();
    runs.into_iter().map(|run| run.judge(&rules(), &Options::default()).unwrap().summary).collect()
}

pub fn engine<'a>(summary: &'a Summary, name: &str) -> &'a Engine {
    summary.engines.iter().find(|engine| engine.name == name).unwrap()
}

pub fn ranks(summary: &Summary) -> Vec<(&str, Option<usize>)> {
    summary.engines.iter().map(|engine| (&*engine.name, engine.rank)).collect()
}

#[track_caller]
pub fn assert_noted(summary: &Summary, words: &str) {
    assert!(summary.notes.iter().any(|note| note.contains(words)), "{:?}", summary.notes);
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-6, "{value} is not {expected}");
}
