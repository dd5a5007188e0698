//! One file or folder of transcripts, in any format, as utterances.

mod answer;
mod content;
pub(crate) mod ctm;
mod cues;
mod detect;
mod entities;
mod folder;
mod format;
mod headings;
mod kaldi;
mod markup;
mod nlp;
mod options;
mod reading;
mod recording;
mod seglst;
mod sessions;
pub(crate) mod stm;
mod stm_recordings;
mod subtitles;
mod syntax;
mod tabular;
mod textgrid;
mod timed_lines;
mod times;
mod trn;
mod turns;

use std::path::PathBuf;

use serde_json::Value;

pub use self::content::Content;
pub use self::folder::reference_rank;
pub use self::format::{Format, UnknownFormat};
pub use self::options::ReadOptions;
pub(crate) use self::reading::read;
pub use self::recording::read_transcript;
pub use self::stm_recordings::{StmRecording, read_stm};
use self::times::{BadTimes, backwards};
pub use self::turns::{Region, read_uem};
use crate::{Error, Table, TableKind, filled_lines, parse_number};

/// A file or folder of transcripts.
#[derive(Debug, Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    /// By default the extension decides, or else conclusive evidence in the file.
    pub format: Option<Format>,
    /// In a table, the column that holds the text; in a TextGrid, the tier.
    pub column: Option<String>,
}

impl Source {
    /// Whether this is known to be one recording's file.
    fn is_document(&self) -> bool {
        // A pipe can be read only once.
        let text = || self.path.is_file().then(|| answer::text_of(&self.path, None).ok())?;
        let stated = self.format.or(Format::of(&self.path));
        let shown = || match (stated, text()?) {
            (None, text) if timed_lines::of_recording(&self.path, &text).is_some() => {
                Some(Format::Whole)
            }
            (stated, text) => {
                match syntax::settle(&self.path, stated, &text).ok()?.map(|it| it.0).or(stated)? {
                    Format::Json | Format::Table(TableKind::Json) => (!seglst::is_seglst(&text)
                        && answer::is_answer(&text, || true, false))
                    .then_some(Format::Json),
                    other => Some(other),
                }
            }
        };
        let format = match stated {
            _ if self.path.is_dir() => None,
            None | Some(Format::Table(TableKind::Json | TableKind::Separated)) => shown(),
            Some(Format::Json) if self.path.is_file() => shown(),
            stated => stated,
        };
        use Format::{Json, Nlp, Srt, TextGrid, Vtt, Whole};
        matches!(format, Some(Json | Nlp | Srt | TextGrid | Vtt | Whole))
    }
}

/// The other side, as far as it is known when a file is read.
#[derive(Clone, Copy)]
pub(crate) enum OtherSide<'a> {
    Hypotheses(&'a [Source]),
    References(&'a TranscriptFile),
}

impl<'a> OtherSide<'a> {
    fn references(self) -> Option<&'a TranscriptFile> {
        match self {
            Self::Hypotheses(_) => None,
            Self::References(references) => Some(references),
        }
    }

    /// Finding out may read the hypotheses.
    fn is_one_recording(self) -> bool {
        match self {
            Self::Hypotheses(sources) => sources.iter().all(Source::is_document),
            Self::References(references) => references.identity == Identity::Document,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Utterance {
    pub id: String,
    pub line: u32,
    /// `None` for a hypothesis whose row has no text field, which is no result rather than an empty one.
    pub content: Option<Content>,
    pub speaker: Option<String>,
    /// A reference's other columns.
    pub tags: Vec<(String, Value)>,
}

impl Utterance {
    pub(crate) fn new(line: u32, id: &str, content: Content) -> Self {
        Self { id: id.to_owned(), line, content: Some(content), speaker: None, tags: Vec::new() }
    }

    fn missing(id: &str) -> Self {
        Self { content: None, ..Self::plain(1, id, "") }
    }

    fn plain(line: u32, id: &str, text: &str) -> Self {
        Self::new(line, id, Content::from(text.to_owned()))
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
pub(crate) struct TranscriptFile {
    pub path: PathBuf,
    pub format: Format,
    pub identity: Identity,
    pub utterances: Vec<Utterance>,
    /// An stm's times.
    pub segments: Vec<stm::Segment>,
    /// A ctm's times.
    pub tracks: Vec<ctm::Track>,
    /// A table, whose other columns may be read next.
    pub table: Option<Table>,
    /// These are hypotheses from the rows of the references' own table.
    pub shares_rows: bool,
    /// It has speakers' turns and no words, as RTTM does.
    pub is_wordless: bool,
}

impl TranscriptFile {
    /// An error at one of its utterances.
    pub fn error(&self, utterance: usize, message: impl std::fmt::Display) -> Error {
        Error::at_line(&self.path, self.utterances[utterance].line, message)
    }
}

/// The lines of an sclite file, without its `;;` comments.
fn nist_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    filled_lines(text).filter(|(_, line)| !line.starts_with(";;"))
}

/// Other scores, such as log probabilities, are no confidences.
fn confidence(field: &str) -> Option<f64> {
    seconds(field).filter(|confidence| (0.0..=1.0).contains(confidence))
}

/// A time in an sclite or nlp file.
fn seconds(field: &str) -> Option<f64> {
    let field = Some(field).filter(|field| !field.is_empty())?;
    parse_number(field).ok().filter(|seconds| seconds.is_finite())
}
