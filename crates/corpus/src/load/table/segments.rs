//! The column `segments`: a JSON list, as in `corpus.json`.

use asrmark_formats::{Row, Table};
use asrmark_types::Segment;

use crate::error::Result;

/// Recognisers' own `segments`, which have other fields, are no references.
pub(super) fn column(table: &Table) -> Option<usize> {
    let has_ours = |&column: &usize| {
        table.rows().any(|row| row.get(column).is_some_and(|cell| cell.contains("start_s")))
    };
    table.column(&["segments"]).filter(has_ours)
}

pub(super) fn of_row(row: &Row, column: Option<usize>) -> Result<Vec<Segment>> {
    let Some(list) = column.and_then(|column| row.filled(column)) else { return Ok(Vec::new()) };
    let segments = serde_json::from_str(list).and_then(serde_json::from_value);
    Ok(segments.map_err(|error| {
        row.error(format!(
            "its segments cannot be read: {error}; write a JSON list of objects with speaker, \
             start_s, end_s and text"
        ))
    })?)
}
