//! Parquet: its plain columns as rows, and apart from those the files that a column embeds.

mod embedded;
mod rows;
mod source;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};

pub use self::embedded::{EmbeddedColumn, PagesInUse};
pub(crate) use self::rows::read_table;
pub use self::source::{ByteSource, LocalFile};
use self::source::{Chunks, Unread};
use crate::file_names::without_gz;
use crate::{Error, Result, read_bytes};

const MAGIC: &[u8] = b"PAR1";
/// Holds the whole footer of most files.
const TAIL_BYTES: u64 = 1 << 14;
const MOST_ROWS: u64 = 100_000_000;

/// A Parquet file whose footer has been read.
#[derive(Debug)]
pub struct ParquetFile {
    path: PathBuf,
    source: Arc<dyn ByteSource>,
    metadata: ParquetMetaData,
    /// The rows of each row group.
    groups: Vec<Range<u64>>,
}

impl ParquetFile {
    pub fn open(path: &Path) -> Result<Self> {
        // A pipe and gzip can be read only from their start.
        let source: Arc<dyn ByteSource> = match path.metadata() {
            Ok(file) if file.is_file() && without_gz(path) == path => {
                Arc::new(LocalFile { path: path.into(), size: file.len() })
            }
            _ => Arc::new(bytes::Bytes::from(read_bytes(path)?)),
        };
        Self::from_source(path, source)
    }

    /// `path` names the file in messages.
    pub fn from_source(path: &Path, source: Arc<dyn ByteSource>) -> Result<Self> {
        let size = source.size();
        let tail = size.saturating_sub(TAIL_BYTES)..size;
        let chunks = guarded(path, || Chunks::new(&source).reading_ahead(vec![tail]))?;
        if guarded(path, || chunks.read(size.saturating_sub(4)..size))? != MAGIC {
            let start = guarded(path, || chunks.read(0..size.min(64)))?;
            return Err(Error::in_file(path, what_it_is(&start)));
        }
        let metadata = guarded(path, || ParquetMetaDataReader::new().parse_and_finish(&chunks))?;
        let (mut groups, mut end) = (Vec::new(), 0_u64);
        for group in metadata.row_groups() {
            let start = end;
            end = start.saturating_add(group.num_rows() as u64);
            groups.push(start..end);
        }
        if end > MOST_ROWS {
            return Err(Error::in_file(path, "it is over the limit of 100 million rows; split it"));
        }
        Ok(Self { path: path.into(), source, metadata, groups })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn row_count(&self) -> u64 {
        self.groups.last().map_or(0, |rows| rows.end)
    }

    /// The names of all its columns.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.metadata.file_metadata().schema().get_fields().iter().map(|field| field.name())
    }
}

fn what_it_is(start: &[u8]) -> &'static str {
    if start.starts_with(MAGIC) {
        "this Parquet file is cut short, and has no footer; download or copy it again"
    } else if start.starts_with(b"version https://git-lfs") {
        "this is a Git LFS pointer, not the Parquet file; run `git lfs pull`"
    } else if start.starts_with(b"PARE") {
        "this Parquet file is encrypted; save a copy that is not"
    } else if start.starts_with(b"\x1f\x8b") {
        "this is gzip, not Parquet; unpack it, or end its name with .gz"
    } else {
        "this is not a Parquet file; check that it is the right one, and that its name ends as it should"
    }
}

fn byte_range(column: &ColumnChunkMetaData) -> Range<u64> {
    let (start, length) = column.byte_range();
    start..start.saturating_add(length)
}

/// Runs the library, which panics at some kinds of damage, and words its errors.
fn guarded<T>(path: &Path, work: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    let panicked = |_| Err(ParquetError::General("the reader could not go on".into()));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked).map_err(|error| {
        let message = match &error {
            ParquetError::External(cause) if cause.is::<Unread>() => {
                format!("cannot be read: {cause}")
            }
            ParquetError::General(cause) | ParquetError::NYI(cause)
                if cause.contains("Disabled feature") || cause.contains("codec type") =>
            {
                "its compression is not read; save it again with snappy, zstd, gzip or none".into()
            }
            _ => format!("this Parquet file is damaged ({error}); download or copy it again"),
        };
        Error::in_file(path, message)
    })
}
