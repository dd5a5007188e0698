//! Reads a journal in bounded memory, also while it grows.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::{Error as _, IgnoredAny};

use crate::{Error, FILE_NAME, FORMAT, MAX_LINE_BYTES, Record};

/// Enough lines to share between threads.
const BLOCK_BYTES: u64 = 1 << 20;
const BOM: &[u8] = b"\xef\xbb\xbf";

/// The journal that `path` names: itself, or the one in that run folder.
pub fn locate(path: &Path) -> PathBuf {
    if path.is_file() { path.to_owned() } else { path.join(FILE_NAME) }
}

pub struct Reader {
    path: PathBuf,
    file: File,
    /// Bytes read but not yet parsed.
    pending: Vec<u8>,
    lines: u64,
    parsed_bytes: u64,
    declared: bool,
}

impl Reader {
    /// Opens a journal, or the one in a run folder.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let path = locate(path);
        let file =
            File::open(&path).map_err(|source| Error::Read { path: path.clone(), source })?;
        Ok(Self { path, file, pending: Vec::new(), lines: 0, parsed_bytes: 0, declared: false })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Hands `visit` each record not yet seen. A cause that it returns is reported as damage at
    /// that line. A torn last line is left for a later call.
    pub fn read(
        &mut self,
        mut visit: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<(), Error> {
        loop {
            let known = self.pending.len();
            let added = (&mut self.file)
                .take(BLOCK_BYTES)
                .read_to_end(&mut self.pending)
                .map_err(|source| Error::Read { path: self.path.clone(), source })?;
            if added == 0 {
                // An editor may drop the last line end; a torn line is never whole JSON.
                let whole = serde_json::from_slice::<IgnoredAny>(trim(&self.pending)).is_ok();
                return if whole { self.consume(self.pending.len(), &mut visit) } else { Ok(()) };
            }
            match memchr::memrchr(b'\n', &self.pending[known..]) {
                Some(last) => self.consume(known + last + 1, &mut visit)?,
                None if self.pending.len() > MAX_LINE_BYTES => {
                    return Err(self.damaged(self.lines + 1, "the line has no end".into()));
                }
                None => {}
            }
        }
    }

    /// The bytes after the last whole record, which a killed run may leave.
    pub fn torn_tail(&self) -> &[u8] {
        &self.pending
    }

    pub(crate) fn parsed_bytes(&self) -> u64 {
        self.parsed_bytes
    }

    pub(crate) fn damaged(&self, line: u64, cause: String) -> Error {
        Error::Damaged { path: self.path.clone(), line, cause }
    }

    fn consume(
        &mut self,
        length: usize,
        visit: &mut impl FnMut(Record) -> Result<(), String>,
    ) -> Result<(), Error> {
        let block = &self.pending[..length];
        let mut start = 0;
        let lines: Vec<&[u8]> = memchr::memchr_iter(b'\n', block)
            .chain([length])
            .map(|end| &block[std::mem::replace(&mut start, end + 1)..end])
            .collect();
        let records: Vec<_> = lines.par_iter().with_min_len(64).map(|line| parse(line)).collect();
        let first_line = self.lines + 1;
        self.lines += records.len() as u64 - 1;
        for (line, record) in (first_line..).zip(records) {
            let record = match record {
                Ok(None) => continue,
                Ok(Some(record)) => record,
                Err(Fault::Newer(format)) => {
                    return Err(Error::Newer { path: self.path.clone(), line, format });
                }
                Err(Fault::Json(error)) => return Err(self.damaged(line, describe(&error))),
            };
            match (matches!(record, Record::Run(_)), self.declared) {
                (true, true) => Err("it declares a second run".to_owned()),
                (false, false) => Err("it does not begin by declaring a run".to_owned()),
                _ => visit(record),
            }
            .map_err(|cause| self.damaged(line, cause))?;
            self.declared = true;
        }
        self.pending.drain(..length);
        self.parsed_bytes += length as u64;
        Ok(())
    }
}

enum Fault {
    Json(serde_json::Error),
    Newer(u64),
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Json(error)
    }
}

/// Serde counts lines within the one it was given, which would contradict ours.
pub(crate) fn describe(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column ", " at column ")
}

fn trim(line: &[u8]) -> &[u8] {
    line.strip_prefix(BOM).unwrap_or(line).trim_ascii()
}

/// Reading the tag first, then the record, is faster than serde's buffered tagged enums.
fn parse(line: &[u8]) -> Result<Option<Record>, Fault> {
    #[derive(Deserialize)]
    struct Head<'a> {
        #[serde(rename = "type", borrow, default)]
        kind: Cow<'a, str>,
        format: Option<u64>,
    }

    let line = trim(line);
    if line.is_empty() {
        return Ok(None);
    }
    let line = std::str::from_utf8(line).map_err(serde_json::Error::custom)?;
    let head: Head = serde_json::from_str(line)?;
    if let Some(format) = head.format.filter(|&format| format > u64::from(FORMAT)) {
        return Err(Fault::Newer(format));
    }
    let record = match &*head.kind {
        "run" => Record::Run(serde_json::from_str(line)?),
        "upgrade" => Record::Upgrade(serde_json::from_str(line)?),
        "job" => Record::Job(serde_json::from_str(line)?),
        "charge" => Record::Charge(serde_json::from_str(line)?),
        "check" => Record::Check(serde_json::from_str(line)?),
        "start" => Record::Start(serde_json::from_str(line)?),
        "recording" => Record::Recording(serde_json::from_str(line)?),
        "warmup" => Record::Warmup(serde_json::from_str(line)?),
        "attempt" => Record::Attempt(serde_json::from_str(line)?),
        "retimed" => Record::Retimed(serde_json::from_str(line)?),
        "sending" => Record::Sending(serde_json::from_str(line)?),
        "other_work" => Record::OtherWork(serde_json::from_str(line)?),
        "event" => Record::Event(serde_json::from_str(line)?),
        "level" => Record::Level(serde_json::from_str(line)?),
        other => Err(serde_json::Error::custom(format!("no record has the type {other:?}")))?,
    };
    match impossible(&record) {
        Some(cause) => Err(serde_json::Error::custom(cause).into()),
        None => Ok(Some(record)),
    }
}

/// What no run writes, and would give a false figure.
fn impossible(record: &Record) -> Option<&'static str> {
    const NEGATIVE: &str = "the length of the audio is negative";
    match record {
        Record::Recording(recording) => (recording.duration_s < 0.0).then_some(NEGATIVE),
        Record::Charge(charge) => (charge.audio_s < 0.0).then_some(NEGATIVE),
        Record::Warmup(attempt)
        | Record::Check(attempt)
        | Record::Attempt(attempt)
        | Record::Retimed(attempt) => {
            let clock = attempt.clock;
            if attempt.ok && attempt.text.is_none() {
                Some("a successful attempt has no text")
            } else if attempt.ok
                && (clock.received_ns < clock.sent_ns || clock.done_ns < clock.due_ns)
            {
                Some("the attempt ends before it begins")
            } else {
                (attempt.sent.audio_s < 0.0).then_some(NEGATIVE)
            }
        }
        _ => None,
    }
}
