//! The cheapest path: sweep forwards under a limit on the cost, keeping a few checkpoints, then
//! work back through the stretches between them, each under the cost now known at its end.

use std::ops::Range;

use super::graph::Graph;
use super::lower_bound::least_errors;
use super::row::{Bounds, Row};
use super::{Arc, ArcKind, MAX_SPAN, Matches, Parts, Span, Step};
use crate::limit::{self, Exceeded};
use crate::{EditKind, threads};

const CHECKPOINTS: usize = 16;
/// A stretch is kept whole if it has no more nodes than this, or no more cells than the next.
const MAX_KEPT_NODES: usize = 32;
const MAX_KEPT_CELLS: usize = 1 << 16;

/// The rows that are kept after a sweep to `node`, in order of their nodes.
#[derive(Clone)]
struct Frontier {
    node: usize,
    rows: Vec<(usize, Row)>,
}

impl Frontier {
    #[inline]
    fn row(&self, node: usize) -> &Row {
        // Unless rows between have been dropped, its distance from the end is known.
        match self.rows.get((self.rows.len() - 1).wrapping_sub(self.node - node)) {
            Some((kept, row)) if *kept == node => row,
            _ => &self.rows[self.rows.partition_point(|(kept, _)| *kept < node)].1,
        }
    }
}

/// A cell of the path, and its cost or a limit on it.
#[derive(Clone, Copy)]
struct Cell {
    node: usize,
    column: usize,
    cost: u32,
}

pub struct Search<'a, M> {
    graph: Graph<'a>,
    parts: &'a Parts,
    matches: &'a M,
    /// A lower bound on the errors up to each node. Not worked out for short texts.
    lower_bounds: Vec<u32>,
}

impl<'a, M: Matches> Search<'a, M> {
    pub fn new(arcs: &'a [Arc], parts: &'a Parts, matches: &'a M) -> Self {
        let graph = Graph::new(arcs);
        let lower_bounds = match is_kept_whole(graph.last_node(), parts.count()) {
            true => vec![0; graph.last_node() + 1],
            false => least_errors(&graph, matches, parts.count()),
        };
        Self { graph, parts, matches, lower_bounds }
    }

    pub fn run(&self) -> Vec<Step> {
        let (node, column) = (self.graph.last_node(), self.parts.count());
        limit::search(self.lower_bounds[node] as usize, node, |limit| {
            let mut steps = Vec::with_capacity(node);
            let start = Frontier { node: 0, rows: vec![(0, Row::start(self.parts))] };
            let end = Cell { node, column, cost: limit as u32 };
            let mut column = self.trace_stretch(start, end, &mut steps)?.column;
            while column > 0 {
                let parts = self.parts.word_starts(column);
                column = parts.start;
                steps.push(Step { kind: EditKind::Insert, arc: None, parts });
            }
            steps.reverse();
            Ok(steps)
        })
    }

    /// Appends the steps from `end` back to a node of `frontier`, and returns that cell.
    fn trace_stretch(
        &self,
        mut frontier: Frontier,
        end: Cell,
        steps: &mut Vec<Step>,
    ) -> Result<Cell, Exceeded> {
        if end.node <= frontier.node {
            return Ok(end);
        }
        let (first, nodes) = (frontier.node, end.node - frontier.node);
        frontier.rows.iter_mut().for_each(|(node, row)| row.trim(self.bounds(*node, end)));
        if is_kept_whole(nodes, end.column) {
            frontier.rows.reserve(nodes);
            self.sweep(&mut frontier, end.node, end, true)?;
            let mut cell = reached(&frontier, end)?;
            while cell.node > first {
                cell = self.step_back(&frontier, cell, steps);
            }
            return Ok(cell);
        }
        let mut checkpoints = Vec::with_capacity(CHECKPOINTS);
        for stretch in 1..=CHECKPOINTS {
            checkpoints.push(frontier.clone());
            self.sweep(&mut frontier, first + nodes * stretch / CHECKPOINTS, end, false)?;
        }
        let end = reached(&frontier, end)?;
        checkpoints.into_iter().try_rfold(end, |end, start| self.trace_stretch(start, end, steps))
    }

    /// Adds rows up to `node`. Unless `keep_all`, it drops those that no arc needs any more.
    fn sweep(
        &self,
        frontier: &mut Frontier,
        node: usize,
        end: Cell,
        keep_all: bool,
    ) -> Result<(), Exceeded> {
        while frontier.node < node {
            let next = frontier.node + 1;
            frontier.rows.push((next, self.fastest_row(frontier, next, self.bounds(next, end))));
            frontier.node = next;
            if !keep_all {
                threads::stop_if_cancelled();
                frontier
                    .rows
                    .retain(|(kept, _)| *kept == next || self.graph.is_needed_after(*kept, next));
                if frontier.rows.iter().all(|(_, row)| row.columns().is_empty()) {
                    return Err(Exceeded(next));
                }
            }
        }
        Ok(())
    }

