//! What the texts alone show that a reader should know.

use asrmark_text::languages::RulesByText;

use super::units::Units;
use crate::*;
use asrmark_types::message::{count, short_list};

pub fn on_texts(units: &Units, ranked_by: Metric, transcripts: &Transcripts) -> Vec<Note> {
    let mut notes = Vec::from_iter(on_excluded(&transcripts.excluded));
    if units.is_mostly_unspaced && ranked_by == Metric::Cer {
        notes.push(Note::public("This script does not mark words with spaces, so CER ranks."));
    } else if units.are_mixed() {
        let note = Note::from(format!(
            "In {}, the script does not mark words with spaces, so each character counts as a word.",
            count(units.unspaced, "recording")
        ));
        notes.push(
            note.for_outsiders("In scripts with no spaces, each character counts as a word."),
        );
    }
    notes.extend(on_twins(transcripts));
    for system in &transcripts.systems {
        if !system.extra.is_empty() {
            notes.push(Note::from(format!(
                "{} has {} with no reference, left unscored: {}.",
                system.name,
                count(system.extra.len(), "extra transcript"),
                short_list(&system.extra)
            )));
        }
    }
    notes
}

pub fn on_twins<'a>(Transcripts { systems, .. }: &'a Transcripts) -> impl Iterator<Item = Note> {
    systems.iter().enumerate().filter_map(|(index, system)| {
        system.texts.iter().flatten().find(|text| !text.trim().is_empty())?;
        // Two ways to label speakers may share one recogniser.
        let speakers = |system: &'a System| {
            let words = (0..system.texts.len()).flat_map(|at| system.words.of(at));
            words.filter_map(|word| word.speaker.as_deref())
        };
        let is_twin = |other: &&'a System| {
            other.texts == system.texts && speakers(other).eq(speakers(system))
        };
        let twin = systems[..index].iter().find(is_twin)?;
        let note = Note::from(format!(
            "{} and {} gave identical transcripts for every recording: they are probably the \
             same model, which was not swapped.",
            twin.name, system.name
        ));
        Some(
            note.about(&twin.name)
                .for_outsiders("{} and another engine gave identical transcripts."),
        )
    })
}

/// Names each engine of whose errors a tenth or more may be only numbers written another way.
pub fn on_numbers(
    rules: &RulesByText,
    transcripts: &Transcripts,
    scores: &[Vec<RecordingScore>],
) -> Option<Note> {
    let (mut engines, mut languages) = (Vec::new(), std::collections::BTreeSet::new());
    for (system, scores) in transcripts.systems.iter().zip(scores) {
        let spelt: u64 = scores.iter().map(|score| u64::from(score.number_errors)).sum();
        let all: u64 = scores.iter().filter_map(|score| Some(score.ranking()?.errors())).sum();
        if spelt > 0 && 10 * spelt >= all {
            engines.push(format!("{}% for {}", 100 * spelt / all, system.name));
            let places = (0..scores.len()).filter(|&at| scores[at].number_errors > 0);
            languages.extend(places.map(|at| rules.of(at).language()));
        }
    }
    let unnamed = "a language that was not recognised (name it with --language)";
    let languages: Vec<_> = languages.into_iter().map(|code| code.unwrap_or(unnamed)).collect();
    (!engines.is_empty()).then(|| {
        Note::from(format!(
            "There are no number rules for {}, so a number in words against one in digits is an \
             error. That may be much of the errors: up to {}.",
            short_list(&languages),
            short_list(&engines)
        ))
        .for_outsiders("A number in words against one in digits is an error here, which may be much of the errors.")
    })
}

pub fn on_excluded(ids: &[String]) -> Option<Note> {
    let recordings = count(ids.len(), "recording");
    (!ids.is_empty()).then(|| {
        Note::from(format!("Every figure leaves out {recordings}: {}.", short_list(ids)))
            .for_outsiders("Every figure leaves out some of the corpus's recordings.")
    })
}
