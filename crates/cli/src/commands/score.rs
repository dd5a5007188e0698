use std::mem::ManuallyDrop;
use std::path::PathBuf;

use asrmark_core::Result;
use asrmark_core::formats::{Format, NormJson, ReadOptions, Source};
use asrmark_core::jobs::score::{Hypotheses, ScoreSettings, score};
use asrmark_core::outputs::Outputs;
use asrmark_core::summary::Options;
use asrmark_core::text_settings::TextSettings;

use super::Verdict;
use super::shared::{ViewArgs, print_report};
use crate::console::Console;

/// Score transcripts that already exist, and test whether a lead is real
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  asrmark score --ref ref.txt --hyp old=a.txt --hyp new=b.txt --format kaldi --groups utt2spk
  asrmark score --ref calls.stm --hyp calls.ctm --html report.html
  asrmark score --ref manifest_with_pred_text.jsonl --language fa")]
pub struct Args {
    /// The references: a file, or a folder with a file for each recording
    #[arg(long = "ref", value_name = "FILE")]
    reference: PathBuf,

    /// A system's hypotheses (repeatable) [default: those in the references' own table]
    #[arg(long, value_name = "[NAME=]FILE")]
    hyp: Vec<Hypotheses>,

    /// Terms to check, one a line, with any spoken forms after a "|"
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,

    /// "id group" lines, as in Kaldi's utt2spk, for intervals and tests [default: the speakers]
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,

    #[command(flatten)]
    reading: ReadingArgs,

    #[command(flatten)]
    text: TextSettings,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    view: ViewArgs,

    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the files")]
struct ReadingArgs {
    /// lines, kaldi, trn, stm, ctm, jsonl, csv, tsv, xlsx, nlp, srt, vtt or whole [default: by the extension]
    #[arg(long)]
    format: Option<Format>,

    /// The format of the references alone
    #[arg(long, value_name = "FORMAT")]
    ref_format: Option<Format>,

    /// The format of the hypotheses alone
    #[arg(long, value_name = "FORMAT")]
    hyp_format: Option<Format>,

    /// The encoding of files without a byte-order mark, such as windows-1251 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// The encoding of the references alone
    #[arg(long, value_name = "NAME")]
    ref_encoding: Option<String>,

    /// The encoding of the hypotheses alone
    #[arg(long, value_name = "NAME")]
    hyp_encoding: Option<String>,

    /// In a table, the column of ids
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,

    /// In a table, the column of references
    #[arg(long, value_name = "NAME")]
    ref_column: Option<String>,

    /// In a table, a column of hypotheses (repeatable; each is a system)
    #[arg(long, value_name = "NAME")]
    hyp_column: Vec<String>,

    /// Rev's norm.json for an nlp reference, or a folder of them [default: NAME.norm.json beside it]
    #[arg(long, value_name = "PATH")]
    alternatives: Option<PathBuf>,

    /// Use no norm.json
    #[arg(long, conflicts_with = "alternatives")]
    no_alternatives: bool,

    /// In trn and stm, require a (word) in parentheses, as sclite does without -D
    #[arg(long)]
    no_optional_words: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let Args { reference, hyp, terms, groups, reading, text, options, view, outputs } = args;
    let norm_json = match reading.alternatives {
        Some(path) => NormJson::At(path),
        None if reading.no_alternatives => NormJson::Unused,
        None => NormJson::Beside,
    };
    let settings = ScoreSettings {
        reference: Source {
            path: reference,
            format: reading.ref_format,
            column: reading.ref_column,
        },
        hypotheses: hyp,
        hypothesis_format: reading.hyp_format,
        format: reading.format,
        hypothesis_columns: reading.hyp_column,
        reading: ReadOptions {
            encoding: reading.encoding,
            reference_encoding: reading.ref_encoding,
            hypothesis_encoding: reading.hyp_encoding,
            id_column: reading.id_column,
            norm_json,
            literal_parentheses: reading.no_optional_words,
        },
        terms,
        groups,
        text,
        options,
        outputs,
    };
    // The program ends here, and freeing a million rows one by one would only delay that.
    let report = ManuallyDrop::new(score(&settings, console)?);
    print_report(&report, view.worst, console)
}
