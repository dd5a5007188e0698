//! The recordings as the page's script reads them, worst first.
//!
//! A small index sorts and filters them. Their texts stand in batches that the script unpacks only
//! when it shows or searches them, so a page opens as fast for 100,000 recordings as for 100.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use asrmark_summary::{Details, Item, Report};
use asrmark_text::compare::{Edit, EditKind};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use serde::Serialize;

use crate::clean::clean_line;
use crate::content::{counts, metric};
use crate::figures::{tag_value, time};

const BATCH: usize = 250;
/// A first batch up to this size stays plain JSON, which the script draws before the page has loaded.
const PLAIN_BYTES: usize = 2 << 20;

/// The contents of a `<script>` element that is data, and its `type`.
pub struct Packed {
    pub media_type: &'static str,
    pub text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Index<'a> {
    batch_size: usize,
    metric: &'static str,
    language: Option<&'a str>,
    ids: Vec<std::borrow::Cow<'a, str>>,
    seconds: Vec<Option<f32>>,
    untranscribed: Vec<usize>,
    tags: Vec<Tag>,
    engines: Vec<EngineIndex>,
}

#[derive(Serialize)]
struct Tag {
    name: String,
    values: Vec<String>,
    /// For each recording, the index of its value.
    of: Vec<Option<usize>>,
}

/// `errors` and `length` have an entry for each recording; the rest list recordings.
#[derive(Serialize)]
struct EngineIndex {
    name: String,
    errors: Vec<u64>,
    length: Vec<u64>,
    missing: Vec<usize>,
    invented: Vec<usize>,
    looped: Vec<usize>,
    dropped: Vec<usize>,
}

#[derive(Serialize)]
struct Texts<'a> {
    /// `None` if it is not transcribed.
    reference: Option<&'a str>,
    /// By engine.
    results: Vec<Option<Heard<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speakers: Option<super::speakers::Speakers>,
}

#[derive(Serialize)]
struct Heard<'a> {
    text: &'a str,
    diff: Vec<DiffPart>,
    time: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum DiffPart {
    Right(String),
    Wrong(String, String),
}

pub fn index(Report { summary, details }: &Report, order: &[usize]) -> serde_json::Result<String> {
    let items: Vec<&Item> =
        order.iter().map(|&recording| &details.transcripts.items[recording]).collect();
    let tags: BTreeSet<&String> = items.iter().flat_map(|item| item.tags.keys()).collect();
    let index = Index {
        batch_size: BATCH,
        metric: metric(summary),
        language: details.rules.main().language(),
        ids: items.iter().map(|item| clean_line(&item.id)).collect(),
        seconds: items.iter().map(|item| item.duration_s.map(|seconds| seconds as f32)).collect(),
        untranscribed: (0..items.len()).filter(|&place| items[place].untranscribed).collect(),
        tags: tags.into_iter().map(|name| tag(name, &items)).collect(),
        engines: (0..summary.engines.len())
            .map(|engine| engine_index(details, engine, order))
            .collect(),
    };
    serde_json::to_string(&index).map(inside_script)
}

fn tag(name: &str, items: &[&Item]) -> Tag {
    let mut numbers = BTreeMap::new();
    let mut values = Vec::new();
    let mut number = |value: String| {
        *numbers.entry(value).or_insert_with_key(|value| {
            values.push(clean_line(value).into_owned());
            values.len() - 1
        })
    };
    let of = items
        .iter()
        .map(|item| item.tags.get(name).map(|value| number(tag_value(name, value))))
        .collect();
    Tag { name: clean_line(name).into_owned(), values, of }
}

fn engine_index(details: &Details, engine: usize, order: &[usize]) -> EngineIndex {
    let (system, scores) = (&details.transcripts.systems[engine], &details.scores[engine]);
    let counts =
        || order.iter().map(|&recording| counts(details, engine, recording).unwrap_or_default());
    let those =
        |is: &dyn Fn(usize) -> bool| (0..order.len()).filter(|&place| is(order[place])).collect();
    EngineIndex {
        name: clean_line(&system.name).into_owned(),
        errors: counts().map(|counts| counts.errors()).collect(),
        length: counts().map(|counts| counts.reference).collect(),
        missing: those(&|recording| system.texts[recording].is_none()),
        invented: those(&|recording| scores[recording].invented),
        looped: those(&|recording| scores[recording].looped),
        dropped: those(&|recording| scores[recording].dropped.words > 0),
    }
}

pub fn batches(details: &Details, order: &[usize]) -> std::io::Result<Vec<Packed>> {
    let pack = |(number, batch): (usize, &[usize])| {
        let texts: Vec<Texts> =
            batch.par_iter().map(|&recording| texts(details, recording)).collect();
        let json = serde_json::to_string(&texts)?;
        if number == 0 && json.len() <= PLAIN_BYTES {
            return Ok(Packed { media_type: "application/json", text: inside_script(json) });
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(json.as_bytes())?;
        Ok(Packed {
            media_type: "application/gzip",
            text: BASE64_STANDARD.encode(encoder.finish()?),
        })
    };
    order.par_chunks(BATCH).enumerate().map(pack).collect()
}

fn texts(details: &Details, recording: usize) -> Texts<'_> {
    let results = details.transcripts.systems.iter().enumerate().map(|(engine, system)| {
        Some(Heard {
            text: system.texts[recording].as_deref()?,
            diff: parts(details.diff(engine, recording)),
            time: details.scores[engine][recording].time_ms.map(time),
        })
    });
    let speakers = super::speakers::of(&details.transcripts, recording);
    let item = &details.transcripts.items[recording];
    let reference = (!item.untranscribed).then_some(item.text.as_str());
    Texts { reference, results: results.collect(), speakers }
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

/// With no `<` left, no text can end the element or open a comment in it.
fn inside_script(json: String) -> String {
    json.replace('<', "\\u003c")
}
