//! The columns that name a channel or a time range of a file.

use std::collections::HashSet;

use asrmark_formats::{Row, Table, excerpt, parse_clock_time, parse_number};

use super::time_names::{TimeColumn, TimeColumns};
use crate::error::Result;
use crate::read::by_file;
use crate::{Corpus, Recording};

const DURATION: &[&str] = &["duration", "duration_s"];
const DAY_S: f64 = 86_400.0;
/// A clip may have been cut with this much padding around its speech.
const PADDING_S: f64 = 1.0;

/// Empty where the table has no such column.
type Times = Vec<Option<f64>>;

/// Fills in channels, ranges and stated durations, and returns the columns that they came from.
pub(super) fn fill(table: &Table, recordings: &mut [Recording]) -> Result<Vec<usize>> {
    let columns = TimeColumns::find(table);
    // Rows that share a file can only be parts of it.
    let share_files = by_file(recordings).len() < recordings.len();
    let are_places = match (columns.start, columns.end) {
        (None, _) => false,
        (Some(start), _) if !start.is_ambiguous => true,
        (Some(start), Some(end)) if columns.is_pair => are_ranges(table, [start, end], share_files),
        (Some(start), _) => share_files || starts_are_places(table, start.column),
    };
    let mut used = Vec::new();
    // Unless it is `needed`, a column that does not hold numbers is left to be a tag.
    let mut read = |column: Option<TimeColumn>, needed: bool| -> Result<Times> {
        let Some(column) = column.filter(|it| needed || table.numbers(it.column).is_ok()) else {
            return Ok(Vec::new());
        };
        used.push(column.column);
        seconds(table, column)
    };
    let starts = read(columns.start.filter(|_| are_places), true)?;
    let ends = match columns.end {
        Some(end) if !end.is_ambiguous || are_places || share_files && !columns.is_pair => {
            read(Some(end), true)?
        }
        end => read(end.filter(|_| columns.start.is_none()), false)?,
    };
    let has_starts = starts.iter().any(Option::is_some);
    let duration = table.column(DURATION).map(|column| TimeColumn {
        column,
        per_second: 1.0,
        is_ambiguous: false,
    });
    let durations = read(duration, has_starts && ends.iter().all(Option::is_none))?;
    let channels = channels(table)?;
    let in_ranges: HashSet<_> = recordings
        .iter()
        .zip(&starts)
        .filter(|(_, start)| start.is_some())
        .map(|(recording, _)| recording.audio.clone())
        .collect();
    for (index, (row, recording)) in table.rows().zip(&mut *recordings).enumerate() {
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
    if share_files && !has_starts && channels.is_empty() {
        refuse_unnamed_range(table, recordings)?;
    }
    Ok(used)
}

fn seconds(table: &Table, TimeColumn { column, per_second, .. }: TimeColumn) -> Result<Times> {
    let clock =
        |row: Row| row.filled(column).map_or(Some(None), |cell| parse_clock_time(cell).map(Some));
    Ok(match table.numbers(column) {
        Ok(times) => times.iter().map(|time| time.map(|time| time / per_second)).collect(),
        Err(error) => table.rows().map(clock).collect::<Option<_>>().ok_or(error)?,
    })
}

/// Whether an ambiguous start column holds places in the audio rather than times of day: seconds too
/// few for a timestamp, or clock times most of which would fall in the hour after midnight.
fn starts_are_places(table: &Table, column: usize) -> bool {
    if let Ok(times) = table.numbers(column) {
        return times.into_iter().flatten().all(|time_s| time_s < DAY_S);
    }
    let cells: Vec<_> = table.rows().filter_map(|row| row.filled(column)).collect();
    let early = cells.iter().filter(|cell| cell.starts_with("0:") || cell.starts_with("00:"));
    early.count() * 2 > cells.len()
}

/// Whether `from` and `to` read as ranges, as telephone numbers seldom do. A few rows that do not
/// are faults, to be named.
fn are_ranges(table: &Table, columns: [TimeColumn; 2], share_files: bool) -> bool {
    let rises = |row: &Row| {
        let time_s = |cell| parse_number(cell).ok().or_else(|| parse_clock_time(cell));
        let [start_s, end_s] = columns.map(|it| row.filled(it.column).and_then(time_s));
        start_s.zip(end_s).is_some_and(|(start_s, end_s)| start_s < end_s && end_s < DAY_S)
    };
    let rising = table.rows().filter(rises).count();
    let is_clock =
        table.rows().any(|row| row.get(columns[0].column).is_some_and(|it| it.contains(':')));
    match share_files {
        true => rising * 2 >= table.rows().len(),
        false => {
            rising * 5 >= table.rows().len() * 4
                && (!is_clock || starts_are_places(table, columns[0].column))
        }
    }
}

/// Rows that share a file would each get all of it, though two columns side by side read as ranges.
fn refuse_unnamed_range(table: &Table, recordings: &[Recording]) -> Result<()> {
    let plain = |column| TimeColumn { column, per_second: 1.0, is_ambiguous: true };
    let shared = by_file(recordings).into_iter().find(|rows| rows.len() > 1).unwrap_or_default();
    let follow_on = |start: usize| {
        let (starts, ends) =
            (seconds(table, plain(start)).ok()?, seconds(table, plain(start + 1)).ok()?);
        let ranges =
            Option::<Vec<_>>::from_iter(shared.iter().map(|&row| starts[row].zip(ends[row])))?;
        let is_apart = |pair: &[(f64, f64)]| pair[0].1 <= pair[1].0 || pair[1].1 <= pair[0].0;
        Some(ranges.iter().all(|(start, end)| start < end) && ranges.windows(2).any(is_apart))
    };
    let Some(start) =
        (0..table.columns().len().saturating_sub(1)).find(|&it| follow_on(it) == Some(true))
    else {
        return Ok(());
    };
    let [start, end] = [start, start + 1].map(|column| excerpt(&table.columns()[column]));
    let row = table.rows().nth(shared[1]).expect("each recording has its row");
    Err(row.error(format!(
        "this row shares its file with another, and each would get all of it. If {start} and {end} \
         are its range in seconds, name them start_s and end_s; if not, remove one of them"
    )).into())
}

/// Data sets keep the times at which their clips were cut from a longer file. That shows in the
/// clip that starts last: its range lies beyond it, and is about as long as it is.
pub(in crate::load) fn drop_ranges_of_cut_clips(corpus: &mut Corpus) {
    let length_s = |each: &Recording| Some(each.end_s? - each.start_s?);
    let ranged = corpus.recordings.iter().filter(|each| length_s(each).is_some());
    let Some(last) =
        ranged.max_by(|a, b| a.start_s.partial_cmp(&b.start_s).expect("ranges are valid"))
    else {
        return;
    };
    if by_file(&corpus.recordings).len() < corpus.recordings.len() {
        return;
    }
    let found = corpus.open_audio(last).and_then(|file| file.stream(&last.part(), &mut |_| {}));
    let Err(asrmark_audio::Error::OutOfRange { length_s: clip_s, .. }) = found else { return };
    if length_s(last).is_some_and(|range_s| (range_s - clip_s).abs() <= PADDING_S) {
        for each in corpus.recordings.iter_mut().filter(|each| length_s(each).is_some()) {
            (each.duration_s, each.start_s, each.end_s) = (length_s(each), None, None);
        }
        corpus.notes.push(
            "the clips are cut to their start and end times already, so each is used whole".into(),
        );
    }
}

/// A column such as `phone, chat, phone` is a tag. It stays one, to slice by, in either case.
fn channels(table: &Table) -> Result<Vec<Option<u16>>> {
    let Some(column) = table.column(&["channel", "channel_selector"]) else {
        return Ok(Vec::new());
    };
    if !table.rows().any(|row| row.filled(column).and_then(channel_number).is_some()) {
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
    table.rows().map(channel).collect()
}

/// Says so if a column that might be a range's start was made a tag.
pub(super) fn unused_start_warning(table: &Table, used: &[usize]) -> Option<String> {
    let columns = TimeColumns::find(table);
    let start = columns.start.filter(|start| !columns.is_pair && !used.contains(&start.column))?;
    Some(format!(
        "the column {} was taken for a label, not a place in the audio; for a range, name the \
         columns start_s and end_s",
        excerpt(&table.columns()[start.column])
    ))
}

fn channel_number(cell: &str) -> Option<u16> {
    match cell.to_lowercase().as_str() {
        "left" | "l" | "a" => Some(0),
        "right" | "r" | "b" => Some(1),
        number => number.trim_end_matches(".0").parse().ok(),
    }
}
