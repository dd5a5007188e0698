//! Asking engines for speakers. Services charge more and take longer for them, so they are asked
//! only where a speaker metric is named or ranks.

use asrmark_corpus::Corpus;
use asrmark_engines::EngineSpec;
use asrmark_summary::{Metric, MetricChoice};
use asrmark_types::MIXED_SIDES_TAG;

use crate::{Error, Observer, Result};

pub(super) fn ask(
    specs: &mut [EngineSpec],
    corpus: &Corpus,
    choice: &MetricChoice,
    observer: &dyn Observer,
) -> Result<()> {
    let recordings = || corpus.recordings.iter();
    let segments = || recordings().flat_map(|recording| &recording.segments);
    let is_timed = segments().any(|it| it.speaker.is_some() && it.start_s.is_some());
    if let Some(metric @ (Metric::Tcpwer | Metric::Der)) = choice.alone().filter(|_| !is_timed) {
        return Err(Error::usage(asrmark_summary::Error::Unsupported(metric)));
    }
    let is_named = choice.metrics.iter().any(|metric| metric.is_of_speakers());
    let has_speakers = segments().any(|segment| segment.speaker.is_some());
    let ranks = recordings().any(|it| it.tags.contains_key(MIXED_SIDES_TAG))
        || recordings().all(|it| it.text.as_deref().is_none_or(str::is_empty));
    if !(is_named || has_speakers && choice.metrics.is_empty()) {
        return Ok(());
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
    Ok(())
}
