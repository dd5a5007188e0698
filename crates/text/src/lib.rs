//! Text rules, error counts, terms and statistics. No I/O.
//!
//! [`rules`] turns raw text into words, [`compare`] counts their errors, and [`stats`] gives the
//! pooled rates their intervals and tests.
//!
//! ```
//! use asrmark_text::rules::{RuleSet, Rules};
//!
//! let raw = "Fifty-four cats!";
//! let words = Rules::new(RuleSet::Lenient, "en".parse().ok()).normalize_with_spans(raw);
//! assert_eq!(words.text, "54 cats");
//! assert_eq!(&raw[words.spans[0].clone()], "Fifty-four");
//! ```

pub mod compare;
pub mod flags;
pub mod languages;
pub mod metrics;
mod phrases;
pub mod rules;
pub mod stats;
pub mod terms;
