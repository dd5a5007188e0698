//! The regression gate's result. Every change is the new run's figure less the base run's.

use asrmark_journal::Boundary;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Corpus, Errors, Lack, Live, Metric, Statistics, Terms};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Comparison {
    pub format: u32,
    pub passed: bool,
    pub boundary: Boundary,
    /// Times are the waits of callers for their last words.
    pub live: bool,
    pub rules: String,
    /// The rate that is tested and gated.
    pub ranked_by: Metric,
    pub corpus: Corpus,
    pub statistics: Statistics,
    pub thresholds: Thresholds,
    /// Those that the user asked to see.
    #[serde(skip)]
    pub named_metrics: Vec<Metric>,
    pub engines: Vec<EngineChange>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema, clap::Args)]
pub struct Thresholds {
    /// The most that the word error rate (in scripts with no spaces, the character error rate) may
    /// rise, overall or in any one language or corpus
    /// [default: 0.01, which is one point, and no rise that is significant]
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    pub max_wer_increase: Option<f64>,

    /// The most that total time, or in a live run a wait, may grow: 1.2 is a fifth more
    #[arg(long, value_name = "RATIO", allow_negative_numbers = true)]
    pub max_slowdown: Option<f64>,

    /// The most that the capacity found by a search may fall [default: 0.1, which is a tenth]
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    pub max_capacity_drop: Option<f64>,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct EngineChange {
    pub name: String,
    /// Why this engine fails the gate, as whole sentences; empty if it passes.
    pub regressions: Vec<String>,
    /// `null` for an engine that only the new run has.
    pub base: Option<Side>,
    /// `null` for an engine that was lost.
    pub new: Option<Side>,
    pub wer_change: Option<f64>,
    pub wer_change_ci95: Option<[f64; 2]>,
    pub cer_change: Option<f64>,
    pub cer_change_ci95: Option<[f64; 2]>,
    /// Of the rate that ranks, Holm-adjusted for the engines compared.
    pub p: Option<f64>,
    pub significant: Option<bool>,
    /// Empty unless there are several languages.
    pub by_language: Vec<LanguageChange>,
    /// Empty unless the runs are of a suite.
    pub by_corpus: Vec<CorpusChange>,
    /// The metrics beyond WER and CER. They gate only where one is named alone.
    pub metrics: Vec<MetricChange>,
    /// In the share of terms written exactly.
    pub exact_terms_change: Option<f64>,
    pub exact_terms_change_ci95: Option<[f64; 2]>,
    /// All new time over all base time, on the recordings that both completed.
    pub slowdown: Option<f64>,
    pub slowdown_ci95: Option<[f64; 2]>,
    /// The recordings whose errors changed most.
    pub changed: Vec<RecordingChange>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LanguageChange {
    /// `null` for the recordings whose language is not known.
    pub language: Option<String>,
    #[serde(flatten)]
    pub part: PartChange,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CorpusChange {
    pub corpus: String,
    #[serde(flatten)]
    pub part: PartChange,
}

/// The rate that ranks, on the recordings of one language or corpus that both runs completed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PartChange {
    pub recordings: usize,
    pub base_rate: Option<f64>,
    pub new_rate: Option<f64>,
    pub change: Option<f64>,
    pub change_ci95: Option<[f64; 2]>,
    /// Holm-adjusted for all the engines' languages and corpora.
    pub p: Option<f64>,
    pub significant: Option<bool>,
}

/// A further metric, on the recordings that both runs completed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MetricChange {
    pub metric: Metric,
    /// Whether it decides the gate beside the metric that ranks.
    pub also_gated: bool,
    /// On each side.
    pub collar_s: Option<f64>,
    pub base_rate: Option<f64>,
    pub new_rate: Option<f64>,
    /// Why a run has no rate.
    pub base_lacks: Option<Lack>,
    pub new_lacks: Option<Lack>,
    pub change: Option<f64>,
    pub change_ci95: Option<[f64; 2]>,
    /// Holm-adjusted for all the engines' further metrics.
    pub p: Option<f64>,
    pub significant: Option<bool>,
}

impl EngineChange {
    /// Each language and then each corpus, with its name.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &PartChange)> {
        let languages = self.by_language.iter();
        let languages = languages.map(|it| (language_name(it.language.as_deref()), &it.part));
        languages.chain(self.by_corpus.iter().map(|it| (&*it.corpus, &it.part)))
    }

    pub fn of(&self, metric: Metric) -> Option<&MetricChange> {
        self.metrics.iter().find(|change| change.metric == metric)
    }

    pub fn change(&self, metric: Metric) -> Option<f64> {
        metric.pick_any(self.wer_change, self.cer_change, self.of(metric).and_then(|it| it.change))
    }

    pub fn change_ci95(&self, metric: Metric) -> Option<[f64; 2]> {
        let further = self.of(metric).and_then(|it| it.change_ci95);
        metric.pick_any(self.wer_change_ci95, self.cer_change_ci95, further)
    }
}

/// How a sentence names a language that may not be known.
pub fn language_name(language: Option<&str>) -> &str {
    language.unwrap_or("other languages")
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Side {
    pub covered: usize,
    pub wer: Option<Errors>,
    pub cer: Option<Errors>,
    pub terms: Option<Terms>,
    pub median_ms: Option<f64>,
    pub rtf_total: Option<f64>,
    pub live: Option<Live>,
    pub model: Option<String>,
    /// Other work on the machine disturbed its times.
    pub disturbed: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RecordingChange {
    pub id: String,
    pub reference: String,
    pub base_text: Option<String>,
    pub new_text: Option<String>,
    pub base_errors: u64,
    pub new_errors: u64,
}
