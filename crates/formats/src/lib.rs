//! Users' transcripts, tables and manifests, read as rows.

pub mod column_names;
mod error;
mod join;
mod keyed;
mod notes;
mod number;
mod table;
mod text;
mod transcript;

pub use error::{Cause, Error, Result, excerpt};
pub use join::{Joined, System, read_pairs};
pub use keyed::{KeyedLine, keyed_lines};
pub use number::{NumberError, parse_number};
pub use table::{MAX_COLUMNS, Row, Table, TableKind, TableOptions, same_name};
pub use text::{MAX_FILE_BYTES, filled_lines, read_text};
pub use transcript::{Format, NormJson, ReadOptions, Source, UnknownFormat, Utterance, Wording};
