//! What a review shows to the person, and takes back.

use serde::Serialize;

use crate::Metric;

/// An item as the person gets it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Clip {
    /// Such as `i12-ab3f`, which no spreadsheet takes for a number. It never changes.
    pub id: String,
    pub recording: String,
    pub start_s: f64,
    pub end_s: f64,
    pub language: Option<String>,
    /// The draft is a reference, which the engines doubt.
    pub suspect: bool,
    pub draft: String,
    /// Their first readings, joined with nothing between and trimmed, are the draft.
    pub parts: Vec<Part>,
}

/// A stretch of a draft.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Part {
    /// One where the engines agree. Else the draft's, then the others in an order that tells
    /// nothing. Each ends with its own space, and an empty one says that nothing is there.
    pub readings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// Empty, or `[silence]`, where nothing is said.
    Text(String),
    CannotTell,
}

/// Where a review stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Progress {
    /// The items that have an answer, with their words and their length.
    pub items: usize,
    pub words: u64,
    pub audio_s: f64,
    pub cannot_tell: usize,
    /// Those of the untranscribed recordings.
    pub total_items: usize,
    pub decided: bool,
    /// Where listening has shown the best engine: the recordings for which it has no result. With
    /// any, it cannot be ranked, and the review is not decided.
    pub gaps_of_best: usize,
    /// About how many more would decide, if the gap seen is the true one.
    pub items_remaining: Option<usize>,
    pub metric: Metric,
    /// Best first.
    pub engines: Vec<EstimatedRate>,
    /// The runner-up's rate less the leader's.
    pub gap: Option<f64>,
    pub gap_ci95: Option<[f64; 2]>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct EstimatedRate {
    pub name: String,
    pub rate: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

/// Audio whose text is known.
#[derive(Debug, Clone, PartialEq)]
pub struct Checked {
    pub recording: String,
    /// `None` for the whole recording.
    pub range_s: Option<[f64; 2]>,
    pub text: String,
}
