//! One file or folder of transcripts, in any format, as utterances.

pub(crate) mod ctm;
mod detect;
mod folder;
mod format;
mod markup;
mod nlp;
pub(crate) mod stm;
mod subtitles;
mod tabular;
mod trn;
mod wording;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::format::{Format, UnknownFormat};
use self::nlp::SpokenForms;
pub use self::wording::Wording;
use crate::keyed::split_keyed;
use crate::table::no_rows;
use crate::text::trim;
use crate::{Error, Result, TableKind, excerpt, filled_lines, parse_number, read_text};

/// A file or folder of transcripts.
#[derive(Debug, Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    /// By default the extension decides, or else conclusive evidence in the file.
    pub format: Option<Format>,
    /// In a table, the column that holds the text.
    pub column: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    pub encoding: Option<String>,
    pub id_column: Option<String>,
    pub norm_json: NormJson,
    /// In trn and stm, `(word)` is text rather than an optional word, as in sclite without `-D`.
    pub literal_parentheses: bool,
}

/// Where an nlp reference's spoken forms are.
#[derive(Debug, Clone, Default)]
pub enum NormJson {
    /// In `NAME.norm.json` beside `NAME.nlp`, if there is one.
    #[default]
    Beside,
    /// In this file, or in this folder under that name.
    At(PathBuf),
    Unused,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Utterance {
    pub id: String,
    pub line: u32,
    /// `None` for a hypothesis whose row has no text field, which is no result rather than an empty one.
    pub wording: Option<Wording>,
    pub speaker: Option<String>,
    /// A reference's other columns.
    pub tags: Vec<(String, Value)>,
}

impl Utterance {
    fn new(line: u32, id: &str, wording: Wording) -> Self {
        Self { id: id.to_owned(), line, wording: Some(wording), speaker: None, tags: Vec::new() }
    }

    fn plain(line: u32, id: &str, text: &str) -> Self {
        Self::new(line, id, Wording::Plain(text.to_owned()))
    }
}

/// What tells a transcript's utterances apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Identity {
    Ids,
    Position,
    /// There is one, and only its file has a name.
    Document,
}

#[derive(Debug)]
pub(crate) struct Transcript {
    pub path: PathBuf,
    pub format: Format,
    pub identity: Identity,
    pub utterances: Vec<Utterance>,
    /// An stm's times.
    pub segments: Vec<stm::Segment>,
    /// A ctm's times.
    pub tracks: Vec<ctm::Track>,
    /// What was decided while reading, which the user should hear of.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    Reference,
    Hypothesis { in_reference_file: bool },
}

impl Side {
    fn flag(self) -> &'static str {
        if self == Self::Reference { "--ref" } else { "--hyp" }
    }

    fn texts(self) -> &'static str {
        if self == Self::Reference { "references" } else { "hypotheses" }
    }
}

impl Transcript {
    /// Reads references, or, given those, hypotheses.
    pub(crate) fn read(
        source: &Source,
        options: &ReadOptions,
        reference: Option<&Transcript>,
    ) -> Result<Self> {
        let side = reference.map_or(Side::Reference, |reference| Side::Hypothesis {
            in_reference_file: reference.path == source.path,
        });
        let mut reading = Reading { source, options, side, notes: Vec::new() };
        let mut transcript = reading.transcript(reference)?;
        transcript.notes = reading.notes;
        match transcript.utterances.is_empty() {
            true => Err(no_rows(&source.path, 1)),
            false => Ok(transcript),
        }
    }
}

/// The reading of one source.
struct Reading<'a> {
    source: &'a Source,
    options: &'a ReadOptions,
    side: Side,
    notes: Vec<String>,
}

