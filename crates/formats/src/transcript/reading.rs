//! Reading one source: choosing its format, and calling that format's parser.

use std::fmt::Display;
use std::path::Path;

use super::content::joined;
use super::nlp::SpokenForms;
use super::{
    Content, Format, Identity, NormJson, OtherSide, ReadOptions, Source, TranscriptFile, Utterance,
};
use super::{ctm, detect, kaldi, nlp, stm, subtitles, trn};
use crate::notes::Notes;
use crate::table::no_rows;
use crate::text::trim;
use crate::{Error, Result, TableKind, excerpt, filled_lines, read_text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Reference,
    Hypothesis,
    /// Another column of the references' own table.
    HypothesisBesideReference,
}

impl Side {
    pub(super) fn flag(self) -> &'static str {
        if self == Self::Reference { "--ref" } else { "--hyp" }
    }

    pub(super) fn texts(self) -> &'static str {
        if self == Self::Reference { "references" } else { "hypotheses" }
    }
}

pub(super) struct SourceReader<'a> {
    pub source: &'a Source,
    pub options: &'a ReadOptions,
    pub side: Side,
    notes: &'a mut Notes,
}

/// Reads references or, given those, hypotheses. What is decided on the way is added to `notes`.
pub(crate) fn read(
    source: &Source,
    options: &ReadOptions,
    other_side: OtherSide,
    notes: &mut Notes,
) -> Result<TranscriptFile> {
    let reference = other_side.references();
    let own_table = reference
        .filter(|reference| is_same_file(&reference.path, &source.path))
        .and_then(|reference| Some((reference.table.as_ref()?, reference.format)));
    let side = match (reference, own_table) {
        (None, _) => Side::Reference,
        (_, None) => Side::Hypothesis,
        (_, Some(_)) => Side::HypothesisBesideReference,
    };
    let mut reading = SourceReader { source, options, side, notes };
    let transcript = match own_table {
        Some((table, format)) => reading.rows_of(table, format)?,
        None => reading.source(other_side)?,
    };
    match transcript.utterances.is_empty() {
        true => Err(no_rows(&source.path, 1)),
        false => Ok(transcript),
    }
}

impl SourceReader<'_> {
    pub(super) fn encoding(&self) -> Option<&str> {
        let own = match self.side {
            Side::Hypothesis => &self.options.hypothesis_encoding,
            _ => &self.options.reference_encoding,
        };
        own.as_deref().or(self.options.encoding.as_deref())
    }

    fn source(&mut self, other_side: OtherSide) -> Result<TranscriptFile> {
        let path = &self.source.path;
        match self.source.format.or(Format::of(path)) {
            _ if path.is_dir() => self.folder(),
            Some(Format::Table(TableKind::Sheet)) => self.table(TableKind::Sheet, None),
            stated => {
                let text = read_text(path, self.encoding())?;
                let format = self.choose_format(stated, &text, other_side)?;
                self.text(&text, format)
            }
        }
    }

    fn text(&mut self, text: &str, format: Format) -> Result<TranscriptFile> {
        let path = &self.source.path;
        let optional_words = self.side == Side::Reference && !self.options.literal_parentheses;
        let keyed = |utterances| self.file_of(utterances, format, Identity::Ids);
        Ok(match format {
            Format::Lines => self.file_of(plain_lines(text), format, Identity::Position),
            Format::Kaldi => keyed(kaldi::parse(path, text)?),
            Format::Trn => keyed(trn::parse(path, text, optional_words)?),
            Format::Stm => {
                let (utterances, segments) = stm::parse(path, text, optional_words)?;
                TranscriptFile { segments, ..keyed(utterances) }
            }
            Format::Ctm => {
                let tracks = ctm::parse(path, text)?;
                let files = keyed(ctm::whole_files(&tracks));
                TranscriptFile { tracks, ..files }
            }
            Format::Table(kind) => self.table(kind, Some(text))?,
            Format::Nlp | Format::Srt | Format::Vtt | Format::Whole => {
                let id = path.file_prefix().unwrap_or_default().to_string_lossy();
                let only = Utterance::new(1, &id, self.document(path, text, format)?);
                self.file_of(vec![only], format, Identity::Document)
            }
        })
    }

    pub(super) fn file_of(
        &self,
        utterances: Vec<Utterance>,
        format: Format,
        identity: Identity,
    ) -> TranscriptFile {
        let path = self.source.path.clone();
        TranscriptFile {
            path,
            format,
            identity,
            utterances,
            segments: Vec::new(),
            tracks: Vec::new(),
            table: None,
            shares_rows: self.side == Side::HypothesisBesideReference,
        }
    }

    fn choose_format(
        &mut self,
        stated: Option<Format>,
        text: &str,
        other_side: OtherSide,
    ) -> Result<Format> {
        let path = &self.source.path;
        let Some((line, first)) = filled_lines(text).next() else {
            // Only among plain lines is an empty line a transcript.
            let format = stated.or(other_side.references().map(|reference| reference.format));
            return format
                .filter(|format| *format == Format::Lines)
                .ok_or_else(|| no_rows(path, 1));
        };
        if let Some(format) = stated {
            return Ok(format);
        }
        let (format, evidence) = detect::detect(path, text, other_side).ok_or_else(|| {
            Error::at_line(path, line, format!(
                "this could be plain lines or Kaldi text: in {}, the first word may be spoken or an id. Say which with \
                 --format lines or --format kaldi (or {}-format for this side alone; `whole` makes the file one transcript)",
                excerpt(first), self.side.flag()))
        })?;
        self.note(format!("read as {format}, since {evidence}; --format says otherwise"));
        Ok(format)
    }

    /// A file that is one recording's transcript.
    pub(super) fn document(&mut self, path: &Path, text: &str, format: Format) -> Result<Content> {
        Ok(match format {
            Format::Nlp => nlp::parse(path, text, self.spoken_forms(path)?.as_ref())?,
            Format::Srt | Format::Vtt => subtitles::parse(path, text, format)?,
            Format::Ctm => match &mut ctm::whole_files(&ctm::parse(path, text)?)[..] {
                [] => Content::default(),
                [only] => only.content.take().unwrap_or_default(),
                [_, other, ..] => {
                    return Err(Error::at_line(
                        path,
                        other.line,
                        "a file in a folder holds one recording; join the files into one ctm",
                    ));
                }
            },
            _ => joined(filled_lines(text).map(|(_, line)| line)).into(),
        })
    }

    fn spoken_forms(&mut self, nlp: &Path) -> Result<Option<SpokenForms>> {
        let path = match &self.options.norm_json {
            _ if self.side != Side::Reference => None,
            NormJson::Unused => None,
            NormJson::Beside => nlp.parent().and_then(|folder| SpokenForms::locate(nlp, folder)),
            NormJson::At(folder) if self.source.path.is_dir() || folder.is_dir() => {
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
            NormJson::At(file) => Some(file.clone()),
        };
        if path.is_some() {
            self.note("the spoken forms in its norm.json count as right; --no-alternatives leaves them out");
        }
        path.map(|path| SpokenForms::read(&path, self.encoding())).transpose()
    }

    pub(super) fn note(&mut self, note: impl Display) {
        self.notes.add(&self.source.path, note);
    }
}

fn plain_lines(text: &str) -> Vec<Utterance> {
    (1..)
        .zip(text.lines())
        .map(|(line, text): (u32, _)| Utterance::plain(line, &line.to_string(), trim(text)))
        .collect()
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
