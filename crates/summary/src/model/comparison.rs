//! The regression gate's result. Every change is the new run's figure less the base run's.

use asrmark_journal::Boundary;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Corpus, Errors, Statistics, Terms};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Comparison {
    pub format: u32,
    pub passed: bool,
    pub boundary: Boundary,
    /// Times are the waits for the final text of live turns.
    pub live: bool,
    pub rules: String,
    pub corpus: Corpus,
    pub statistics: Statistics,
    pub thresholds: Thresholds,
    pub engines: Vec<EngineChange>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema, clap::Args)]
pub struct Thresholds {
    /// The most that WER may rise: 0.01 is one point
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    pub max_wer_increase: Option<f64>,

    /// The most that total time may grow: 1.2 is a fifth more
    #[arg(long, value_name = "RATIO", allow_negative_numbers = true)]
    pub max_slowdown: Option<f64>,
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
    /// Holm-adjusted for the engines compared.
    pub p: Option<f64>,
    pub significant: Option<bool>,
    /// In the share of terms written exactly.
    pub exact_terms_change: Option<f64>,
    pub exact_terms_change_ci95: Option<[f64; 2]>,
    /// All new time over all base time, on the recordings that both completed.
    pub slowdown: Option<f64>,
    pub slowdown_ci95: Option<[f64; 2]>,
    /// The recordings whose word errors changed most.
    pub changed: Vec<RecordingChange>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Side {
    pub covered: usize,
    pub wer: Option<Errors>,
    pub cer: Option<Errors>,
    pub terms: Option<Terms>,
    pub median_ms: Option<f64>,
    pub rtf_total: Option<f64>,
    pub model: Option<String>,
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
