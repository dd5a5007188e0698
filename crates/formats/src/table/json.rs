//! JSON Lines, or one JSON array of objects, as a table whose columns are the fields.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Table;
use crate::text::{LineCounter, trim};
use crate::{Error, Result, excerpt};

pub(super) fn parse(path: &Path, text: &str) -> Result<Table> {
    let mut builder = Builder {
        table: Table { sparse: true, path: path.into(), ..Table::default() },
        columns: HashMap::default(),
        last_row: Vec::new(),
    };
    builder.table.text.reserve(text.len());
    let mut lines = LineCounter::default();
    if text.trim_start().starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(text)
            .map_err(|error| malformed(path, error.line() as u32, &error))?;
        for item in items.into_iter().map(RawValue::get) {
            let offset = item.as_ptr().addr() - text.as_ptr().addr();
            builder.push_object(lines.line_at(text, offset), item)?;
        }
    } else {
        let mut rest = text.trim_end();
        let end = rest.len();
        while !trim(rest).is_empty() {
            rest = trim(rest);
            let length = builder.push_object(lines.line_at(text, end - rest.len()), rest)?;
            rest = &rest[length..];
        }
    }
    Ok(builder.table)
}

fn malformed(path: &Path, line: u32, error: &serde_json::Error) -> Error {
    // The parser's own position counts from the start of the row.
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
    Error::at_line(
        path,
        line,
        format!(
            "malformed JSON: {cause}; each row must be one whole object, with no comments or NaN"
        ),
    )
}

struct Builder {
    table: Table,
    columns: HashMap<String, usize>,
    /// For each column, the number of the last row that had it.
    last_row: Vec<usize>,
}

impl Builder {
    /// Adds the object that `json` starts with as a row, and returns its length.
    fn push_object(&mut self, line: u32, json: &str) -> Result<usize> {
        let mut stream = serde_json::Deserializer::from_str(json).into_iter::<Fields>();
        let fields =
            stream.next().transpose().map_err(|error| malformed(&self.table.path, line, &error))?;
        self.table.start_row(line);
        for (Text(name), value) in fields.into_iter().flat_map(|fields| fields.0) {
            let column = self.column(&name, line)?;
            match value.get() {
                "null" => {}
                string if string.starts_with('"') => {
                    let Text(text) = serde_json::from_str(string)
                        .map_err(|error| malformed(&self.table.path, line, &error))?;
                    self.table.push_cell(column, text.trim(), false);
                }
                literal => self.table.push_cell(column, literal, true),
            }
        }
        Ok(stream.byte_offset())
    }

    fn column(&mut self, name: &str, line: u32) -> Result<usize> {
        let column = match self.columns.get(name) {
            Some(&column) => column,
            None => {
                let column =
                    self.table.spelt(name).map_or_else(|| self.table.add_column(name, line), Ok)?;
                self.columns.insert(name.to_owned(), column);
                self.last_row.resize(self.table.columns.len(), 0);
                column
            }
        };
        let row = self.table.rows.len();
        if std::mem::replace(&mut self.last_row[column], row) == row {
            return Err(Error::at_line(
                &self.table.path,
                line,
                format!("the field {} stands twice; keep one", excerpt(name)),
            ));
        }
        Ok(column)
    }
}

/// A JSON string, borrowed unless it holds escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's fields in order, repeats included, with their values unparsed.
struct Fields<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
