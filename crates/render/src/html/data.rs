//! The recordings as the page's script reads them, worst first.
//!
//! A small index sorts and filters them. Their texts stand in batches that the script unpacks only
//! when it shows or searches them, so a page opens as fast for 100,000 recordings as for 100.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use asrmark_summary::{Details, Item, Report};
use asrmark_text::compare::BothRules;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use serde::Serialize;

use super::texts::{Source, Texts};
use crate::content::{counts, lost_unit, metric};
use crate::evidence::tag_key;
use crate::figures::tag_value;

const MOST_IN_BATCH: usize = 250;
/// A batch has about this much of the engines' text at most, so that one call opens without the rest.
const BYTES_IN_BATCH: usize = 1 << 20;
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
    /// What dropped passages are counted in.
    lost_unit: &'static str,
    language: Option<&'a str>,
    ids: Vec<&'a str>,
    seconds: Vec<Option<f32>>,
    untranscribed: Vec<usize>,
    tags: Vec<Tag>,
    engines: Vec<EngineIndex>,
}

#[derive(Serialize)]
struct Tag {
    name: String,
    /// As they stand in an address, where no value is empty.
    values: Vec<String>,
    /// What to call no value.
    none: String,
    /// For each recording, the index of its value.
    of: Vec<usize>,
}

/// `errors` and `length` have an entry for each recording; the rest list recordings.
#[derive(Serialize)]
struct EngineIndex {
    name: String,
    errors: Vec<u64>,
    length: Vec<u64>,
    missing: Vec<usize>,
    failed: Vec<usize>,
    invented: Vec<usize>,
    looped: Vec<usize>,
    dropped: Vec<usize>,
}

pub fn index(Report { summary, details }: &Report, order: &[usize]) -> serde_json::Result<String> {
    let items: Vec<&Item> =
        order.iter().map(|&recording| &details.transcripts.items[recording]).collect();
    let tags: BTreeSet<&String> = items.iter().flat_map(|item| item.tags.keys()).collect();
    let index = Index {
        batch_size: batch_size(details),
        metric: metric(summary),
        lost_unit: lost_unit(summary),
        language: details.rules.main().language(),
        ids: items.iter().map(|item| item.id.as_str()).collect(),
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
            values.push(value.clone());
            values.len() - 1
        })
    };
    let of = items
        .iter()
        .map(|item| number(item.tags.get(name).map(tag_key).unwrap_or_default()))
        .collect();
    Tag { name: name.into(), values, none: tag_value(name, &serde_json::Value::Null), of }
}

fn engine_index(details: &Details, engine: usize, order: &[usize]) -> EngineIndex {
    let (system, scores) = (&details.transcripts.systems[engine], &details.scores[engine]);
    let counts =
        || order.iter().map(|&recording| counts(details, engine, recording).unwrap_or_default());
    let those =
        |is: &dyn Fn(usize) -> bool| (0..order.len()).filter(|&place| is(order[place])).collect();
    let failed = details.failures.iter().filter(|failure| failure.engine == system.name);
    let failed = BTreeSet::from_iter(failed.map(|failure| &failure.recording));
    EngineIndex {
        name: system.name.clone(),
        errors: counts().map(|counts| counts.errors()).collect(),
        length: counts().map(|counts| counts.reference).collect(),
        missing: those(&|recording| system.texts[recording].is_none()),
        failed: those(&|recording| failed.contains(&details.transcripts.items[recording].id)),
        invented: those(&|recording| scores[recording].invented),
        looped: those(&|recording| scores[recording].looped),
        dropped: those(&|recording| scores[recording].dropped.words > 0),
    }
}

fn batch_size(Details { transcripts, .. }: &Details) -> usize {
    let texts = transcripts.systems.iter().flat_map(|system| system.texts.iter().flatten());
    let each = texts.map(String::len).sum::<usize>() / transcripts.items.len().max(1);
    (BYTES_IN_BATCH / each.max(1)).clamp(1, MOST_IN_BATCH)
}

pub fn batches(details: &Details, order: &[usize]) -> std::io::Result<Vec<Packed>> {
    let rules = BothRules::from(details.rules.clone());
    let source = Source::new(details, &rules);
    let pack = |(number, batch): (usize, &[usize])| {
        let texts: Vec<Texts> =
            batch.par_iter().map(|&recording| source.texts(recording)).collect();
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
    order.par_chunks(batch_size(details)).enumerate().map(pack).collect()
}

/// With no `<` left, no text can end the element or open a comment in it.
fn inside_script(json: String) -> String {
    json.replace('<', "\\u003c")
}
