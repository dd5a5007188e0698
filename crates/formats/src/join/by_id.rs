//! Pairing rows by their ids.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::System;
use crate::file_names::is_audio;
use crate::keyed::repeated_id;
use crate::notes::Notes;
use crate::transcript::TranscriptFile;
use crate::{Error, Result, Utterance, excerpt};

/// A form of an id that pairs are joined by.
type Key = fn(&str) -> Cow<'_, str>;

/// The references' places, by id.
pub(super) struct Index<'a> {
    reference: &'a TranscriptFile,
    exact: HashMap<Cow<'a, str>, usize>,
}

impl<'a> Index<'a> {
    pub(super) fn new(reference: &'a TranscriptFile) -> Result<Self> {
        Ok(Self { reference, exact: places(reference, as_written)? })
    }

    pub(super) fn join(&self, hypothesis: TranscriptFile, notes: &mut Notes) -> Result<System> {
        let references = &self.reference.utterances;
        if hypothesis.utterances.iter().map(|row| &row.id).eq(references.iter().map(|row| &row.id))
        {
            return Ok(System::in_order(hypothesis));
        }
        places(&hypothesis, as_written)?;
        let mut found: Vec<_> = hypothesis
            .utterances
            .iter()
            .map(|row| self.exact.get(row.id.as_str()).copied())
            .collect();
        if found.contains(&None) && (self.reference.format.is_nist() || hypothesis.format.is_nist())
        {
            found = self.find_by(&hypothesis, without_case).unwrap_or(found);
        }
        if found.iter().all(Option::is_none) {
            let (its_first, first) = (&references[0].id, &hypothesis.utterances[0].id);
            found = (self.find_by(&hypothesis, recording_name))
                .ok_or_else(|| no_ids_in_common(self.reference, its_first, &hypothesis, first))?;
            notes.add(
                &hypothesis.path,
                "its ids were joined by file name, without folders and audio extensions",
            );
        }
        let mut system =
            System { hypotheses: vec![None; self.reference.utterances.len()], extra: Vec::new() };
        for (Utterance { id, content, .. }, place) in hypothesis.utterances.into_iter().zip(found) {
            match place {
                Some(place) => system.hypotheses[place] = content,
                None => system.extra.push(id),
            }
        }
        Ok(system)
    }

    /// Joins by a looser form of the ids, if it keeps each file's ids apart and finds any pair.
    fn find_by(&self, hypothesis: &TranscriptFile, key: Key) -> Option<Vec<Option<usize>>> {
        let references = places(self.reference, key).ok()?;
        places(hypothesis, key).ok()?;
        let found: Vec<_> = hypothesis
            .utterances
            .iter()
            .map(|row| references.get(key(&row.id).as_ref()).copied())
            .collect();
        found.iter().any(Option::is_some).then_some(found)
    }
}

fn places(transcript: &TranscriptFile, key: Key) -> Result<HashMap<Cow<'_, str>, usize>> {
    let rows = &transcript.utterances;
    let mut places = HashMap::with_capacity(rows.len());
    for (place, row) in rows.iter().enumerate() {
        if let Some(first) = places.insert(key(&row.id), place) {
            return Err(repeated_id(&transcript.path, &row.id, rows[first].line, row.line));
        }
    }
    Ok(places)
}

fn as_written(id: &str) -> Cow<'_, str> {
    id.into()
}

fn without_case(id: &str) -> Cow<'_, str> {
    id.to_lowercase().into()
}

/// `a1` for `audio/a1.wav`.
fn recording_name(id: &str) -> Cow<'_, str> {
    let name = id.rsplit(['/', '\\']).next().unwrap_or(id);
    let audio = name.rsplit_once('.').filter(|_| is_audio(name.as_ref()));
    audio.map_or(name, |(stem, _)| stem).into()
}

pub(super) fn no_ids_in_common(
    reference: &TranscriptFile,
    its_first: &str,
    hypothesis: &TranscriptFile,
    first: &str,
) -> Error {
    let message = format!(
        "no ids in common with {}: this file, read as {}, starts with the id {}, and that one, read \
         as {}, with {}. Check that they are of the same recordings, and --format (in a table, --id-column)",
        reference.path.display(),
        hypothesis.format,
        excerpt(first),
        reference.format,
        excerpt(its_first)
    );
    hypothesis.error(0, message)
}
