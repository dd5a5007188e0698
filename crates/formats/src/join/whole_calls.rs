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
            true => match texts_of(system, rows)[..] {
                [] => in_order(rows.iter().map(|&row| heard(row))),
                [only] => Some(only.clone()),
                ref parts => in_order(parts.iter().copied().map(Some)),
            },
            false => in_order(turns(rows).into_iter().map(heard)),
        };
        system.hypotheses = calls.iter().map(of_call).collect();
    }
    let transcribed = |row: usize| said[row].filter(|it| !is_not_transcribed(it.text()));
    let call = |rows: &Vec<usize>| {
        let first = references[rows[0]].clone();
        let is_one_speaker = rows.iter().all(|&row| references[row].speaker == first.speaker);
        Utterance {
            content: in_order(turns(rows).into_iter().map(transcribed)),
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

/// What a system wrote in a call's rows, less the blanks and what only repeats the row above.
fn texts_of<'a>(system: &'a System, rows: &[usize]) -> Vec<&'a Content> {
    let heard = rows.iter().filter_map(|&row| system.hypotheses[row].as_ref());
    let mut texts = Vec::from_iter(heard.filter(|it| !it.is_empty()));
    texts.dedup_by_key(|it| it.text().to_owned());
    texts
}

/// Whether it has one text for most calls of several turns, about as long as the call. A system
/// that writes the same for every call is stuck, and its repeats are errors.
fn has_whole_calls(system: &System, said: &[Option<&Content>], calls: &[Vec<usize>]) -> bool {
    let (mut said_bytes, mut wholes, mut in_parts) = (0, Vec::new(), 0);
    for rows in calls.iter().filter(|rows| rows.iter().any(|&row| said[row] != said[rows[0]])) {
        match texts_of(system, rows)[..] {
            [] => continue,
            [only] => wholes.push((only.text(), said[rows[0]])),
            _ => in_parts += 1,
        }
        said_bytes += rows.iter().filter_map(|&row| Some(said[row]?.text().len())).sum::<usize>();
    }
    let is_stuck = wholes.iter().all(|(heard, _)| *heard == wholes[0].0)
        && wholes.iter().any(|(_, opening)| *opening != wholes[0].1);
    let heard_bytes: usize = wholes.iter().map(|(heard, _)| heard.len()).sum();
    !is_stuck && wholes.len() > 4 * in_parts && 2 * heard_bytes > said_bytes
}

/// `None` if any turn lacks its text. A line for each keeps speakers' labels at the starts of lines.
fn in_order<'a>(turns: impl Iterator<Item = Option<&'a Content>>) -> Option<Content> {
    let mut texts = turns.map(|turn| Some(turn?.text())).collect::<Option<Vec<_>>>()?;
    texts.retain(|text| !text.is_empty());
    Some(texts.join("\n").into())
}
