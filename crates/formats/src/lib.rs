//! Users' transcripts, tables and manifests, read as people really save them.
//!
//! [`read_pairs`] joins references to hypotheses, in any [`Format`]. [`Table`] reads CSV,
//! spreadsheets, JSON Lines and Parquet. Every [`Error`] names the file, the line and a way out.
//!
//! ```
//! use asrmark_formats::{Table, TableOptions, column_names::TEXT};
//!
//! let options = TableOptions { known: TEXT, ..TableOptions::default() };
//! let table = Table::parse("calls.csv".as_ref(), "March\nID;Text\n7;hello\n", &options)?;
//! let text = table.require(TEXT, "add a column of text")?;
//! assert_eq!(table.rows().next().unwrap().get(text), Some("hello"));
//! # Ok::<(), asrmark_formats::Error>(())
//! ```

pub mod column_names;
mod error;
pub mod file_names;
mod gzip;
mod id_list;
mod join;
mod keyed;
mod notes;
mod number;
mod parquet_file;
mod table;
mod text;
mod transcript;

pub use error::{Cause, Error, Result, excerpt};
pub use id_list::read_ids;
pub use join::{Joined, System, read_pairs};
pub use keyed::{KeyedLine, keyed_lines};
pub use number::{NumberError, parse_clock_time, parse_number};
pub use parquet_file::{ByteSource, EmbeddedColumn, LocalFile, PagesInUse, ParquetFile};
pub use table::{MAX_COLUMNS, Row, Table, TableKind, TableOptions, same_name};
pub use text::{MAX_FILE_BYTES, filled_lines, read_bytes, read_text};
pub use transcript::{
    Content, Format, ReadOptions, Region, Source, StmRecording, UnknownFormat, Utterance, read_stm,
    read_transcript, read_uem, reference_rank,
};
