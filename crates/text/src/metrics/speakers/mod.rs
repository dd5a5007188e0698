//! Who said what: cpWER and tcpWER from words with speakers, and DER from their times.
//!
//! Each pairs the reference's speakers one to one with the hypothesis's, for the fewest errors.
//!
//! ```
//! use asrmark_text::metrics::speakers::{Streams, Unit, cpwer};
//! use asrmark_text::rules::{RuleSet, Rules};
//! use asrmark_types::Word;
//!
//! let rules = Rules::new(RuleSet::Lenient, "en".parse().ok());
//! let side = |turns: [(&str, &str); 2]| {
//!     turns.map(|(who, text)| Word { speaker: Some(who.into()), text: text.into(), ..Word::default() })
//! };
//! let said = side([("Ann", "Pay $15."), ("Bob", "No, sorry.")]);
//! let heard = side([("2", "pay fifteen dollars no"), ("1", "sorry")]);
//! let [said, heard] = [&said, &heard].map(|words| Streams::untimed(&rules, words, None));
//! assert_eq!(cpwer(&rules, Unit::Word, &said, &heard).counts.errors(), 2);
//! ```

mod der;
mod readings;
mod respelt;
mod streams;
#[cfg(test)]
mod tests;
mod turns;
mod words;

pub use der::{TICKS_PER_S, der};
pub use streams::Streams;
pub use turns::{BRIDGED_PAUSE_S, Turns, count_speakers};
pub use words::{Unit, cpwer, tcpwer};

use crate::compare::Counts;

/// One recording's errors, and the pairing that gave them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributed {
    pub counts: Counts,
    /// A speaker of the reference and one of the hypothesis, each numbered by first appearance.
    pub pairs: Vec<(usize, usize)>,
}
