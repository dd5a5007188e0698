//! Decoding, resampling, noise, Opus and hashing of audio.
