//! A table with a row for each turn, in which some system's text is that of the whole call: in one
//! of its rows, as in merged cells, or in all of them. Only whole calls can be compared then.

use asrmark_types::CALL_TAG;
use asrmark_types::placeholder::is_not_transcribed;

use super::System;
use crate::{Content, Utterance};

/// Tells whether it joined the turns.
pub(super) fn join(references: &mut Vec<Utterance>, systems: &mut [System]) -> bool {
    let Some(calls) = rows_by_call(references) else { return false };
    let said = Vec::from_iter(references.iter().map(|row| row.content.as_ref()));
    let are_whole = Vec::from_iter(systems.iter().map(|it| has_whole_calls(it, &said, &calls)));
    if !are_whole.contains(&true) {
        return false;
    }
    // Rows that only repeat a call are no turns of it.
    let turns = |rows: &[usize]| {
        let count = if rows.iter().all(|&row| said[row] == said[rows[0]]) { 1 } else { rows.len() };
        rows[..count].to_vec()
    };
    for (system, is_whole) in systems.iter_mut().zip(are_whole) {
        let heard = |row: usize| system.hypotheses[row].as_ref();
        let of_call = |rows: &Vec<usize>| match is_whole {
            true => {
                rows.iter().filter_map(|&row| heard(row)).max_by_key(|it| it.text().len()).cloned()
            }
            false => in_order(turns(rows).into_iter().map(heard)),
        };
        system.hypotheses = calls.iter().map(of_call).collect();
    }
    let call = |rows: &Vec<usize>| {
        let first = references[rows[0]].clone();
        let is_one_speaker = rows.iter().all(|&row| references[row].speaker == first.speaker);
        Utterance {
            content: in_order(turns(rows).into_iter().map(|row| said[row])),
            speaker: first.speaker.clone().filter(|_| is_one_speaker),
            ..first
        }
    };
    *references = calls.iter().map(call).collect();
    true
}

fn rows_by_call(references: &[Utterance]) -> Option<Vec<Vec<usize>>> {
    let mut calls = Vec::<Vec<usize>>::new();
    for (row, reference) in references.iter().enumerate() {
        let (_, number) = reference.tags.last().filter(|(tag, _)| tag == CALL_TAG)?;
        let at = (number.as_u64()? as usize).checked_sub(1).filter(|&at| at <= calls.len())?;
        calls.resize_with(calls.len().max(at + 1), Vec::new);
        calls[at].push(row);
    }
    Some(calls)
}

/// Whether it has one text for each call of several turns, and those are about as long as the calls.
fn has_whole_calls(system: &System, said: &[Option<&Content>], calls: &[Vec<usize>]) -> bool {
    let (mut said_bytes, mut heard_bytes) = (0, 0);
    for rows in calls.iter().filter(|rows| rows.iter().any(|&row| said[row] != said[rows[0]])) {
        let heard = rows.iter().filter_map(|&row| system.hypotheses[row].as_ref());
        let mut heard = heard.map(Content::text).filter(|text| !text.is_empty());
        let Some(first) = heard.next() else { continue };
        if heard.any(|text| text != first) {
            return false;
        }
        heard_bytes += first.len();
        said_bytes += rows.iter().filter_map(|&row| Some(said[row]?.text().len())).sum::<usize>();
    }
    2 * heard_bytes > said_bytes
}

/// `None` if any turn lacks its text. A line for each keeps speakers' labels at the starts of lines.
fn in_order<'a>(turns: impl Iterator<Item = Option<&'a Content>>) -> Option<Content> {
    let text = |turn: Option<&'a Content>| Some(turn?.text()).filter(|it| !is_not_transcribed(it));
    Some(turns.map(text).collect::<Option<Vec<_>>>()?.join("\n").into())
}
