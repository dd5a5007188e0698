//! Ranking engines on audio that nobody has transcribed, from a few items that a person checks.
//!
//! [`Review`] hands out the items and keeps the decisions. The statistics are in [`Population`] and
//! [`Sample`], which touch no text and no file.

mod answers;
mod draft;
mod edges;
mod items;
mod model;
mod population;
pub(crate) mod report;
mod sample;
mod session;
mod split;
mod words;

use asrmark_text::rules::Rules;

pub use self::model::*;
pub use self::population::{Observed, Population, Urn};
pub use self::sample::{Known, Sample};
pub use self::session::Review;

use self::items::Items;
use crate::{Options, Transcripts};

/// For simulations: the items of recordings that do have references, as if they had none, and what
/// a person who answered with those references would find in each.
pub fn rehearse(transcripts: &Transcripts, rules: &Rules) -> (Population, Vec<Observed>) {
    let items = Items::of(&items::plan(transcripts), transcripts, rules, &Options::default());
    let (metric, mut comparer) = (items.counter.units.ranked_by, items.counter.comparer());
    let find = |stretch| {
        let said = items.reference(stretch).unwrap_or_default();
        Observed::of(&items.count(&mut comparer, stretch, said), metric)
    };
    let found = items.stretches.iter().flatten().map(find).collect();
    (items.population_of(metric, items.stretches.iter().map(Option::as_ref).collect()), found)
}
