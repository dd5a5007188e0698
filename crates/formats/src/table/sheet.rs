//! Excel and OpenDocument workbooks.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets};

use super::cell_text::{self, CellFormats};
use super::header::{self, Header, ROWS_SEARCHED, TopRow};
use super::{MAX_COLUMNS, Table, TableOptions};
use crate::column_names::{HYPOTHESIS, REFERENCE, TEXT};
use crate::text::read_bytes;
use crate::{Error, MAX_FILE_BYTES, Result, excerpt};

/// A cell that holds something.
struct Filled {
    row: u32,
    column: usize,
    text: String,
    /// Where the sheet shows it otherwise.
    shown: Option<Box<str>>,
    is_fraction: bool,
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
    // A sheet for each language or month may lack a column that the first has.
    let rival = found.iter().skip(1).find(|(_, other, _)| {
        other.known == found[0].1.known || other.known > 1 && has_texts(other)
    });
    match (found.first(), rival) {
        (None, _) => Err(header::not_found(
            path,
            first_row.as_ref().map(|(line, row)| (*line, row.as_str())),
            options,
        )),
        (Some((one, ..)), Some((other, ..))) => {
            let (one, other) = (excerpt(one), excerpt(other));
            Err(Error::in_file(
                path,
                format!(
                    "the sheets {one} and {other} both hold a table; put their rows on one sheet, \
                     or hide all but one"
                ),
            ))
        }
        (Some((_, header, cells)), None) => {
            let mut table = header.table(path, options)?;
            for (line, row) in rows(cells, header.names.len()) {
                table.push_grid_row(line, row.into_iter());
            }
            let left = leftmost(cells);
            if !matches!(workbook, Sheets::Xlsx(_)) {
                refuse_fractions_as_text(path, &table, cells)?;
            }
            let shown = |cell: &Filled| {
                Some(((cell.row.saturating_add(1), cell.column - left), cell.shown.clone()?))
            };
            table.shown = cells.iter().filter_map(shown).collect();
            Ok(table)
        }
    }
}

fn has_texts(header: &Header) -> bool {
    let mut names = [TEXT, REFERENCE, HYPOTHESIS].into_iter().flatten();
    names.any(|name| header.names.iter().any(|own| header::same_name(own, name)))
}

/// Only the number formats of an xlsx are known. Elsewhere 0.5 may have been typed as `50%` or `1/2`.
fn refuse_fractions_as_text(path: &Path, table: &Table, cells: &[Filled]) -> Result<()> {
    let names = [TEXT, REFERENCE, HYPOTHESIS].concat();
    let texts = Vec::from_iter(names.iter().filter_map(|name| table.column(&[name])));
    let left = leftmost(cells);
    let is_doubtful = |cell: &&Filled| {
        cell.is_fraction
            && texts.contains(&(cell.column - left))
            && table.header_line.is_none_or(|line| cell.row >= line)
    };
    let Some(cell) = cells.iter().find(is_doubtful) else { return Ok(()) };
    let message = format!(
        "a text is stored as the number {}, which may be shown as a percentage or a \
         fraction; save the workbook as .xlsx or CSV, so that it is read as shown",
        cell.text
    );
    Err(Error::at_line(path, cell.row.saturating_add(1), message))
}

fn filled_cells(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    sheet: &str,
) -> std::result::Result<Vec<Filled>, calamine::Error> {
    let (mut cells, mut size) = (Vec::new(), 0);
    let mut keep = |row: u32, column: usize, data: &Data, shown: Option<String>| {
        let (text, shown) = cell_text::exact_and_shown(data, shown);
        size += (text.len() + shown.as_deref().map_or(0, str::len) + size_of::<Filled>()) as u64;
        let is_fraction = matches!(data, Data::Float(value) if value.fract() != 0.0);
        cells.push(Filled { row, column, text, shown, is_fraction });
        if size > MAX_FILE_BYTES {
            Err(calamine::Error::Msg("a sheet is over the limit of 1 GiB"))
        } else {
            Ok(())
        }
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, since a range is dense: one stray cell far out would cost gigabytes.
        let is_1904 = xlsx.has_1904_epoch();
        let mut reader = xlsx.worksheet_cells_reader(sheet)?;
        let formats = CellFormats::new(reader.styles(), is_1904);
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            if *cell.get_value() != DataRef::Empty {
                let (row, column) = cell.get_position();
                let data = cell.get_value().clone().into();
                keep(row, column as usize, &data, formats.show(&data, style))?;
            }
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep(top + row as u32, left as usize + column, data, None)?;
        }
    }
    Ok(cells)
}

/// Each row's number and cells, from the sheet's leftmost filled column and at most `width` wide.
fn rows(cells: &[Filled], width: usize) -> impl Iterator<Item = (u32, Vec<&str>)> {
    let left = leftmost(cells);
    cells.chunk_by(|a, b| a.row == b.row).map(move |filled| {
        let mut row = Vec::new();
        for cell in filled.iter().filter(|cell| cell.column - left < width) {
            row.resize(row.len().max(cell.column - left + 1), "");
            row[cell.column - left] = &cell.text;
        }
        (filled[0].row.saturating_add(1), row)
    })
}

fn leftmost(cells: &[Filled]) -> usize {
    cells.iter().map(|cell| cell.column).min().unwrap_or(0)
}
