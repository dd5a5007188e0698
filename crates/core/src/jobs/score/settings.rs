//! The settings of `score`.

use std::path::{Path, PathBuf};

use asrmark_formats::{Format, NormJson, ReadOptions, Source};
use asrmark_summary as summary;

use super::Hypotheses;
use crate::jobs::exclude::Exclusion;
use crate::outputs::Outputs;
use crate::text_settings::TextSettings;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ScoreSettings {
    /// The references: a file, or a folder with a file for each recording
    #[arg(long = "ref", value_name = "FILE")]
    pub reference: PathBuf,

    /// A system's hypotheses (repeatable) [default: those in the references' own table]
    #[arg(long = "hyp", value_name = "[NAME=]FILE")]
    pub hypotheses: Vec<Hypotheses>,

    /// Terms to check, one a line, with any spoken forms after a "|"
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,

    /// "id group" lines, as in Kaldi's utt2spk, for intervals and tests [default: the speakers]
    #[arg(long, value_name = "FILE")]
    pub groups: Option<PathBuf>,

    #[command(flatten)]
    pub exclusion: Exclusion,

    #[command(flatten)]
    pub reading: Reading,

    #[command(flatten)]
    pub text: TextSettings,

    #[command(flatten)]
    pub options: summary::Options,

    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading the files")]
pub struct Reading {
    /// lines, kaldi, trn, stm, ctm, jsonl, csv, tsv, xlsx, nlp, srt, vtt or whole [default: by the extension]
    #[arg(long)]
    pub format: Option<Format>,

    /// The format of the references alone
    #[arg(long, value_name = "FORMAT")]
    pub ref_format: Option<Format>,

    /// The format of the hypotheses alone
    #[arg(long, value_name = "FORMAT")]
    pub hyp_format: Option<Format>,

    /// The encoding of files without a byte-order mark, such as windows-1251 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,

    /// The encoding of the references alone
    #[arg(long, value_name = "NAME")]
    pub ref_encoding: Option<String>,

    /// The encoding of the hypotheses alone
    #[arg(long, value_name = "NAME")]
    pub hyp_encoding: Option<String>,

    /// In a table, the column of ids
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,

    /// In a table, the column of references
    #[arg(long, value_name = "NAME")]
    pub ref_column: Option<String>,

    /// In a table, a column of hypotheses (repeatable; each is a system)
    #[arg(long, value_name = "NAME")]
    pub hyp_column: Vec<String>,

    /// In a table, a column to keep as a tag (repeatable); columns that nothing names are left out
    #[arg(long, value_name = "COLUMN")]
    pub tag: Vec<String>,

    /// Rev's norm.json for an nlp reference, or a folder of them [default: NAME.norm.json beside it]
    #[arg(long, value_name = "PATH")]
    pub alternatives: Option<PathBuf>,

    /// Use no norm.json
    #[arg(long, conflicts_with = "alternatives")]
    pub no_alternatives: bool,

    /// In trn and stm, require a (word) in parentheses, as sclite does without -D
    #[arg(long)]
    pub no_optional_words: bool,
}

impl Reading {
    pub(super) fn options(&self) -> ReadOptions {
        ReadOptions {
            encoding: self.encoding.clone(),
            reference_encoding: self.ref_encoding.clone(),
            hypothesis_encoding: self.hyp_encoding.clone(),
            id_column: self.id_column.clone(),
            norm_json: match &self.alternatives {
                Some(path) => NormJson::At(path.clone()),
                None if self.no_alternatives => NormJson::Unused,
                None => NormJson::Beside,
            },
            literal_parentheses: self.no_optional_words,
        }
    }
}

impl ScoreSettings {
    /// What `--format` says of one file. Where some files' extensions name no format, it is meant
    /// for those alone; `kaldi` is for files rather than folders; and since stm and ctm go
    /// together, either name stands for both.
    pub(super) fn format_for(&self, path: &Path) -> Option<Format> {
        let mut paths = self.hypotheses.iter().map(|file| &file.path).chain([&self.reference]);
        match (self.reading.format, Format::of(path)) {
            (Some(Format::Kaldi), _)
                if path.is_dir() && paths.clone().any(|path| !path.is_dir()) =>
            {
                None
            }
            (Some(Format::Stm | Format::Ctm), own @ Some(Format::Stm | Format::Ctm)) => own,
            (_, own @ Some(_)) if paths.any(|path| Format::of(path).is_none()) => own,
            (named, own) => named.or(own),
        }
    }

    pub(super) fn reference_source(&self) -> Source {
        let format = self.reading.ref_format.or(self.format_for(&self.reference));
        Source { path: self.reference.clone(), format, column: self.reading.ref_column.clone() }
    }
}
