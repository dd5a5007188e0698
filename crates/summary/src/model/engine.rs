//! One engine's figures.

use std::collections::BTreeMap;

use asrmark_journal::Boundary;
use asrmark_text::compare::Counts;
use asrmark_types::Model;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::{ClassErrors, Lacking, Numbers, Punctuation, WordTimes};
use super::{Cold, Difference, Live, Metric, Repeats, Throughput, TimeParts, Times, Timing};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Engine {
    pub name: String,
    pub rank: Option<usize>,
    #[schemars(with = "Option<String>")]
    pub unranked_because: Option<Unranked>,
    /// Recordings with a result.
    pub covered: usize,
    /// Warm-up calls are left out.
    pub attempts: Option<usize>,
    pub failed_attempts: Option<usize>,
    pub input_check: Option<InputCheck>,
    pub wer: Option<Errors>,
    pub cer: Option<Errors>,
    /// Under `standard`; `null` where `none` or `whisper-en` ranks.
    pub as_written: Option<AsWritten>,
    /// On the recordings with no reference: its edit distance from each other engine, pooled over
    /// their length. It never ranks.
    pub disagreement: Option<f64>,
    /// The summary's `ranked_by`.
    #[serde(skip)]
    pub ranked_by: Metric,
    pub terms: Option<Terms>,
    pub numbers: Option<Numbers>,
    pub punctuation: Option<Punctuation>,
    /// Words heard right with any letter in another case, over those that have case.
    pub case: Option<Errors>,
    pub word_times: Option<WordTimes>,
    /// Word errors where each word must have its speaker; characters in an unspaced script.
    pub cpwer: Option<Errors>,
    /// The same, where each must also be near its time.
    pub tcpwer: Option<Errors>,
    pub der: Option<super::Der>,
    /// Empty unless the references tag entities.
    pub wer_by_class: Vec<ClassErrors>,
    pub lacks: Vec<Lacking>,
    /// The further metrics' counts in one form. JSON has each in its own field.
    #[serde(skip)]
    pub further: BTreeMap<Metric, Errors>,
    pub versus_winner: Option<Difference>,
    /// Where only gaps leave it unranked: it and the first ranked engine, with the gaps left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without_gaps: Option<WithoutGaps>,
    pub timing: Option<Timing>,
    pub time_parts: Option<TimeParts>,
    pub cold: Option<Cold>,
    pub repeats: Option<Repeats>,
    pub throughput: Option<Throughput>,
    pub live: Option<Live>,
    pub cost: Option<Cost>,
    pub setup: Option<Setup>,
    /// Recordings with no result, whose words all count as deleted.
    pub missing: Vec<String>,
    /// Hypotheses with no reference.
    pub extra: Vec<String>,
    /// Text against an empty reference.
    pub invented: Flagged,
    /// Transcripts that repeat themselves.
    pub loops: Flagged,
    /// Long stretches of the reference that got no text.
    pub dropped: Flagged,
    /// The ends that it lost, if it does so in most long recordings.
    pub cut_ends: Option<Flagged>,
    /// The commonest word errors, commonest first.
    pub confusions: Vec<Confusion>,
}

impl Engine {
    /// The errors that rank.
    pub fn headline(&self) -> Option<&Errors> {
        self.errors(self.ranked_by)
    }

    pub fn errors(&self, metric: Metric) -> Option<&Errors> {
        metric.pick_any(self.wer.as_ref(), self.cer.as_ref(), self.further.get(&metric))
    }

    pub fn lack(&self, metric: Metric) -> Option<Lacking> {
        self.lacks.iter().find(|lacking| lacking.metric == metric).copied()
    }

    pub fn times(&self, boundary: Boundary) -> Option<&Times> {
        self.timing.as_ref()?.at(boundary)
    }

    /// The median time at `boundary` or, in a live run, the median wait for the last words. In a
    /// capacity search that is with one call, the only load that all engines were given.
    pub fn median_ms(&self, boundary: Boundary) -> Option<f64> {
        let spread = match &self.live {
            Some(live) => live.common_load().final_from_speech_end?,
            None => self.times(boundary)?.spread,
        };
        Some(spread.median_ms)
    }

    /// What "fastest" and the Pareto front go by: `rtf_total` or, in a live run, the median wait.
    pub fn slowness(&self, boundary: Boundary) -> Option<f64> {
        match self.live {
            Some(_) => self.median_ms(boundary),
            None => Some(self.times(boundary)?.speed.rtf_total.0),
        }
    }

    /// Whether other work on the machine makes its times unfit for a verdict.
    pub fn is_disturbed(&self) -> bool {
        self.timing.as_ref().is_some_and(|timing| timing.disturbed)
    }

