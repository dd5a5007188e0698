//! LibriSpeech folders, and folders of audio with a `.txt` beside each file that is transcribed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use asrmark_formats::file_names::{extension, is_audio};
use asrmark_formats::keyed_lines;
use asrmark_types::message::short_list;
use walkdir::WalkDir;

use super::paths::stem;
use super::{ImportOptions, folder_of};
use crate::error::{Error, Result};
use crate::{Corpus, Recording};

const DEEPEST: usize = 32;
const CHAPTER_ENDING: &str = ".trans.txt";

/// The files down to `depth`, relative to `folder` and in order, without hidden ones or Office's locks.
pub(super) fn list(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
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

/// `None` where there is no audio.
pub(super) fn read(folder: &Path, options: &ImportOptions) -> Result<Option<Corpus>> {
    let files = list(folder, DEEPEST)?;
    let chapters: Vec<_> =
        files.iter().filter(|path| path.to_string_lossy().ends_with(CHAPTER_ENDING)).collect();
    let audio: Vec<_> = files.iter().filter(|path| is_audio(path)).collect();
    let recordings = match chapters.is_empty() {
        true => with_text_beside(folder, &audio, &files, options)?,
        false => librispeech(folder, &audio, &chapters, options)?,
    };
    if recordings.is_empty() {
        return Ok(None);
    }
    let used: HashSet<_> = recordings.iter().map(|recording| &recording.audio).collect();
    let left: Vec<_> = audio
        .iter()
        .filter(|path| !used.contains(**path))
        .map(|path| format!("\n  {}", path.display()))
        .collect();
    if !left.is_empty() {
        let message = format!(
            "no {CHAPTER_ENDING} file lists this audio; add a line for each, or move it away:{}",
            left.concat()
        );
        return Err(Error::in_file(folder, message));
    }
    let mut corpus = Corpus::new("", recordings);
    corpus.root = folder.to_owned();
    corpus.warnings.extend(unpaired_texts(&files, &corpus.recordings));
    Ok(Some(corpus))
}

/// Beside untranscribed audio, these may be its references under other names.
fn unpaired_texts(files: &[PathBuf], recordings: &[Recording]) -> Option<String> {
    recordings.iter().find(|recording| recording.text.is_none())?;
    let names = |each: &Recording| [each.audio.clone(), each.audio.with_extension("")];
    let paired: HashSet<_> = recordings.iter().flat_map(names).collect();
    let texts = files.iter().filter(|path| extension(path) == "txt");
    let unpaired = texts.filter(|path| !paired.contains(&path.with_extension("")));
    let unpaired = Vec::from_iter(unpaired.map(|path| path.to_string_lossy()));
    (!unpaired.is_empty()).then(|| {
        format!("not read, since no audio beside them has their names: {}", short_list(&unpaired))
    })
}

/// One audio file and any `.txt` beside it.
pub(super) fn read_single(path: &Path, options: &ImportOptions) -> Result<Corpus> {
    let beside = [path.with_added_extension("txt"), path.with_extension("txt")];
    let text = beside.iter().find(|it| it.exists()).map(|it| reference(it, options)).transpose()?;
    let audio = path.file_name().unwrap_or_default().into();
    let mut corpus = Corpus::new(
        "",
        vec![Recording { id: stem(path).into(), audio, text, ..Recording::default() }],
    );
    corpus.root = folder_of(path).to_owned();
    Ok(corpus)
}

fn reference(path: &Path, options: &ImportOptions) -> Result<String> {
    Ok(options.read_text(path)?.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn with_text_beside(
    folder: &Path,
    audio: &[&PathBuf],
    files: &[PathBuf],
    options: &ImportOptions,
) -> Result<Vec<Recording>> {
    let texts: HashMap<_, _> = files
        .iter()
        .filter(|path| extension(path) == "txt")
        .map(|path| (path.with_extension(""), path))
        .collect();
    let mut uses = HashMap::new();
    audio.iter().for_each(|path| *uses.entry(path.with_extension("")).or_insert(0) += 1);
    let mut recordings = Vec::new();
    for &path in audio {
        let bare = path.with_extension("");
        // `a.wav.txt` or `a.txt`.
        let transcript = texts.get(path).or(texts.get(&bare));
        recordings.push(Recording {
            id: if uses[&bare] == 1 { &bare } else { path }.to_string_lossy().replace('\\', "/"),
            audio: path.clone(),
            text: transcript.map(|path| reference(&folder.join(path), options)).transpose()?,
            ..Recording::default()
        });
    }
    Ok(recordings)
}

/// Each chapter lists `SPEAKER-CHAPTER-NUMBER text` lines for the audio beside it.
fn librispeech(
    folder: &Path,
    audio: &[&PathBuf],
    chapters: &[&PathBuf],
    options: &ImportOptions,
) -> Result<Vec<Recording>> {
    let by_name: HashMap<_, _> =
        audio.iter().map(|&path| (path.with_extension(""), path)).collect();
    let mut recordings = Vec::new();
    for chapter in chapters {
        let path = folder.join(chapter);
        for entry in keyed_lines(&path, &options.read_text(&path)?)? {
            let bare = folder_of(chapter).join(entry.id);
            let speaker = entry.id.split(['-', '_']).next().unwrap_or_default();
            recordings.push(Recording {
                id: entry.id.into(),
                audio: by_name
                    .get(&bare)
                    .map_or_else(|| bare.with_added_extension("flac"), |&path| path.clone()),
                text: Some(entry.value.into()),
                tags: [("speaker".into(), speaker.into())].into(),
                ..Recording::default()
            });
        }
    }
    Ok(recordings)
}
