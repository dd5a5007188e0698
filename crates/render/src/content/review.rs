//! The verdict where recordings are not transcribed.

use asrmark_summary::{Engine, Summary};

use crate::document::Block;

/// In place of the verdict, where nothing has a reference.
pub fn verdict(summary: &Summary) -> Option<Vec<Block>> {
    let is_due = summary.is_unscored() && summary.engines.iter().any(Engine::is_rankable);
    is_due.then(|| {
        let lead = "No winner yet: nothing is transcribed, and engines that agree can be wrong.";
        vec![Block::Lead(lead.into())]
    })
}

pub const DISAGREEMENT: &str = "Disagreement is how much of an engine's text differs from the \
    others'. It is no error rate: the best engine may differ most.";
