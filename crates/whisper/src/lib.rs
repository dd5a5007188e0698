//! The built-in Whisper recogniser.
