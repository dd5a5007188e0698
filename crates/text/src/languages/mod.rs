//! Which language a text is in.

mod unspaced;

pub use unspaced::is_unspaced;
