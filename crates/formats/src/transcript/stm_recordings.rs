//! An stm on its own, as a corpus takes it from beside its audio.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use asrmark_types::Segment;

use super::stm;
use crate::{Result, read_text};

/// What an stm says of one audio file, in order of time.
#[derive(Debug, Default)]
pub struct StmRecording {
    pub file: String,
    /// With the first reading of any alternatives.
    pub segments: Vec<Segment>,
    pub has_alternatives: bool,
    /// The stretches that are left out of scoring.
    pub ignored_s: Vec<Range<f64>>,
}

pub fn read_stm(path: &Path, encoding: Option<&str>) -> Result<Vec<StmRecording>> {
    let (mut utterances, mut places) = stm::parse(path, &read_text(path, encoding)?, true)?;
    places.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut by_file = BTreeMap::<_, StmRecording>::new();
    for stm::Segment { file, start, end, utterance, .. } in places {
        let recording = by_file.entry(file).or_default();
        match utterance.map(|at| &mut utterances[at]) {
            None => recording.ignored_s.push(start..end),
            Some(said) => {
                let content = said.content.take().unwrap_or_default();
                recording.has_alternatives |= content.alternatives() > 0;
                recording.segments.push(Segment {
                    speaker: said.speaker.take(),
                    start_s: Some(start),
                    end_s: Some(end),
                    text: content.text().to_owned(),
                });
            }
        }
    }
    Ok(by_file.into_iter().map(|(file, recording)| StmRecording { file, ..recording }).collect())
}
