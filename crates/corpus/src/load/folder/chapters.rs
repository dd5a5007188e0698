//! LibriSpeech, LibriTTS and MLS: lists of `SPEAKER-CHAPTER-NUMBER text` above the audio.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use asrmark_formats::file_names::{is_audio, without_gz};
use asrmark_formats::{keyed_lines, read_text};

use super::Listing;
use crate::error::{Error, Result};
use crate::load::paths::stem;
use crate::load::{ImportOptions, folder_of};
use crate::{Corpus, Recording};

pub(in crate::load) fn is_list(path: &Path) -> bool {
    let unpacked = without_gz(path);
    let name = unpacked.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".trans.txt")
        || name.ends_with(".trans.tsv")
        || (name == "transcripts.txt" && is_of_mls(path))
}

/// Anyone may have a `transcripts.txt`. That of MLS starts `SPEAKER_BOOK_NUMBER`.
fn is_of_mls(path: &Path) -> bool {
    let text = read_text(path, None).unwrap_or_default();
    let id = text.split_whitespace().next().unwrap_or_default();
    id.split('_').count() == 3 && id.split('_').all(|number| number.parse::<u64>().is_ok())
}

pub(super) fn read(texts: Listing, sounds: Listing, options: &ImportOptions) -> Result<Corpus> {
    let (folder, lists) =
        (texts.folder, texts.files.iter().filter(|path| is_list(&texts.folder.join(path))));
    let audio = || sounds.files.iter().filter(|path| is_audio(path));
    let mut by_name = HashMap::<_, Vec<_>>::new();
    audio().for_each(|path| by_name.entry(stem(path)).or_default().push(path));
    let mut recordings = Vec::new();
    for list in lists {
        let (path, beside) = (folder.join(list), folder_of(list));
        let has_two_texts = without_gz(list).extension().is_some_and(|it| it == "tsv");
        for entry in keyed_lines(&path, &options.read_text(&path)?)? {
            let found =
                by_name.get(entry.id).into_iter().flatten().rfind(|it| it.starts_with(beside));
            let speaker = entry.id.split(['-', '_']).next().unwrap_or_default();
            // LibriTTS has the book's text, and then what is said.
            let said = entry.value.rsplit_once('\t').filter(|_| has_two_texts);
            recordings.push(Recording {
                id: entry.id.into(),
                audio: found.map_or_else(
                    || beside.join(entry.id).with_added_extension("flac"),
                    |&it| it.clone(),
                ),
                text: Some(said.map_or(entry.value, |(_, said)| said).into()),
                tags: [("speaker".into(), speaker.into())].into(),
                ..Recording::default()
            });
        }
    }
    let used: HashSet<_> = recordings.iter().map(|recording| &recording.audio).collect();
    let left = String::from_iter(
        audio().filter(|it| !used.contains(it)).map(|it| format!("\n  {}", it.display())),
    );
    if !left.is_empty() {
        let message = format!(
            "no file of transcripts lists this audio; add a line for each, or move it away:{left}"
        );
        return Err(Error::in_file(folder, message));
    }
    Ok(Corpus::new("", recordings))
}
