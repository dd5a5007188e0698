//! A caution for the reader.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Note {
    text: String,
    /// Being `'static`, it holds none of the user's text.
    #[serde(skip)]
    pub(crate) for_outsiders: Option<&'static str>,
    #[serde(skip)]
    pub(crate) engine: Option<String>,
}

impl Note {
    /// One that an anonymised report may show as it is.
    pub fn public(text: &'static str) -> Self {
        Self::from(text.to_owned()).for_outsiders(text)
    }

    /// An anonymised report shows this sentence in its place. Without one, it only counts the note.
    pub fn for_outsiders(self, sentence: &'static str) -> Self {
        Self { for_outsiders: Some(sentence), ..self }
    }

    /// Names the engine that `{}` stands for in the sentence for outsiders.
    pub fn about(self, engine: &str) -> Self {
        Self { engine: Some(engine.to_owned()), ..self }
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<Note> for String {
    fn from(note: Note) -> Self {
        note.text
    }
}

impl Deref for Note {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
