//! JSON Schemas, made from the types that read and write the files.

use schemars::{JsonSchema, generate, schema_for};
use serde_json::Value;

#[derive(Debug, Clone, clap::Args)]
pub struct SchemaSettings {
    pub document: Document,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Document {
    /// corpus.json
    Corpus,
    /// One line of raw.jsonl
    Journal,
    /// summary.json
    Summary,
    /// What `compare --json` prints
    Comparison,
}

pub fn schema(document: Document) -> Value {
    match document {
        Document::Corpus => schema_for!(asrmark_corpus::Corpus).to_value(),
        Document::Journal => schema_for!(asrmark_journal::Record).to_value(),
        Document::Summary => as_written::<asrmark_summary::Summary>(),
        Document::Comparison => as_written::<asrmark_summary::Comparison>(),
    }
}

/// For a document that is only written, so that every field that is always there is required.
fn as_written<T: JsonSchema>() -> Value {
    generate::SchemaSettings::default()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}
