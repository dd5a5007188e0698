//! Reading one source: choosing its format, and calling that format's parser.

use std::fmt::Display;
use std::path::Path;

use super::{
    BadTimes, Format, Identity, OtherSide, ReadOptions, Source, TranscriptFile, Utterance,
};
use super::{answer, ctm, detect, kaldi, seglst, stm, syntax, timed_lines, trn};
use crate::notes::Notes;
use crate::table::no_rows;
use crate::text::trim;
use crate::{Error, Result, TableKind, excerpt, filled_lines};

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
    pub notes: &'a mut Notes,
    /// Whether an RTTM was read.
    pub is_wordless: bool,
    pub bad_times: BadTimes,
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
    let mut reading = SourceReader::new(source, options, side, notes);
    let transcript = match own_table {
        Some((table, format)) => reading.rows_of(table, format)?,
        None => reading.source(other_side)?,
    };
    if let Some(first) = reading.bad_times.first.take() {
        if options.needs_times {
            return Err(first);
        }
        let count = reading.bad_times.count;
        reading.note(format!("{count} of its words or cues were given no length, such as {first}"));
    }
    match transcript.utterances.is_empty() {
        true => Err(no_rows(&source.path, 1)),
        false => Ok(transcript),
    }
}

impl<'a> SourceReader<'a> {
    pub(super) fn new(
        source: &'a Source,
        options: &'a ReadOptions,
        side: Side,
        notes: &'a mut Notes,
    ) -> Self {
        Self { source, options, side, notes, is_wordless: false, bad_times: BadTimes::default() }
    }

    pub(super) fn encoding(&self) -> Option<&str> {
        let own = match self.side {
            Side::Hypothesis => &self.options.hyp_encoding,
            _ => &self.options.ref_encoding,
        };
        own.as_deref().or(self.options.encoding.as_deref())
    }

    pub(super) fn has_optional_words(&self) -> bool {
        self.side == Side::Reference && !self.options.no_optional_words
    }

    fn source(&mut self, other_side: OtherSide) -> Result<TranscriptFile> {
        let path = &self.source.path;
        match self.source.format.or(Format::of(path)) {
            _ if path.is_dir() => self.folder(),
            Some(Format::Table(kind)) if kind.is_binary() => self.table(kind, None),
            stated => {
                let text = answer::text_of(path, self.encoding())?;
                let format = self.choose_format(stated, &text, other_side)?;
                self.text(&text, self.kind_of_json(format, &text, other_side))
            }
        }
    }

    fn text(&mut self, text: &str, format: Format) -> Result<TranscriptFile> {
        let path = &self.source.path;
        let optional_words = self.has_optional_words();
        let keyed = |utterances| self.file_of(utterances, format, Identity::Ids);
        Ok(match format {
            Format::Lines => self.file_of(plain_lines(path, text), format, Identity::Position),
            Format::Kaldi => keyed(kaldi::parse(path, text)?),
            Format::Trn => keyed(trn::parse(path, text, optional_words)?),
            Format::Stm => {
                let (utterances, segments) = stm::parse(path, text, optional_words)?;
                TranscriptFile { segments, ..keyed(utterances) }
            }
            Format::Ctm => {
                let tracks = ctm::parse(path, text, &mut self.bad_times)?;
                let files = self.file_of(ctm::whole_files(&tracks), format, Identity::Ids);
                TranscriptFile { tracks, ..files }
            }
            Format::Table(kind) => self.table(kind, Some(text))?,
            _ => {
                let id = path.file_prefix().unwrap_or_default().to_string_lossy();
                let recordings = self.recordings(path, &id, text, format)?;
                let is_document = !matches!(format, Format::SegLst | Format::Rttm)
                    && matches!(&recordings[..], [only] if only.id == id);
                let identity = if is_document { Identity::Document } else { Identity::Ids };
                self.file_of(recordings, format, identity)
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
            is_wordless: self.is_wordless,
        }
    }

    /// Tables, SegLST and engines' answers are all called `.json`.
    fn kind_of_json(&self, format: Format, text: &str, other_side: OtherSide) -> Format {
        let table = Format::Table(TableKind::Json);
        let names_columns = self.source.column.is_some() || self.options.id_column.is_some();
        let is_expected = || format == Format::Json || other_side.is_one_recording();
        match format {
            _ if format != table && format != Format::Json => format,
            _ if seglst::is_seglst(text) && self.source.column.is_none() => Format::SegLst,
            _ if answer::is_json_lines(text) => table,
            _ if answer::is_answer(text, is_expected, names_columns) => Format::Json,
            _ => table,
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
                .filter(|format| *format == Format::Lines || stated == Some(Format::Rttm))
                .ok_or_else(|| no_rows(path, 1));
        };
        if let Some((format, evidence)) = syntax::settle(path, stated, text)? {
            let way_out = if stated.is_none() { "; --format says otherwise" } else { "" };
            self.note(format!("read as {format}, since {evidence}{way_out}"));
            return Ok(format);
        }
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

    pub(super) fn note(&mut self, note: impl Display) {
        self.notes.add(&self.source.path, note);
    }
}

fn plain_lines(path: &Path, text: &str) -> Vec<Utterance> {
    if let Some(timed) = timed_lines::parse(path, text).filter(|timed| !timed.has_plain_lines) {
        let row = |(number, cue): (u32, _)| {
            Utterance::new(number, &number.to_string(), super::cues::content(vec![cue]))
        };
        return (1..).zip(timed.cues).map(row).collect();
    }
    (1..)
        .zip(text.lines())
        .map(|(line, text): (u32, _)| Utterance::plain(line, &line.to_string(), trim(text)))
        .collect()
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
