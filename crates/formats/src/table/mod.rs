//! Tables with named columns: separated text, spreadsheets, JSON Lines and Parquet.

mod calls;
mod cell_text;
mod fields;
mod header;
mod headerless;
mod json;
mod separated;
mod sheet;
mod swallowed;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::header::same_name;
use crate::file_names::extension;
use crate::{Error, Result, excerpt, number, parquet_file, read_text};

/// The most columns, or distinct JSON fields, that a table may have.
pub const MAX_COLUMNS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableKind {
    /// CSV, TSV and the like. The header shows which of `,`, tab, `;` and `|` separates the cells.
    Separated,
    /// An Excel or OpenDocument workbook.
    Sheet,
    /// A JSON object a line, or one array of objects.
    Json,
    Parquet,
}

impl TableKind {
    /// Whether its files are no text, so that only [`Table::read`] takes them.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Sheet | Self::Parquet)
    }

    /// The kind that a file's extension names, if any.
    pub fn of(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "csv" | "tsv" | "psv" | "tab" => Some(Self::Separated),
            "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Some(Self::Sheet),
            "jsonl" | "ndjson" | "json" | "manifest" => Some(Self::Json),
            "parquet" | "pq" | "parq" => Some(Self::Parquet),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct TableOptions<'a> {
    pub encoding: Option<&'a str>,
    /// By default the extension decides, and an unknown one means separated text.
    pub kind: Option<TableKind>,
    /// Column names that the caller understands. The header is the row that holds most of them.
    pub known: &'a [&'a str],
    /// The columns of a table without a header: one this wide, whose first cell holds a digit.
    /// Where this is empty, a header is required.
    pub unnamed: &'a [&'a str],
}

impl TableOptions<'_> {
    fn kind_of(&self, path: &Path) -> TableKind {
        self.kind.or(TableKind::of(path)).unwrap_or(TableKind::Separated)
    }
}

/// A table with at least one row. Titles above the header and empty rows are left out, and cells are trimmed.
#[derive(Debug, Default)]
pub struct Table {
    path: PathBuf,
    columns: Vec<String>,
    header_line: Option<u32>,
    /// JSON rows may lack a field, whereas the cells that a short row leaves off are empty.
    sparse: bool,
    text: String,
    cells: Vec<Cell>,
    rows: Vec<RowStart>,
    /// By line and column, the cells that a workbook shows otherwise than it stores them.
    shown: foldhash::HashMap<(u32, usize), Box<str>>,
}

#[derive(Debug, Clone, Copy)]
struct Cell {
    start: u32,
    end: u32,
    column: u16,
    /// The text is a JSON number, boolean, array or object rather than a string.
    literal: bool,
}

#[derive(Debug, Clone, Copy)]
struct RowStart {
    line: u32,
    first_cell: u32,
}

impl Table {
    pub fn read(path: &Path, options: &TableOptions) -> Result<Self> {
        match options.kind_of(path) {
            TableKind::Sheet => sheet::read(path, options)?.with_rows(),
            TableKind::Parquet => parquet_file::read_table(path)?.with_rows(),
            _ => Self::parse(path, &read_text(path, options.encoding)?, options),
        }
    }

    /// Reads a table from text that has been read already, as a pipe's can be only once.
    pub fn parse(path: &Path, text: &str, options: &TableOptions) -> Result<Self> {
        match options.kind_of(path) {
            TableKind::Json => json::parse(path, text)?.with_rows(),
            _ => separated::parse(path, text, options)?.with_rows(),
        }
    }

    /// Column names as the file writes them. A column is its index here.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Whether the columns took the `unnamed` names, since there is no header.
    pub fn is_unnamed(&self) -> bool {
        !self.sparse && self.header_line.is_none()
    }

