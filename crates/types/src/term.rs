//! A word or name whose spelling is judged apart from the ranking.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A term as it should be written, and the ways in which it may be spelt by ear.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "TermInFile")]
pub struct Term {
    pub written: String,
    pub spoken: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = r#"a term is "JSON", or {"written": "JSON", "spoken": ["jason"]}"#)]
enum TermInFile {
    Bare(String),
    Full {
        written: String,
        #[serde(default)]
        spoken: Vec<String>,
    },
}

impl From<TermInFile> for Term {
    fn from(term: TermInFile) -> Self {
        match term {
            TermInFile::Bare(written) => Self { written, spoken: Vec::new() },
            TermInFile::Full { written, spoken } => Self { written, spoken },
        }
    }
}
