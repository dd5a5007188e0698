//! A call with a transcript for each channel, as one recording in which each side is a speaker.

use std::collections::HashMap;
use std::sync::Arc;

use asrmark_types::message::short_list;
use asrmark_types::{MIXED_SIDES_TAG, Segment};

use super::paths::stem;
use super::speakers::text_of;
use crate::{Corpus, Recording};

/// Joins the recordings that are channels, or parts of channels, of one file.
pub(super) fn merge(corpus: &mut Corpus) {
    let (mut calls, mut places) = (Vec::<Vec<Recording>>::new(), HashMap::new());
    for recording in std::mem::take(&mut corpus.recordings) {
        // Audio inside another file has that file's name.
        let inside = recording.embedded.as_ref().map(|audio| Arc::as_ptr(audio).addr());
        let place = match recording.channel {
            Some(_) => *places.entry((recording.audio.clone(), inside)).or_insert(calls.len()),
            None => calls.len(),
        };
        calls.resize_with(calls.len().max(place + 1), Vec::new);
        calls[place].push(recording);
    }
    let mut stems = HashMap::new();
    places.keys().for_each(|(path, _)| *stems.entry(stem(path)).or_insert(0) += 1);
    let mut unmixed = Vec::new();
    for rows in calls {
        let has_sides = rows.iter().any(|row| row.channel != rows[0].channel);
        if has_sides && rows.iter().all(|row| row.text.is_some()) {
            let name = stem(&rows[0].audio);
            let id = if stems[&name] == 1 { name } else { rows[0].id.clone() };
            corpus.recordings.push(mixed(id, &rows));
        } else {
            // A table's columns of sides are mixed as they are read.
            let is_left = |row: &&Recording| !row.tags.contains_key(MIXED_SIDES_TAG);
            unmixed.extend(rows.iter().filter(is_left).map(|row| row.id.clone()));
            corpus.recordings.extend(rows);
        }
    }
    if !unmixed.is_empty() {
        corpus.warnings.push(format!(
            "--channel merge needs a transcript for each of a file's channels, and left these as \
             they are: {}",
            short_list(&unmixed)
        ));
    }
}

/// The recording of a table's row that has a column of text for each side, named as the side is.
pub(super) fn of_columns(whole: Recording, sides: Vec<(String, Option<String>)>) -> Recording {
    // One blank cell is a side that says nothing, but a row of them is not transcribed.
    if sides.iter().all(|(_, text)| text.is_none()) {
        return whole;
    }
    let side = |(name, text): (String, Option<String>)| {
        let segment = Segment { speaker: Some(name), text: text?, ..Segment::default() };
        Some(segment).filter(|it| !it.text.trim().is_empty())
    };
    let segments = Vec::from_iter(sides.into_iter().filter_map(side));
    let mut call = Recording { text: Some(text_of(&segments)), segments, ..whole };
    call.tags.insert(MIXED_SIDES_TAG.into(), true.into());
    call
}

/// One recording of all `rows`, from the first one's start to the last one's end.
fn mixed(id: String, rows: &[Recording]) -> Recording {
    let first = &rows[0];
    let start_s = rows.iter().map(|row| row.start_s.unwrap_or(0.0)).fold(f64::INFINITY, f64::min);
    let end_s = rows.iter().try_fold(0.0, |latest: f64, row| Some(latest.max(row.end_s?)));
    let mut tags = first.tags.clone();
    tags.retain(|tag, value| rows.iter().all(|row| row.tags.get(tag) == Some(value)));

    // Sides that share one range say nothing of who spoke when.
    let are_turns = rows.iter().any(|row| (row.start_s, row.end_s) != (first.start_s, first.end_s));
    let mut segments = Vec::new();
    for row in rows {
        let named = row.tags.get("speaker").filter(|_| !tags.contains_key("speaker"));
        let speaker = match named {
            Some(name) => name.as_str().map_or_else(|| name.to_string(), str::to_owned),
            None => format!("channel {}", row.channel.unwrap_or(0)),
        };
        let own_start_s = row.start_s.unwrap_or(0.0);
        let mut own = row.segments.clone();
        if let Some(text) = row.text.as_ref().filter(|it| own.is_empty() && !it.trim().is_empty()) {
            let end_s = row.end_s.map(|end_s| end_s - own_start_s).filter(|_| are_turns);
            own.push(Segment {
                speaker: None,
                start_s: end_s.and(Some(0.0)),
                end_s,
                text: text.clone(),
            });
        }
        for mut segment in own {
            segment.speaker.get_or_insert_with(|| speaker.clone());
            segment.count_from(start_s - own_start_s);
            segments.push(segment);
        }
    }
    if !Segment::sort(&mut segments) {
        segments.iter_mut().for_each(|it| (it.start_s, it.end_s) = (None, None));
        tags.insert(MIXED_SIDES_TAG.into(), true.into());
    }
    let mut terms = Vec::new();
    for term in rows.iter().flat_map(|row| &row.terms) {
        terms.extend((!terms.contains(term)).then(|| term.clone()));
    }
    Recording {
        id,
        text: Some(text_of(&segments)),
        segments,
        terms,
        tags,
        start_s: Some(start_s).filter(|&start_s| start_s > 0.0),
        end_s,
        channel: None,
        pcm_sha256: None,
        duration_s: None,
        ..first.clone()
    }
}
