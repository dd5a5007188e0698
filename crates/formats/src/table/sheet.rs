//! Excel and OpenDocument workbooks.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets};

use super::header::{self, Header, ROWS_SEARCHED, TopRow};
use super::{MAX_COLUMNS, Table, TableOptions};
use crate::text::read_bytes;
use crate::{Error, MAX_FILE_BYTES, Result, excerpt};

/// A cell that holds something.
struct Filled {
    row: u32,
    column: usize,
    text: String,
}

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
        let cells = filled_cells(&mut workbook, &sheet.name).map_err(unreadable)?;
        let top: Vec<_> = rows(&cells, MAX_COLUMNS + 1)
            .filter_map(|(line, row)| TopRow::new(line, row.iter()))
            .take(ROWS_SEARCHED)
            .collect();
        first_row = first_row.or_else(|| top.first().map(|row| (row.line, row.cells.join(", "))));
        found.extend(Header::find(&top, options).map(|header| (sheet.name, header, cells)));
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
        [(_, header, cells), ..] => {
            let mut table = header.table(path, options)?;
            for (line, row) in rows(cells, header.names.len()) {
                table.push_grid_row(line, row.into_iter());
            }
            Ok(table)
        }
    }
}

fn filled_cells(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    sheet: &str,
) -> std::result::Result<Vec<Filled>, calamine::Error> {
    let (mut cells, mut size) = (Vec::new(), 0);
    let mut keep = |row: u32, column: usize, data: &Data| {
        let text = cell_text(data);
        size += (text.len() + size_of::<Filled>()) as u64;
        cells.push(Filled { row, column, text });
        if size > MAX_FILE_BYTES {
            Err(calamine::Error::Msg("a sheet is over the limit of 1 GiB"))
        } else {
            Ok(())
        }
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, since a range is dense: one stray cell far out would cost gigabytes.
        let mut reader = xlsx.worksheet_cells_reader(sheet)?;
        while let Some(cell) = reader.next_cell()? {
            if *cell.get_value() != DataRef::Empty {
                let (row, column) = cell.get_position();
                keep(row, column as usize, &cell.get_value().clone().into())?;
            }
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep(top + row as u32, left as usize + column, data)?;
        }
    }
    Ok(cells)
}

/// Each row's number and cells, from the sheet's leftmost filled column and at most `width` wide.
fn rows(cells: &[Filled], width: usize) -> impl Iterator<Item = (u32, Vec<&str>)> {
    let left = cells.iter().map(|cell| cell.column).min().unwrap_or(0);
    cells.chunk_by(|a, b| a.row == b.row).map(move |filled| {
        let mut row = Vec::new();
        for cell in filled.iter().filter(|cell| cell.column - left < width) {
            row.resize(row.len().max(cell.column - left + 1), "");
            row[cell.column - left] = &cell.text;
        }
        (filled[0].row.saturating_add(1), row)
    })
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
