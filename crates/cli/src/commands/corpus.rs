use std::path::PathBuf;

use asrmark_core::corpus::{Corpus, DegradeSettings, Finding, ImportOptions, Verification};
use asrmark_core::jobs::corpus as job;
use asrmark_core::synth::Overrides;
use asrmark_core::{Result, jobs, render};
use serde_json::json;

use super::Verdict;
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
    /// Speak a list of phrases with synthetic voices, clean and in noise
    #[command(after_help = "Needs the espeak-ng program.\n\nExample:\n  \
                        asrmark corpus synth control-en --cross --out control-en")]
    Synth {
        /// A TOML recipe, a .txt file with a phrase on each line, or control-ru, control-fa or control-en
        recipe: PathBuf,
        /// The folder to write; it must not hold a corpus yet [default: named after the recipe]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Copy recordings and their texts into a corpus of 16 kHz WAV files with hashes
    #[command(
        after_help = "Example:\n  asrmark corpus import calls.xlsx --audio-column Recording \
                        --text-column Script --channel 0 --out calls"
    )]
    Import {
        /// The folder to write; it must not hold a corpus yet
        #[arg(long, value_name = "DIR", default_value = "corpus")]
        out: PathBuf,
        /// Cut untranscribed recordings at pauses, into pieces of at most this length; --sample
        /// then draws pieces
        #[arg(long, value_name = "SECONDS")]
        cut: Option<f64>,
        #[command(flatten)]
        seed: SampleSeed,
        #[command(flatten)]
        source: SourceArgs,
    },
    /// Copy a corpus under noise, a telephone line or Opus, in every combination given
    #[command(after_help = "Example:\n  asrmark corpus degrade calls --noise pink,cafe.wav \
                        --snr clean,12,0 --out noisy")]
    Degrade {
        /// The folder to write; it must not hold a corpus yet
        #[arg(long, value_name = "DIR", default_value = "degraded")]
        out: PathBuf,
        #[command(flatten)]
        settings: DegradeSettings,
        #[command(flatten)]
        source: SourceArgs,
    },
    /// Check hashes, and find silent, clipped or repeated audio and terms that are not in their text
    #[command(
        after_help = "Exits 1 if anything is found.\n\nExample:\n  asrmark corpus verify calls"
    )]
    Verify {
        #[command(flatten)]
        seed: SampleSeed,
        #[command(flatten)]
        source: SourceArgs,
    },
}

#[derive(clap::Args)]
struct SampleSeed {
    /// The seed of --sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Args)]
struct SourceArgs {
    /// corpus.json, a manifest, a table, Parquet, hf:OWNER/NAME[/CONFIG][:SPLIT][@REVISION], or a
    /// folder: of one of those, of a public data set, or of audio with transcripts beside it
    source: PathBuf,
    /// The corpus's name [default: the source's]
    #[arg(long)]
    name: Option<String>,
    /// The language spoken, such as ru or fa
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    #[command(flatten)]
    options: ImportOptions,
}

impl SourceArgs {
    fn load(self, sample_seed: u64, cut_s: Option<f64>, console: &Console) -> Result<Corpus> {
        let options = ImportOptions { sample_seed, ..self.options };
        let mut corpus = match cut_s {
            Some(longest_s) => job::load_cut(&self.source, &options, longest_s, console)?,
            None => job::load(&self.source, &options, console)?,
        };
        corpus.name = self.name.unwrap_or(corpus.name);
        corpus.language = self.language.or(corpus.language);
        Ok(corpus)
    }
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let written = match *args.action {
        Action::Synth { recipe, out, overrides } => {
            let out = out.unwrap_or_else(|| recipe.file_stem().unwrap_or_default().into());
            jobs::synth::synth(&recipe, &overrides, &out, console)?
        }
        Action::Import { out, cut, seed, source } => {
            job::import(&source.load(seed.seed, cut, console)?, &out, console)?
        }
        Action::Degrade { out, settings, source } => {
            job::degrade(&source.load(settings.seed, None, console)?, &settings, &out, console)?
        }
        Action::Verify { seed, source } => {
            let verification = job::verify(&source.load(seed.seed, None, console)?, console)?;
            console.result(&verification, || describe(&verification))?;
            return Ok(Verdict::good_if(verification.ok));
        }
    };
    console.result(&written, || {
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
        .map(|Finding { recording, kind, detail }| {
            format!("{recording}: {}: {detail}", render::figures::value(&json!(kind)))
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
