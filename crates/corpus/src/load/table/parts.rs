//! The columns that name a channel or a time range of a file.

use std::collections::HashSet;

use asrmark_formats::{Row, Table, excerpt, parse_clock_time};

use crate::Recording;
use crate::error::Result;
use crate::read::by_file;

const START: &[&str] = &["start_s", "offset", "start_sec", "start_seconds"];
const END: &[&str] = &["end_s", "end_sec", "end_seconds"];
const DURATION: &[&str] = &["duration", "duration_s"];
/// A call centre's sheet may use these for the time of day.
const AMBIGUOUS_START: &[&str] = &["start", "start_time", "begin", "begin_time"];
const AMBIGUOUS_END: &[&str] = &["end", "end_time", "stop"];
const DAY_S: f64 = 86_400.0;

type Times = Vec<Option<f64>>;

/// Fills in channels, ranges and stated durations, and returns the columns that they came from.
pub(super) fn fill(table: &Table, recordings: &mut [Recording]) -> Result<Vec<usize>> {
    // Rows that share a file can only be parts of it.
    let ambiguous_is_range =
        by_file(recordings).len() < recordings.len() || starts_are_places(table);
    let mut reader = Reader { table, used: Vec::new(), ambiguous_is_range };
    let starts = reader.times(START, "start_ms", AMBIGUOUS_START)?;
    let ends = reader.times(END, "end_ms", AMBIGUOUS_END)?;
    let has_starts = starts.iter().any(Option::is_some);
    let durations = reader.seconds(DURATION, has_starts && ends.iter().all(Option::is_none))?;
    let channels = reader.channels()?;
    let in_ranges: HashSet<_> = recordings
        .iter()
        .zip(&starts)
        .filter(|(_, start)| start.is_some())
        .map(|(recording, _)| recording.audio.clone())
        .collect();
    for (index, (row, recording)) in table.rows().zip(recordings).enumerate() {
        let at = |times: &Times| times.get(index).copied().flatten();
        recording.channel = channels.get(index).copied().flatten();
        (recording.start_s, recording.end_s) = (at(&starts), at(&ends));
        // NeMo writes 0 for "to the end". A duration alone is often rounded, and is no range.
        let duration_s = at(&durations).filter(|&duration_s| duration_s != 0.0);
        if recording.end_s.is_none() && in_ranges.contains(&recording.audio) {
            recording.end_s =
                duration_s.map(|duration_s| recording.start_s.unwrap_or(0.0) + duration_s);
        } else {
            recording.duration_s = duration_s;
        }
        recording.part().validate().map_err(|error| row.error(format!("the audio {error}")))?;
    }
    Ok(reader.used)
}

/// Whether an ambiguous start column holds places in the audio rather than times of day: seconds too
/// few for a timestamp, or clock times most of which would fall in the hour after midnight.
fn starts_are_places(table: &Table) -> bool {
    let Some(column) = table.column(AMBIGUOUS_START) else { return false };
    if let Ok(times) = table.numbers(column) {
        return times.into_iter().flatten().all(|time_s| time_s < DAY_S);
    }
    let cells: Vec<_> = table.rows().filter_map(|row| row.filled(column)).collect();
    let early = cells.iter().filter(|cell| cell.starts_with("0:") || cell.starts_with("00:"));
    early.count() * 2 > cells.len()
}

/// Its lists are empty where the table has no such column.
struct Reader<'a> {
    table: &'a Table,
    used: Vec<usize>,
    ambiguous_is_range: bool,
}

impl Reader<'_> {
    fn times(&mut self, plain: &[&str], in_ms: &str, ambiguous: &[&str]) -> Result<Times> {
        if self.table.column(plain).is_some() {
            return self.seconds(plain, true);
        }
        if self.table.column(&[in_ms]).is_some() {
            return Ok(self
                .seconds(&[in_ms], true)?
                .iter()
                .map(|ms| ms.map(|ms| ms / 1000.0))
                .collect());
        }
        if self.ambiguous_is_range {
            return self.seconds(ambiguous, true);
        }
        if self.table.column(AMBIGUOUS_START).is_some() {
            Ok(Vec::new())
        } else {
            self.seconds(ambiguous, false)
        }
    }

    /// Unless it is `needed`, a column that does not hold numbers is left to be a tag.
    fn seconds(&mut self, names: &[&str], needed: bool) -> Result<Times> {
        let Some(column) = self.table.column(names) else { return Ok(Vec::new()) };
        match self.table.numbers(column) {
            Ok(times) => {
                self.used.push(column);
                Ok(times)
            }
            Err(error) if needed => {
                self.used.push(column);
                let time = |row: Row| {
                    row.filled(column).map_or(Some(None), |cell| parse_clock_time(cell).map(Some))
                };
                Ok(self.table.rows().map(time).collect::<Option<_>>().ok_or(error)?)
            }
            Err(_) => Ok(Vec::new()),
        }
    }

    /// A column such as `phone, chat, phone` is a tag. It stays one, to slice by, in either case.
    fn channels(&self) -> Result<Vec<Option<u16>>> {
        let Some(column) = self.table.column(&["channel", "channel_selector"]) else {
            return Ok(Vec::new());
        };
        if !self.table.rows().any(|row| row.filled(column).and_then(channel_number).is_some()) {
            return Ok(Vec::new());
        }
        let channel = |row: Row| {
            let Some(cell) = row.filled(column) else { return Ok(None) };
            let unknown = || {
                row.error(format!(
                    "the channel {} is not a number from 0, left or right",
                    excerpt(cell)
                ))
            };
            Ok(Some(channel_number(cell).ok_or_else(unknown)?))
        };
        self.table.rows().map(channel).collect()
    }
}

/// Says so if a column that might be a range's start was made a tag.
pub(super) fn unused_start_warning(table: &Table, used: &[usize]) -> Option<String> {
    let column = table.column(AMBIGUOUS_START).filter(|column| !used.contains(column))?;
    Some(format!(
        "the column {} was taken for a label, not a place in the audio; for a range, name the \
         columns start_s and end_s",
        excerpt(&table.columns()[column])
    ))
}

fn channel_number(cell: &str) -> Option<u16> {
    match cell.to_lowercase().as_str() {
        "left" | "l" | "a" => Some(0),
        "right" | "r" | "b" => Some(1),
        number => number.trim_end_matches(".0").parse().ok(),
    }
}
