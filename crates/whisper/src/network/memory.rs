//! The key-value cache: what one of the decoder's attentions can look back at.

use rayon::prelude::*;
use rten_gemm::GemmInputB;

use super::layers::{attend, strided};

pub struct Memory {
    heads: Vec<Head>,
    head_width: usize,
    capacity: usize,
    positions: usize,
}

/// Laid out so that both of attention's products read memory in order.
struct Head {
    /// A row for each position.
    keys: Vec<f32>,
    /// A column for each position.
    values: Vec<f32>,
    scores: Vec<f32>,
}

impl Memory {
    pub fn new(heads: usize, width: usize, capacity: usize) -> Self {
        let head_width = width / heads;
        let head = |_| Head {
            keys: Vec::with_capacity(capacity * head_width),
            values: vec![0.0; capacity * head_width],
            scores: Vec::new(),
        };
        Self { heads: (0..heads).map(head).collect(), head_width, capacity, positions: 0 }
    }

    /// Takes rows that each hold a position's key and then its value.
    pub fn extend(&mut self, rows: &[f32]) {
        let width = self.heads.len() * self.head_width;
        for (head, first) in self.heads.iter_mut().zip((0..).step_by(self.head_width)) {
            for (row, position) in rows.chunks(2 * width).zip(self.positions..) {
                head.keys.extend(&row[first..][..self.head_width]);
                for (slots, &value) in
                    head.values.chunks_mut(self.capacity).zip(&row[width + first..])
                {
                    slots[position] = value;
                }
            }
        }
        self.positions += rows.len() / (2 * width);
    }

    pub fn attend(&mut self, query: &[f32]) -> Vec<f32> {
        let Self { head_width, capacity, positions, .. } = *self;
        let mut out = vec![0.0; query.len()];
        let parts = out.par_chunks_mut(head_width).zip(query.par_chunks(head_width));
        parts.zip(&mut self.heads).for_each(|((out, query), head)| {
            let keys = strided(&head.keys, positions, head_width, head_width);
            let values = strided(&head.values, head_width, positions, capacity);
            attend(
                out,
                strided(query, 1, head_width, head_width),
                GemmInputB::Unpacked(keys.transposed()),
                GemmInputB::Unpacked(values.transposed()),
                &mut head.scores,
            );
        });
        out
    }
}
