mod examples;
mod properties;

use crate::compare::Counts;
use crate::rules::{RuleSet, Rules};

fn lenient(language: &str) -> Rules {
    Rules::new(RuleSet::Lenient, language.parse().ok())
}

/// Substitutions, deletions, insertions and the divisor.
fn parts(counts: Counts) -> [u64; 4] {
    [counts.substitutions, counts.deletions, counts.insertions, counts.reference]
}
