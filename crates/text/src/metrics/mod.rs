//! What WER does not show: numbers, punctuation, case, word times and classes of words.
//!
//! Each metric is a function from one recording to [`Counts`](crate::compare::Counts), which add up
//! as word errors do. Most read an [`Aligned`] pair, so the words are aligned once for all of them.
//!
//! ```
//! use asrmark_text::metrics::{Aligned, numbers, punctuation};
//! use asrmark_text::rules::{RuleSet, Rules};
//!
//! let rules = Rules::new(RuleSet::Lenient, "en".parse().ok());
//! let pair = Aligned::of(&rules, "Yes, pay $15.", "Yes play fifty dollars.");
//! assert_eq!(numbers::judge(&pair).counts.substitutions, 1);
//! assert_eq!(punctuation::judge(&pair).counts.rate(), Some(0.5));
//! ```

mod aligned;
pub mod case;
pub mod classes;
pub(crate) mod letters;
mod marks;
pub mod numbers;
pub mod punctuation;
pub mod speakers;
#[cfg(test)]
mod tests;
pub mod times;

pub use aligned::{Aligned, Steps};
pub use marks::Mark;