    /// See [`super::Load::broken_share`]; 0 outside a live run.
    pub fn broken_share(&self) -> f64 {
        self.live.as_ref().map_or(0.0, |live| live.common_load().broken_share())
    }

    /// Whether it has some results, and only the lack of the others keeps it from a rank.
    pub(crate) fn has_only_gaps(&self) -> bool {
        self.covered > 0 && matches!(self.unranked_because, Some(Unranked::Gaps(_)))
    }

    /// Whether it is ranked, or would be in a final run with references.
    pub fn is_rankable(&self) -> bool {
        matches!(
            self.unranked_because,
            None | Some(Unranked::Preliminary | Unranked::Untranscribed)
        )
    }

    pub(crate) fn leave_unranked_for_gaps(&mut self, reason: String) {
        match self.unranked_because {
            None => self.unranked_because = Some(Unranked::Gaps(reason)),
            Some(_) => self.leave_unranked(reason),
        }
    }

    pub(crate) fn leave_unranked(&mut self, reason: String) {
        self.unranked_because = Some(Unranked::Fault(match self.unranked_because.take() {
            Some(earlier) => format!("{earlier}; {reason}"),
            None => reason,
        }));
    }
}

/// The rate that ranks, on the recordings that an engine with gaps completed.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct WithoutGaps {
    pub rate: f64,
    /// That of the first ranked engine, on the same recordings.
    pub first_rate: f64,
}

impl WithoutGaps {
    /// From the engine's and the first's counts on each of those recordings, with their weight.
    pub(crate) fn of(
        all: impl Iterator<Item = ([asrmark_text::compare::Counts; 2], f64)>,
    ) -> Option<Self> {
        let mut sums = [[0.0; 2]; 2];
        for (both, weight) in all {
            for ([errors, length], counts) in sums.iter_mut().zip(both) {
                *errors += weight * counts.errors() as f64;
                *length += weight * counts.reference as f64;
            }
        }
        let [rate, first_rate] =
            sums.map(|[errors, length]| (length > 0.0).then(|| errors / length));
        Some(Self { rate: rate?, first_rate: first_rate? })
    }
}

/// Why an engine has no rank. JSON holds its wording.
#[derive(Debug, Clone, thiserror::Error, Deserialize)]
#[serde(from = "String")]
pub enum Unranked {
    #[error("the run is preliminary")]
    Preliminary,
    #[error("nothing is transcribed")]
    Untranscribed,
    /// Some recordings have no result, and nothing else is wrong.
    #[error("{0}")]
    Gaps(String),
    /// Something is wrong with the engine's own results.
    #[error("{0}")]
    Fault(String),
}

impl From<String> for Unranked {
    fn from(reason: String) -> Self {
        Self::Fault(reason)
    }
}

impl Serialize for Unranked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputCheck {
    Verified,
    Mismatch,
    Unverified,
}

/// Pooled error counts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Errors {
    /// Never capped at 1; `null` over no reference.
    pub rate: Option<f64>,
    pub errors: u64,
    pub reference: u64,
    pub substitutions: u64,
    pub deletions: u64,
    pub insertions: u64,
    pub ci95: Option<[f64; 2]>,
}

impl From<Counts> for Errors {
    fn from(counts: Counts) -> Self {
        Self {
            rate: counts.rate(),
            errors: counts.errors(),
            reference: counts.reference,
            substitutions: counts.substitutions,
            deletions: counts.deletions,
            insertions: counts.insertions,
            ci95: None,
        }
    }
}

/// Errors with no style forgiven.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AsWritten {
    pub wer: Option<Errors>,
    pub cer: Option<Errors>,
}

/// Occurrences of terms in the references, by what the engine wrote.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Terms {
    pub exact: u64,
    pub spoken: u64,
    pub missed: u64,
    pub total: u64,
    /// Terms written where none was said.
    pub false_alarms: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Flagged {
    pub recordings: usize,
    /// The words inserted in those recordings or, for what was dropped or cut, the words lost.
    pub words: Option<u64>,
    pub ids: Vec<String>,
}

/// An empty side is an insertion or a deletion.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Confusion {
    pub reference: String,
    pub hypothesis: String,
    pub count: u64,
}

/// In the currency of `price_per_hour`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Cost {
    /// Of every call sent, with warm-ups, repeats and failed tries.
    pub run: f64,
    pub per_1000_hours: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Setup {
    pub kind: String,
    pub target: String,
    pub options: BTreeMap<String, serde_json::Value>,
    pub model: Option<Model>,
    /// The engine starts afresh for each recording.
    pub times_include_load: bool,
}