    /// The cells of a node's row that may lead to `end`.
    fn bounds(&self, node: usize, end: Cell) -> Bounds {
        // The first of the stretches that end in between may have started before `node`.
        let to_come = (self.lower_bounds[end.node] - self.lower_bounds[node]).saturating_sub(1);
        Bounds { last_column: end.column, limit: end.cost - to_come }
    }

    fn fastest_row(&self, frontier: &Frontier, node: usize, bounds: Bounds) -> Row {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: AVX2 has just been detected.
            return unsafe { self.row_with_avx2(frontier, node, bounds) };
        }
        self.row(frontier, node, bounds)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn row_with_avx2(&self, frontier: &Frontier, node: usize, bounds: Bounds) -> Row {
        self.row(frontier, node, bounds)
    }

    #[inline(always)]
    fn row(&self, frontier: &Frontier, node: usize, bounds: Bounds) -> Row {
        let mut row = Row::default();
        for index in self.graph.arcs_into(node) {
            let before = frontier.row(self.graph.arcs[index].from);
            match self.graph.arcs[index].kind {
                ArcKind::Empty => row.merge(before.clone()),
                ArcKind::Word => row.merge(before.after_wrong_word(self.parts)),
                ArcKind::MatchOnly => {}
            }
            self.matches.spans(
                index,
                before.columns(),
                #[inline(always)]
                |span| row.improve(span.parts.end, cost_through(before, &span), self.parts, bounds),
            );
        }
        row.trim(bounds);
        row
    }

    /// Appends the last step into `cell`, and returns the cell that it came from. Ties go as they do
    /// between plain sequences, and the hypothesis's words stay whole where that costs no more.
    fn step_back(&self, frontier: &Frontier, cell: Cell, steps: &mut Vec<Step>) -> Cell {
        let Cell { node, column, cost } = cell;
        let arcs =
            |kind| self.graph.arcs_into(node).filter(move |&arc| self.graph.arcs[arc].kind == kind);
        let source = |arc: Option<usize>| arc.map_or(node, |arc| self.graph.arcs[arc].from);
        let before = |arc| frontier.row(source(arc));
        if let Some(arc) = arcs(ArcKind::Empty).find(|&arc| before(Some(arc)).cost(column) == cost)
        {
            return Cell { node: self.graph.arcs[arc].from, ..cell };
        }
        let error = |kind, arc, mut starts: Range<usize>| {
            let row = before(arc);
            let start = starts.find(|&start| row.cost(start) + 1 == cost)?;
            Some(Step { kind, arc, parts: start..column })
        };
        let words = self.parts.word_starts(column);
        let step = arcs(ArcKind::Word)
            .find_map(|arc| {
                error(EditKind::Delete, Some(arc), column..column + 1)
                    .or_else(|| error(EditKind::Substitute, Some(arc), words.clone()))
            })
            .or_else(|| error(EditKind::Insert, None, words.clone()))
            .or_else(|| {
                self.graph
                    .arcs_into(node)
                    .find_map(|arc| self.span_into(before(Some(arc)), arc, cell))
            })
            .expect("a cell's cost comes from some step");
        let column = step.parts.start;
        let cell = Cell { node: source(step.arc), column, cost: before(step.arc).cost(column) };
        steps.push(step);
        cell
    }

    fn span_into(&self, before: &Row, arc: usize, cell: Cell) -> Option<Step> {
        let mut step = None;
        self.matches.spans(arc, cell.column.saturating_sub(MAX_SPAN)..cell.column, |span| {
            if span.parts.end == cell.column && cost_through(before, &span) == cell.cost {
                let kind = if span.is_equal { EditKind::Equal } else { EditKind::Substitute };
                step.get_or_insert(Step { kind, arc: Some(arc), parts: span.parts });
            }
        });
        step
    }
}

fn is_kept_whole(nodes: usize, columns: usize) -> bool {
    nodes <= MAX_KEPT_NODES || nodes * columns <= MAX_KEPT_CELLS
}

#[inline(always)]
fn cost_through(before: &Row, span: &Span) -> u32 {
    before.cost(span.parts.start) + u32::from(!span.is_equal)
}

/// `end` with its exact cost, if that is within its limit.
fn reached(frontier: &Frontier, end: Cell) -> Result<Cell, Exceeded> {
    let cost = frontier.row(end.node).cost(end.column);
    if cost <= end.cost { Ok(Cell { cost, ..end }) } else { Err(Exceeded(end.node)) }
}
