//! Folders of audio whose references are in text files among it.

mod beside;
mod chapters;
mod stm;

use std::path::{Path, PathBuf};

use asrmark_formats::file_names::{is_audio, list_files};

pub(super) use self::beside::is_timed_transcript;
pub(super) use self::chapters::is_list;
use super::layout::DEEPEST;
use super::{ImportOptions, folder_of};
use crate::Corpus;
use crate::error::{Error, Result};

/// Files, each relative to a folder.
#[derive(Clone, Copy)]
struct Listing<'a> {
    folder: &'a Path,
    files: &'a [PathBuf],
}

/// `files` are all that the folder holds. The corpus is empty where there is no audio.
pub(super) fn read(folder: &Path, files: &[PathBuf], options: &ImportOptions) -> Result<Corpus> {
    let texts = Listing { folder, files };
    let has_texts =
        files.iter().any(|path| beside::is_transcript(path) || is_list(&folder.join(path)));
    match options.audio_dir.as_deref().filter(|_| has_texts) {
        None => pair(texts, texts, options),
        Some(folder) => {
            pair(texts, Listing { folder, files: &list_files(folder, DEEPEST)? }, options)
        }
    }
}

fn pair(texts: Listing, audio: Listing, options: &ImportOptions) -> Result<Corpus> {
    let mut corpus = match texts.files.iter().any(|path| is_list(&texts.folder.join(path))) {
        true => chapters::read(texts, audio, options)?,
        false => beside::read(texts, audio, options)?,
    };
    corpus.root = audio.folder.to_owned();
    Ok(corpus)
}

/// One audio file with what is beside it, or one file of references with its audio.
pub(super) fn read_single(path: &Path, options: &ImportOptions) -> Result<Corpus> {
    if !path.is_file() {
        return Err(Error::in_file(path, "no such file; check the path"));
    }
    let (folder, name) = (folder_of(path), PathBuf::from(path.file_name().unwrap_or_default()));
    let given = Listing { folder, files: std::slice::from_ref(&name) };
    let list = |folder: &Path, depth| list_files(&Path::new(".").join(folder), depth);
    if is_audio(path) {
        let is_own = |other: &PathBuf| beside::may_describe(other, &name);
        let files = Vec::from_iter(list(folder, 1)?.into_iter().filter(is_own));
        return pair(Listing { folder, files: &files }, given, options);
    }
    let folder = options.audio_dir.as_deref().unwrap_or(folder);
    let depth = if is_list(path) || options.audio_dir.is_some() { DEEPEST } else { 1 };
    let mut corpus = pair(given, Listing { folder, files: &list(folder, depth)? }, options)?;
    corpus.recordings.retain(|recording| recording.text.is_some());
    match corpus.recordings.is_empty() {
        true => Err(Error::in_file(
            path,
            "no audio beside it has its name; name the audio's folder with --audio-dir",
        )),
        false => Ok(corpus),
    }
}
