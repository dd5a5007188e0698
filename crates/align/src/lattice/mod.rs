//! Aligning a reference that can be read in several ways with a hypothesis whose words can be
//! divided in several ways.
//!
//! The reference is a graph of arcs. The hypothesis is a list of parts, grouped into words; any
//! neighbouring parts of one word may be read as a word. The caller says which arcs match which
//! parts. The cheapest alignment over all readings is found exactly, in linear memory.

mod graph;
mod lower_bound;
mod parts;
mod row;
mod search;

use std::ops::Range;

pub use parts::Parts;

use crate::EditKind;

/// The most parts in a hypothesis word.
pub const MAX_PARTS: usize = 8;
/// The most parts in a [`Span`].
pub const MAX_SPAN: usize = 3 * MAX_PARTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArcKind {
    /// May be matched, substituted or deleted.
    Word,
    /// Can be taken only where it matches.
    MatchOnly,
    /// Takes nothing and costs nothing.
    Empty,
}

/// A way from one node of the reference to a later one.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub from: usize,
    pub to: usize,
    pub kind: ArcKind,
}

/// Parts of the hypothesis that may stand for an arc: as a match, or as one substitution.
#[derive(Clone, Debug)]
pub struct Span {
    pub parts: Range<usize>,
    pub is_equal: bool,
}

pub trait Matches {
    /// Calls `found` with each span for this arc whose first part is in `starts`.
    fn spans(&self, arc: usize, starts: Range<usize>, found: impl FnMut(Span));

    /// About how many spans match this arc in all.
    fn count(&self, arc: usize) -> usize;
}

/// One edit on the path chosen. An insertion has no arc, and a deletion no parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub kind: EditKind,
    pub arc: Option<usize>,
    pub parts: Range<usize>,
}

/// A cheapest alignment from node 0 to the last node. `arcs` are in order of `to`, and a `Word` or
/// an `Empty` arc reaches every node. Of arcs that tie, the earlier is taken.
pub fn align(arcs: &[Arc], parts: &Parts, matches: &impl Matches) -> Vec<Step> {
    search::Search::new(arcs, parts, matches).run()
}
