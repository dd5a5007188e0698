use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::file_names::extension;
use crate::{TableKind, excerpt};

/// How a file of transcripts is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A transcript a line, paired by position.
    Lines,
    Kaldi,
    Trn,
    Stm,
    Ctm,
    Table(TableKind),
    Nlp,
    Srt,
    Vtt,
    TextGrid,
    /// An engine's own output.
    Json,
    SegLst,
    /// Speakers' turns, with no words.
    Rttm,
    /// The whole file is one transcript.
    Whole,
}

const NAMES: [(&str, Format); 19] = [
    ("lines", Format::Lines),
    ("kaldi", Format::Kaldi),
    ("trn", Format::Trn),
    ("stm", Format::Stm),
    ("ctm", Format::Ctm),
    ("jsonl", Format::Table(TableKind::Json)),
    ("csv", Format::Table(TableKind::Separated)),
    ("tsv", Format::Table(TableKind::Separated)),
    ("xlsx", Format::Table(TableKind::Sheet)),
    ("parquet", Format::Table(TableKind::Parquet)),
    ("nlp", Format::Nlp),
    ("srt", Format::Srt),
    ("vtt", Format::Vtt),
    ("webvtt", Format::Vtt),
    ("textgrid", Format::TextGrid),
    ("json", Format::Json),
    ("seglst", Format::SegLst),
    ("rttm", Format::Rttm),
    ("whole", Format::Whole),
];

impl Format {
    /// The format that a file's extension names. `.txt` names none.
    pub fn of(path: &Path) -> Option<Self> {
        TableKind::of(path).map(Self::Table).or_else(|| extension(path).parse().ok())
    }

    /// Whether this is one of sclite's formats, whose ids ignore case.
    pub(crate) fn is_nist(self) -> bool {
        matches!(self, Self::Trn | Self::Stm | Self::Ctm)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a format; use one of: {}", excerpt(.0), NAMES.map(|(name, _)| name).join(", "))]
pub struct UnknownFormat(String);

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(written: &str) -> Result<Self, UnknownFormat> {
        let found = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(written));
        found.map(|(_, format)| *format).ok_or_else(|| UnknownFormat(written.to_owned()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}
