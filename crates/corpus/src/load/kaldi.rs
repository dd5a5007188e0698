//! Kaldi data folders: `wav.scp`, with `text`, `segments` and `utt2spk` if they are there.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use asrmark_formats::{KeyedLine, excerpt, keyed_lines, parse_number};
use asrmark_types::message::short_list;

use super::ImportOptions;
use super::paths::{locate, or_gz};
use crate::error::{Error, Result};
use crate::{Corpus, Recording};

/// Any of these stands for its folder.
pub(super) const FILES: [&str; 3] = ["wav.scp", "text", "segments"];

struct List {
    path: PathBuf,
    text: String,
}

impl List {
    fn read(folder: &Path, name: &str, options: &ImportOptions) -> Result<Self> {
        let path = or_gz(folder.join(name));
        Ok(Self { text: options.read_text(&path)?, path })
    }

    fn optional(folder: &Path, name: &str, options: &ImportOptions) -> Result<Option<Self>> {
        or_gz(folder.join(name)).exists().then(|| Self::read(folder, name, options)).transpose()
    }

    fn lines(&self) -> Result<Vec<KeyedLine<'_>>> {
        Ok(keyed_lines(&self.path, &self.text)?)
    }

    fn error(&self, entry: &KeyedLine, message: String) -> Error {
        Error::at_line(&self.path, entry.line, message)
    }
}

pub(super) fn read(folder: &Path, options: &ImportOptions) -> Result<Corpus> {
    let (root, files) = read_files(&List::read(folder, "wav.scp", options)?, folder, options)?;
    let (parts, listed_in) = match List::optional(folder, "segments", options)? {
        Some(segments) => (read_segments(&segments, &files)?, "segments"),
        None => (files, "wav.scp"),
    };
    let mut recordings = match List::optional(folder, "text", options)? {
        Some(texts) => with_texts(&texts, parts, listed_in)?,
        None => {
            let by_id = BTreeMap::from_iter(parts).into_iter();
            by_id.map(|(id, part)| Recording { id, ..part }).collect()
        }
    };
    if let Some(speakers) = List::optional(folder, "utt2spk", options)? {
        tag_speakers(&speakers, &mut recordings)?;
    }
    let mut corpus = Corpus::new("", recordings);
    corpus.root = root;
    Ok(corpus)
}

fn with_texts(texts: &List, mut parts: Parts, listed_in: &str) -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for entry in texts.lines()? {
        let part = parts.remove(entry.id).ok_or_else(|| {
            texts.error(
                &entry,
                format!(
                    "{} is not in {listed_in}; add it there or remove this line",
                    excerpt(entry.id)
                ),
            )
        })?;
        recordings.push(Recording { id: entry.id.into(), text: Some(entry.value.into()), ..part });
    }
    if !parts.is_empty() {
        let mut ids: Vec<_> = parts.into_keys().collect();
        ids.sort();
        let message = format!(
            "it has no line for {}; add one for each, or remove them from {listed_in}",
            short_list(&ids)
        );
        return Err(Error::in_file(&texts.path, message));
    }
    Ok(recordings)
}

/// Recordings with only their audio filled in, by id.
type Parts = HashMap<String, Recording>;

fn read_files(list: &List, folder: &Path, options: &ImportOptions) -> Result<(PathBuf, Parts)> {
    let entries = list.lines()?;
    if let Some(entry) = entries.iter().find(|entry| entry.value.ends_with('|')) {
        let message = format!(
            "{} is a command pipe, and those are never run; put the audio file's path in its place \
             (any rate or common form will do)",
            excerpt(entry.value)
        );
        return Err(list.error(entry, message));
    }
    if let Some(entry) = entries.iter().find(|entry| entry.value.is_empty()) {
        return Err(
            list.error(entry, format!("{} has no path; write `id path`", excerpt(entry.id)))
        );
    }
    let names = Vec::from_iter(entries.iter().map(|entry| entry.value));
    let (root, files) = locate(&list.path, folder, &names, options)?;
    let part = |(entry, audio): (&KeyedLine, _)| {
        (entry.id.into(), Recording { audio, ..Recording::default() })
    };
    Ok((root, entries.iter().zip(files).map(part).collect()))
}

/// `utterance recording start end [channel]`, where an end of -1 is the end of the file.
fn read_segments(list: &List, files: &Parts) -> Result<Parts> {
    let segment = |entry: &KeyedLine| -> std::result::Result<_, String> {
        let fields: Vec<_> = entry.value.split_whitespace().collect();
        let (&[file, start, end], channel @ ([] | [_])) =
            fields.split_first_chunk().ok_or(SEGMENT_FORM)?
        else {
            return Err(SEGMENT_FORM.into());
        };
        let file = files
            .get(file)
            .ok_or_else(|| format!("{} is not in wav.scp; add it there", excerpt(file)))?;
        let time_s = |text| parse_number(text).map_err(|error| error.to_string());
        let recording = Recording {
            start_s: Some(time_s(start)?),
            end_s: Some(time_s(end)?).filter(|&end_s| end_s != -1.0),
            channel: channel
                .first()
                .map(|text| text.parse().map_err(|_| SEGMENT_FORM))
                .transpose()?,
            ..file.clone()
        };
        recording.part().validate().map_err(|error| format!("the audio {error}"))?;
        Ok((entry.id.to_owned(), recording))
    };
    list.lines()?
        .iter()
        .map(|entry| segment(entry).map_err(|message| list.error(entry, message)))
        .collect()
}

const SEGMENT_FORM: &str =
    "a segment is `utterance recording start end`, and may end with a channel's number";

fn tag_speakers(list: &List, recordings: &mut [Recording]) -> Result<()> {
    let speakers: HashMap<_, _> =
        list.lines()?.iter().map(|entry| (entry.id, entry.value)).collect();
    for recording in recordings {
        let speaker = speakers
            .get(recording.id.as_str())
            .filter(|speaker| !speaker.is_empty())
            .ok_or_else(|| {
                Error::in_file(
                    &list.path,
                    format!("it gives no speaker for {}; add one", excerpt(&recording.id)),
                )
            })?;
        recording.tags.insert("speaker".into(), (*speaker).into());
    }
    Ok(())
}
