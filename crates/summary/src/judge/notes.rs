//! What the texts alone show that a reader should know.

use super::units::Units;
use crate::*;
use asrmark_types::message::{count, short_list};

pub fn on_texts(units: &Units, transcripts: &Transcripts) -> Vec<String> {
    let mut notes = Vec::from_iter(on_excluded(&transcripts.excluded));
    if units.is_mostly_unspaced {
        notes.push("This script does not mark words with spaces, so CER ranks.".into());
    } else if units.are_mixed() {
        notes.push(format!(
            "In {}, the script does not mark words with spaces, so each character counts as a word.",
            count(units.unspaced, "recording")
        ));
    }
    for (index, system) in transcripts.systems.iter().enumerate() {
        let answered = system.texts.iter().flatten().any(|text| !text.trim().is_empty());
        let twin = transcripts.systems[..index].iter().find(|other| other.texts == system.texts);
        if let Some(twin) = twin.filter(|_| answered) {
            notes.push(format!(
                "{} and {} gave identical transcripts for every recording: they are probably the \
                 same model, which was not swapped.",
                twin.name, system.name
            ));
        }
        if !system.extra.is_empty() {
            notes.push(format!(
                "{} has {} with no reference, left unscored: {}.",
                system.name,
                count(system.extra.len(), "extra transcript"),
                short_list(&system.extra)
            ));
        }
    }
    notes
}

pub fn on_excluded(ids: &[String]) -> Option<String> {
    let recordings = count(ids.len(), "recording");
    (!ids.is_empty()).then(|| format!("Every figure leaves out {recordings}: {}.", short_list(ids)))
}
