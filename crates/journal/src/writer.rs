//! Appends to a journal, which one run at a time may hold.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{Error, FILE_NAME, FORMAT, MAX_LINE_BYTES, Reader, Record, Upgrade};

/// Events come by the thousand a second, so they are written in batches.
const EVENT_BATCH_BYTES: usize = 64 << 10;
const RUN_LINE_START: &[u8] = br#"{"type":"run","#;

pub struct Writer {
    path: PathBuf,
    file: File,
    buffer: Vec<u8>,
    /// Where the last whole record ends, until the first write has cut what follows.
    cut_at: Option<u64>,
}

impl Writer {
    /// Locks the journal in `dir`, making both if need be, and hands `visit` what it already
    /// holds. Nothing in the file changes before the first append.
    pub fn open(dir: &Path, mut visit: impl FnMut(Record)) -> Result<Self, Error> {
        Self::open_checked(dir, |record| {
            visit(record);
            Ok(())
        })
    }

    /// As [`Self::open`]. A cause that `visit` returns is reported as damage at that line.
    pub(crate) fn open_checked(
        dir: &Path,
        mut visit: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<Self, Error> {
        let path = dir.join(FILE_NAME);
        let cannot_write = |source| Error::Write { path: path.clone(), source };
        fs::create_dir_all(dir).map_err(cannot_write)?;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(cannot_write)?;
        match asrmark_os::try_lock_file(&file) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::InUse { path: dir.to_owned() }),
            Err(TryLockError::Error(source)) => return Err(cannot_write(source)),
        }

        let mut reader = Reader::open(&path)?;
        let mut format = FORMAT;
        reader.read(|record| {
            match &record {
                Record::Run(run) => format = run.format,
                Record::Upgrade(upgrade) => format = upgrade.format,
                _ => {}
            }
            visit(record)
        })?;
        let tail = reader.torn_tail();
        let torn_by_us = RUN_LINE_START.starts_with(tail) || tail.starts_with(RUN_LINE_START);
        if reader.parsed_bytes() == 0 && !torn_by_us {
            return Err(reader.damaged(1, "it does not begin by declaring a run".into()));
        }
        let mut writer =
            Self { path, file, buffer: Vec::new(), cut_at: Some(reader.parsed_bytes()) };
        if format < FORMAT {
            writer.buffer_line(&Record::Upgrade(Upgrade { format: FORMAT }))?;
        }
        Ok(writer)
    }

    /// Adds a record. All but events reach the system at once, and so outlive a killed process.
    pub fn append(&mut self, record: &Record) -> Result<(), Error> {
        self.append_all([record])
    }

    /// Adds several records in few writes.
    pub fn append_all<'a>(
        &mut self,
        records: impl IntoIterator<Item = &'a Record>,
    ) -> Result<(), Error> {
        let mut urgent = false;
        for record in records {
            self.buffer_line(record)?;
            urgent |= !matches!(record, Record::Event(_));
            if self.buffer.len() >= EVENT_BATCH_BYTES {
                self.flush()?;
            }
        }
        if urgent { self.flush() } else { Ok(()) }
    }

    /// Writes what is buffered and waits for the disk, so that it outlives a power cut.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.flush()?;
        self.file.sync_data().map_err(|source| Error::Write { path: self.path.clone(), source })
    }

    fn buffer_line(&mut self, record: &Record) -> Result<(), Error> {
        let start = self.buffer.len();
        serde_json::to_writer(&mut self.buffer, record).expect("records are valid JSON");
        if self.buffer.len() - start > MAX_LINE_BYTES {
            self.buffer.truncate(start);
            return Err(Error::TooLong { path: self.path.clone() });
        }
        self.buffer.push(b'\n');
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        self.write_buffer().map_err(|source| Error::Write { path: self.path.clone(), source })
    }

    fn write_buffer(&mut self) -> io::Result<()> {
        if let Some(end) = self.cut_at {
            self.cut_torn_tail(end)?;
            self.cut_at = None;
        }
        let start = self.file.stream_position()?;
        // After a short write the buffer is kept, and the next try replaces the torn part.
        self.file.write_all(&self.buffer).inspect_err(|_| self.cut_at = Some(start))?;
        self.buffer.clear();
        Ok(())
    }

    fn cut_torn_tail(&mut self, end: u64) -> io::Result<()> {
        self.file.set_len(end)?;
        self.file.seek(SeekFrom::Start(end.saturating_sub(1)))?;
        let mut last = [b'\n'];
        if end > 0 {
            self.file.read_exact(&mut last)?;
        }
        if last == [b'\n'] { Ok(()) } else { self.file.write_all(b"\n") }
    }
}
