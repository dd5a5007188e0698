//! The cautions of an anonymised report. None of them holds the user's text.

use asrmark_types::message::count;

use super::Names;
use crate::*;

pub(super) const ANONYMISED: &str = "This report is anonymised. Letters stand for engines in the \
    order of the ranking, and numbers for recordings.";

pub(super) fn notes(full: &Summary, names: &Names) -> Vec<Note> {
    let public = |note: &Note| {
        let engine = note.engine.as_ref().and_then(|name| names.get(name));
        Some(note.for_outsiders?.replace("{}", engine.map_or("an engine", String::as_str)).into())
    };
    let mut notes: Vec<Note> = full.notes.iter().filter_map(public).collect();
    let withheld = full.notes.len() - notes.len();
    if withheld > 0 {
        notes.push(format!("The full report has {} more.", count(withheld, "caution")).into());
    }
    notes
}

pub(super) fn why_unranked(engine: &Engine, recordings: usize) -> Option<Unranked> {
    let gaps =
        || format!("no result for {} of {}", engine.missing.len(), count(recordings, "recording"));
    Some(match engine.unranked_because.as_ref()? {
        Unranked::Preliminary => Unranked::Preliminary,
        Unranked::Untranscribed => Unranked::Untranscribed,
        Unranked::Gaps(_) => Unranked::Gaps(gaps()),
        _ if engine.input_check == Some(InputCheck::Mismatch) => {
            Unranked::Fault("input mismatch: its model saw other audio".into())
        }
        _ => Unranked::Fault(match engine.lack(engine.ranked_by) {
            Some(lacking) => format!("it {lacking}"),
            None => "its results break a rule of the method".into(),
        }),
    })
}

pub(super) fn why_apart(other: &Summary, main: &Summary) -> String {
    let runs = other.run.as_ref().zip(main.run.as_ref());
    let differences = runs.map(|(other, main)| other.conditions.differences(&main.conditions));
    differences.filter(|all| !all.is_empty()).map_or("other audio".into(), |all| all.join("; "))
}
