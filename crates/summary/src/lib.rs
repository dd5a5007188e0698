//! Figures and rankings from journals or transcripts. Nothing here knows of engines or audio.

mod error;
mod gate;
mod judge;
mod live;
mod measured;
mod model;
pub mod speed;
mod spread;

pub use error::Error;
pub use gate::compare;
pub use judge::from_transcripts;
pub use live::CONFIRMING_TURNS;
pub use measured::{Ledger, Measured, merge};
pub use model::*;
