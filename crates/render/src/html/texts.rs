//! One recording's texts, diffs and counted places, as the page's script reads them.

use std::collections::{BTreeMap, HashMap};

use asrmark_summary::places::{Finder, Kind, Paragraphs, Place};
use asrmark_summary::{Details, IncidentKind, RecordingScore};
use asrmark_text::compare::{BothRules, Edit, EditKind};
use serde::Serialize;

use crate::figures::time;

#[derive(Serialize)]
pub struct Texts<'a> {
    /// `None` if it is not transcribed.
    reference: Option<Text<'a>>,
    /// By engine.
    results: Vec<Heard<'a>>,
    /// Each one's start in seconds, and its speaker if that is a new one.
    #[serde(skip_serializing_if = "Option::is_none")]
    paragraphs: Option<Vec<(Option<f32>, Option<&'a str>)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speakers: Option<super::speakers::Speakers>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Text<'a> {
    Whole(&'a str),
    Paragraphs(Vec<&'a str>),
}

#[derive(Serialize)]
struct Heard<'a> {
    /// `None` where there is no result.
    text: Option<Text<'a>>,
    diff: Vec<DiffPart>,
    time: Option<String>,
    /// The edit with which each paragraph starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    cuts: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<PlaceData>,
    /// By finding, what it adds to the report's count, where that is not the number of its places.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    amounts: BTreeMap<&'static str, u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incidents: Vec<Incident<'a>>,
}

/// What happened in a call, as the name of its finding, and the error or text that came with it.
type Incident<'a> = (&'static str, &'a str);

/// In a right part, each edit is what stands between two single spaces.
#[derive(Serialize)]
#[serde(untagged)]
enum DiffPart {
    Right(String),
    Wrong(String, String),
}

/// Its kind, its first edit and the one after its last; then what was said and written.
#[derive(Serialize)]
#[serde(untagged)]
enum PlaceData {
    Plain(Kind, usize, usize),
    Worded(Kind, usize, usize, String, Option<String>),
}

pub struct Source<'a> {
    details: &'a Details,
    finder: Finder<'a>,
    /// By engine and recording.
    incidents: HashMap<(&'a str, &'a str), Vec<Incident<'a>>>,
}

impl<'a> Source<'a> {
    pub fn new(details: &'a Details, rules: &'a BothRules) -> Self {
        let mut incidents = HashMap::<_, Vec<_>>::new();
        for it in &details.failures {
            incidents
                .entry((&*it.engine, &*it.recording))
                .or_default()
                .push(("failures", &*it.error));
        }
        for it in &details.incidents {
            incidents.entry((&*it.engine, &*it.recording)).or_default().push(match &it.kind {
                IncidentKind::ChangedText(text) => ("changed", text),
                IncidentKind::MissedTurn => ("missed-turns", ""),
                IncidentKind::CutOff => ("cut-offs", ""),
            });
        }
        Self { details, finder: Finder::new(details, rules), incidents }
    }

    pub fn texts(&self, recording: usize) -> Texts<'a> {
        let Details { transcripts, scores, .. } = self.details;
        let item = &transcripts.items[recording];
        let mut paragraphs = Paragraphs::of(self.details, recording);
        let results = transcripts.systems.iter().enumerate().map(|(engine, system)| {
            let (edits, places) = self.finder.find(engine, recording);
            let cuts = paragraphs.as_mut().map(|paragraphs| paragraphs.cut(engine, &edits));
            let (text, score) = (system.texts[recording].as_deref(), &scores[engine][recording]);
            let incidents = self.incidents.get(&(&*system.name, &*item.id));
            Heard {
                text: text.map(|text| cut(text, cuts.as_ref().map(|cuts| &cuts.bytes[..]))),
                time: score.time_ms.map(time),
                cuts: cuts.map(|cuts| cuts.edits),
                places: places.into_iter().map(place).collect(),
                amounts: amounts(score, &edits),
                incidents: incidents.cloned().unwrap_or_default(),
                diff: parts(edits),
            }
        });
        let results = results.collect();
        let bytes = paragraphs.as_ref().map(|paragraphs| &paragraphs.bytes[..]);
        Texts {
            reference: (!item.untranscribed).then(|| cut(&item.text, bytes)),
            results,
            paragraphs: paragraphs.map(|paragraphs| {
                let all = paragraphs.all.into_iter();
                all.map(|it| (it.start_s.map(|seconds| seconds as f32), it.speaker)).collect()
            }),
            speakers: super::speakers::of(transcripts, recording),
        }
    }
}

fn cut<'a>(text: &'a str, starts: Option<&[usize]>) -> Text<'a> {
    let Some(starts) = starts else { return Text::Whole(text) };
    let ends = starts[1..].iter().copied().chain([text.len()]);
    Text::Paragraphs(starts.iter().zip(ends).map(|(&start, end)| text[start..end].trim()).collect())
}

fn place(Place { kind, edits, said, wrote }: Place) -> PlaceData {
    match said {
        Some(said) => PlaceData::Worded(kind, edits.start, edits.end, said, wrote),
        None => PlaceData::Plain(kind, edits.start, edits.end),
    }
}

fn amounts(score: &RecordingScore, edits: &[Edit]) -> BTreeMap<&'static str, u64> {
    let inserted = score.words.map_or(0, |counts| counts.insertions);
    let lost = [("dropped", score.dropped.words), ("cut-ends", score.dropped.at_end)];
    let mut amounts = BTreeMap::from_iter(lost.map(|(name, words)| (name, words.into())));
    amounts.retain(|_, words| *words > 0);
    amounts.extend(score.looped.then_some(("loops", inserted)));
    amounts.extend(score.invented.then_some(("invented", inserted)));
    // The diff is of one text's words. Characters may be what counts, or all of a load's turns.
    if let Some(counts) = score.ranking().filter(|_| !score.ranked_by.is_further()) {
        let shown = |kind| edits.iter().filter(|edit| edit.kind == kind).count() as u64;
        let kinds = [
            ("substitutions", counts.substitutions, EditKind::Substitute),
            ("deletions", counts.deletions, EditKind::Delete),
            ("insertions", counts.insertions, EditKind::Insert),
        ];
        if kinds.iter().any(|&(_, count, kind)| count != shown(kind)) {
            amounts.extend(kinds.map(|(name, count, _)| (name, count)));
        }
    }
    amounts
}

fn parts(edits: Vec<Edit>) -> Vec<DiffPart> {
    let mut parts = Vec::new();
    for edit in edits {
        match (edit.kind, parts.last_mut()) {
            (EditKind::Equal, Some(DiffPart::Right(words))) => words.extend([" ", &edit.reference]),
            (EditKind::Equal, _) => parts.push(DiffPart::Right(edit.reference)),
            _ => parts.push(DiffPart::Wrong(edit.reference, edit.hypothesis)),
        }
    }
    parts
}
