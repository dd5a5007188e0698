//! The document that `--json` prints and `summary.json` holds.

use std::collections::BTreeMap;

use asrmark_journal::{Boundary, Conditions, Hardware};
use asrmark_text::rules::RuleSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Engine, Errors, Metric, MetricVerdict};

pub const SUMMARY_FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub format: u32,
    pub boundary: Option<Boundary>,
    /// The text rules' name, language and version.
    pub rules: String,
    /// The rate that ranks and is tested: WER, CER in unspaced scripts, or the one that is named.
    pub ranked_by: Metric,
    pub corpus: Corpus,
    pub winner: Option<String>,
    pub verdict: Verdict,
    /// In rank order, then those that are not ranked.
    pub engines: Vec<Engine>,
    pub statistics: Statistics,
    /// Every pair of ranked engines, the better ranked first.
    pub pairs: Vec<Pair>,
    /// The metrics beyond WER and CER that the references support.
    pub metrics: Vec<MetricVerdict>,
    /// Where gaps leave an engine unranked: all engines on the recordings that all completed.
    pub common: Option<Common>,
    pub by_tag: Vec<TagTable>,
    /// Set in a run of several corpora.
    pub suite: Option<super::Suite>,
    /// Set once a person has checked an item with `review`.
    pub review: Option<super::ReviewSummary>,
    /// Where three or more engines agree against the reference, likeliest first; 100 at most.
    /// `null` with fewer engines.
    pub suspect_references: Option<Vec<super::Suspect>>,
    pub run: Option<RunInfo>,
    /// What a reader should know before trusting the figures, as whole sentences.
    pub notes: Vec<super::Note>,
    /// Why this summary stands in another's `apart`.
    pub apart_because: Option<String>,
    /// Runs that must not share this ranking.
    pub apart: Vec<Summary>,
}

impl Summary {
    /// Whether `lenient` ranks, so that the figures as written are others.
    pub fn forgives_style(&self) -> bool {
        self.rules.starts_with(RuleSet::Lenient.name())
    }

    /// Whether there are recordings, and no reference to count errors against.
    pub fn is_unscored(&self) -> bool {
        self.corpus.untranscribed > 0 && self.engines.iter().all(|it| it.headline().is_none())
    }

