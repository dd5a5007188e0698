//! The reference's arcs, indexed by node.

use std::ops::Range;

use super::Arc;

pub struct Graph<'a> {
    pub arcs: &'a [Arc],
    /// For each node, how many arcs end at or before it.
    arcs_through: Vec<usize>,
    /// For each node, the last node that an arc from it reaches.
    needed_until: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub fn new(arcs: &'a [Arc]) -> Self {
        let nodes = arcs.last().map_or(0, |arc| arc.to) + 1;
        let (mut arcs_through, mut needed_until) = (vec![0; nodes], vec![nodes; nodes]);
        for (index, arc) in arcs.iter().enumerate() {
            arcs_through[arc.to] = index + 1;
            needed_until[arc.from] = arc.to;
        }
        Self { arcs, arcs_through, needed_until }
    }

    pub fn last_node(&self) -> usize {
        self.arcs_through.len() - 1
    }

    #[inline]
    pub fn arcs_into(&self, node: usize) -> Range<usize> {
        self.arcs_through[node - 1]..self.arcs_through[node]
    }

    /// Whether an arc from `node` goes beyond `reached`.
    #[inline]
    pub fn is_needed_after(&self, node: usize, reached: usize) -> bool {
        self.needed_until[node] > reached
    }
}
