//! Figures and rankings from journals or transcripts. Nothing here knows of engines or audio.
//!
//! [`from_transcripts`] ranks texts that already exist. [`RunReader`] reads a run's journal,
//! [`merge`] joins runs, and [`Measured::judge`] ranks them. [`compare`] is the regression gate.
//!
//! ```
//! use asrmark_summary::{Item, Options, System, Transcripts, from_transcripts};
//! use asrmark_text::rules::{RuleSet, Rules};
//!
//! let items = vec![Item { id: "1".into(), text: "Open the gate.".into(), ..Item::default() }];
//! let systems = [("old", "open a gate"), ("new", "open the gate")].map(|(name, text)| System {
//!     name: name.into(),
//!     texts: vec![Some(text.into())],
//!     ..System::default()
//! });
//! let transcripts = Transcripts { items, systems: systems.into(), ..Transcripts::default() };
//! let rules = Rules::new(RuleSet::Standard, None);
//! let report = from_transcripts(transcripts, &rules, &Options::default())?;
//! assert_eq!(report.summary.winner.as_deref(), Some("new"));
//! # Ok::<(), asrmark_summary::Error>(())
//! ```

mod anonymous;
mod error;
mod gate;
mod judge;
mod live;
mod measured;
mod metrics;
mod model;
pub mod places;
pub mod review;
pub mod speed;
mod spread;

pub use error::Error;
pub use gate::{DEFAULT_MAX_CAPACITY_DROP, DEFAULT_MAX_INCREASE, compare};
pub use judge::from_transcripts;
pub use judge::groups::Groups;
pub use judge::languages::Languages;
pub use judge::units::Units;
pub use live::CONFIRMING_TURNS;
pub use measured::{Disturbed, Measured, RunReader, merge};
pub use model::*;
