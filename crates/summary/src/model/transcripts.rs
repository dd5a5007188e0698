//! Texts to be scored, from users' files or from a journal.

use std::collections::BTreeMap;

use asrmark_text::compare::{Metrics, Piece, Reference};
use asrmark_types::Term;

#[derive(Debug, Clone, Default)]
pub struct Transcripts {
    pub name: String,
    pub items: Vec<Item>,
    pub systems: Vec<System>,
    /// Looked for in every item, beside the item's own.
    pub terms: Vec<Term>,
}

/// A recording's reference side.
#[derive(Debug, Clone, Default)]
pub struct Item {
    pub id: String,
    /// As written.
    pub text: String,
    /// Where the reference has alternatives, these are scored in place of `text`.
    pub pieces: Option<Vec<Piece>>,
    pub terms: Vec<Term>,
    /// `speaker`, else `source` or `phrase`, groups recordings for intervals and tests.
    pub tags: BTreeMap<String, serde_json::Value>,
    /// A group that the user named, which takes the place of those tags.
    pub group: Option<String>,
    pub duration_s: Option<f64>,
    pub pcm_sha256: Option<String>,
}

impl Item {
    pub fn reference(&self) -> Reference<'_> {
        self.pieces.as_deref().map_or(Reference::Plain(&self.text), Reference::Pieces)
    }
}

#[derive(Debug, Clone, Default)]
pub struct System {
    pub name: String,
    /// One for each item, in the same order; `None` where there is no result.
    pub texts: Vec<Option<String>>,
    /// Ids that have a hypothesis and no reference. They are named, and not scored.
    pub extra: Vec<String>,
}

/// What to work out, beside the ranking.
#[derive(Debug, Clone)]
pub struct Options {
    pub metrics: Metrics,
    /// Tags to give rates by. If empty, every tag with a handful of values is used.
    pub group_by: Vec<String>,
    /// Also find the winner under the `lenient` rules.
    pub check_lenient: bool,
}

impl Default for Options {
    fn default() -> Self {
        let metrics = Metrics { wer: true, cer: true };
        Self { metrics, group_by: Vec::new(), check_lenient: false }
    }
}
