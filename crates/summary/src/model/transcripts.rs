//! Texts to be scored, from users' files or from a journal.

use std::collections::BTreeMap;

use asrmark_text::compare::{Piece, Reference};
use asrmark_types::{Entity, Language, Term, Transcript, Word};

use super::{MetricChoice, Tags};

#[derive(Debug, Clone, Default)]
pub struct Transcripts {
    pub name: String,
    /// Of the items whose tag `language` names none.
    pub language: Option<Language>,
    pub items: Vec<Item>,
    pub reference_words: WordsByItem,
    pub systems: Vec<System>,
    /// Looked for in every item, beside the item's own.
    pub terms: Vec<Term>,
    /// The ids that the user left out, which are not among the items.
    pub excluded: Vec<String>,
}

/// The words of the transcripts that have times, speakers or confidences, by the item's index. They
/// are kept apart from the texts, so that plain text takes no room for them.
#[derive(Debug, Clone, Default)]
pub struct WordsByItem(BTreeMap<usize, Vec<Word>>);

impl WordsByItem {
    /// Keeps an item's words, and returns its text.
    pub fn keep(&mut self, item: usize, transcript: Transcript) -> String {
        if !transcript.words.is_empty() {
            self.0.insert(item, transcript.words);
        }
        transcript.text
    }

    /// Those of the items at `places`, numbered afresh.
    pub(crate) fn only(&self, places: &[usize]) -> Self {
        let kept = |(new, old)| Some((new, self.0.get(old)?.clone()));
        Self(places.iter().enumerate().filter_map(kept).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, item: usize) -> &[Word] {
        self.0.get(&item).map_or(&[], Vec::as_slice)
    }
}

/// A recording's reference side.
#[derive(Debug, Clone, Default)]
pub struct Item {
    pub id: String,
    /// As written.
    pub text: String,
    /// There is no reference, and `text` is empty.
    pub untranscribed: bool,
    /// Where the reference has alternatives, these are scored in place of `text`.
    pub pieces: Option<Vec<Piece>>,
    pub terms: Vec<Term>,
    /// What the reference tags in `text`.
    pub entities: Box<[Entity]>,
    /// `speaker`, else a `phrase` or `source` that joins copies, groups recordings for intervals and tests.
    pub tags: Tags,
    /// A group that the user named, which takes the place of those tags.
    pub group: Option<String>,
    /// It is of one of several corpora, which its tag `corpus` names.
    pub in_suite: bool,
    pub duration_s: Option<f64>,
    pub pcm_sha256: Option<String>,
}

impl Item {
    /// The name of its corpus, if there are several.
    pub fn corpus(&self) -> Option<&str> {
        self.in_suite.then(|| self.tags.get(asrmark_types::CORPUS_TAG)?.as_str())?
    }

    pub fn reference(&self) -> Reference<'_> {
        self.pieces.as_deref().map_or(Reference::Plain(&self.text), Reference::Pieces)
    }
}

#[derive(Debug, Clone, Default)]
pub struct System {
    pub name: String,
    /// One for each item, in the same order; `None` where there is no result.
    pub texts: Vec<Option<String>>,
    pub words: WordsByItem,
    /// Ids that have a hypothesis and no reference. They are named, and not scored.
    pub extra: Vec<String>,
}

/// What to work out, beside the ranking.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "What to show")]
pub struct Options {
    #[command(flatten)]
    pub choice: MetricChoice,

    /// Give rates by this tag (repeatable) [default: each tag with a few values]
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    pub group_by: Vec<String>,
}
