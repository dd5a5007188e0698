//! Synthetic speech corpora from recipes and voices.

mod error;
mod make;
mod plan;
mod recipe;
mod voice;

pub use error::{Error, Result};
pub use make::Synthesis;
pub use recipe::{Overrides, Recipe};
