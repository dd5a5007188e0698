//! Which language a text is in.

mod by_text;
mod detect;
mod evidence;
mod known;
mod misnamed;
mod script;
#[cfg(test)]
mod tests;
mod unspaced;

pub use by_text::RulesByText;
pub use detect::{Certainty, Detector, Found, sampled_places};
pub use misnamed::forget_misnamed;
pub use unspaced::{is_of_unspaced_alphabet, is_unspaced};

/// The name of the tag that holds a recording's language.
pub const LANGUAGE_TAG: &str = "language";
