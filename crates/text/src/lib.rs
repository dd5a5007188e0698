//! Text rules, error counts, terms and statistics. No I/O.

pub mod compare;
pub mod flags;
mod phrases;
pub mod rules;
pub mod stats;
pub mod terms;
