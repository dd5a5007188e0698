//! Finding a table's header below its title, and adding the rows under it.

use std::path::Path;

use super::{MAX_COLUMNS, Table, TableOptions, no_rows};
use crate::text::trim;
use crate::{Cause, Error, Result, excerpt};

/// How many rows from the top are searched for the header.
pub(super) const ROWS_SEARCHED: usize = 30;

/// One of a table's first rows.
pub(super) struct TopRow {
    pub line: u32,
    pub cells: Vec<String>,
}

impl TopRow {
    /// Trims the cells and drops the empty ones at the end. An empty row gives `None`.
    pub(super) fn new(line: u32, cells: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let mut cells: Vec<String> =
            cells.take(MAX_COLUMNS + 1).map(|cell| trim(cell.as_ref()).to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Self { line, cells })
    }

    /// Whether this is an id whose text is empty.
    fn is_lone_id(&self) -> bool {
        let is_id = |cell: &str| {
            cell.contains(char::is_numeric) && !cell.contains([' ', '\t', ',', ';', '|'])
        };
        self.cells.len() == 1 && is_id(&self.cells[0])
    }
}

pub(super) struct Header {
    /// `None` where the table has no header row.
    pub line: Option<u32>,
    pub names: Vec<String>,
    /// How many known names it holds.
    pub known: usize,
}

/// Whether two column names differ only in case, spaces and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    a == b || (letters(a).next().is_some() && letters(a).eq(letters(b)))
}

impl Header {
    pub(super) fn find(top: &[TopRow], options: &TableOptions) -> Option<Self> {
        let is_known = |cell: &&String| options.known.iter().any(|name| same_name(cell, name));
        // A row of data holds a digit in its id or its times, where a header holds none.
        let first = top.first()?;
        let is_data = first.cells[0].contains(char::is_numeric)
            && !first.cells.iter().any(|cell| is_known(&cell));
        let named = top
            .iter()
            .rev()
            .map(|row| (row.cells.iter().filter(is_known).count(), row))
            .max_by_key(|(known, _)| *known);
        let first_full = top.iter().find(|row| !row.is_lone_id());
        let fits_unnamed = is_data
            && first_full.is_some_and(|row| {
                row.cells.len() == options.unnamed.len() && row.cells[0].contains(char::is_numeric)
            });
        match named? {
            // One word of a transcript that happens to be a column's name does not make a header.
            (0 | 1, _) if fits_unnamed => Some(Self {
                line: None,
                names: options.unnamed.iter().map(ToString::to_string).collect(),
                known: 0,
            }),
            (0, _) => None,
            (known, row) => Some(Self { line: Some(row.line), names: row.cells.clone(), known }),
        }
    }

    /// A table with these columns and no rows yet.
    pub(super) fn table(&self, path: &Path, options: &TableOptions) -> Result<Table> {
        let mut table = Table { header_line: self.line, path: path.into(), ..Table::default() };
        let line = self.line.unwrap_or(1);
        for name in &self.names {
            let is_known = options.known.iter().any(|known| same_name(name, known));
            if is_known && table.spelt(name).is_some() {
                return Err(Error::at_line(
                    path,
                    line,
                    format!("two columns are named {}; rename one", excerpt(name)),
                ));
            }
            table.add_column(name, line)?;
        }
        Ok(table)
    }
}

pub(super) fn not_found(
    path: &Path,
    first_row: Option<(u32, &str)>,
    options: &TableOptions,
) -> Error {
    let Some((line, start)) = first_row else { return no_rows(path, 1) };
    let message = format!(
        "no header row was found: the table starts {}. Give it one with the columns separated by \
         commas, tabs, semicolons or `|`, and named from: {}",
        excerpt(start),
        options.known.join(", ")
    );
    Error { cause: Cause::NoHeader, ..Error::at_line(path, line, message) }
}

impl Table {
    /// Adds a row of a grid, unless it is empty, stands above the header, or repeats it as joined files do.
    pub(super) fn push_grid_row<'a>(
        &mut self,
        line: u32,
        cells: impl Iterator<Item = &'a str> + Clone,
    ) {
        let cells = cells.map(trim);
        let is_header =
            self.columns.len() > 1 && cells.clone().take(self.columns.len()).eq(&self.columns);
        if Some(line) <= self.header_line || is_header || cells.clone().all(str::is_empty) {
            return;
        }
        self.start_row(line);
        for (column, cell) in cells.take(self.columns.len()).enumerate() {
            self.push_cell(column, cell, false);
        }
    }
}
