//! Excel and OpenDocument workbooks.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Range, Reader, SheetType, SheetVisible};

use super::header::{self, Header, ROWS_SEARCHED, TopRow};
use super::{Table, TableOptions};
use crate::text::read_bytes;
use crate::{Error, MAX_FILE_BYTES, Result, excerpt};

/// Reads the one visible sheet that holds the table; sheets of notes or totals may stand beside it.
pub(super) fn read(path: &Path, options: &TableOptions) -> Result<Table> {
    let unreadable = |error: calamine::Error| {
        Error::in_file(
            path,
            format!("cannot be read as a workbook: {error}; save it again, or export it as CSV"),
        )
    };
    let bytes = read_bytes(path)?;
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(unreadable)?;
    let mut first_row = None;
    let mut found = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let range = workbook.worksheet_range(&sheet.name).map_err(unreadable)?;
        let top: Vec<_> = rows(&range)
            .filter_map(|(line, cells)| TopRow::new(line, cells.iter()))
            .take(ROWS_SEARCHED)
            .collect();
        first_row = first_row.or_else(|| top.first().map(|row| (row.line, row.cells.join(", "))));
        found.extend(Header::find(&top, options).map(|header| (sheet.name, header, range)));
    }
    found.sort_by_key(|(_, header, _)| std::cmp::Reverse(header.known));
    match &found[..] {
        [] => Err(header::not_found(
            path,
            first_row.as_ref().map(|(line, row)| (*line, row.as_str())),
            options,
        )),
        [(one, best, _), (other, next, _), ..] if best.known == next.known => {
            let (one, other) = (excerpt(one), excerpt(other));
            Err(Error::in_file(
                path,
                format!(
                    "the sheets {one} and {other} both hold a table; hide or remove all but one"
                ),
            ))
        }
        [(_, header, range), ..] => fill(header.table(path, options)?, range),
    }
}

fn fill(mut table: Table, range: &Range<Data>) -> Result<Table> {
    for (line, cells) in rows(range) {
        table.push_grid_row(line, cells.iter().map(String::as_str));
        if table.text.len() as u64 > MAX_FILE_BYTES {
            return Err(Error::at_line(
                &table.path,
                line,
                "the sheet's text is over the limit of 1 GiB; split it",
            ));
        }
    }
    Ok(table)
}

fn rows(range: &Range<Data>) -> impl Iterator<Item = (u32, Vec<String>)> {
    let first_line = range.start().map_or(1, |(row, _)| row.saturating_add(1));
    (first_line..=u32::MAX).zip(range.rows().map(|cells| cells.iter().map(cell_text).collect()))
}

fn cell_text(cell: &Data) -> String {
    match cell {
        // A time's stored value counts days, and would pass for a number of seconds.
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let ms = (time.as_f64() * 86_400_000.0).round() as u64;
            format!(
                "{}:{:02}:{:06.3}",
                ms / 3_600_000,
                ms / 60_000 % 60,
                (ms % 60_000) as f64 / 1000.0
            )
        }
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
