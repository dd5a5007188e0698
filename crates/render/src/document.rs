//! What a report says, free of any format. The terminal, Markdown and HTML each draw it.
//!
//! Every string here is plain text, and whoever draws it escapes it.

use asrmark_text::compare::Edit;

use crate::evidence::Evidence;

/// One of the report's parts, in the order that a reader meets them.
pub struct Section {
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

pub enum Block {
    /// The sentence that answers the question.
    Lead(String),
    Paragraph(String),
    Heading(String),
    /// How to read the block above it.
    Note(String),
    /// What a reader must know before trusting the figures.
    Cautions(Vec<Entry>),
    List(Vec<Entry>),
    /// A few named answers, such as the fastest engine.
    Highlights(Vec<(String, Entry)>),
    Facts(Vec<(String, String)>),
    Table(Table),
    Command(String),
    Diff(Diff),
}

/// One engine's words against the reference's.
pub struct Diff {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The index of the row to set off from the others.
    pub best: Option<usize>,
}

pub struct Column {
    pub title: String,
    /// A second line of the title: the boundary, the aggregate or the direction.
    pub qualifier: String,
    pub holds_figures: bool,
    pub cells: Vec<Cell>,
}

/// Most cells hold one entry. Several stay apart so that each keeps its own writing direction.
#[derive(Default)]
pub struct Cell(pub Vec<Entry>);

/// Text, and a remark on it that is drawn less prominently.
pub struct Entry {
    pub text: String,
    pub aside: String,
    /// The recordings behind it, to which the page links.
    pub evidence: Option<Evidence>,
}

/// What stands in a table for a value that was not measured.
pub const NOT_MEASURED: &str = "–";

impl Block {
    /// For figures whose recordings the page does not hold.
    pub fn without_evidence(mut self) -> Self {
        let entries = match &mut self {
            Block::Cautions(items) | Block::List(items) => Vec::from_iter(items),
            Block::Table(table) => {
                let cells = table.columns.iter_mut().flat_map(|column| &mut column.cells);
                cells.flat_map(|cell| &mut cell.0).collect()
            }
            _ => Vec::new(),
        };
        entries.into_iter().for_each(|entry| entry.evidence = None);
        self
    }
}

impl Table {
    /// Starts a table with a row for each of `rows`; its columns are then added one by one.
    pub fn of<T>(rows: impl IntoIterator<Item = T>) -> TableBuilder<T> {
        TableBuilder { rows: rows.into_iter().collect(), table: Table::default() }
    }

    /// The index of the column that names the rows: a rank may stand before it.
    pub fn naming_column(&self) -> usize {
        self.columns.iter().position(|column| !column.holds_figures).unwrap_or(0)
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<(&Column, &Cell)>> {
        let count = self.columns.first().map_or(0, |column| column.cells.len());
        (0..count).map(|row| self.columns.iter().map(|c| (c, &c.cells[row])).collect())
    }
}

pub struct TableBuilder<T> {
    rows: Vec<T>,
    table: Table,
}

impl<T> TableBuilder<T> {
    pub fn text<C: Into<Cell>>(self, title: &str, cell: impl Fn(&T) -> C) -> Self {
        self.column(title, "", false, cell)
    }

    pub fn figures<C: Into<Cell>>(
        self,
        title: &str,
        qualifier: &str,
        cell: impl Fn(&T) -> C,
    ) -> Self {
        self.column(title, qualifier, true, cell)
    }

    /// A column in which nothing was measured is left out.
    fn column<C: Into<Cell>>(
        mut self,
        title: &str,
        qualifier: &str,
        holds_figures: bool,
        cell: impl Fn(&T) -> C,
    ) -> Self {
        let cells: Vec<Cell> = self.rows.iter().map(|row| cell(row).into()).collect();
        if cells.iter().any(|cell| !cell.0.is_empty()) {
            let (title, qualifier) = (title.into(), qualifier.into());
            self.table.columns.push(Column { title, qualifier, holds_figures, cells });
        }
        self
    }

    pub fn best(mut self, is_best: impl Fn(&T) -> bool) -> Self {
        self.table.best = self.rows.iter().position(is_best);
        self
    }

    /// The table under its heading and above its note, or nothing if it holds only its rows' names.
    pub fn titled(self, heading: &str, note: &str) -> Vec<Block> {
        if self.table.columns.len() < 2 {
            return Vec::new();
        }
        let heading = (!heading.is_empty()).then(|| Block::Heading(heading.into()));
        let note = (!note.is_empty()).then(|| Block::Note(note.into()));
        heading.into_iter().chain([Block::Table(self.table)]).chain(note).collect()
    }
}

impl Entry {
    pub fn new(text: impl Into<String>, aside: impl Into<String>) -> Self {
        Entry { text: text.into(), aside: aside.into(), evidence: None }
    }

    pub fn leading_to(self, evidence: impl Into<Option<Evidence>>) -> Self {
        Entry { evidence: evidence.into(), ..self }
    }

    pub fn plain(&self) -> String {
        match self.aside.as_str() {
            "" => self.text.clone(),
            aside => format!("{} ({aside})", self.text),
        }
    }
}

impl Cell {
    pub fn plain(&self) -> String {
        match self.0.as_slice() {
            [] => NOT_MEASURED.into(),
            items => items.iter().map(Entry::plain).collect::<Vec<_>>().join(", "),
        }
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Entry::new(text, "")
    }
}

impl From<Entry> for Cell {
    fn from(item: Entry) -> Self {
        Cell(vec![item])
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Entry::new(text, "").into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Entry::new(text, "").into()
    }
}

impl<C: Into<Cell>> From<Option<C>> for Cell {
    fn from(value: Option<C>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}
