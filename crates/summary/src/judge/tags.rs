//! Rates by tag.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::groups::Copies;
use super::rates_on;
use crate::*;

/// A tag with more values than this makes a table that nobody asked for too long to read.
const MOST_VALUES_UNASKED: usize = 12;

/// A tag's value as text, in which 12 and 12.0 are alike; `None` where it says nothing.
pub fn label(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => None,
        Value::String(text) => (!text.is_empty()).then(|| text.into()),
        Value::Number(number) if number.is_f64() => Some(number.as_f64()?.to_string().into()),
        other => Some(other.to_string().into()),
    }
}

/// The tags asked for, or else those that split the recordings into a few parts.
pub fn choose(items: &[Item], asked: &[String]) -> Result<Vec<String>, Error> {
    let mut seen: BTreeMap<&str, (usize, BTreeSet<_>)> = BTreeMap::new();
    for (tag, value) in items.iter().flat_map(|item| &item.tags) {
        let (tagged, values) = seen.entry(tag).or_default();
        if let Some(label) = label(value) {
            *tagged += 1;
            if values.len() <= MOST_VALUES_UNASKED {
                values.insert(label);
            }
        }
    }
    if let Some(tag) = asked.iter().find(|tag| !seen.contains_key(tag.as_str())) {
        let known = seen.into_keys().map(Into::into).collect();
        return Err(Error::UnknownTag { tag: tag.clone(), known });
    }
    if !asked.is_empty() {
        return Ok(asked.to_vec());
    }
    // A tag that joins copies names what was said, not a condition.
    let copies = Copies::among(items);
    seen.retain(|tag, _| !copies.are_named_by(tag));
    seen.retain(|_, (tagged, values)| {
        let parts = values.len() + usize::from(*tagged < items.len());
        (2..=MOST_VALUES_UNASKED).contains(&parts) && parts < items.len()
    });
    Ok(seen.into_keys().map(Into::into).collect())
}

pub fn table(tag: String, transcripts: &Transcripts, scores: &[Vec<RecordingScore>]) -> TagTable {
    let mut parts: BTreeMap<_, (&Value, Vec<usize>)> = BTreeMap::new();
    for (index, item) in transcripts.items.iter().enumerate() {
        let value = item.tags.get(&tag).filter(|value| label(value).is_some());
        let value = value.unwrap_or(&Value::Null);
        parts.entry(label(value)).or_insert_with(|| (value, Vec::new())).1.push(index);
    }
    let mut values: Vec<_> = (parts.into_values())
        .map(|(value, indices)| TagRow {
            value: value.clone(),
            recordings: indices.len(),
            engines: rates_on(&indices, transcripts, scores),
        })
        .collect();
    let place = |row: &TagRow| match label(&row.value) {
        None => f64::INFINITY,
        Some(text) => {
            text.parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(f64::MAX)
        }
    };
    values.sort_by(|a, b| place(a).total_cmp(&place(b)));
    TagTable { tag, values }
}
