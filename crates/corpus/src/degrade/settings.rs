use std::path::Path;
use std::sync::Arc;

use asrmark_audio::{Law, opus};
use rayon::prelude::*;

use super::line::{Line, OpusCall, bitrate};
use crate::condition::{Condition, NamedNoise};
use crate::error::{Error, Result};

const LONGEST_PAUSE_S: f64 = 30.0;
const USUAL_SNRS_DB: [f64; 4] = [20.0, 12.0, 6.0, 0.0];

/// What to do to a corpus. Every recording is made under every combination.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct DegradeSettings {
    /// pink, fan, rumble or audio files [default: pink]
    #[arg(long = "noise", value_name = "NOISE,...")]
    pub noises: Vec<String>,
    /// Signal-to-noise ratios: how many decibels louder the speech is than the noise; `clean`
    /// adds a copy with no noise [default: 20,12,6,0]
    #[arg(long = "snr", value_name = "DB,...", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = snr)]
    pub snrs_db: Vec<Option<f64>>,
    /// Pass the audio through an 8 kHz G.711 line: mulaw (the default) or alaw
    #[arg(long, value_name = "LAW", num_args = 0..=1)]
    #[arg( default_missing_value = "mulaw", value_parser = law)]
    pub telephone: Option<Law>,
    /// Pass the audio through Opus at these bit rates, in kbit/s
    #[arg(long = "opus", value_name = "KBPS,...", value_delimiter = ',', value_parser = kbps)]
    pub opus_kbps: Vec<f64>,
    /// Lose this share of the Opus packets, as 0.05 or 5%
    #[arg(long = "packet-loss", value_name = "SHARE,...", value_delimiter = ',', value_parser = share)]
    pub packet_losses: Vec<f64>,
    /// Put a thinking pause of each of these lengths inside the speech, for `live --endpointing server`
    #[arg(long = "pause", value_name = "SECONDS,...", value_delimiter = ',', value_parser = pause)]
    pub pauses_s: Vec<f64>,
    /// Add N silent recordings with empty references, to catch invented text
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub silence_only: usize,
    /// Add N recordings of each noise alone, with empty references
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub noise_only: usize,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl DegradeSettings {
    /// `None` is clean.
    fn snrs_db(&self) -> Vec<Option<f64>> {
        let asks_for_more = self.telephone.is_some()
            || !self.opus_kbps.is_empty()
            || !self.pauses_s.is_empty()
            || self.silence_only + self.noise_only > 0;
        match self.snrs_db.is_empty() {
            false => self.snrs_db.clone(),
            true if self.noises.is_empty() && asks_for_more => vec![None],
            true => USUAL_SNRS_DB.map(Some).into(),
        }
    }

    pub(super) fn load_noises(&self) -> Result<Vec<Arc<NamedNoise>>> {
        let needed = self.noise_only > 0 || self.snrs_db().iter().any(Option::is_some);
        let mut names: Vec<_> = self.noises.iter().flat_map(|list| split_noises(list)).collect();
        if names.is_empty() && needed {
            names.push("pink".to_owned());
        }
        names.par_iter().map(|name| NamedNoise::load(name, Path::new(""), self.seed)).collect()
    }

    pub(super) fn conditions(&self, noises: &[Arc<NamedNoise>]) -> Result<Vec<Condition>> {
        let snrs_db = self.snrs_db();
        let clean = snrs_db.iter().filter(|snr_db| snr_db.is_none()).map(|_| Ok(Condition::CLEAN));
        let noisy =
            |noise| snrs_db.iter().flatten().map(move |&snr_db| Condition::noisy(noise, snr_db));
        clean.chain(noises.iter().flat_map(noisy)).collect()
    }

    pub(super) fn lines(&self) -> Result<Vec<Line>> {
        let refuse = |message: String| Err(Error::Setting(message));
        if let Some(kbps) =
            self.opus_kbps.iter().find(|&&kbps| !opus::BITRATES.contains(&bitrate(kbps)))
        {
            return refuse(format!("--opus is in kbit/s, from 6 to 510, not {kbps}"));
        }
        if let Some(loss) = self.packet_losses.iter().find(|loss| !(0.0..1.0).contains(*loss)) {
            return refuse(format!(
                "--packet-loss is a share below 1, such as 0.05 or 5%, not {loss}"
            ));
        }
        let line = |opus| Line { telephone: self.telephone, opus };
        let losses = if self.packet_losses.is_empty() { &[0.0][..] } else { &self.packet_losses };
        let calls = self
            .opus_kbps
            .iter()
            .flat_map(|&kbps| losses.iter().map(move |&loss| OpusCall { kbps, loss }));
        match (self.opus_kbps.is_empty(), self.packet_losses.is_empty()) {
            (true, true) => Ok(vec![line(None)]),
            (true, false) => refuse("--packet-loss needs a bit rate, as in --opus 16".into()),
            (false, _) => Ok(calls.map(Some).map(line).collect()),
        }
    }
}

type Parsed<T> = std::result::Result<T, String>;

fn number(text: &str, unit: &str) -> Parsed<f64> {
    asrmark_formats::parse_number(text.to_lowercase().trim_end_matches(unit).trim())
        .map_err(|error| error.to_string())
}

/// A file's own name may hold a comma.
fn split_noises(list: &str) -> Vec<String> {
    if Path::new(list).exists() {
        vec![list.into()]
    } else {
        list.split(',').map(Into::into).collect()
    }
}

fn snr(text: &str) -> Parsed<Option<f64>> {
    (!text.eq_ignore_ascii_case("clean")).then(|| number(text, "db")).transpose()
}

fn kbps(text: &str) -> Parsed<f64> {
    number(text, "k")
}

fn pause(text: &str) -> Parsed<f64> {
    let pause_s = match text.strip_suffix("ms") {
        Some(ms) => number(ms, "s")? / 1e3,
        None => number(text, "s")?,
    };
    let is_usable = (0.01..=LONGEST_PAUSE_S).contains(&pause_s);
    is_usable.then_some(pause_s).ok_or(format!("give seconds, from 0.01 to {LONGEST_PAUSE_S}"))
}

fn share(text: &str) -> Parsed<f64> {
    Ok(number(text, "%")? / if text.ends_with('%') { 100.0 } else { 1.0 })
}

fn law(text: &str) -> Parsed<Law> {
    let named = [Law::Mu, Law::A].into_iter().find(|law| law.name().eq_ignore_ascii_case(text));
    named.ok_or_else(|| "give mulaw or alaw".into())
}
