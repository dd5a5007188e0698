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

/// What a terminal shows unless it is asked for everything.
pub struct Overview {
    pub verdict: Vec<Block>,
    /// Why a gate failed.
    pub reasons: Vec<String>,
    /// What the table rests on.
    pub scope: String,
    /// The columns that must be shown.
    pub table: Table,
    /// Further columns for the same rows. Each group is shown whole, if there is room.
    pub extras: Vec<Table>,
    /// Answers that are no column.
    pub lines: Vec<String>,
    /// The gravest first.
    pub cautions: Vec<String>,
}

pub enum Block {
    /// The sentence that answers the question.
    Lead(String),
    /// What the person who decides will ask, each with a short answer and its reason.
    Answers(Vec<(&'static str, Entry)>),
    /// What to do now.
    Next(String),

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
    /// What its cells mean, in whole sentences for a newcomer.
    pub meaning: String,
    /// Its title is not plain, so even an overview gives the first sentence of its meaning.
    pub is_in_legend: bool,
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
        TableBuilder {
            rows: rows.into_iter().collect(),
            table: Table::default(),
            is_latest_shown: false,
        }
    }

    /// The index of the column that names the rows: a rank may stand before it.
    pub fn naming_column(&self) -> usize {
        self.columns.iter().position(|column| !column.holds_figures).unwrap_or(0)
    }

    /// Each meaning once, after the names of the columns that have it.
    pub fn key(&self) -> Vec<(String, &str)> {
        let mut key: Vec<(String, &str)> = Vec::new();
        for column in &self.columns {
            match key.iter_mut().find(|(_, meaning)| *meaning == column.meaning) {
                Some((names, _)) => *names += &format!(", {}", column.name()),
                None => key.push((column.name(), &column.meaning)),
            }
        }
        key
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<(&Column, &Cell)>> {
        let count = self.columns.first().map_or(0, |column| column.cells.len());
        (0..count).map(|row| self.columns.iter().map(|c| (c, &c.cells[row])).collect())
    }
}

impl Column {
    /// Both lines of its title as one.
    pub fn name(&self) -> String {
        format!("{} {}", self.title, self.qualifier).trim_end().into()
    }
}

/// A column cannot be added without its meaning.
pub struct TableBuilder<T> {
    rows: Vec<T>,
    table: Table,
    is_latest_shown: bool,
}

impl<T> TableBuilder<T> {
    pub fn text<C: Into<Cell>>(self, title: &str, meaning: &str, cell: impl Fn(&T) -> C) -> Self {
        self.column([title, "", meaning], false, cell)
    }

    pub fn figures<C: Into<Cell>>(
        self,
        title: &str,
        qualifier: &str,
        meaning: &str,
        cell: impl Fn(&T) -> C,
    ) -> Self {
        self.column([title, qualifier, meaning], true, cell)
    }

    /// A column in which nothing was measured is left out.
    fn column<C: Into<Cell>>(
        mut self,
        heading: [&str; 3],
        holds_figures: bool,
        cell: impl Fn(&T) -> C,
    ) -> Self {
        let cells: Vec<Cell> = self.rows.iter().map(|row| cell(row).into()).collect();
        self.is_latest_shown = cells.iter().any(|cell| !cell.0.is_empty());
        let [title, qualifier, meaning] = heading.map(String::from);
        let column =
            Column { title, qualifier, meaning, is_in_legend: false, holds_figures, cells };
        self.table.columns.extend(self.is_latest_shown.then_some(column));
        self
    }

    /// Puts the latest column into an overview's legend.
    pub fn in_legend(mut self) -> Self {
        if let Some(column) = self.table.columns.last_mut().filter(|_| self.is_latest_shown) {
            column.is_in_legend = true;
        }
        self
    }

    pub fn build(self) -> Table {
        self.table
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

    /// As an answer and its reason.
    pub fn sentences(&self) -> String {
        format!("{}. {}", self.text, self.aside).trim_end().into()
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
