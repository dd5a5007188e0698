//! Where a Parquet file's bytes come from.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

/// Enough for nearly any page's header.
const HEADER_BYTES: u64 = 4096;

/// A file that can be read in any order, on this machine or another.
pub trait ByteSource: Debug + Send + Sync {
    fn size(&self) -> u64;

    /// The range lies inside the file.
    fn read(&self, range: Range<u64>) -> io::Result<Bytes>;
}

/// Opened for each read, since a data set may have more shards than a process may keep open.
#[derive(Debug)]
pub struct LocalFile {
    pub path: PathBuf,
    pub size: u64,
}

impl ByteSource for LocalFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let (mut file, length) = (File::open(&self.path)?, range.end - range.start);
        let mut bytes = Vec::with_capacity(length as usize);
        file.seek(SeekFrom::Start(range.start))?;
        match file.take(length).read_to_end(&mut bytes)? as u64 == length {
            true => Ok(bytes.into()),
            false => Err(io::Error::other("the file has become shorter")),
        }
    }
}

impl ByteSource for Bytes {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        Ok(self.slice(range.start as usize..range.end as usize))
    }
}

/// A source as the Parquet library reads it. Ranges read ahead spare it many small requests.
#[derive(Clone)]
pub(super) struct Chunks {
    source: Arc<dyn ByteSource>,
    read_ahead: Arc<[(u64, Bytes)]>,
    /// Where the library last looked for a page's header, which it does not otherwise tell.
    last_header: Arc<AtomicU64>,
}

impl Chunks {
    pub fn new(source: &Arc<dyn ByteSource>) -> Self {
        Self { source: source.clone(), read_ahead: [].into(), last_header: Arc::default() }
    }

    /// Ranges that lie close together are read as one.
    pub fn reading_ahead(mut self, mut ranges: Vec<Range<u64>>) -> Result<Self> {
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let is_close = next.start <= kept.end.saturating_add(HEADER_BYTES);
            kept.end = if is_close { kept.end.max(next.end) } else { kept.end };
            is_close
        });
        let read = |range: Range<u64>| Ok((range.start, self.read(range)?));
        self.read_ahead = ranges.into_iter().map(read).collect::<Result<_>>()?;
        Ok(self)
    }

    pub fn last_header(&self) -> u64 {
        self.last_header.load(Ordering::Relaxed)
    }

    /// What has been read ahead from `start` on.
    fn ahead(&self, start: u64) -> Option<Bytes> {
        let holds = |(at, bytes): &&(u64, Bytes)| (*at..at + bytes.len() as u64).contains(&start);
        self.read_ahead.iter().find(holds).map(|(at, bytes)| bytes.slice((start - at) as usize..))
    }

    pub fn read(&self, range: Range<u64>) -> Result<Bytes> {
        if range.start > range.end || range.end > self.len() {
            return Err(ParquetError::EOF("it points past its own end".into()));
        }
        let length = (range.end - range.start) as usize;
        match self.ahead(range.start).filter(|bytes| bytes.len() >= length) {
            _ if length == 0 => Ok(Bytes::new()),
            Some(bytes) => Ok(bytes.slice(..length)),
            None => {
                let unread = |error| ParquetError::External(Box::new(Unread(error)));
                self.source.read(range).map_err(unread)
            }
        }
    }
}

/// The source failed, which says nothing against the file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Unread(io::Error);

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.source.size()
    }
}

impl ChunkReader for Chunks {
    type T = Onward;

    fn get_read(&self, start: u64) -> Result<Onward> {
        self.last_header.store(start, Ordering::Relaxed);
        let mut onward = Onward { chunks: self.clone(), next: start, unread: Bytes::new() };
        onward.fill().map(|()| onward)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        self.read(start..start.saturating_add(length as u64))
    }
}

/// Reads on from a place, a little at a time.
pub(super) struct Onward {
    chunks: Chunks,
    next: u64,
    unread: Bytes,
}

impl Onward {
    fn fill(&mut self) -> Result<()> {
        let end = self.next.saturating_add(HEADER_BYTES).min(self.chunks.len());
        let ahead = self.chunks.ahead(self.next);
        self.unread = ahead.map_or_else(|| self.chunks.read(self.next..end), Ok)?;
        self.next += self.unread.len() as u64;
        Ok(())
    }
}

impl Read for Onward {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.fill().map_err(io::Error::other)?;
        }
        let part = self.unread.split_to(buffer.len().min(self.unread.len()));
        buffer[..part.len()].copy_from_slice(&part);
        Ok(part.len())
    }
}
