use std::path::{Path, PathBuf};

use asrmark_core::audio::Law;
use asrmark_core::corpus::{ChannelChoice, Corpus, DegradeSettings, ImportOptions, Verification};
use asrmark_core::jobs::corpus::{self as job, Written};
use asrmark_core::{Result, formats, render};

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
    #[command(flatten)]
    source: SourceArgs,
    /// The folder to write; it must not hold a corpus yet
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    out: PathBuf,
    /// The corpus's name [default: the source's]
    #[arg(long)]
    name: Option<String>,
    /// The language spoken, such as ru or fa
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

/// Copy a corpus under noise, a telephone line or Opus, in every combination given
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark corpus degrade calls --noise pink,cafe.wav \
                        --snr clean,12,0 --out noisy")]
struct DegradeArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// The folder to write; it must not hold a corpus yet
    #[arg(long, value_name = "DIR", default_value = "degraded")]
    out: PathBuf,
    /// pink, fan, rumble or audio files [default: pink]
    #[arg(long, value_name = "NOISE,...")]
    noise: Vec<String>,
    /// Active speech over noise, in dB; `clean` adds a copy with no noise [default: 20,12,6,0]
    #[arg(long, value_name = "DB,...", value_delimiter = ',', allow_hyphen_values = true, value_parser = snr)]
    snr: Vec<Snr>,
    /// Pass the audio through an 8 kHz G.711 line: mulaw (the default) or alaw
    #[arg(long, value_name = "LAW", num_args = 0..=1, default_missing_value = "mulaw", value_parser = law)]
    telephone: Option<Law>,
    /// Pass the audio through Opus at these bit rates, in kbit/s
    #[arg(long, value_name = "KBPS,...", value_delimiter = ',', value_parser = kbps)]
    opus: Vec<f64>,
    /// Lose this share of the Opus packets, as 0.05 or 5%
    #[arg(long, value_name = "SHARE,...", value_delimiter = ',', value_parser = share)]
    packet_loss: Vec<f64>,
    /// Add N silent recordings with empty references, to catch invented text
    #[arg(long, value_name = "N", default_value_t = 0)]
    silence_only: usize,
    /// Add N recordings of each noise alone, with empty references
    #[arg(long, value_name = "N", default_value_t = 0)]
    noise_only: usize,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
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
    /// The table's column of audio files
    #[arg(long, value_name = "NAME", help_heading = READING)]
    audio_column: Option<String>,
    /// The table's column of references; with --channel split, one for each channel (agent,customer)
    #[arg(long, value_name = "NAME", help_heading = READING)]
    text_column: Option<String>,
    /// The table's column of ids [default: id, or else the file names]
    #[arg(long, value_name = "NAME", help_heading = READING)]
    id_column: Option<String>,
    /// The table's column of speakers
    #[arg(long, value_name = "NAME", help_heading = READING)]
    speaker_column: Option<String>,
    /// The folder that holds the audio [default: the source's]
    #[arg(long, value_name = "DIR", help_heading = READING)]
    audio_dir: Option<PathBuf>,
    /// The encoding of text files, such as windows-1251 [default: UTF-8]
    #[arg(long, value_name = "NAME", help_heading = READING)]
    encoding: Option<String>,
    /// Mix the channels, take one, or make a recording of each
    #[arg(long, value_name = "mix|0|1|split", default_value = "mix", help_heading = READING)]
    channel: ChannelChoice,
}

const READING: &str = "Reading the source";

impl SourceArgs {
    fn load(self, console: &Console) -> Result<Corpus> {
        let options = ImportOptions {
            audio_column: self.audio_column,
            text_column: self.text_column,
            id_column: self.id_column,
            speaker_column: self.speaker_column,
            audio_dir: self.audio_dir,
            encoding: self.encoding,
            channel: self.channel,
        };
        job::load(&self.source, &options, console)
    }
}

/// `None` is clean.
#[derive(Clone)]
struct Snr(Option<f64>);

type Parsed<T> = std::result::Result<T, String>;

fn number(text: &str, unit: &str) -> Parsed<f64> {
    formats::parse_number(text.to_lowercase().trim_end_matches(unit).trim())
        .map_err(|error| error.to_string())
}

/// A file's own name may hold a comma.
fn noises(list: &str) -> Vec<String> {
    if Path::new(list).exists() {
        vec![list.into()]
    } else {
        list.split(',').map(Into::into).collect()
    }
}

fn snr(text: &str) -> Parsed<Snr> {
    Ok(Snr(if text.eq_ignore_ascii_case("clean") { None } else { Some(number(text, "db")?) }))
}

fn kbps(text: &str) -> Parsed<f64> {
    number(text, "k")
}

fn share(text: &str) -> Parsed<f64> {
    Ok(number(text, "%")? / if text.ends_with('%') { 100.0 } else { 1.0 })
}

fn law(text: &str) -> Parsed<Law> {
    let named = [Law::Mu, Law::A].into_iter().find(|law| law.name().eq_ignore_ascii_case(text));
    named.ok_or_else(|| "give mulaw or alaw".into())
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
    let settings = DegradeSettings {
        noises: args.noise.iter().flat_map(|list| noises(list)).collect(),
        snrs_db: args.snr.into_iter().map(|snr| snr.0).collect(),
        telephone: args.telephone,
        opus_kbps: args.opus,
        packet_losses: args.packet_loss,
        silence_only: args.silence_only,
        noise_only: args.noise_only,
        seed: args.seed,
    };
    let source = args.source.load(console)?;
    print_written(console, &job::degrade(&source, &settings, &args.out, console)?)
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
