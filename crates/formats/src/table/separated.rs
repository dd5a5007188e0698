//! Text with a separator between its cells, such as CSV and TSV.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use super::header::{self, Header, ROWS_SEARCHED, TopRow};
use super::{Table, TableOptions, headerless, swallowed};
use crate::text::trim;
use crate::{Error, Result, excerpt, filled_lines};

/// In order of preference, where the header leaves a choice.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// Room for more columns than a table may have.
const HEADER_BYTES_SEARCHED: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Dialect {
    separator: u8,
    quoted: bool,
}

pub(super) fn parse(path: &Path, text: &str, options: &TableOptions) -> Result<Table> {
    if let Some(table) = headerless::parse(path, text, options)? {
        return Ok(table);
    }
    let found = SEPARATORS
        .iter()
        .rev()
        .filter_map(|&separator| Some((separator, find_header(text, separator, options)?)));
    let (separator, header) = found
        .max_by_key(|(_, header)| (header.known, header.names.len()))
        .ok_or_else(|| header::not_found(path, filled_lines(text).next(), options))?;
    let skipped = header.line.unwrap_or(0);
    let body = text.splitn(skipped as usize + 1, '\n').nth(skipped as usize).unwrap_or_default();
    let quoted = !has_stray_quotes(body, separator, header.names.len());
    let mut table = header.table(path, options)?;
    fill(&mut table, body, skipped, Dialect { separator, quoted })?;
    Ok(table)
}

fn find_header(text: &str, separator: u8, options: &TableOptions) -> Option<Header> {
    // Each line is read alone, so that a quote in a title cannot hide the header.
    let top: Vec<_> = filled_lines(text)
        .take(ROWS_SEARCHED)
        .filter_map(|(line, _)| {
            let untrimmed = text.lines().nth(line as usize - 1)?;
            let untrimmed = &untrimmed[..untrimmed.floor_char_boundary(HEADER_BYTES_SEARCHED)];
            let record = reader(untrimmed, Dialect { separator, quoted: true })
                .into_records()
                .next()?
                .ok()?;
            TopRow::new(line, record.iter())
        })
        .collect();
    Header::find(&top, options)
}

fn reader(text: &str, dialect: Dialect) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(dialect.separator).quoting(dialect.quoted);
    builder.from_reader(text.as_bytes())
}

/// Whether quotes are plain text, as in Common Voice's TSV: every line is a whole row, and one of
/// them is not valid when read with quotes.
fn has_stray_quotes(body: &str, separator: u8, width: usize) -> bool {
    let mut lines = body.lines().filter(|line| !line.trim().is_empty());
    matches!(separator, b'\t' | b'|')
        && lines.clone().any(|line| !quotes_close(line, separator))
        && lines.all(|line| memchr::memchr_iter(separator, line.as_bytes()).count() + 1 >= width)
}

/// Whether each cell of a record that opens with a quote also ends with one. The CSV reader does
/// not check, and would take the following rows for part of the cell.
fn quotes_close(record: &str, separator: u8) -> bool {
    let bytes = record.as_bytes();
    let mut quotes = memchr::memchr_iter(b'"', bytes);
    while let Some(open) = quotes.next() {
        if open > 0 && bytes[open - 1] != separator {
            continue;
        }
        let close = loop {
            match quotes.next() {
                Some(at) if bytes.get(at + 1) == Some(&b'"') => _ = quotes.next(),
                Some(at) => break at,
                None => return false,
            }
        };
        if bytes[close + 1..]
            .iter()
            .find(|&&byte| byte != b' ')
            .is_some_and(|&next| next != separator && next != b'\n')
        {
            return false;
        }
    }
    true
}

fn fill(table: &mut Table, body: &str, lines_before: u32, dialect: Dialect) -> Result<()> {
    let (width, separator) = (table.columns.len(), char::from(dialect.separator));
    let mut reader = reader(body, dialect);
    let mut record = StringRecord::new();
    table.text.reserve(body.len());
    loop {
        let start = reader.position().clone();
        if !reader.read_record(&mut record).map_err(|error| Error::in_file(&table.path, error))? {
            break;
        }
        let consumed = &body[start.byte() as usize..reader.position().byte() as usize];
        let raw = consumed.trim_start_matches('\n');
        let line = lines_before + start.line() as u32 + (consumed.len() - raw.len()) as u32;
        let fault = |cause: String| {
            Err(Error::at_line(&table.path, line, format!("{} {cause}", excerpt(raw.trim()))))
        };
        if dialect.quoted && !quotes_close(raw, dialect.separator) {
            return fault("has a cell that opens with a quote and does not end with one; close it, and double any quote inside it".into());
        }
        if swallowed::is_several_rows(raw, &record, separator) {
            return fault("has a quote that is closed only in a later row, which would make one text of all the rows between; remove both quotes, or write each as \"\" inside a quoted cell".into());
        }
        if record.iter().skip(width).any(|cell| !trim(cell).is_empty()) {
            return fault(format!(
                "has {} cells where the table has {width} columns; put quotes around a text that holds {separator:?}",
                record.len()
            ));
        }
        if width > 1 && record.len() == 1 && record[0].trim().contains(SEPARATORS.map(char::from)) {
            return fault(format!(
                "does not use the header's separator, {separator:?}; use one separator throughout"
            ));
        }
        if width == 1 && raw.trim() == "\"\"" {
            // In a lone column, this is how an empty text differs from an empty row.
            table.start_row(line);
        } else if !raw.starts_with("```") {
            // A table pasted from Markdown may have its fence, which is no row.
            table.push_grid_row(line, record.iter());
        }
    }
    Ok(())
}
