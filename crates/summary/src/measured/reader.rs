//! Keeps what judging needs of a journal's calls, and drops their raw answers and events.

use std::path::Path;

use asrmark_journal::{self as journal, Contents, Raw, Reader, Recording};
use asrmark_text::rules::Rules;
use asrmark_types::Transcript;

use super::{Call, EngineLog, Measured};
use crate::live::{self, TurnFigures};
use crate::{Capacity, Disturbed, Failure};

const RAW_EXCERPT_BYTES: usize = 2000;

/// One journal, read as far as it has been written.
pub struct RunReader {
    reader: Reader,
    contents: Contents,
    measured: Measured,
}

impl RunReader {
    pub fn open(path: &Path) -> Result<Self, journal::Error> {
        let measured =
            Measured { source: asrmark_types::private::last_name(path), ..Measured::default() };
        let mut run = Self { reader: Reader::open(path)?, contents: Contents::default(), measured };
        run.catch_up()?;
        if run.contents.run.is_none() {
            let (path, cause) = (run.reader.path().into(), "it declares no run".into());
            return Err(journal::Error::Damaged { path, line: 1, cause });
        }
        run.measured.review = journal::review::Log::read(run.reader.path())?;
        Ok(run)
    }

    /// Reads what has been appended since.
    pub fn catch_up(&mut self) -> Result<(), journal::Error> {
        let (contents, logs) = (&mut self.contents, &mut self.measured.engines);
        self.reader.read(|record| {
            let call = contents.push(record)?;
            logs.resize_with(contents.engines.len(), EngineLog::default);
            if let Some(call) = call {
                logs[call.engine].add(call, &contents.recordings);
            }
            Ok(())
        })
    }

    /// What has been read so far.
    pub fn measured(&mut self) -> &Measured {
        self.measured.describe(self.contents.clone());
        &self.measured
    }

    /// Where a capacity search on `engine` stands, by the same rules as its final report.
    pub fn capacity(&mut self, engine: &str, rules: &Rules) -> Option<Capacity> {
        let measured = self.measured();
        let log = measured.engines.iter().find(|log| log.record.name == engine)?;
        live::figures(measured, log, rules, None)?.capacity
    }

    /// The whole-file results of `engine` that are worth timing again.
    pub fn disturbed(mut self, engine: &str) -> Disturbed {
        self.apply_other_work();
        self.measured().disturbed(engine)
    }

    /// Only once all is read, since a span follows the calls that it overlaps.
    fn apply_other_work(&mut self) {
        for (log, engine) in self.measured.engines.iter_mut().zip(&self.contents.engines) {
            log.apply_other_work(&engine.other_work, self.contents.recordings.len());
        }
    }

    pub fn into_measured(mut self) -> Measured {
        self.apply_other_work();
        let mut measured = self.measured;
        measured.notes.extend(self.contents.engines.iter().filter_map(super::notes::on_uploads));
        measured.describe(self.contents);
        measured.shorten_ids();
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

impl Measured {
    /// Fills in everything but the calls.
    fn describe(&mut self, contents: Contents) {
        let run = contents.run.expect("a journal without a run is not opened");
        (self.corpus, self.conditions, self.shards) = (run.corpus, run.conditions, vec![run.shard]);
        (self.starts, self.recordings) = (contents.starts, contents.recordings);
        for (log, engine) in self.engines.iter_mut().zip(contents.engines) {
            (log.record, log.mixed) = (engine.record, engine.mixed);
            (log.sent_s, log.levels) = (engine.sent_s, engine.levels);
            log.record.times_include_load |=
                log.calls.iter().any(|call| call.reported.includes_load);
        }
    }
}

impl EngineLog {
    fn add(&mut self, call: journal::Call, recordings: &[Recording]) {
        let journal::Call { attempt, recording, start, is_retimed, updates, .. } = call;
        let turn = attempt.live.as_ref().zip(recording).map(|(turn, number)| {
            let figures = TurnFigures::of(&attempt, turn, &updates, &recordings[number]);
            live::offer_timeline(&mut self.timelines, &attempt, turn, updates, &recordings[number]);
            Box::new(figures)
        });
        let failure = (!attempt.ok).then(|| Failure {
            engine: attempt.engine,
            recording: attempt.recording,
            try_number: attempt.try_number,
            error: attempt.error.unwrap_or_default(),
            raw: attempt.raw.map(excerpt),
        });
        let transcript =
            Transcript { text: attempt.text.unwrap_or_default(), words: attempt.words };
        let calls = if is_retimed { &mut self.retimed } else { &mut self.calls };
        calls.push(Call {
            recording,
            start,
            result: failure.map_or(Ok(transcript), |why| Err(Box::new(why))),
            audio_s: attempt.sent.audio_s,
            as_opus: attempt.sent.as_opus,
            hashes: attempt.input_sha256.map(|seen| Box::new((seen, attempt.sent.pcm_sha256))),
            model_calls: attempt.model_calls,
            clock: attempt.clock,
            reported: attempt.reported,
            turn,
            disturbed_by: None,
            is_retimed: false,
        });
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
