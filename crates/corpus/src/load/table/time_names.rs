//! Which columns hold a range's start and end, by their names.

use asrmark_formats::Table;

/// Each word may be followed by `time` or `ts`, and then by a unit.
const STARTS: &[&str] =
    &["start", "begin", "segment_start", "seg_start", "tmin", "xmin", "t0", "начало", "شروع"];
const ENDS: &[&str] =
    &["end", "stop", "segment_end", "seg_end", "tmax", "xmax", "t1", "конец", "پایان"];
/// These mean times only together.
const PAIRS: [[&str; 2]; 2] = [["from", "to"], ["onset", "offset"]];
/// With how many of each a second has.
const UNITS: [(&str, f64); 5] =
    [("s", 1.0), ("sec", 1.0), ("seconds", 1.0), ("ms", 1000.0), ("", 1.0)];

#[derive(Clone, Copy)]
pub(super) struct TimeColumn {
    pub column: usize,
    pub per_second: f64,
    /// With no unit, a call centre's sheet may hold the time of day there, or a telephone number.
    pub is_ambiguous: bool,
}

pub(super) struct TimeColumns {
    pub start: Option<TimeColumn>,
    pub end: Option<TimeColumn>,
    pub is_pair: bool,
}

impl TimeColumns {
    pub fn find(table: &Table) -> Self {
        let pair = |[start, end]: [&str; 2]| named(table, &[start]).zip(named(table, &[end]));
        let (start, end) = (named(table, STARTS), named(table, ENDS));
        if let Some((start, end)) = PAIRS.into_iter().find_map(pair).filter(|_| start.is_none()) {
            return Self { start: Some(start), end: Some(end), is_pair: true };
        }
        // NeMo's name.
        let offset = named(table, &["offset"]).map(|it| TimeColumn { is_ambiguous: false, ..it });
        Self {
            start: start.filter(|it| !it.is_ambiguous).or(offset).or(start),
            end,
            is_pair: false,
        }
    }
}

fn named(table: &Table, words: &[&str]) -> Option<TimeColumn> {
    UNITS.into_iter().find_map(|(unit, per_second)| {
        let names = words
            .iter()
            .flat_map(|word| ["", "time", "ts"].map(|middle| format!("{word}{middle}{unit}")));
        let names = Vec::from_iter(names);
        let column = table.column(&Vec::from_iter(names.iter().map(String::as_str)))?;
        Some(TimeColumn { column, per_second, is_ambiguous: unit.is_empty() })
    })
}
