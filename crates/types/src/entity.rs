//! What a reference tags in its text.

use std::ops::Range;

/// Words of one class, such as a name or a date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    pub class: String,
    /// In the reference's text.
    pub bytes: Range<usize>,
}