    /// Whether there is a winner, or would be one in a final run with references.
    pub fn is_good(&self) -> bool {
        self.engines.iter().any(Engine::is_rankable) && self.verdict.better_despite_gaps.is_none()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Corpus {
    pub name: String,
    pub recordings: usize,
    /// The ids that the user left out, which `recordings` does not count.
    pub excluded: Vec<String>,
    pub audio_s: Option<f64>,
    /// Of the recordings' ids and PCM hashes, so a corrected reference does not change it.
    pub sha256: Option<String>,
    /// Of the recordings' ids and references.
    pub references_sha256: Option<String>,
    /// That of the text rules; several stand as `en,ru`.
    pub language: Option<String>,
    pub synthetic: Option<bool>,
    pub empty_references: usize,
    /// The recordings with no reference, which `recordings` counts too.
    pub untranscribed: usize,
    /// The script does not mark words with spaces, so CER ranks.
    pub unspaced_script: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    /// What put the winner ahead of the runner-up.
    pub decided_by: Option<DecidedBy>,
    /// The ranked engines that the paired test cannot tell from the winner. `null` where there are
    /// too few groups to test.
    pub too_close_to_call: Option<Vec<String>>,
    /// Where it is too close to call, about how many groups in all would show the gap seen.
    pub groups_needed: Option<usize>,
    /// An engine that is unranked for gaps, and beats the first ranked one even with them counted
    /// as deletions. There is then no winner.
    pub better_despite_gaps: Option<String>,
    /// Where another engine beats the winner in some language, beyond chance: those languages, and
    /// the ones in which the winner's lead is real. Otherwise empty.
    pub winners_by_language: Vec<LanguageWinner>,
    /// The ranked engines that wrote the most terms exactly, if any wrote one.
    pub best_at_terms: Vec<String>,
    /// The ranked engine with the lowest `rtf_total` at the declared boundary or, in a live run,
    /// the lowest median wait for the final text; in a capacity search, with one call.
    pub fastest: Option<String>,
    /// The ranked engines that no other beats on both errors and that measure of speed.
    pub pareto_front: Vec<String>,
    /// The ranked engines by their figures as written, where that is another order.
    pub order_as_written: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LanguageWinner {
    /// `null` for the recordings whose language is not known.
    pub language: Option<String>,
    pub winner: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecidedBy {
    /// No other engine is ranked.
    Alone,
    Wer,
    Cer,
    /// The further metric that ranks.
    Metric,
    /// In a live run, fewer turns cut off or never ended.
    CutOffs,
    Time,
    /// Nothing tells them apart, so the first by name leads.
    Tie,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Statistics {
    pub method: String,
    /// `speaker`, `source`, `phrase`, `group` (the user's own) or `recording`.
    pub grouped_by: String,
    pub groups: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Pair {
    pub better: String,
    pub worse: String,
    #[serde(flatten)]
    pub test: Difference,
}

/// A paired test of two engines' WER: the worse ranked less the better.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub wer_difference: Option<f64>,
    pub wer_difference_ci95: Option<[f64; 2]>,
    /// In their place where CER ranks.
    pub cer_difference: Option<f64>,
    pub cer_difference_ci95: Option<[f64; 2]>,
    /// In their place for any other metric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference_ci95: Option<[f64; 2]>,
    /// Holm-adjusted for all the pairs compared.
    pub p: Option<f64>,
    /// `null` where there are too few groups to test.
    pub significant: Option<bool>,
    /// The gap is not called significant, whatever `p` is: the language has no number rules, and
    /// numbers in digits against numbers in words could explain it.
    pub numbers_could_explain: bool,
}

impl Difference {
    /// Withdraws a significant gap that numbers written another way `could_explain`.
    pub(crate) fn discount_numbers(&mut self, could_explain: bool) {
        self.numbers_could_explain = could_explain && self.significant == Some(true);
        self.significant = self.significant.map(|significant| significant && !could_explain);
    }

    /// The difference in whichever rate was tested.
    pub fn gap(&self) -> Option<f64> {
        self.wer_difference.or(self.cer_difference).or(self.difference)
    }

    pub fn gap_ci95(&self) -> Option<[f64; 2]> {
        self.wer_difference_ci95.or(self.cer_difference_ci95).or(self.difference_ci95)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Common {
    pub recordings: usize,
    /// Lowest WER first. This is no ranking.
    pub engines: Vec<Rates>,
}

/// One engine's errors on some of the recordings.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Rates {
    pub name: String,
    pub wer: Option<Errors>,
    pub cer: Option<Errors>,
    /// Where a further metric ranks, its counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub further: Option<Errors>,
}

impl Rates {
    pub fn of(&self, metric: Metric) -> Option<Errors> {
        metric.pick_any(self.wer, self.cer, self.further)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TagTable {
    pub tag: String,
    /// Numbers in rising order, then text, then `null`.
    pub values: Vec<TagRow>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TagRow {
    /// `null` for the recordings without the tag; for `snr_db`, those are the clean ones.
    pub value: serde_json::Value,
    pub recordings: usize,
    pub groups: usize,
    /// The ranked engine with the fewest errors on these recordings.
    pub winner: Option<String>,
    /// Whether paired tests on these recordings tell the winner from every other ranked engine.
    /// `null` where there are too few groups, or no other engine.
    pub significant: Option<bool>,
    /// In the order of the summary's engines.
    pub engines: Vec<Rates>,
    /// The tests behind `significant`, which a suite shows.
    #[serde(skip)]
    pub(crate) pairs: Vec<Pair>,
}

/// The method as it was run.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RunInfo {
    #[serde(flatten)]
    pub conditions: Conditions,
    pub started_at: Option<String>,
    pub asrmark_versions: Vec<String>,
    /// Each distinct machine that ran asrmark.
    pub hardware: Vec<Hardware>,
    /// As they were at the latest start.
    pub settings: BTreeMap<String, serde_json::Value>,
    /// The arguments of each distinct command that measured.
    pub commands: Vec<Vec<String>>,
    pub shards: Option<Shards>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Shards {
    pub count: u32,
    pub missing: Vec<u32>,
}
