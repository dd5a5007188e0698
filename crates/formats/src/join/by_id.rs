//! Pairing rows by their ids.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::System;
use super::ids::{bare, bare_name, composed, recording_name, without_case};
use crate::keyed::repeated_id;
use crate::notes::Notes;
use crate::transcript::TranscriptFile;
use crate::{Error, Result, Utterance, excerpt};

/// A form of an id that pairs are joined by.
type Key = fn(&str) -> Cow<'_, str>;

/// The references' places, by id.
pub(super) struct Index<'a> {
    reference: &'a TranscriptFile,
    exact: HashMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    pub(super) fn new(reference: &'a TranscriptFile) -> Result<Self> {
        Ok(Self { reference, exact: places(reference)? })
    }

    pub(super) fn join(&self, hypothesis: TranscriptFile, notes: &mut Notes) -> Result<System> {
        let references = &self.reference.utterances;
        if hypothesis.utterances.iter().map(|row| &row.id).eq(references.iter().map(|row| &row.id))
        {
            return Ok(System::in_order(hypothesis));
        }
        places(&hypothesis)?;
        let exact = |row: &Utterance| self.exact.get(row.id.as_str()).copied();
        let mut found: Vec<_> = hypothesis.utterances.iter().map(exact).collect();
        self.find_more(&hypothesis, [composed, composed], &mut found);
        if self.reference.format.is_nist() || hypothesis.format.is_nist() {
            self.find_more(&hypothesis, [without_case, without_case], &mut found);
        }
        // One side stays whole, since `a.en` and `a.ru` are not the same text.
        let mut is_by_name = self.find_more(&hypothesis, [composed, bare], &mut found)
            | self.find_more(&hypothesis, [bare, composed], &mut found);
        if found.iter().all(Option::is_none) {
            let name: Key = recording_name;
            for keys in [[name, name], [name, bare_name], [bare_name, name]] {
                is_by_name |= self.find_more(&hypothesis, keys, &mut found);
            }
        }
        if found.iter().all(Option::is_none) {
            let (its_first, first) = (&references[0].id, &hypothesis.utterances[0].id);
            return Err(no_ids_in_common(self.reference, its_first, &hypothesis, first));
        }
        if is_by_name {
            let note =
                "its ids were joined by file name, without folders, audio extensions or languages";
            notes.add(&hypothesis.path, note);
        }
        let mut system =
            System { hypotheses: vec![None; self.reference.utterances.len()], ..System::default() };
        for (Utterance { id, line, content, .. }, place) in
            hypothesis.utterances.into_iter().zip(found)
        {
            match place {
                Some(place) => system.hypotheses[place] = content,
                None => system.add_extra(id, line),
            }
        }
        Ok(system)
    }

    /// Pairs rows that are left by a looser form of each side's ids, where only one row on each
    /// side has that form. Returns whether it paired any.
    fn find_more(
        &self,
        hypothesis: &TranscriptFile,
        [ours, theirs]: [Key; 2],
        found: &mut [Option<usize>],
    ) -> bool {
        let paired = found.iter().flatten().count();
        if paired == found.len().min(self.reference.utterances.len()) {
            return false;
        }
        let mut is_taken = vec![false; self.reference.utterances.len()];
        found.iter().flatten().for_each(|&place| is_taken[place] = true);
        let references = lone_places(self.reference, ours);
        for (key, row) in lone_places(hypothesis, theirs) {
            let place = references.get(&key).copied().flatten().filter(|&place| !is_taken[place]);
            if let Some(row) = row {
                found[row] = found[row].or(place);
            }
        }
        found.iter().flatten().count() > paired
    }
}

/// The place of each key, or `None` where several rows have it.
fn lone_places(transcript: &TranscriptFile, key: Key) -> HashMap<Cow<'_, str>, Option<usize>> {
    let mut places = HashMap::with_capacity(transcript.utterances.len());
    for (place, row) in transcript.utterances.iter().enumerate() {
        places.entry(key(&row.id)).and_modify(|only| *only = None).or_insert(Some(place));
    }
    places
}

fn places(transcript: &TranscriptFile) -> Result<HashMap<&str, usize>> {
    let rows = &transcript.utterances;
    let mut places = HashMap::with_capacity(rows.len());
    for (place, row) in rows.iter().enumerate() {
        if let Some(first) = places.insert(row.id.as_str(), place) {
            return Err(repeated_id(&transcript.path, &row.id, rows[first].line, row.line));
        }
    }
    Ok(places)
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
