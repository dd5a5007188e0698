//! Small pieces of the sentences in notes and reasons.

pub use asrmark_text::{count, some_of};

/// A difference of rates in percentage points.
pub fn points(fraction: f64) -> String {
    format!("{:.2} points", fraction * 100.0)
}
