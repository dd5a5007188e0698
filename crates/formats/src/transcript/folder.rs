//! A folder with a file for each recording.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::reading::SourceReader;
use super::{Format, Identity, TranscriptFile, Utterance};
use crate::file_names::extension;
use crate::{Error, Result, read_text};

/// Recognisers write one transcript in several forms side by side; the first of these that a folder has is read.
const KINDS: [(&str, Format); 6] = [
    ("txt", Format::Whole),
    ("lab", Format::Whole),
    ("nlp", Format::Nlp),
    ("srt", Format::Srt),
    ("vtt", Format::Vtt),
    ("ctm", Format::Ctm),
];

impl SourceReader<'_> {
    /// An id is a file's path inside the folder, without its extension.
    pub(super) fn folder(&mut self) -> Result<TranscriptFile> {
        let root = &self.source.path;
        if self.source.format == Some(Format::Kaldi) {
            return Err(Error::in_file(
                root,
                "each file in a folder is one recording, so its ids would count as words; \
                 name the Kaldi text itself, or join the files into one",
            ));
        }
        let files = list(root)?;
        let mut present = KINDS.to_vec();
        present.retain(|(ending, _)| files.iter().any(|file| extension(file) == *ending));
        let asked = present.iter().find(|(_, format)| Some(*format) == self.source.format);
        let &(ending, format) = asked.or(present.first()).ok_or_else(|| {
            let endings = KINDS.map(|(ending, _)| ending).join(", .");
            Error::in_file(
                root,
                format!(
                    "the folder has no transcripts (.{endings}); name a folder that has, or a file"
                ),
            )
        })?;
        if asked.is_none() && present.len() > 1 {
            self.note(format!(
                "only its .{ending} files were read; {}-format chooses another kind",
                self.side.flag()
            ));
        }
        let read = |file: &PathBuf| {
            let id = file.strip_prefix(root).unwrap_or(file).with_extension("");
            let content = self.document(file, &read_text(file, self.encoding())?, format)?;
            Ok(Utterance::new(
                1,
                &id.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
                content,
            ))
        };
        let utterances = files
            .iter()
            .filter(|file| extension(file) == ending)
            .map(read)
            .collect::<Result<_>>()?;
        Ok(self.file_of(utterances, format, Identity::Ids))
    }
}

fn list(root: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry =
            entry.map_err(|error| Error::in_file(root, format!("cannot be listed: {error}")))?;
        if entry.file_type().is_file() {
            files.push(entry.path().to_owned());
        }
    }
    files.sort();
    Ok(files)
}
