//! Everything that a person reads: terminal tables, Markdown, CSV and the HTML page.
//!
//! `content` words a report once, as a `document`; `terminal`, `markdown` and `html` draw it.

mod clean;
mod content;
pub mod csv;
mod document;
pub mod figures;
pub mod html;
mod layout;
pub mod markdown;
pub mod terminal;

pub use clean::{clean, clean_line, shorten};
pub use content::worst_first;
