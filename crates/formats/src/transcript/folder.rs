//! A folder with a file for each recording.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::reading::{Side, SourceReader};
use super::{Format, Identity, TranscriptFile, Utterance, answer, stm};
use crate::file_names::{extension, list_files, without_suffixes};
use crate::{Cause, Error, Result};

/// Recognisers write one transcript in several forms side by side; of each recording, the first of
/// these is read. The text comes first, since that is the one that people correct.
const KINDS: [(&str, Format); 10] = [
    ("txt", Format::Whole),
    ("lab", Format::Whole),
    ("nlp", Format::Nlp),
    ("stm", Format::Stm),
    ("textgrid", Format::TextGrid),
    ("vtt", Format::Vtt),
    ("srt", Format::Srt),
    ("ctm", Format::Ctm),
    ("json", Format::Json),
    ("rttm", Format::Rttm),
];
const DEEPEST: usize = 64;

/// Of a recording's references in several forms, the one with the lowest rank is read.
pub fn reference_rank(path: &Path) -> Option<usize> {
    KINDS.iter().position(|(ending, _)| *ending == extension(path))
}

struct Chosen {
    path: PathBuf,
    id: String,
    format: Format,
}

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
        let files = self.choose(root)?;
        if files[0].format == Format::Stm {
            return self.as_one_stm(&files);
        }
        let (mut utterances, mut unread) = (Vec::new(), Vec::new());
        for Chosen { path, id, format } in &files {
            // Beside transcripts of another kind, JSON may be anything.
            let may_be_other = *format != files[0].format;
            match self.recordings(path, id, &answer::text_of(path, self.encoding())?, *format) {
                Ok(recordings) => utterances.extend(recordings),
                Err(error) if error.cause == Cause::NoTranscript && may_be_other => {
                    unread.push(error)
                }
                Err(error)
                    if matches!(error.cause, Cause::NoTranscript | Cause::FailedCall)
                        && self.side != Side::Reference =>
                {
                    utterances.push(Utterance::missing(id));
                    unread.push(error);
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(first) = unread.first() {
            if unread.len() == files.len() {
                return Err(first.clone());
            }
            self.note(format!(
                "no transcript is in {} of its files, such as {first}",
                unread.len()
            ));
        }
        utterances.sort_by(|a, b| a.id.split('/').cmp(b.id.split('/')));
        Ok(self.file_of(utterances, files[0].format, Identity::Ids))
    }

    /// An stm names its own recordings, whatever its file is called.
    fn as_one_stm(&self, files: &[Chosen]) -> Result<TranscriptFile> {
        let mut all = self.file_of(Vec::new(), Format::Stm, Identity::Ids);
        for Chosen { path, .. } in files {
            let text = answer::text_of(path, self.encoding())?;
            let (utterances, mut segments) = stm::parse(path, &text, self.has_optional_words())?;
            let places = segments.iter_mut().filter_map(|segment| segment.utterance.as_mut());
            places.for_each(|place| *place += all.utterances.len());
            all.utterances.extend(utterances);
            all.segments.extend(segments);
        }
        Ok(all)
    }

    /// A file for each recording, and at least one. Those of the first kind come first.
    fn choose(&mut self, root: &Path) -> Result<Vec<Chosen>> {
        let mut files = list_files(root, DEEPEST)?;
        let is_companion =
            |name: &str| name.ends_with(".norm.json") || name.ends_with(".wer_tag.json");
        files.retain(|file| !is_companion(&file.to_string_lossy()));
        let mut kinds = KINDS.to_vec();
        kinds.retain(|(ending, _)| files.iter().any(|file| extension(file) == *ending));
        let has_kinds = kinds.len() > 1;
        if self.side != Side::Reference {
            // Beside what recognisers write, these are likely the references.
            kinds.sort_by_key(|(_, format)| match format {
                Format::Stm | Format::TextGrid => 1,
                Format::Json | Format::Rttm => 2,
                _ => 0,
            });
        }
        if self.options.needs_times {
            kinds.sort_by_key(|(_, format)| (*format == Format::Whole, *format != Format::Json));
        }
        let asked =
            self.source.format.map(|it| if it == Format::SegLst { Format::Json } else { it });
        if let Some(&kind) = kinds.iter().find(|(_, format)| Some(*format) == asked) {
            kinds = vec![kind];
        } else if let Some(&first) = kinds.first() {
            // These two name their own recordings, so they cannot fill in for another kind.
            let stands_alone = |(_, format): &(_, _)| matches!(format, Format::Stm | Format::Rttm);
            kinds.retain(|kind| *kind == first || !stands_alone(kind) && !stands_alone(&first));
        }
        let (mut chosen, mut endings) = (Vec::<Chosen>::new(), Vec::new());
        for (ending, format) in kinds {
            let taken: HashSet<_> =
                chosen.iter().map(|it| without_suffixes(&it.id).to_owned()).collect();
            let before = chosen.len();
            for file in files.iter().filter(|file| extension(file) == ending) {
                let id = crate::file_names::without_gz(file)
                    .with_extension("")
                    .to_string_lossy()
                    .replace(std::path::MAIN_SEPARATOR, "/");
                // yt-dlp writes this beside the subtitles.
                if !taken.contains(without_suffixes(id.trim_end_matches(".info"))) {
                    chosen.push(Chosen { path: root.join(file), id, format });
                }
            }
            endings.extend((chosen.len() > before).then_some(ending));
        }
        if chosen.is_empty() {
            let endings = KINDS.map(|(ending, _)| ending).join(", .");
            let message = format!(
                "the folder has no transcripts (.{endings}); name a folder that has, or a file"
            );
            return Err(Error::in_file(root, message));
        }
        if has_kinds && asked != Some(chosen[0].format) {
            let (endings, side) = (endings.join(", else its ."), self.side.flag());
            self.note(format!(
                "of each recording only its .{endings} was read; {side}-format chooses another kind"
            ));
        }
        Ok(chosen)
    }
}
