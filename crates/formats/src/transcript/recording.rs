//! The formats in which a file holds whole recordings, mostly one.

use std::path::Path;

use asrmark_types::Transcript;

use super::content::joined;
use super::entities::Classes;
use super::nlp::SpokenForms;
use super::reading::{Side, SourceReader};
use super::{Content, Format, ReadOptions, Source, Utterance};
use super::{answer, ctm, cues, nlp, seglst, subtitles, syntax, textgrid, timed_lines, turns};
use crate::notes::Notes;
use crate::{Error, Result, TableKind, excerpt, filled_lines};

/// One recording's transcript: plain text, subtitles, a TextGrid, nlp or an engine's own JSON.
pub fn read_transcript(path: &Path, encoding: Option<&str>) -> Result<Transcript> {
    let source = Source { path: path.to_owned(), ..Source::default() };
    let options = ReadOptions { no_alternatives: true, ..ReadOptions::default() };
    let (side, notes) = (Side::Reference, &mut Notes::default());
    let mut reader = SourceReader::new(&source, &options, side, notes);
    let format = Format::of(path).unwrap_or(Format::Whole);
    match &mut reader.recordings(path, "", &answer::text_of(path, encoding)?, format)?[..] {
        [only] if !reader.is_wordless => {
            Ok(only.content.take().unwrap_or_default().into_transcript(&[]))
        }
        _ => Err(not_one_recording(path)),
    }
}

fn not_one_recording(path: &Path) -> Error {
    Error::at_line(path, 1, "this is not the words of one recording; give each a file of its own")
}

impl SourceReader<'_> {
    /// A file's recordings. One that the file does not name is called `id`.
    pub(super) fn recordings(
        &mut self,
        path: &Path,
        id: &str,
        text: &str,
        format: Format,
    ) -> Result<Vec<Utterance>> {
        let content = match format {
            Format::Json | Format::Table(TableKind::Json) if !seglst::is_seglst(text) => {
                return self.answer(path, id, text);
            }
            Format::Json | Format::Table(TableKind::Json) | Format::SegLst => {
                return seglst::parse(path, text);
            }
            Format::Rttm => {
                self.is_wordless = true;
                return turns::parse_rttm(path, text);
            }
            Format::Whole | Format::Lines => match syntax::shown_by(path, text)? {
                Some((shown, _)) => return self.recordings(path, id, text, shown),
                None => self.plain(path, text),
            },
            Format::Nlp => {
                let spoken = self.spoken_forms(path)?;
                let classes = match self.side {
                    Side::Reference => Some(Classes::of(path, self.encoding())?),
                    _ => None,
                };
                nlp::parse(path, text, spoken.as_ref(), classes.as_ref(), &mut self.bad_times)?
            }
            Format::Srt | Format::Vtt => subtitles::parse(path, text, format, &mut self.bad_times)?,
            Format::TextGrid => {
                let (content, left_out) =
                    textgrid::parse(path, text, self.source.column.as_deref())?;
                if !left_out.is_empty() && self.source.column.is_none() {
                    let (tiers, side) = (excerpt(&left_out.join(", ")), self.side.flag());
                    self.note(format!(
                        "the tiers {tiers} were left out; {side}-column chooses one"
                    ));
                }
                content
            }
            Format::Ctm => {
                match &mut ctm::whole_files(&ctm::parse(path, text, &mut self.bad_times)?)[..] {
                    [] => Content::default(),
                    [only] => only.content.take().unwrap_or_default(),
                    [_, other, ..] => {
                        let message =
                            "a file in a folder holds one recording; join the files into one ctm";
                        return Err(Error::at_line(path, other.line, message));
                    }
                }
            }
            _ => return Err(not_one_recording(path)),
        };
        if matches!(format, Format::Srt | Format::Vtt | Format::Whole) && content.has_speakers() {
            self.note("the names before its lines were read as speakers, and are not scored");
        }
        Ok(vec![Utterance::new(1, id, content)])
    }

    fn plain(&mut self, path: &Path, text: &str) -> Content {
        let Some(timed) = timed_lines::of_recording(path, text) else {
            return joined(filled_lines(text).map(|(_, line)| line)).into();
        };
        if timed.has_log {
            self.note("the lines of a program's log, around the transcript, were left out");
        }
        cues::content(timed.cues)
    }

    fn spoken_forms(&mut self, nlp: &Path) -> Result<Option<SpokenForms>> {
        let path = match &self.options.alternatives {
            _ if self.side != Side::Reference || self.options.no_alternatives => None,
            None => nlp.parent().and_then(|folder| SpokenForms::locate(nlp, folder)),
            Some(folder) if self.source.path.is_dir() || folder.is_dir() => {
                let lacking = || {
                    Error::in_file(
                        folder,
                        format!(
                            "this is not a folder with the norm.json of {}; add it",
                            nlp.display()
                        ),
                    )
                };
                Some(SpokenForms::locate(nlp, folder).ok_or_else(lacking)?)
            }
            Some(file) => Some(file.clone()),
        };
        if path.is_some() {
            self.note("the spoken forms in its norm.json count as right; --no-alternatives leaves them out");
        }
        path.map(|path| SpokenForms::read(&path, self.encoding())).transpose()
    }
}
