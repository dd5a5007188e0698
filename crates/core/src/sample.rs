//! A few seconds of English speech from outside every corpus, to warm up or try an engine.

use asrmark_audio::{Pcm, decode_bytes};

/// "A small boat drifted past the quiet harbour."
pub fn speech() -> Pcm {
    let flac: &[u8] = include_bytes!("../samples/warm-up.flac");
    decode_bytes(flac.into()).expect("the built-in clip is valid FLAC")
}
