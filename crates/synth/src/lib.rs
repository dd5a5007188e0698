//! Makes a corpus of synthetic speech from a [`Recipe`] of phrases, voices and noises.
//!
//! [`Synthesis`] does the speaking, and needs the `espeak-ng` program. Reading a recipe does not:
//!
//! ```
//! use asrmark_synth::{Overrides, Recipe};
//!
//! let overrides = Overrides { voices: vec!["espeak:fa".into()], ..Overrides::default() };
//! let recipe = Recipe::load("control-fa".as_ref(), &overrides)?;
//! assert_eq!(recipe.name, "control-fa");
//! # Ok::<(), asrmark_synth::Error>(())
//! ```

mod error;
mod make;
mod plan;
mod recipe;
mod voice;

pub use error::{Error, Result};
pub use make::Synthesis;
pub use recipe::{Overrides, Recipe};
