//! A row for each turn of a call, with the call's file and no times. Each row alone would be
//! scored against what engines hear in the whole call.

use std::collections::HashMap;
use std::path::PathBuf;

use asrmark_text::rules::is_label_within_call;
use asrmark_types::message::count;
use asrmark_types::placeholder::is_not_transcribed;
use asrmark_types::{CALL_TAG, Segment};

use crate::load::speakers::text_of;
use crate::{Corpus, Recording};

/// Makes one recording of each such call. `names_calls` says that a column holds calls' ids.
pub(super) fn join(corpus: &mut Corpus, names_calls: bool) {
    let mut files = HashMap::<_, Vec<&Recording>>::new();
    for row in &corpus.recordings {
        whole_file(row).into_iter().for_each(|file| files.entry(file).or_default().push(row));
    }
    files.retain(|_, rows| {
        let have_roles = || rows.iter().all(|row| speaker(row).is_some_and(is_label_within_call));
        rows.iter().any(|row| speaker(row) != speaker(rows[0])) && (names_calls || have_roles())
    });
    let mut calls: HashMap<_, _> =
        files.into_iter().map(|(file, rows)| (file, Some(call(&rows)))).collect();
    // A call takes the place of its first turn.
    let joined = calls.len();
    let place = |row: Recording| match whole_file(&row).and_then(|file| calls.get_mut(&file)) {
        Some(call) => call.take(),
        None => Some(row),
    };
    corpus.recordings =
        std::mem::take(&mut corpus.recordings).into_iter().filter_map(place).collect();
    corpus.notes.extend((joined > 0).then(|| {
        format!("turns that have no times were joined, in order, into {}", count(joined, "call"))
    }));
}

/// The file and the call of a row that names no part of its file.
fn whole_file(row: &Recording) -> Option<(PathBuf, Option<u64>)> {
    let is_whole = (row.channel, row.start_s, row.end_s) == (None, None, None);
    (is_whole && row.embedded.is_none()).then(|| (row.audio.clone(), row.tags[CALL_TAG].as_u64()))
}

fn speaker(row: &Recording) -> Option<&str> {
    row.tags.get("speaker")?.as_str()
}

/// It is transcribed only if all its turns are.
fn call(turns: &[&Recording]) -> Recording {
    let segment = |turn: &Recording| {
        let text = turn.text.clone().filter(|text| !is_not_transcribed(text))?;
        Some(Segment { speaker: speaker(turn).map(Into::into), text, ..Segment::default() })
    };
    let segments: Option<Vec<_>> = turns.iter().copied().map(segment).collect();
    let mut call = Recording {
        text: segments.as_deref().map(text_of),
        segments: segments.unwrap_or_default(),
        duration_s: None,
        ..turns[0].clone()
    };
    call.tags.retain(|tag, value| turns.iter().all(|turn| turn.tags.get(tag) == Some(value)));
    for term in turns.iter().flat_map(|&turn| &turn.terms) {
        call.terms.extend((!call.terms.contains(term)).then(|| term.clone()));
    }
    call
}
