//! A few seconds of English speech from outside every corpus, to warm up or try an engine.

use asrmark_audio::{Pcm, decode_bytes};

/// "A small boat drifted past the quiet harbour."
pub fn speech() -> Pcm {
    let wav: &[u8] = include_bytes!("../samples/warm-up.wav");
    decode_bytes(wav.into()).expect("the built-in clip is a valid WAV file")
}
