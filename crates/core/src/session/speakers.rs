//! Asking engines for speakers. Services charge more and take longer for them, so they are asked
//! only where a speaker metric is named or ranks.

use asrmark_corpus::Corpus;
use asrmark_engines::EngineSpec;
use asrmark_summary::{Metric, MetricChoice};

use crate::Observer;

pub(super) fn ask(
    specs: &mut [EngineSpec],
    corpus: &Corpus,
    choice: &MetricChoice,
    ranked_by: Option<Metric>,
    observer: &dyn Observer,
) {
    let is_named = choice.metrics.iter().any(|metric| metric.is_of_speakers());
    let ranks = ranked_by.is_some_and(Metric::is_of_speakers);
    if !(is_named || super::ranking::has_speakers(corpus) && choice.metrics.is_empty()) {
        return;
    }
    for spec in specs {
        let Some((key, value)) = spec.lacking_speakers_option() else { continue };
        let name = &spec.name;
        if is_named || ranks {
            observer.note(&format!("{name} is asked for speakers, with {key}={value}"));
            spec.options.push((key.into(), value.into()));
        } else {
            observer.warn(&format!(
                "the corpus has speakers, and {name} gives them only on request; add {key}={value} \
                 to its options, or name cpwer, tcpwer or der in --metrics"
            ));
        }
    }
}
