//! The forms in which one recording's id may be written.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::file_names::{is_audio, without_suffixes};

/// macOS may store `й` in a file's name as two characters.
pub(super) fn composed(id: &str) -> Cow<'_, str> {
    if is_nfc(id) { id.into() } else { id.nfc().collect::<String>().into() }
}

pub(super) fn without_case(id: &str) -> Cow<'_, str> {
    composed(id).to_lowercase().into()
}

/// `talks/a` for `talks/a.en` or `talks/a.wav`.
pub(super) fn bare(id: &str) -> Cow<'_, str> {
    composed(without_suffixes(id))
}

/// `a1` for `audio/a1.wav`.
pub(super) fn recording_name(id: &str) -> Cow<'_, str> {
    let name = last_part(id);
    let audio = name.rsplit_once('.').filter(|_| is_audio(name.as_ref()));
    composed(audio.map_or(name, |(stem, _)| stem))
}

/// `a` for `talks/a.en`.
pub(super) fn bare_name(id: &str) -> Cow<'_, str> {
    bare(last_part(id))
}

fn last_part(id: &str) -> &str {
    id.rsplit(['/', '\\']).next().unwrap_or(id)
}
