//! JSON Schemas, made from the types that read and write the files.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};
use serde_json::Value;

pub fn corpus() -> Value {
    schema_for!(asrmark_corpus::Corpus).to_value()
}

pub fn journal() -> Value {
    schema_for!(asrmark_journal::Record).to_value()
}

pub fn summary() -> Value {
    as_written::<asrmark_summary::Summary>()
}

pub fn comparison() -> Value {
    as_written::<asrmark_summary::Comparison>()
}

/// For a document that is only written, so that every field that is always there is required.
fn as_written<T: JsonSchema>() -> Value {
    SchemaSettings::default()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}
