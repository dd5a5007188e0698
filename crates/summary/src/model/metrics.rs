//! The metrics, the choice among them, and the figures of those beyond WER and CER.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use asrmark_text::compare::{Counts, Metrics};
use asrmark_text::metrics::Mark;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Errors, Pair, Spread};

const TCPWER_COLLAR_S: f64 = 5.0;
const LONGEST_COLLAR_S: f64 = 86_400.0;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    clap::ValueEnum,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    #[default]
    Wer,
    Cer,
    Numbers,
    Punctuation,
    Case,
    Times,
    Cpwer,
    Tcpwer,
    Der,
}

impl Metric {
    /// All but WER and CER, in the order in which they are shown.
    pub const FURTHER: [Self; 7] = [
        Self::Numbers,
        Self::Punctuation,
        Self::Case,
        Self::Times,
        Self::Cpwer,
        Self::Tcpwer,
        Self::Der,
    ];

    pub const OF_SPEAKERS: [Self; 3] = [Self::Cpwer, Self::Tcpwer, Self::Der];

    pub fn is_of_speakers(self) -> bool {
        Self::OF_SPEAKERS.contains(&self)
    }

    pub fn is_further(self) -> bool {
        !matches!(self, Self::Wer | Self::Cer)
    }

    /// The second for CER, and otherwise the first.
    pub fn pick<T>(self, words: T, characters: T) -> T {
        if self == Self::Cer { characters } else { words }
    }

    /// Whichever of the three belongs to this metric.
    pub fn pick_any<T>(self, words: T, characters: T, further: T) -> T {
        if self.is_further() { further } else { self.pick(words, characters) }
    }

    /// As `--metrics` and JSON write it.
    pub fn key(self) -> &'static str {
        self.names()[0]
    }

    /// The name of its rate in a sentence.
    pub fn name(self) -> &'static str {
        self.names()[1]
    }

    /// What a text must have for it.
    pub fn needs(self) -> &'static str {
        self.names()[2]
    }

    /// The names of its rate, its errors and their divisor in a table of recordings.
    pub fn columns(self) -> [String; 3] {
        let unit = match self {
            Self::Times => "_ms",
            Self::Der => "_us",
            _ => "",
        };
        let key = self.key();
        [format!("{key}_rate"), format!("{key}_errors{unit}"), format!("{key}_reference{unit}")]
    }

    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Wer => ["wer", "WER", "words"],
            Self::Cer => ["cer", "CER", "words"],
            Self::Numbers => {
                ["numbers", "number error rate", "numbers in a language that has number rules"]
            }
            Self::Punctuation => ["punctuation", "punctuation error rate", "punctuation"],
            Self::Case => ["case", "case error rate", "letter case"],
            Self::Times => ["times", "word time error", "word times"],
            Self::Cpwer => ["cpwer", "cpWER", "speakers"],
            Self::Tcpwer => ["tcpwer", "tcpWER", "speakers with times"],
            Self::Der => ["der", "DER", "speakers with times"],
        }
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct MetricChoice {
    /// What to count; a metric that is named alone ranks. wer and cer are the word and character
    /// error rates. cpwer is wer with each word under its speaker, and tcpwer also near its time.
    /// der, the diarisation error rate, is speech time given to the wrong speaker or to none
    /// [default: all that the texts support]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    pub metrics: Vec<Metric>,

    /// How far off a speaker's times may be, either way [default: 5 for tcpwer, 0 for der]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = collar)]
    pub collar: Option<f64>,

    /// A file of the stretches of audio in which der is counted, in NIST's UEM format [default in
    /// score: NAME.uem beside NAME.rttm]
    #[arg(long, value_name = "FILE")]
    pub uem: Option<PathBuf>,

    /// The starts and ends that `uem` gives, by recording.
    #[arg(skip)]
    pub regions_s: Option<Arc<BTreeMap<String, Vec<[f64; 2]>>>>,
}

fn collar(written: &str) -> Result<f64, String> {
    let seconds = written.parse().ok().filter(|it| (0.0..=LONGEST_COLLAR_S).contains(it));
    seconds.ok_or_else(|| format!("give seconds from 0 to {LONGEST_COLLAR_S}, such as 0.25"))
}

impl From<Vec<Metric>> for MetricChoice {
    fn from(metrics: Vec<Metric>) -> Self {
        Self { metrics, ..Self::default() }
    }
}

impl MetricChoice {
    pub fn names(&self, metric: Metric) -> bool {
        self.metrics.contains(&metric)
    }

