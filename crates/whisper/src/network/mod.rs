//! The transformer, on rten's matrix and vector routines.

mod decoder;
mod encoder;
mod layers;
mod memory;

pub use decoder::{Decoder, Decoding};
pub use encoder::Encoder;
