//! Small pieces of the sentences in notes and reasons.

pub use asrmark_text::some_of;

/// "1 recording", "2 recordings".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A difference of rates in percentage points.
pub fn points(fraction: f64) -> String {
    format!("{:.2} points", fraction * 100.0)
}
