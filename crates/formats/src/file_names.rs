//! What a file's name says of it, and the files of a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, Result};

/// With the forms that cannot be decoded, so that those are named rather than passed over.
pub const AUDIO_EXTENSIONS: &[&str] = &[
    "wav", "flac", "mp3", "m4a", "ogg", "opus", "webm", "oga", "mp4", "aac", "aiff", "aif", "mka",
    "mkv", "sph", "amr", "wma", "mov", "mpga", "mpeg", "mpg", "mp2", "m4b", "m4v", "3gp", "3gpp",
    "weba", "wave", "aifc", "caf", "au", "avi", "wmv", "flv", "ac3", "ape", "wv", "spx", "gsm",
    "w64",
];

/// `a.csv` for `a.csv.gz`. Any other path stays as it is.
pub fn without_gz(path: &Path) -> std::borrow::Cow<'_, Path> {
    let is_gz =
        |it: &std::ffi::OsStr| it.eq_ignore_ascii_case("gz") || it.eq_ignore_ascii_case("gzip");
    if path.extension().is_some_and(is_gz) { path.with_extension("").into() } else { path.into() }
}

/// A path's extension in lower case, or nothing. That of `a.csv.gz` is `csv`.
pub fn extension(path: &Path) -> String {
    without_gz(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_audio(path: &Path) -> bool {
    AUDIO_EXTENSIONS.contains(&extension(path).as_str())
}

/// A recording's name without what tools add to it: a language, as in `talk.en-US`, the audio's
/// extension, or Google's `_transcript_` and a job's id.
pub fn without_suffixes(name: &str) -> &str {
    const JOB_ID_BYTES: usize = 36;
    let is_added = |suffix: &str| {
        let language = suffix.split(['-', '_']).next().unwrap_or_default();
        (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_lowercase())
            || AUDIO_EXTENSIONS.iter().any(|audio| audio.eq_ignore_ascii_case(suffix))
    };
    let of_job = name.rsplit_once("_transcript_").filter(|(_, id)| id.len() == JOB_ID_BYTES);
    let mut name = of_job.map_or(name, |(audio, _)| audio);
    while let Some((start, _)) = name.rsplit_once('.').filter(|(_, suffix)| is_added(suffix)) {
        name = start;
    }
    name
}

/// The files down to `depth`, relative to `folder` and in order, without hidden ones or Office's locks.
pub fn list_files(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let walk =
        WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true).sort_by_file_name();
    let is_hidden =
        |name: &str| name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
    let mut files = Vec::new();
    for entry in
        walk.into_iter().filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy()))
    {
        let entry =
            entry.map_err(|error| Error::in_file(folder, format!("cannot be read: {error}")))?;
        if entry.file_type().is_file() {
            files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(files)
}
