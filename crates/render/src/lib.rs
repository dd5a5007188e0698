//! Everything that a person reads: terminal tables, Markdown, CSV and the HTML page.
//!
//! `content` words a report once, as a `document`; `terminal`, `markdown` and `html` draw it.
//!
//! ```
//! use asrmark_summary::{Item, Options, System, Transcripts, from_transcripts};
//! use asrmark_text::rules::{RuleSet, Rules};
//!
//! let items = vec![Item { id: "1".into(), text: "open the gate now".into(), ..Item::default() }];
//! let texts = vec![Some("open a gate now".into())];
//! let systems = vec![System { name: "tiny".into(), texts, ..System::default() }];
//! let transcripts = Transcripts { items, systems, ..Transcripts::default() };
//! let rules = Rules::new(RuleSet::Standard, None);
//! let report = from_transcripts(transcripts, &rules, &Options::default())?;
//! let text = asrmark_render::terminal::report(&report, &Default::default());
//! assert!(text.starts_with("tiny has a word error rate (WER) of 25.0%."));
//! # Ok::<(), asrmark_summary::Error>(())
//! ```

mod clean;
mod content;
pub mod csv;
mod document;
mod evidence;
pub mod figures;
pub mod html;
mod layout;
pub mod markdown;
mod overview;
pub mod terminal;

pub use clean::{clean, clean_line, shorten};
pub use content::{next_step, worst_first};
