//! What the user says of how to read transcripts.

use std::path::PathBuf;

use super::Format;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading the files")]
pub struct ReadOptions {
    /// lines, kaldi, trn, stm, ctm, jsonl, csv, tsv, xlsx, parquet, nlp, srt, vtt, textgrid, seglst, rttm, json (an engine's own output) or whole [default: by the extension]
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

    /// In a table, the column of references; in a TextGrid, their tier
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

    /// Makes each of an stm's recordings one utterance, as comparing speakers needs.
    #[arg(skip)]
    pub whole_recordings: bool,

    /// Refuses any times that run backwards, and prefers a folder's files that have times.
    #[arg(skip)]
    pub needs_times: bool,

    /// Takes no cell for a placeholder or a failure, so that the figures equal other tools'.
    #[arg(skip)]
    pub as_written: bool,
}
