use std::path::PathBuf;

use asrmark_core::corpus::{Corpus, DegradeSettings, ImportOptions, Verification};
use asrmark_core::jobs::corpus::{self as job, Written};
use asrmark_core::{Result, render};

use super::{Verdict, synth};
use crate::console::Console;

/// Make and check test corpora
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark corpus import calls.csv --out calls")]
pub struct Args {
    #[command(subcommand)]
    action: Box<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    Synth(synth::Args),
    Import(ImportArgs),
    Degrade(DegradeArgs),
    Verify(VerifyArgs),
}

/// Copy recordings and their texts into a corpus of 16 kHz WAV files with hashes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark corpus import calls.xlsx --audio-column Recording \
                        --text-column Script --channel 0 --out calls")]
struct ImportArgs {
    /// The folder to write; it must not hold a corpus yet
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    out: PathBuf,
    /// The corpus's name [default: the source's]
    #[arg(long)]
    name: Option<String>,
    /// The language spoken, such as ru or fa
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    #[command(flatten)]
    source: SourceArgs,
}

/// Copy a corpus under noise, a telephone line or Opus, in every combination given
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark corpus degrade calls --noise pink,cafe.wav \
                        --snr clean,12,0 --out noisy")]
struct DegradeArgs {
    /// The folder to write; it must not hold a corpus yet
    #[arg(long, value_name = "DIR", default_value = "degraded")]
    out: PathBuf,
    #[command(flatten)]
    settings: DegradeSettings,
    #[command(flatten)]
    source: SourceArgs,
}

/// Check hashes, and find silent, clipped or repeated audio and terms that are not in their text
#[derive(clap::Args)]
#[command(after_help = "Exits 1 if anything is found.\n\nExample:\n  asrmark corpus verify calls")]
struct VerifyArgs {
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(clap::Args)]
struct SourceArgs {
    /// corpus.json, a NeMo manifest, a CSV, TSV or Excel table, or a folder: of one of those,
    /// Kaldi's, LibriSpeech's, or audio with .txt files beside it
    source: PathBuf,
    #[command(flatten)]
    options: ImportOptions,
}

impl SourceArgs {
    fn load(self, console: &Console) -> Result<Corpus> {
        job::load(&self.source, &self.options, console)
    }
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    match *args.action {
        Action::Synth(args) => synth::run(args, console),
        Action::Import(args) => import(args, console),
        Action::Degrade(args) => degrade(args, console),
        Action::Verify(args) => {
            let verification = job::verify(&args.source.load(console)?, console)?;
            console.result(&verification, || describe(&verification))?;
            Ok(Verdict::good_if(verification.ok))
        }
    }
}

fn import(args: ImportArgs, console: &Console) -> Result<Verdict> {
    let mut source = args.source.load(console)?;
    source.name = args.name.unwrap_or(source.name);
    source.language = args.language.or(source.language);
    print_written(console, &job::import(&source, &args.out, console)?)
}

fn degrade(args: DegradeArgs, console: &Console) -> Result<Verdict> {
    let source = args.source.load(console)?;
    print_written(console, &job::degrade(&source, &args.settings, &args.out, console)?)
}

pub(super) fn print_written(console: &Console, written: &Written) -> Result<Verdict> {
    console.result(written, || {
        let mut text = format!(
            "Wrote {}: {}.",
            written.path.display(),
            size(written.recordings, written.audio_s)
        );
        if !written.tags.is_empty() {
            text +=
                &format!("\nTags: {}.", Vec::from_iter(written.tags.iter().cloned()).join(", "));
        }
        render::clean(&text).into_owned()
    })?;
    Ok(Verdict::Good)
}

fn size(recordings: usize, audio_s: f64) -> String {
    let length = if audio_s < 120.0 {
        format!("{audio_s:.1} s")
    } else {
        format!("{:.1} min", audio_s / 60.0)
    };
    format!("{}, {length}", asrmark_types::message::count(recordings, "recording"))
}

fn describe(verification: &Verification) -> String {
    let Verification { name, recordings, audio_s, without_hash, findings, .. } = verification;
    let mut lines: Vec<_> = findings
        .iter()
        .map(|finding| {
            format!("{}: {}: {}", finding.recording, <&str>::from(finding.kind), finding.detail)
        })
        .collect();
    let verdict = if verification.ok {
        "verified".into()
    } else {
        format!("failed, findings: {}", findings.len())
    };
    lines.push(format!("{name} ({}): {verdict}.", size(*recordings, *audio_s)));
    if *without_hash > 0 {
        lines.push(format!(
            "Recordings with no hash to check: {without_hash}. `corpus import` stores hashes."
        ));
    }
    lines.iter().map(|line| format!("{}\n", render::clean_line(line))).collect()
}
