//! Which tags split the corpus, and into which parts.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use asrmark_types::CALL_TAG;
use serde_json::Value;

use super::groups::Copies;
use crate::*;

pub use asrmark_text::languages::LANGUAGE_TAG as LANGUAGE;
pub use asrmark_types::CORPUS_TAG as CORPUS;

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

/// The language and the corpus where there are several, and the tags asked for or else those with a few values.
pub fn choose(items: &[Item], asked: &[String]) -> Result<Vec<String>, Error> {
    let mut tags = asked_or_few(items, asked)?;
    if !tags.iter().any(|tag| tag == LANGUAGE) && has_several_languages(items) {
        tags.push(LANGUAGE.into());
    }
    if !tags.iter().any(|tag| tag == CORPUS) && items.first().is_some_and(|item| item.in_suite) {
        tags.push(CORPUS.into());
    }
    Ok(tags)
}

fn asked_or_few(items: &[Item], asked: &[String]) -> Result<Vec<String>, Error> {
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
    seen.retain(|tag, _| {
        !copies.are_named_by(tag) && !["cut_from", "cut_start_s", CALL_TAG].contains(tag)
    });
    seen.retain(|_, (tagged, values)| {
        let parts = values.len() + usize::from(*tagged < items.len());
        (2..=MOST_VALUES_UNASKED).contains(&parts) && parts < items.len()
    });
    Ok(seen.into_keys().map(Into::into).collect())
}

/// The indices of each corpus's items; outside a suite, of all.
pub fn by_corpus(items: &[Item]) -> Vec<Vec<usize>> {
    match items.first().and_then(Item::corpus) {
        Some(_) => split(CORPUS, items).into_iter().map(|(_, indices)| indices).collect(),
        None => vec![(0..items.len()).collect()],
    }
}

/// Whether the recordings that have words are in more than one language.
pub fn has_several_languages(items: &[Item]) -> bool {
    let spoken = items.iter().filter(|item| !item.text.trim().is_empty());
    let mut languages = spoken.map(|item| item.tags.get(LANGUAGE).and_then(label));
    languages.next().is_some_and(|first| languages.any(|other| other != first))
}

/// Each of a tag's values with its items' indices: numbers in rising order, then text, then `null`.
pub fn split<'a>(tag: &str, items: &'a [Item]) -> Vec<(&'a Value, Vec<usize>)> {
    let mut parts: BTreeMap<_, (&Value, Vec<usize>)> = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        let value = item.tags.get(tag).filter(|value| label(value).is_some());
        let value = value.unwrap_or(&Value::Null);
        parts.entry(label(value)).or_insert_with(|| (value, Vec::new())).1.push(index);
    }
    let place = |value: &Value| match label(value) {
        None => f64::INFINITY,
        Some(text) => {
            text.parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(f64::MAX)
        }
    };
    let mut parts = Vec::from_iter(parts.into_values());
    parts.sort_by(|a, b| place(a.0).total_cmp(&place(b.0)));
    parts
}
