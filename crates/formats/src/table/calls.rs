//! Which rows of a table are parts of one call.

use foldhash::HashMap;

use super::Table;
use crate::column_names::CALL;

impl Table {
    /// The column of calls' ids. One that is only named `call` may hold inbound and outbound.
    pub fn call_column(&self) -> Option<usize> {
        self.column(CALL).filter(|&column| {
            let mut cells = self.rows().filter_map(|row| row.filled(column));
            self.columns[column].to_lowercase().contains("id")
                || cells.all(|cell| cell.contains(char::is_numeric))
        })
    }

    /// Each row's call, numbered from 1, by the column of calls or else by that of `audio` files.
    /// `None` unless some call has several rows. The ids themselves may be private.
    pub fn calls(&self, audio: Option<usize>) -> Option<Vec<usize>> {
        self.call_column().into_iter().chain(audio).find_map(|column| self.numbered_by(column))
    }

    fn numbered_by(&self, column: usize) -> Option<Vec<usize>> {
        let (mut numbers, mut calls) = (HashMap::default(), Vec::with_capacity(self.rows.len()));
        for row in self.rows() {
            let next = numbers.len() + 1;
            calls.push(match row.filled(column) {
                Some(id) => *numbers.entry(id).or_insert(next),
                // Of merged cells, only the first holds the value.
                None => *calls.last().filter(|_| !self.sparse)?,
            });
        }
        (numbers.len() < calls.len()).then_some(calls)
    }
}
