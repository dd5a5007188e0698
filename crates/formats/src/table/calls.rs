//! Which rows of a table are parts of one call.

use asrmark_types::placeholder::is_no_value;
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
        let cells = Vec::from_iter(self.rows().map(|row| row.filled(column)));
        let is_id = |cell: &&str| cell.contains(char::is_alphanumeric) && !is_no_value(cell);
        // Of merged cells only the first holds the value, so no id stands right below itself.
        let repeats = |pair: &[Option<&str>]| pair[0].filter(is_id).is_some() && pair[0] == pair[1];
        let are_merged = !self.sparse && !cells.windows(2).any(repeats);
        let (mut numbers, mut calls, mut count) = (HashMap::default(), Vec::new(), 0);
        for cell in cells {
            let call = match cell {
                Some(id) if is_id(&id) => *numbers.entry(id).or_insert(count + 1),
                None if are_merged && !numbers.is_empty() => *calls.last()?,
                _ => count + 1,
            };
            count = count.max(call);
            calls.push(call);
        }
        (count < calls.len()).then_some(calls)
    }
}
