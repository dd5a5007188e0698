use asrmark_core::corpus::{Finding, Verification};
use asrmark_core::jobs::corpus::{self as job, DegradeSettings, ImportSettings, VerifySettings};
use asrmark_core::jobs::synth::{SynthSettings, synth};
use asrmark_core::{Result, render};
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
    Synth(SynthSettings),
    /// Copy recordings and their texts into a corpus of 16 kHz WAV files with hashes
    #[command(
        after_help = "Example:\n  asrmark corpus import calls.xlsx --audio-column Recording \
                        --text-column Script --channel 0 --out calls"
    )]
    Import(ImportSettings),
    /// Copy a corpus under noise, a telephone line or Opus, in every combination given
    #[command(after_help = "Example:\n  asrmark corpus degrade calls --noise pink,cafe.wav \
                        --snr clean,12,0 --out noisy")]
    Degrade(DegradeSettings),
    /// Check hashes, and find silent, clipped or repeated audio and terms that are not in their text
    #[command(
        after_help = "Exits 1 if anything is found.\n\nExample:\n  asrmark corpus verify calls"
    )]
    Verify(VerifySettings),
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let written = match *args.action {
        Action::Synth(settings) => synth(&settings, console)?,
        Action::Import(settings) => job::import(&settings, console)?,
        Action::Degrade(settings) => job::degrade(&settings, console)?,
        Action::Verify(settings) => {
            let verification = job::verify(&settings, console)?;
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
