//! Pairing rows that have no ids.

use std::path::PathBuf;

use super::System;
use crate::notes::Notes;
use crate::table::no_rows;
use crate::transcript::{Identity, TranscriptFile};
use crate::{Content, Error, Format, Result, Table, excerpt};

/// The rows that all the files have. Files may differ only in empty lines at their ends.
pub(super) struct CommonRows<'a> {
    reference: &'a TranscriptFile,
    extents: Vec<Extent>,
}

struct Extent {
    path: PathBuf,
    /// The line of each row.
    lines: Vec<u32>,
    /// The rows up to the last that cannot be dropped.
    needed: usize,
}

impl Extent {
    fn of(transcript: &TranscriptFile) -> Self {
        let rows = &transcript.utterances;
        let is_blank_line = |content: &Option<Content>| {
            transcript.format == Format::Lines && content.as_ref().is_some_and(Content::is_empty)
        };
        Self {
            path: transcript.path.clone(),
            lines: rows.iter().map(|row| row.line).collect(),
            needed: rows
                .iter()
                .rposition(|row| !is_blank_line(&row.content))
                .map_or(0, |last| last + 1),
        }
    }
}

impl<'a> CommonRows<'a> {
    pub(super) fn new(reference: &'a TranscriptFile) -> Self {
        Self { reference, extents: vec![Extent::of(reference)] }
    }

    pub(super) fn join(&mut self, hypothesis: TranscriptFile, notes: &mut Notes) -> Result<System> {
        // The order of rows with ids may mean nothing, as a folder's does not.
        let reference = self.reference.path.display();
        if hypothesis.identity == Identity::Ids && hypothesis.utterances.len() > 1 {
            let message = format!(
                "these hypotheses have ids, but {reference} has none to join them by; give it ids, \
                 or name the right --format (in a table, --id-column)"
            );
            return Err(hypothesis.error(0, message));
        }
        self.check_order(&hypothesis)?;
        let both_lines =
            hypothesis.format == Format::Lines && self.reference.format == Format::Lines;
        if !both_lines && !hypothesis.shares_rows && hypothesis.utterances.len() > 1 {
            notes.add(
                &hypothesis.path,
                "it has no ids, so its rows were paired with the references in order",
            );
        }
        self.extents.push(Extent::of(&hypothesis));
        Ok(System::in_order(hypothesis))
    }

    /// Refuses two tables that share a column whose values come in another order.
    fn check_order(&self, hypothesis: &TranscriptFile) -> Result<()> {
        let (Some(ours), Some(theirs)) = (&self.reference.table, &hypothesis.table) else {
            return Ok(());
        };
        for (name, _) in &self.reference.utterances[0].tags {
            let (Some(mut said), Some(mut heard)) = (cells(ours, name), cells(theirs, name)) else {
                continue;
            };
            let Some(row) = said.iter().zip(&heard).position(|(a, b)| a != b) else { continue };
            said.sort_unstable();
            heard.sort_unstable();
            if said == heard {
                let (name, reference) = (excerpt(name), self.reference.path.display());
                let message = format!(
                    "the column {name} shows that these rows are not in the order of {reference}; \
                     name the ids with --id-column"
                );
                return Err(hypothesis.error(row, message));
            }
        }
        Ok(())
    }

    pub(super) fn count(self) -> Result<usize> {
        let shortest =
            self.extents.iter().min_by_key(|extent| extent.lines.len()).unwrap_or(&self.extents[0]);
        let rows = shortest.lines.len();
        if let Some(longer) = self.extents.iter().find(|extent| extent.needed > rows) {
            return Err(Error::at_line(
                &longer.path,
                longer.lines[rows],
                format!(
                    "the line counts differ: this file has {} transcripts and {} has {rows}. Without ids they are paired in order, \
                 so keep an empty line for an empty transcript, or give both files ids",
                    longer.needed,
                    shortest.path.display()
                ),
            ));
        }
        match self.extents.iter().all(|extent| extent.needed == 0) {
            true => Err(no_rows(&self.reference.path, 1)),
            false => Ok(rows),
        }
    }
}

fn cells<'a>(table: &'a Table, name: &str) -> Option<Vec<Option<&'a str>>> {
    let column = table.column(&[name])?;
    Some(table.rows().map(|row| row.get(column)).collect())
}
