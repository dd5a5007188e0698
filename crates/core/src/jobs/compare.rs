//! The regression gate between two run folders.

use std::path::PathBuf;

use asrmark_summary::{Comparison, MetricChoice, Thresholds};

use super::exclude::Exclusion;
use super::report::{read, rules_for};
use crate::text_settings::TextSettings;
use crate::{Error, Observer, Result};

/// Text rules that are not given are those of the new run.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct CompareSettings {
    /// The run folder to hold the new one against
    pub base: PathBuf,

    /// A run folder of the same corpus, under the same conditions
    pub new: PathBuf,

    #[command(flatten)]
    pub thresholds: Thresholds,

    #[command(flatten)]
    pub choice: MetricChoice,

    #[command(flatten)]
    pub exclusion: Exclusion,

    #[command(flatten)]
    pub text: TextSettings,
}

pub fn run(settings: &CompareSettings, observer: &dyn Observer) -> Result<Comparison> {
    check(settings.thresholds, observer)?;
    let (base, new) = rayon::join(|| read(&settings.base), || read(&settings.new));
    let mut runs = [base?, new?];
    settings.exclusion.apply(&mut runs, observer)?;
    let [base, new] = runs;
    let rules = rules_for(&new, &settings.text.choice(&new.text_choice())?, observer)?;
    let ids = new.recordings.iter().map(|recording| recording.id.as_str());
    let choice = super::regions::read_regions(&settings.choice, ids, observer)?;
    asrmark_summary::compare(base, new, &rules, settings.thresholds, &choice)
        .map_err(Error::journal)
}

fn check(thresholds: Thresholds, observer: &dyn Observer) -> Result<()> {
    if let Some(most) =
        thresholds.max_wer_increase.filter(|most| !(0.0..f64::INFINITY).contains(most))
    {
        return Err(Error::usage(format!(
            "--max-wer-increase is {most}, but takes a fraction, 0 or more: 0.01 is one point of WER"
        )));
    }
    if let Some(most) = thresholds.max_wer_increase.filter(|&most| most >= 1.0) {
        let points = most * 100.0;
        observer
            .warn(&format!("--max-wer-increase {most} allows {points} points; one point is 0.01"));
    }
    if let Some(most) = thresholds.max_slowdown.filter(|most| !(most.is_finite() && *most > 0.0)) {
        return Err(Error::usage(format!(
            "--max-slowdown is {most}, but takes a ratio above 0: 1.2 allows a fifth more time"
        )));
    }
    if let Some(most) = thresholds.max_capacity_drop.filter(|most| !(0.0..=1.0).contains(most)) {
        return Err(Error::usage(format!(
            "--max-capacity-drop is {most}, but takes a fraction from 0 to 1: 0.1 allows a tenth fewer calls"
        )));
    }
    Ok(())
}
