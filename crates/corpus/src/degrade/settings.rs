use std::path::Path;
use std::sync::Arc;

use asrmark_audio::{Law, opus};
use rayon::prelude::*;

use super::line::{Line, OpusCall, bitrate};
use crate::condition::{Condition, NamedNoise};
use crate::error::{Error, Result};

const USUAL_SNRS_DB: [f64; 4] = [20.0, 12.0, 6.0, 0.0];

/// What to do to a corpus. Every recording is made under every combination.
#[derive(Clone, Debug, Default)]
pub struct DegradeSettings {
    /// `pink`, `fan`, `rumble` or audio files. Pink, where noise is needed and none is named.
    pub noises: Vec<String>,
    /// `None` is clean. 20, 12, 6 and 0 where a noise is named, or nothing else is asked for.
    pub snrs_db: Vec<Option<f64>>,
    pub telephone: Option<Law>,
    pub opus_kbps: Vec<f64>,
    /// The shares of Opus packets to lose.
    pub packet_losses: Vec<f64>,
    /// How many recordings of silence to add.
    pub silence_only: usize,
    /// How many recordings of each noise alone to add.
    pub noise_only: usize,
    pub seed: u64,
}

impl DegradeSettings {
    fn snrs_db(&self) -> Vec<Option<f64>> {
        let asks_for_more = self.telephone.is_some()
            || !self.opus_kbps.is_empty()
            || self.silence_only + self.noise_only > 0;
        match self.snrs_db.is_empty() {
            false => self.snrs_db.clone(),
            true if self.noises.is_empty() && asks_for_more => vec![None],
            true => USUAL_SNRS_DB.map(Some).into(),
        }
    }

    pub(super) fn load_noises(&self) -> Result<Vec<Arc<NamedNoise>>> {
        let needed = self.noise_only > 0 || self.snrs_db().iter().any(Option::is_some);
        let names =
            if self.noises.is_empty() && needed { &["pink".to_owned()][..] } else { &self.noises };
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
