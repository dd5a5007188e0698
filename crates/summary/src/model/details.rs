//! A report's figures for each recording, which its summary pools.

use std::path::PathBuf;

use asrmark_journal::{Raw, Update};
use asrmark_text::compare::{Counts, Edit, Scored, diff};
use asrmark_text::languages::RulesByText;
use asrmark_text::rules::{RuleSet, Rules};

use super::{Metric, MetricCounts, Terms, Transcripts};

/// Engines are numbered as in the summary, and recordings as in `transcripts.items`.
pub struct Details {
    pub rules: RulesByText,
    pub transcripts: Transcripts,
    /// By engine, then by recording.
    pub scores: Vec<Vec<RecordingScore>>,
    pub metrics: Vec<MetricCounts>,
    pub terms: Vec<TermDetail>,
    pub failures: Vec<Failure>,
    pub incidents: Vec<Incident>,
    /// The same live turn for each engine that played it.
    pub timelines: Vec<Timeline>,
    /// Where the audio is.
    pub corpora: Vec<CorpusAt>,
    /// One for each of the summary's `apart`.
    pub apart: Vec<Details>,
    /// The texts are blank, and the ids are numbers.
    pub is_anonymous: bool,
    /// What the user asked to see.
    pub asked: super::Options,
}

/// A corpus on this machine, and how it is to be read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CorpusAt {
    pub path: PathBuf,
    pub audio_dir: Option<PathBuf>,
    pub reading: serde_json::Value,
    /// Its name in a suite, which begins the ids of its recordings.
    pub in_suite_as: Option<String>,
}

impl Details {
    pub fn new(
        rules: RulesByText,
        transcripts: Transcripts,
        scores: Vec<Vec<RecordingScore>>,
    ) -> Self {
        Self {
            rules,
            transcripts,
            scores,
            metrics: Vec::new(),
            terms: Vec::new(),
            failures: Vec::new(),
            incidents: Vec::new(),
            timelines: Vec::new(),
            corpora: Vec::new(),
            apart: Vec::new(),
            is_anonymous: false,
            asked: Default::default(),
        }
    }

    /// A further metric's counts, where the engine has them.
    pub fn further(&self, metric: Metric, engine: usize, recording: usize) -> Option<Counts> {
        Some(self.metrics.iter().find(|it| it.metric == metric)?.of(engine)?[recording])
    }

    /// The alignment behind `scores[engine][recording].words`. Where punctuation or case ranks, it
    /// is of the texts as they stand, since the rules would hide those errors.
    pub fn diff(&self, engine: usize, recording: usize) -> Vec<Edit> {
        if self.transcripts.items[recording].untranscribed {
            return Vec::new();
        }
        let text = self.transcripts.systems[engine].texts[recording].as_deref();
        let ranked_by = self.scores[engine][recording].ranked_by;
        let is_raw = matches!(ranked_by, Metric::Punctuation | Metric::Case);
        let none = is_raw.then(|| Rules::new(RuleSet::None, None));
        diff(
            none.as_ref().unwrap_or(self.rules.of(recording)),
            self.transcripts.items[recording].reference(),
            text.unwrap_or_default(),
        )
    }
}

/// One engine's counts on one recording.
#[derive(Debug, Clone, Copy, Default)]
pub struct RecordingScore {
    pub words: Option<Counts>,
    pub chars: Option<Counts>,
    /// Under `standard`; empty where `none` or `whisper-en` ranks.
    pub as_written: Scored,
    /// Where a further metric ranks, its counts.
    pub further: Option<Counts>,
    pub ranked_by: Metric,
    /// The terms written exactly, and those said.
    pub exact_terms: (u32, u32),
    /// Of the errors that rank, those that may be only a number in words against one in digits.
    pub number_errors: u32,
    pub invented: bool,
    pub looped: bool,
    pub dropped: Dropped,
    /// At the declared boundary; in a live run, the caller's wait, as a mean over turns.
    pub time_ms: Option<f64>,
}

impl RecordingScore {
    /// The counts that rank, test and gate.
    pub fn ranking(&self) -> Option<Counts> {
        self.ranked_by.pick_any(self.words, self.chars, self.further)
    }
}

/// The words of a recording's long stretches that got no text.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dropped {
    pub words: u32,
    /// Those of a stretch that runs to the recording's end, after some text.
    pub at_end: u32,
}

#[derive(Debug, Clone)]
pub struct TermDetail {
    pub written: String,
    pub spoken: Vec<String>,
    /// By engine.
    pub results: Vec<TermResult>,
}

#[derive(Debug, Clone, Default)]
pub struct TermResult {
    pub counts: Terms,
    /// What stood in the term's place where it was not exact, and how often, commonest first.
    /// An empty text is a deletion.
    pub wrote: Vec<(String, u64)>,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub engine: String,
    /// Empty for a warm-up.
    pub recording: String,
    pub try_number: u32,
    pub error: String,
    /// Cut to an excerpt; the journal has it whole.
    pub raw: Option<Raw>,
}

/// Something that the summary counts, in a call that did not fail.
#[derive(Debug, Clone)]
pub struct Incident {
    pub engine: String,
    pub recording: String,
    pub kind: IncidentKind,
}

#[derive(Debug, Clone)]
pub enum IncidentKind {
    /// A repeat gave this text, and the first call another.
    ChangedText(String),
    MissedTurn,
    CutOff,
}

#[derive(Debug, Clone)]
pub struct Timeline {
    pub engine: String,
    pub recording: String,
    /// These three and the updates' times count from the start of the turn's audio.
    pub audio_ms: f64,
    pub speech_end_ms: Option<f64>,
    pub finished_ms: f64,
    pub updates: Vec<(f64, Update)>,
}
