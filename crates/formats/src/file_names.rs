//! What a file's name says of it.

use std::path::Path;

/// With the forms that cannot be decoded, so that those are named rather than passed over.
pub const AUDIO_EXTENSIONS: &[&str] = &[
    "wav", "flac", "mp3", "m4a", "ogg", "opus", "webm", "oga", "mp4", "aac", "aiff", "aif", "mka",
    "mkv", "sph", "amr", "wma",
];

/// A path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_audio(path: &Path) -> bool {
    AUDIO_EXTENSIONS.contains(&extension(path).as_str())
}
