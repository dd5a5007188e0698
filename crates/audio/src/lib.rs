//! Decoding, resampling, noise, Opus and hashing of audio.

mod activity;
mod decode;
mod error;
mod g711;
mod mix;
mod noise;
pub mod opus;
mod pcm;
mod resample;
mod tape;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use activity::{Pause, is_silent, refuse_silent};
pub use decode::{AudioFile, Part, Sink, Spool, Streamed, collect, decode_bytes, decode_file};
pub use error::{Error, Result};
pub use g711::{Law, telephone};
pub use mix::{Mixer, noise_alone};
pub use noise::{Noise, NoiseKind};
pub use pcm::{Pcm, PcmHasher, SAMPLE_RATE, le_bytes, seconds, sha256_hex, wav_header};
pub use resample::resample;
pub use tape::Tape;

/// ChaCha's stream is the same on every platform and in every release.
fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}