impl Reading<'_> {
    fn transcript(&mut self, reference: Option<&Transcript>) -> Result<Transcript> {
        let path = &self.source.path;
        let (mut segments, mut tracks) = (Vec::new(), Vec::new());
        let stated = self.source.format.or(Format::of(path));
        let (format, (utterances, identity)) = if path.is_dir() {
            let (utterances, format) = self.folder()?;
            (format, (utterances, Identity::Ids))
        } else if let Some(format @ Format::Table(TableKind::Sheet)) = stated {
            (format, self.table(TableKind::Sheet, None)?)
        } else {
            let text = &read_text(path, self.options.encoding.as_deref())?;
            let format = self.settle_format(stated, text, reference)?;
            let optional_words = self.side == Side::Reference && !self.options.literal_parentheses;
            let keyed = |utterances| (utterances, Identity::Ids);
            let content = match format {
                Format::Lines => (plain_lines(text), Identity::Position),
                Format::Kaldi => keyed(
                    split_keyed(text)
                        .map(|line| Utterance::plain(line.line, line.id, line.value))
                        .collect(),
                ),
                Format::Trn => keyed(trn::parse(path, text, optional_words)?),
                Format::Stm => {
                    let utterances;
                    (utterances, segments) = stm::parse(path, text, optional_words)?;
                    keyed(utterances)
                }
                Format::Ctm => {
                    tracks = ctm::parse(path, text)?;
                    keyed(ctm::whole_files(&tracks))
                }
                Format::Table(kind) => self.table(kind, Some(text))?,
                Format::Nlp | Format::Srt | Format::Vtt | Format::Whole => {
                    let id = path.file_prefix().unwrap_or_default().to_string_lossy();
                    (
                        vec![Utterance::new(1, &id, self.document(path, text, format)?)],
                        Identity::Document,
                    )
                }
            };
            (format, content)
        };
        Ok(Transcript {
            path: path.clone(),
            format,
            identity,
            utterances,
            segments,
            tracks,
            notes: Vec::new(),
        })
    }

    fn settle_format(
        &mut self,
        stated: Option<Format>,
        text: &str,
        reference: Option<&Transcript>,
    ) -> Result<Format> {
        let path = &self.source.path;
        let Some((line, first)) = filled_lines(text).next() else {
            // Only among plain lines is an empty line a transcript.
            let format = stated.or(reference.map(|reference| reference.format));
            return format
                .filter(|format| *format == Format::Lines)
                .ok_or_else(|| no_rows(path, 1));
        };
        if let Some(format) = stated {
            return Ok(format);
        }
        let (format, evidence) = detect::detect(path, text, reference).ok_or_else(|| {
            Error::at_line(path, line, format!(
                "this could be plain lines or Kaldi text: in {}, the first word may be spoken or an id. Say which with \
                 --format lines or --format kaldi (or {}-format for this side alone; `whole` makes the file one transcript)",
                excerpt(first), self.side.flag()))
        })?;
        self.note(format!("read as {format}, since {evidence}; --format says otherwise"));
        Ok(format)
    }

    /// A file that is one recording's transcript.
    fn document(&mut self, path: &Path, text: &str, format: Format) -> Result<Wording> {
        Ok(match format {
            Format::Nlp => nlp::parse(path, text, self.spoken_forms(path)?.as_ref())?,
            Format::Srt | Format::Vtt => Wording::Plain(subtitles::parse(path, text, format)?),
            Format::Ctm => match &mut ctm::whole_files(&ctm::parse(path, text)?)[..] {
                [] => Wording::default(),
                [only] => only.wording.take().unwrap_or_default(),
                [_, other, ..] => {
                    return Err(Error::at_line(
                        path,
                        other.line,
                        "a file in a folder holds one recording; join the files into one ctm",
                    ));
                }
            },
            _ => Wording::Plain(
                filled_lines(text).map(|(_, line)| line).collect::<Vec<_>>().join(" "),
            ),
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
        path.map(|path| SpokenForms::read(&path, self.options.encoding.as_deref())).transpose()
    }

    fn note(&mut self, note: impl Display) {
        let note = format!("{}: {note}", self.source.path.display());
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

fn plain_lines(text: &str) -> Vec<Utterance> {
    (1..)
        .zip(text.lines())
        .map(|(line, text): (u32, _)| Utterance::plain(line, &line.to_string(), trim(text)))
        .collect()
}

/// The lines of an sclite file, without its `;;` comments.
fn nist_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    filled_lines(text).filter(|(_, line)| !line.starts_with(";;"))
}

/// A time in an sclite file.
fn seconds(field: &str) -> Option<f64> {
    parse_number(field).ok().filter(|seconds| seconds.is_finite())
}
