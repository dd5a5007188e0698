//! `review.jsonl`: what a person has checked by ear, and the chance with which each item was drawn.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

/// Its name inside a run folder.
pub const FILE_NAME: &str = "review.jsonl";

/// The format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    /// First, once. It fixes the items, which are numbered from 0 in this order.
    Plan {
        format: u32,
        recordings: Vec<Planned>,
    },
    /// `chance` is the one that the item had among those not drawn before.
    Draw {
        item: usize,
        chance: f64,
    },
    Decision(Decision),
    /// Takes back the latest decision that still stands.
    Undo,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Planned {
    pub id: String,
    /// The start of its PCM hash.
    pub audio: String,
    /// It had a reference, so its items are not drawn. Such recordings come last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub transcribed: bool,
    /// The engine whose words `cuts` count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timed_by: Option<String>,
    /// For each item but the first, the number of its first word and its start in seconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<(usize, f64)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub item: usize,
    /// For people who read the file.
    pub recording: String,
    /// `null` where the person could not tell.
    pub text: Option<String>,
    /// The stretch of the reference that `text` corrects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {path}: {source}. The decisions that it holds are safe")]
    Io { path: PathBuf, source: io::Error },

    #[error(
        "{path}, line {line}: the review is damaged: {cause}. Restore it from a copy, or move it \
         away to start again"
    )]
    Damaged { path: PathBuf, line: usize, cause: String },

    #[error("{0} is in a format that is newer than this asrmark reads. Upgrade asrmark")]
    Newer(PathBuf),
}

/// The records, folded.
#[derive(Debug, Clone, Default)]
pub struct Contents {
    pub plan: Option<Vec<Planned>>,
    /// Items and their chances, in order.
    pub draws: Vec<(usize, f64)>,
    /// In order. An item's last one holds.
    pub decisions: Vec<Decision>,
    /// By item.
    is_drawn: Vec<bool>,
    /// The items before this one may be drawn.
    drawable: usize,
}

impl Contents {
    pub fn is_drawn(&self, item: usize) -> bool {
        self.is_drawn.get(item) == Some(&true)
    }

    /// Whether a decision may name this item.
    pub fn takes_decision(&self, item: usize) -> bool {
        self.is_drawn(item) || (self.drawable..self.is_drawn.len()).contains(&item)
    }

    fn push(&mut self, record: Record) -> Result<(), &'static str> {
        match record {
            Record::Plan { .. } if self.plan.is_some() => return Err("it has a second plan"),
            Record::Plan { recordings, .. } => {
                let rise = |each: &Planned| each.cuts.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1);
                if !recordings.is_sorted_by_key(|it| it.transcribed) || !recordings.iter().all(rise)
                {
                    return Err("the plan is out of order");
                }
                let items = |each: &Planned| each.cuts.len() + 1;
                self.drawable = recordings.iter().filter(|it| !it.transcribed).map(items).sum();
                self.is_drawn = vec![false; recordings.iter().map(items).sum()];
                self.plan = Some(recordings);
            }
            _ if self.plan.is_none() => return Err("it does not begin with a plan"),
            Record::Draw { item, chance } => {
                if item >= self.drawable || self.is_drawn[item] || chance <= 0.0 || chance > 1.0 {
                    return Err("that item cannot have been drawn so");
                }
                self.is_drawn[item] = true;
                self.draws.push((item, chance));
            }
            Record::Decision(decision) if !self.takes_decision(decision.item) => {
                return Err("that item was never drawn");
            }
            Record::Decision(decision) => self.decisions.push(decision),
            Record::Undo => drop(self.decisions.pop().ok_or("there is nothing to undo")?),
        }
        Ok(())
    }
}

/// The file of one run, read as far as it has been written. Any number of processes may share it.
#[derive(Debug, Clone, Default)]
pub struct Log {
    path: PathBuf,
    pub contents: Contents,
    /// The end of the last whole record, and the lines before that.
    bytes: u64,
    lines: usize,
}

/// While it lives, no other process writes.
pub struct Lock(File);

impl Log {
    /// Reads the review beside the journal at `journal`. It is empty if there is none.
    pub fn read(journal: &Path) -> Result<Self, Error> {
        let mut log = Self { path: journal.with_file_name(FILE_NAME), ..Self::default() };
        match File::open(&log.path) {
            Ok(mut file) => log.catch_up(&mut file)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(log.failed(error)),
        }
        Ok(log)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits for other writers, and reads what they added. Makes the file if need be.
    pub fn lock(&mut self) -> Result<Lock, Error> {
        // Windows cannot cut a file that is opened for appending.
        let opened =
            File::options().read(true).write(true).create(true).truncate(false).open(&self.path);
        let mut file = opened.map_err(|error| self.failed(error))?;
        asrmark_os::lock_file(&file).map_err(|error| self.failed(error))?;
        self.catch_up(&mut file)?;
        Ok(Lock(file))
    }

    /// Adds all the records or none, and waits for the disk.
    pub fn append(&mut self, Lock(file): &mut Lock, records: &[Record]) -> Result<(), Error> {
        if records.is_empty() {
            return Ok(());
        }
        if let Err(error) = self.write(file, records) {
            _ = file.set_len(self.bytes);
            return Err(self.failed(error));
        }
        self.catch_up(file)
    }

    fn write(&self, file: &mut File, records: &[Record]) -> io::Result<()> {
        // What follows the last whole record is a line that a killed writer tore.
        file.set_len(self.bytes)?;
        let mut last = [b'\n'];
        file.seek(SeekFrom::Start(self.bytes.saturating_sub(1)))?;
        if self.bytes > 0 {
            file.read_exact(&mut last)?;
        }
        let mut lines = if last == [b'\n'] { Vec::new() } else { vec![b'\n'] };
        for record in records {
            serde_json::to_writer(&mut lines, record)?;
            lines.push(b'\n');
        }
        file.write_all(&lines)?;
        file.sync_data()
    }

    fn catch_up(&mut self, file: &mut File) -> Result<(), Error> {
        if file.metadata().map_err(|error| self.failed(error))?.len() < self.bytes {
            return Err(self.damaged("it was cut or removed while in use"));
        }
        let mut added = Vec::new();
        let read =
            file.seek(SeekFrom::Start(self.bytes)).and_then(|_| file.read_to_end(&mut added));
        read.map_err(|error| self.failed(error))?;
        for line in added.split_inclusive(|&byte| byte == b'\n') {
            let json = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii();
            let has_end = line.ends_with(b"\n");
            if !has_end && serde_json::from_slice::<IgnoredAny>(json).is_err() {
                break;
            }
            if !json.is_empty() {
                let record = self.parse(json)?;
                self.contents.push(record).map_err(|cause| self.damaged(cause))?;
            }
            self.bytes += line.len() as u64;
            self.lines += usize::from(has_end);
        }
        Ok(())
    }

    fn parse(&self, json: &[u8]) -> Result<Record, Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        if serde_json::from_slice(json).is_ok_and(|Version { format }| format > FORMAT) {
            return Err(Error::Newer(self.path.clone()));
        }
        serde_json::from_slice(json).map_err(|error| self.damaged(&crate::reader::describe(&error)))
    }

    fn failed(&self, source: io::Error) -> Error {
        Error::Io { path: self.path.clone(), source }
    }

    fn damaged(&self, cause: &str) -> Error {
        Error::Damaged { path: self.path.clone(), line: self.lines + 1, cause: cause.into() }
    }
}