    /// The column for the first of `names` that the table has. Case, spaces and punctuation do not count.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let loosely = |name| self.columns.iter().position(|column| same_name(column, name));
        names.iter().find_map(|name| self.spelt(name).or_else(|| loosely(name)))
    }

    /// The column whose name differs from this in case at most, so that `id` is not `_id`.
    fn spelt(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.eq_ignore_ascii_case(name))
    }

    /// As [`Table::column`], with an error that lists the columns there are and ends in `way_out`.
    pub fn require(&self, names: &[&str], way_out: &str) -> Result<usize> {
        self.column(names).ok_or_else(|| {
            let (names, found) = (names.join(", "), excerpt(&self.columns.join(", ")));
            let message =
                format!("no column is named any of: {names}; the file has {found}; {way_out}");
            Error::at_line(&self.path, self.header_line.unwrap_or(self.rows[0].line), message)
        })
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.iter().enumerate().map(|(index, row)| {
            let end =
                self.rows.get(index + 1).map_or(self.cells.len(), |next| next.first_cell as usize);
            Row { table: self, line: row.line, cells: &self.cells[row.first_cell as usize..end] }
        })
    }

    /// A column as numbers, one for each row, and `None` for an empty cell.
    ///
    /// `1,500` is read as the column's other numbers show; where none does, or they disagree, it is an error.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>> {
        let mut shown = self.rows().filter_map(|row| number::comma_shown_by(row.get(column)?));
        let comma_means = shown.next().filter(|first| shown.all(|other| other == *first));
        let parse = |row: Row| {
            let number = row.filled(column).map(|cell| number::parse_with(cell, comma_means));
            number.transpose().map_err(|error| row.error(error))
        };
        self.rows().map(parse).collect()
    }

    fn add_column(&mut self, name: &str, line: u32) -> Result<usize> {
        if self.columns.len() == MAX_COLUMNS {
            let message = format!(
                "the table is over the limit of {MAX_COLUMNS} columns; remove those not needed"
            );
            return Err(Error::at_line(&self.path, line, message));
        }
        self.columns.push(name.to_owned());
        Ok(self.columns.len() - 1)
    }

    fn start_row(&mut self, line: u32) {
        self.rows.push(RowStart { line, first_cell: self.cells.len() as u32 });
    }

    fn push_cell(&mut self, column: usize, text: &str, literal: bool) {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let cell = Cell { start, end: self.text.len() as u32, column: column as u16, literal };
        // In order of column, so that a wide row with gaps can be searched.
        let row = &self.cells[self.rows.last().map_or(0, |row| row.first_cell as usize)..];
        let later = row.iter().rev().take_while(|other| other.column > cell.column).count();
        self.cells.insert(self.cells.len() - later, cell);
    }

    fn with_rows(self) -> Result<Self> {
        match self.rows.is_empty() {
            true => Err(no_rows(&self.path, self.header_line.unwrap_or(1))),
            false => Ok(self),
        }
    }
}

pub(crate) fn no_rows(path: &Path, line: u32) -> Error {
    Error::at_line(
        path,
        line,
        "the file has no rows; check that it is the right file, and complete",
    )
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    cells: &'a [Cell],
    /// Where the row starts in its file or sheet, from 1.
    pub line: u32,
}

impl<'a> Row<'a> {
    /// A cell's text, which may be empty. `None` is a JSON field that is absent or `null`.
    pub fn get(&self, column: usize) -> Option<&'a str> {
        self.cell(column).map(|cell| self.text_of(cell)).or((!self.table.sparse).then_some(""))
    }

    /// As [`Row::get`], but as a workbook shows it: `50%` rather than `0.5`. For transcripts.
    pub fn shown(&self, column: usize) -> Option<&'a str> {
        self.table.shown.get(&(self.line, column)).map(AsRef::as_ref).or_else(|| self.get(column))
    }

    /// A cell's text, unless there is none.
    pub fn filled(&self, column: usize) -> Option<&'a str> {
        self.get(column).filter(|text| !text.is_empty())
    }

    /// A cell as a reference. One that is blank, or only a dash or a question mark, is not
    /// transcribed; `[silence]`, and in JSON `""`, are an empty reference.
    pub fn reference(&self, column: usize) -> Option<&'a str> {
        let is_sign = |text: &str| !text.is_empty() && text.chars().all(|it| "-–—?؟".contains(it));
        self.reference_as_written(column).filter(|text| self.table.sparse || !is_sign(text))
    }

    /// As [`Self::reference`], but a dash or a question mark is a text.
    pub(crate) fn reference_as_written(&self, column: usize) -> Option<&'a str> {
        let text = self.shown(column).filter(|text| self.table.sparse || !text.is_empty())?;
        Some(if text.eq_ignore_ascii_case("[silence]") { "" } else { text })
    }

    /// A filled cell as JSON: a field keeps its type, and any other cell is a string.
    pub fn value(&self, column: usize) -> Option<Value> {
        let text = self.filled(column)?;
        let literal = self.cell(column)?.literal.then(|| serde_json::from_str(text).ok()).flatten();
        Some(literal.unwrap_or_else(|| text.into()))
    }

    /// Whether the cell is a JSON array or object.
    pub fn is_nested(&self, column: usize) -> bool {
        self.cell(column)
            .is_some_and(|cell| cell.literal && self.text_of(cell).starts_with(['[', '{']))
    }

    /// An error at this row.
    pub fn error(&self, message: impl Display) -> Error {
        Error::at_line(&self.table.path, self.line, message)
    }

    fn cell(&self, column: usize) -> Option<&'a Cell> {
        let is_it = |cell: &&Cell| usize::from(cell.column) == column;
        let place = || self.cells.partition_point(|cell| usize::from(cell.column) < column);
        self.cells.get(column).filter(is_it).or_else(|| self.cells.get(place()).filter(is_it))
    }

    fn text_of(&self, cell: &Cell) -> &'a str {
        &self.table.text[cell.start as usize..cell.end as usize]
    }
}