    pub fn wants(&self, metric: Metric) -> bool {
        self.metrics.is_empty() || self.names(metric)
    }

    /// The further metric that ranks, since no other is named.
    pub fn alone(&self) -> Option<Metric> {
        let first = *self.metrics.first()?;
        (first.is_further() && self.metrics.iter().all(|&other| other == first)).then_some(first)
    }

    /// Whether `compare` gates a metric that does not rank: it is named, and WER and CER are not.
    pub fn also_gates(&self, metric: Metric) -> bool {
        self.names(metric)
            && self.alone().is_none()
            && self.metrics.iter().all(|it| it.is_further())
    }

    /// What the aligner has to count. Several further metrics leave the ranking to WER.
    pub fn to_count(&self) -> Metrics {
        let cer = self.wants(Metric::Cer);
        Metrics { wer: self.wants(Metric::Wer) || !cer && self.alone().is_none(), cer }
    }

    /// `None` for a metric that takes no collar.
    pub fn collar_s(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Tcpwer => self.collar.or(Some(TCPWER_COLLAR_S)),
            Metric::Der => self.collar.or(Some(0.0)),
            _ => None,
        }
    }
}

/// How the engines compare on a further metric that the references support.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct MetricVerdict {
    pub metric: Metric,
    /// On each side.
    pub collar_s: Option<f64>,
    /// The ranked engine with the lowest rate; `null` in a tie, and where only one has a rate.
    pub best: Option<String>,
    /// Whether paired tests tell it from each of the others; `null` where there are too few groups.
    pub significant: Option<bool>,
    /// Every pair of the ranked engines that have a rate, the lower first.
    pub pairs: Vec<Pair>,
}

/// A metric that the references support, and for which an engine has no figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lacking {
    pub metric: Metric,
    pub because: Lack,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lack {
    /// It gives no punctuation, case, times or speakers.
    Absent,
    /// The metric is taken on the words heard right, and it has under half as many as another.
    TooFewWords,
}

impl std::fmt::Display for Lacking {
    /// A clause whose subject is the engine.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let needs = self.metric.needs();
        match (self.because, self.metric) {
            (Lack::TooFewWords, _) => write!(formatter, "has too few words right to judge {needs}"),
            (_, Metric::Punctuation | Metric::Case) => write!(formatter, "writes no {needs}"),
            _ => write!(formatter, "gives no {needs}"),
        }
    }
}

/// A further metric's counts by engine, then by recording. An engine that lacks it has none.
#[derive(Debug, Clone)]
pub struct MetricCounts {
    pub metric: Metric,
    pub by_engine: Vec<Result<Vec<Counts>, Lack>>,
}

impl MetricCounts {
    pub fn of(&self, engine: usize) -> Option<&[Counts]> {
        self.by_engine[engine].as_deref().ok()
    }
}

/// Amounts, percentages, times, dates and strings of digits, each judged whole and by value.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Numbers {
    pub right: u64,
    pub total: u64,
    /// Written where none was said.
    pub invented: u64,
    /// Wrong (substitutions), missing (deletions) and invented numbers, over `total`.
    #[serde(flatten)]
    pub errors: Errors,
    /// The first of those, as the text rules write them.
    pub examples: Vec<NumberError>,
}

/// An empty side is a number that is invented or missing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct NumberError {
    pub recording: String,
    pub reference: String,
    pub hypothesis: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Punctuation {
    /// PER. Its `reference` is the errors and the right marks together.
    #[serde(flatten)]
    pub errors: Errors,
    /// Each mark that either side has.
    pub marks: Vec<MarkFigures>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct MarkFigures {
    pub mark: Mark,
    pub right: u64,
    pub in_reference: u64,
    pub written: u64,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
}

/// How far off the times of the words heard right are.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct WordTimes {
    /// The mean error of starts and ends as a share of one second, which is the most that one
    /// counts, and what a missing time counts: 0.05 is 50 ms.
    pub rate: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    pub start: Option<Spread>,
    pub end: Option<Spread>,
    /// The references' timed words that were heard right and timed, and all of them.
    pub matched: u64,
    pub words: u64,
}

/// The diarisation error rate. Each speaker counts while several speak at once.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Der {
    pub rate: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    pub missed_s: f64,
    pub false_alarm_s: f64,
    pub confusion_s: f64,
    pub reference_s: f64,
}

/// The word errors on one class of entity that the references tag.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ClassErrors {
    pub class: String,
    #[serde(flatten)]
    pub errors: Errors,
}
