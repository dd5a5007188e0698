//! A recipe as it is written.

use std::collections::BTreeMap;
use std::path::Path;

use asrmark_formats::{Error, filled_lines};
use asrmark_text::rules::RuleSet;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecipeFile {
    pub name: Option<String>,
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normalize: Option<RuleSet>,
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    pub cross: bool,
    #[serde(default)]
    pub voices: Vec<String>,
    #[serde(default)]
    pub noises: Vec<String>,
    #[serde(default)]
    pub snr_db: Vec<Level>,
    pub phrases: Vec<PhraseEntry>,
    #[serde(default)]
    pub terms: BTreeMap<String, SpokenForms>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = r#"a level is a number of decibels without quotes, or "clean""#)]
pub enum Level {
    Decibels(f64),
    Clean(Clean),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Clean {
    #[serde(rename = "clean", alias = "Clean", alias = "CLEAN")]
    Word,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"a phrase is "the text", or { text = "as written", say = "as spoken" }"#)]
pub enum PhraseEntry {
    Text(String),
    Full { text: String, say: String },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
#[serde(
    expecting = r#"a term is WRITTEN = "spoken" or a list of spoken forms; quote a name with a dot, as in "Node.js", and put all settings above [terms]"#
)]
pub enum SpokenForms {
    One(String),
    Many(Vec<String>),
}

impl RecipeFile {
    pub fn from_toml(text: &str, path: &Path) -> Result<Self, Error> {
        toml::from_str(text).map_err(|error| match error.span().filter(|span| span.end > 0) {
            Some(span) => {
                let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                Error::at_line(path, line as u32, error.message())
            }
            None => {
                Error::in_file(path, format!("{}; settings stand above [terms]", error.message()))
            }
        })
    }

    /// A phrase on each line, and nothing else.
    pub fn from_lines(text: &str) -> Self {
        let phrases = filled_lines(text).map(|(_, line)| PhraseEntry::Text(line.to_owned()));
        Self { phrases: phrases.collect(), ..Self::default() }
    }
}

impl SpokenForms {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(form) => std::slice::from_ref(form),
            Self::Many(forms) => forms,
        }
    }
}
