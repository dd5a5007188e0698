//! A table built from rows of named fields, for sources that are no text with a header.

use std::path::Path;

use serde_json::Value;

use super::Table;
use crate::{Error, MAX_FILE_BYTES, Result};

impl Table {
    /// A table with no rows yet. `path` names it in messages.
    pub fn with_fields(path: &Path) -> Self {
        Self { sparse: true, path: path.into(), ..Self::default() }
    }

    /// Adds a row, and a column for each new name. A `null` is an absent cell, as in JSON Lines.
    pub fn push_fields(
        &mut self,
        line: u32,
        fields: impl IntoIterator<Item = (impl AsRef<str>, Value)>,
    ) -> Result<()> {
        self.start_row(line);
        for (place, (name, value)) in fields.into_iter().enumerate() {
            let name = name.as_ref();
            let known = match self.columns.get(place) {
                Some(usual) if usual == name => Some(place),
                _ => self.columns.iter().position(|column| column == name),
            };
            let column = known.map_or_else(|| self.add_column(name, line), Ok)?;
            match value {
                Value::Null => {}
                Value::String(text) => self.push_cell(column, text.trim(), false),
                literal => self.push_cell(column, &literal.to_string(), true),
            }
        }
        let size = self.text.len() + size_of_val(&self.cells[..]) + size_of_val(&self.rows[..]);
        if size as u64 > MAX_FILE_BYTES {
            return Err(Error::in_file(
                &self.path,
                "its rows are over the limit of 1 GiB; split it",
            ));
        }
        Ok(())
    }
}
