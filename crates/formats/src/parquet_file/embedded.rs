//! The files that a Parquet column embeds, read in any order and by many threads.
//!
//! A page is the least that can be read. Each thread keeps the one that it last used, so a page is
//! unpacked once for all its rows, and memory does not grow with the file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread::{self, ThreadId};

use bytes::Bytes;
use parquet::basic::Type as Physical;
use parquet::column::page::PageReader;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::ByteArrayType;
use parquet::errors::{ParquetError, Result as Read};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::page_index::index_reader::decode_offset_index;
use parquet::file::page_index::offset_index::PageLocation;
use parquet::file::serialized_reader::SerializedPageReader;

use super::rows::is_binary;
use super::source::Chunks;
use super::{ParquetFile, byte_range, guarded};
use crate::Result;

/// A page's value for each of its rows.
type Values = Vec<Option<Bytes>>;

/// The page that each thread last used, among all the shards of a data set.
#[derive(Debug, Default)]
pub struct PagesInUse(Mutex<HashMap<ThreadId, Arc<Values>>>);

/// One column of embedded files.
#[derive(Debug)]
pub struct EmbeddedColumn {
    file: Arc<ParquetFile>,
    leaf: usize,
    /// For each row group, found when it is first read.
    pages: Vec<OnceLock<Result<Pages>>>,
    in_use: Arc<PagesInUse>,
}

#[derive(Debug)]
struct Pages {
    locations: Vec<PageLocation>,
    unpacked: Vec<Mutex<Weak<Values>>>,
}

impl ParquetFile {
    /// The columns that hold a file in each row: binary, or `bytes` and `path` as `datasets` writes.
    pub fn embedded_columns(&self) -> Vec<&str> {
        self.embedded_leaves().map(|(_, name)| name).collect()
    }

    fn embedded_leaves(&self) -> impl Iterator<Item = (usize, &str)> {
        let leaves = self.metadata.file_metadata().schema_descr().columns().iter().enumerate();
        leaves.filter_map(|(index, leaf)| {
            let (name, inner) = leaf.path().parts().split_first()?;
            let is_file = leaf.physical_type() == Physical::BYTE_ARRAY
                && is_binary(leaf.self_type())
                && leaf.max_rep_level() == 0
                && (inner.is_empty() || inner == ["bytes"]);
            is_file.then_some((index, name.as_str()))
        })
    }
}

impl EmbeddedColumn {
    /// `None` unless `name` is one of the file's embedded columns.
    pub fn new(file: &Arc<ParquetFile>, name: &str, in_use: &Arc<PagesInUse>) -> Option<Self> {
        let (leaf, _) = file.embedded_leaves().find(|(_, own)| *own == name)?;
        let pages = file.groups.iter().map(|_| OnceLock::new()).collect();
        Some(Self { file: file.clone(), leaf, pages, in_use: in_use.clone() })
    }

    /// Whether the footer says that no row has any bytes, so that the column holds only names.
    pub fn is_all_null(&self) -> bool {
        self.file.metadata.row_groups().iter().all(|group| {
            let nulls = group.column(self.leaf).statistics().and_then(|it| it.null_count_opt());
            nulls == Some(group.num_rows() as u64)
        })
    }

    /// The file in one of the rows, or `None` where that is null.
    pub fn get(&self, row: u64) -> Result<Option<Bytes>> {
        let group = self.file.groups.partition_point(|rows| rows.end <= row);
        let row = (row - self.file.groups[group].start) as i64;
        let find = || guarded(&self.file.path, || self.find_pages(group));
        let Pages { locations, unpacked } =
            self.pages[group].get_or_init(find).as_ref().map_err(Clone::clone)?;
        let page = locations.partition_point(|page| page.first_row_index <= row) - 1;
        let mut slot = locked(&unpacked[page]);
        let values = match slot.upgrade() {
            Some(values) => values,
            None => {
                let earlier = locked(&self.in_use.0).remove(&thread::current().id());
                drop(earlier);
                Arc::new(guarded(&self.file.path, || self.unpack(group, locations, page))?)
            }
        };
        *slot = Arc::downgrade(&values);
        let value = values[(row - locations[page].first_row_index) as usize].clone();
        locked(&self.in_use.0).insert(thread::current().id(), values);
        Ok(value)
    }

    /// Frees the pages that threads still keep.
    pub fn release(&self) {
        locked(&self.in_use.0).clear();
    }

    fn chunk(&self, group: usize) -> (&ColumnChunkMetaData, usize) {
        let group = self.file.metadata.row_group(group);
        (group.column(self.leaf), group.num_rows() as usize)
    }

    fn find_pages(&self, group: usize) -> Read<Pages> {
        let ((column, rows), chunks) = (self.chunk(group), Chunks::new(&self.file.source));
        let locations = match column.offset_index_range() {
            Some(range) => decode_offset_index(&chunks.read(range)?)?.page_locations().clone(),
            None => walk_headers(chunks, column, rows)?,
        };
        let starts = || locations.iter().map(|page| page.first_row_index);
        if starts().next() != Some(0) || !starts().chain([rows as i64]).is_sorted() {
            return Err(ParquetError::General("its pages do not cover its rows".into()));
        }
        Ok(Pages { unpacked: locations.iter().map(|_| Mutex::default()).collect(), locations })
    }

    fn unpack(&self, group: usize, locations: &[PageLocation], page: usize) -> Read<Values> {
        let ((column, rows), chunks) = (self.chunk(group), Chunks::new(&self.file.source));
        let first = locations[page].first_row_index as usize;
        let count =
            locations.get(page + 1).map_or(rows, |next| next.first_row_index as usize) - first;
        let pages = SerializedPageReader::new(chunks.into(), column, rows, Some(locations.into()))?;
        let mut reader =
            ColumnReaderImpl::<ByteArrayType>::new(column.column_descr_ptr(), Box::new(pages));
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        reader.skip_records(first)?;
        if reader.read_records(count, Some(&mut levels), None, &mut values)?.0 != count {
            return Err(ParquetError::EOF("a page lacks some of its rows".into()));
        }
        let (mut values, filled) = (values.into_iter(), column.column_descr().max_def_level());
        let value = |row: usize| match levels.get(row).is_none_or(|&level| level == filled) {
            true => values.next().map(Bytes::from_owner),
            false => None,
        };
        Ok((0..count).map(value).collect())
    }
}

/// The data pages of a column that has no index of them.
fn walk_headers(
    chunks: Chunks,
    column: &ColumnChunkMetaData,
    rows: usize,
) -> Read<Vec<PageLocation>> {
    let mut pages = SerializedPageReader::new(chunks.clone().into(), column, rows, None)?;
    let (mut starts, mut first_row) = (Vec::new(), 0);
    while let Some(page) = pages.peek_next_page()? {
        if !page.is_dict {
            starts.push((chunks.last_header(), first_row));
            first_row += page.num_levels.unwrap_or(0) as i64;
        }
        pages.skip_next_page()?;
    }
    let ends = starts.iter().skip(1).map(|(offset, _)| *offset).chain([byte_range(column).end]);
    let location = |(&(offset, first_row_index), end): (&(u64, i64), u64)| {
        let compressed_page_size = i32::try_from(end - offset)?;
        Ok(PageLocation { offset: offset as i64, compressed_page_size, first_row_index })
    };
    starts.iter().zip(ends).map(location).collect()
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
