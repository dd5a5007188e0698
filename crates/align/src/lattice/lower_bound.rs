//! A lower bound on the errors still to come, which narrows the search.
//!
//! A stretch of the reference that matches nowhere in the hypothesis costs at least one error,
//! however it is aligned. The bound is the count of such stretches. A stretch may be left out at
//! any point: the bound is then weaker, but still holds.

use super::graph::Graph;
use super::{ArcKind, Matches, Span};
use crate::threads;

/// A stretch does not start with a word that fills more than one part in this many.
const RARITY: usize = 256;
const ALWAYS_RARE: usize = 16;
/// Keeps the time linear where the text repeats itself, so that matches stay many.
const LOOKUPS_PER_NODE: usize = 100;

/// The columns where a match of the stretch so far ends; `None` if it has not started.
type Ends = Option<Vec<usize>>;

/// For each node, how many separate such stretches end at or before it.
pub fn least_errors(graph: &Graph, matches: &impl Matches, parts: usize) -> Vec<u32> {
    let (mut errors, mut lookups) = (vec![0], 0);
    let mut open: Vec<(usize, Ends)> = vec![(0, None)];
    for node in 1..=graph.last_node() {
        threads::stop_if_cancelled();
        let mut ends = graph.arcs_into(node).try_fold(Vec::new(), |mut ends, index| {
            let arc = graph.arcs[index];
            let (_, before) = &open[open.partition_point(|(kept, _)| *kept < arc.from)];
            let mut note = |span: Span| ends.extend(span.is_equal.then_some(span.parts.end));
            match (arc.kind, before) {
                (ArcKind::Empty, before) => ends.extend(before.as_ref()?),
                (_, Some(_)) if lookups > LOOKUPS_PER_NODE * node + parts => return None,
                (_, Some(starts)) => {
                    lookups += starts.len();
                    starts.iter().for_each(|&at| matches.spans(index, at..at + 1, &mut note));
                }
                _ if lookups > LOOKUPS_PER_NODE * node => return None,
                _ if matches.count(index) > ALWAYS_RARE + parts / RARITY => return None,
                _ => matches.spans(index, 0..parts, note),
            }
            Some(ends)
        });
        if let Some(ends) = &mut ends {
            ends.sort_unstable();
            ends.dedup();
        }
        open.retain(|(kept, _)| graph.is_needed_after(*kept, node));
        // Only a node that every path goes through can end a stretch.
        let is_wrong = ends.take_if(|ends| ends.is_empty() && open.is_empty()).is_some();
        errors.push(errors[node - 1] + u32::from(is_wrong));
        open.push((node, ends));
    }
    errors
}
