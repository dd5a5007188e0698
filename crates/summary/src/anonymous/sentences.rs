//! The cautions of an anonymised report. None is copied: each is worded afresh here.

use asrmark_types::message::count;

use super::Names;
use crate::*;

pub(super) const ANONYMISED: &str = "This report is anonymised. Letters stand for engines in the \
    order of the ranking, and numbers for recordings.";

/// A phrase by which a note is known, and what outsiders are told of it. `{}` is the engine with
/// whose name the note starts.
const PUBLIC_NOTES: &[(&str, &str)] = &[
    (
        "no number rules",
        "A number in words against one in digits is an error here, which may be much of the errors.",
    ),
    (
        "others are not transcribed",
        "Errors are counted only on the recordings that are transcribed.",
    ),
    ("each character counts", "In scripts with no spaces, each character counts as a word."),
    ("is preliminary", "This run is preliminary: its figures enter no ranking."),
    ("speech is synthetic", "The speech is synthetic, so this is no comparison on live speech."),
    ("so CER ranks", "This script does not mark words with spaces, so CER ranks."),
    ("Not every shard", "Not every shard is here."),
    (
        "unlike hardware",
        "Times come from unlike hardware, so they do not compare the engines alone.",
    ),
    ("corrected ones", "The references were corrected after the run."),
    ("Every figure leaves out", "Every figure leaves out some of the corpus's recordings."),
    ("identical transcripts", "{} and another engine gave identical transcripts."),
    ("times include load", "The times of {} include loading its model."),
    ("had no warm-up", "The times of {} include its first, cold call."),
    ("does not hold", "{} does not hold this many calls: some of its turns failed."),
    ("cut its caller off", "{} cut its caller off, so it is not called the fastest."),
    ("never ended", "{} never ended some turns, so it is not called the fastest."),
    ("harness was the limit", "Audio was sent too late for some latencies to be the engine's."),
];

pub(super) fn notes(full: &Summary, names: &Names) -> Vec<String> {
    let public = |note: &String| {
        let (_, public) = PUBLIC_NOTES.iter().find(|(phrase, _)| note.contains(phrase))?;
        let subjects = names.iter().filter(|(name, _)| note.starts_with(&format!("{name} ")));
        let subject = subjects.max_by_key(|(name, _)| name.len()).map(|(_, shown)| shown);
        Some(public.replace("{}", subject.map_or("an engine", String::as_str)))
    };
    let mut notes: Vec<String> = full.notes.iter().filter_map(public).collect();
    let withheld = full.notes.len() - notes.len();
    if withheld > 0 {
        notes.push(format!("The full report has {} more.", count(withheld, "caution")));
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
