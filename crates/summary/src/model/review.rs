//! What a summary says of a review, and of references that may be wrong.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ReviewSummary {
    /// The items that a person has answered, with their words and their length.
    pub items: usize,
    pub words: u64,
    pub audio_s: f64,
    /// The winner is shown to be best, by a rule that allows for looking after every item.
    pub decided: bool,
    /// About how many more items would decide, if the gaps seen are the true ones.
    pub items_remaining: Option<usize>,
    /// Those of `items` that could not be made out, and those that changed a reference.
    pub cannot_tell: usize,
    pub corrected: usize,
    /// The items of the untranscribed recordings, checked or not.
    pub total_items: usize,
    /// WER, CER and the gaps are estimates for the whole corpus, and not counts.
    pub is_estimate: bool,
}

/// Words on which most engines agree against the reference, as the text rules write them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Suspect {
    pub recording: String,
    /// Empty where the reference may lack words.
    pub reference: String,
    /// Empty where the engines hear nothing.
    pub heard: String,
    /// How many of the reference's words stand before it.
    #[serde(skip)]
    pub word: u32,
}
