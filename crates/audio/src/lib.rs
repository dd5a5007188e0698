//! Decodes audio files to mono 16-bit samples that are the same on every CPU, and adds noise, a
//! telephone line or an Opus call to them.
//!
//! [`Pcm`] is a recording in memory, and [`StoredAudio`] one of any length in a [`Store`] on disk.
//! Decoding gives 16 kHz unless another rate is asked for. Noise, the telephone line and the Opus
//! call work on 16 kHz audio.
//!
//! ```
//! use asrmark_audio::{AudioFile, Part, Pcm, collect, decode_bytes};
//!
//! let call = Pcm::new((0..8000).collect(), 8000);
//! assert_eq!(decode_bytes(call.to_wav())?.samples().len(), 16_000);
//!
//! let file = AudioFile::from_bytes(call.to_wav())?.at_rate(8000)?;
//! let (same, _) = collect(|sink| file.stream(&Part::default(), sink))?;
//! assert_eq!(same.sha256(), call.sha256());
//! # Ok::<(), asrmark_audio::Error>(())
//! ```

mod activity;
mod cuts;
mod decode;
mod error;
mod g711;
mod mix;
mod noise;
pub mod opus;
mod pause;
mod pcm;
mod resample;
mod store;
mod variant;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use activity::{Pause, is_silent, refuse_silent};
pub use cuts::Loudness;
pub use decode::{
    AudioFile, DecodedFile, Part, Sink, Streamed, collect, decode_bytes, decode_file,
};
pub use error::{Error, Result};
pub use g711::{Law, telephone};
pub use mix::{Mixer, noise_alone};
pub use noise::{Noise, NoiseKind, line_noise};
pub use pause::{Paused, with_pause};
pub use pcm::{
    Pcm, PcmHasher, SAMPLE_RATE, TELEPHONE_RATE, le_bytes, seconds, sha256_hex, wav_header,
};
pub use resample::resample;
pub use store::{Store, StoredAudio};
pub use variant::Variant;

/// ChaCha's stream is the same on every platform and in every release.
fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}
