//! Withholds every string of a summary that is not known to be harmless.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Names, numbered};
use crate::{Item, Summary};

const WITHHELD: &str = "[withheld]";

/// Fields that asrmark words from figures and its own vocabulary alone.
const PUBLIC_FIELDS: [&str; 12] = [
    "rules",
    "sha256",
    "references_sha256",
    "method",
    "grouped_by",
    "asrmark_versions",
    "started_at",
    "cpu",
    "os",
    "gpus",
    "failed_because",
    "unnamed_because",
];

pub(super) struct Sieve<'a> {
    names: &'a Names,
    recordings: HashMap<&'a str, usize>,
    schema: Vocabulary,
}

/// What the summary's schema declares.
#[derive(Default)]
struct Vocabulary {
    fields: HashSet<String>,
    /// Each field that is an enum, with each of its words.
    words: HashSet<(String, String)>,
}

impl<'a> Sieve<'a> {
    pub fn new(names: &'a Names, items: &'a [Item]) -> Self {
        let settings = schemars::generate::SchemaSettings::default().for_serialize();
        let generator = settings.with(|it| it.inline_subschemas = true).into_generator();
        let mut schema = Vocabulary::default();
        schema.learn("", generator.into_root_schema_for::<Summary>().as_value());
        let recordings = items.iter().zip(0..).map(|(item, index)| (&*item.id, index)).collect();
        Self { names, recordings, schema }
    }

    pub fn sift(&self, field: &str, value: &mut Value) {
        match value {
            // A tag's value may be a telephone number.
            Value::Number(_) if field == "value" => *value = Value::Null,
            Value::String(text) => *text = self.public(field, text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.sift(field, item)),
            Value::Object(fields) => {
                // The keys of a map are data too.
                fields.retain(|name, _| self.schema.fields.contains(name));
                fields.iter_mut().for_each(|(name, value)| self.sift(name, value));
            }
            _ => {}
        }
    }

    fn public(&self, field: &str, text: &str) -> String {
        let is_code = |code: &str| code.parse::<asrmark_types::Language>().is_ok();
        if PUBLIC_FIELDS.contains(&field)
            || (field == "language" && text.split(',').all(is_code))
            || self.schema.words.contains(&(field.into(), text.into()))
        {
            return text.to_owned();
        }
        let recording = || self.recordings.get(text).map(|&index| numbered(index));
        self.names.get(text).cloned().or_else(recording).unwrap_or_else(|| WITHHELD.into())
    }
}

impl Vocabulary {
    fn learn(&mut self, field: &str, schema: &Value) {
        for part in schema.as_array().into_iter().flatten() {
            self.learn(field, part);
        }
        for (keyword, part) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), part) {
                ("properties", Value::Object(properties)) => {
                    self.fields.extend(properties.keys().cloned());
                    properties.iter().for_each(|(name, schema)| self.learn(name, schema));
                }
                ("enum" | "const", words) => {
                    let words = words.as_array().map_or(std::slice::from_ref(words), Vec::as_slice);
                    let words = words.iter().filter_map(Value::as_str);
                    self.words.extend(words.map(|word| (field.to_owned(), word.to_owned())));
                }
                _ => self.learn(field, part),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_in_a_field_that_nobody_thought_of_is_withheld() {
        let names = Names::from([("opus".into(), "A".into())]);
        let items = [Item { id: "call-ann".into(), ..Item::default() }];
        let mut fields = json!({"codec": "opus", "winner": "opus", "ids": ["call-ann", "other"],
            "notes": ["opus lost"], "value": 5551234, "errors": 3, "options": {"call-ann": 1}});
        Sieve::new(&names, &items).sift("", &mut fields);
        let left = json!({"codec": "opus", "winner": "A", "ids": ["#1", WITHHELD],
            "notes": [WITHHELD], "value": null, "errors": 3, "options": {}});
        assert_eq!(fields, left);
    }
}
