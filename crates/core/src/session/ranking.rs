//! Which metric will rank, settled before any engine is paid.

use asrmark_corpus::Corpus;
use asrmark_journal::TextChoice;
use asrmark_summary::{Measured, Metric, MetricChoice};

use super::setup::{info_of, reference_of};
use crate::text_settings::built_in_rules;
use crate::{Error, Result};

/// Refuses a metric that the references cannot support. `None` where only WER or CER can rank.
pub(super) fn metric(
    corpus: &Corpus,
    text: &TextChoice,
    choice: &MetricChoice,
) -> Result<Option<Metric>> {
    if choice.alone().is_none() && !has_speakers(corpus) {
        return Ok(None);
    }
    let mut planned = Measured::default();
    planned.corpus = info_of(corpus);
    planned.recordings = corpus.recordings.iter().map(reference_of).collect();
    planned.ranking_metric(&built_in_rules(text)?, choice).map(Some).map_err(Error::usage)
}

pub(super) fn has_speakers(corpus: &Corpus) -> bool {
    corpus.recordings.iter().flat_map(|each| &each.segments).any(|it| it.speaker.is_some())
}
