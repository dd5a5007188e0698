//! References from stm files, each of which may cover several audio files.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use asrmark_formats::StmRecording;
use asrmark_formats::file_names::is_audio;
use asrmark_types::Segment;

use crate::Recording;
use crate::error::{Error, Result};
use crate::load::paths::{folded, stem};

/// A part must have some length, even if its segments have none.
const SHORTEST_S: f64 = 0.05;

/// By the name of their audio, in whichever folder that is. `None` has been taken.
#[derive(Default)]
pub(super) struct ByName(HashMap<String, Option<StmRecording>>);

impl ByName {
    /// `own_name` is the stm's, if audio beside it has that too.
    pub fn add(
        &mut self,
        path: &Path,
        own_name: Option<&str>,
        recordings: Vec<StmRecording>,
    ) -> Result<()> {
        let own_name = own_name.filter(|_| recordings.len() == 1);
        for recording in recordings {
            let file = Path::new(&recording.file);
            let stated = if is_audio(file) { stem(file) } else { recording.file.clone() };
            let name = folded(own_name.unwrap_or(&stated));
            if self.0.insert(name, Some(recording)).is_some() {
                return Err(Error::in_file(
                    path,
                    format!("another stm covers {stated} too; move one away"),
                ));
            }
        }
        Ok(())
    }

    pub fn take(&mut self, folder: &Path, audio: &Path) -> Result<Option<StmRecording>> {
        let name = stem(audio);
        let taken = || {
            let message = format!(
                "an stm names {name}, and several audio files have that name; move all but one away"
            );
            Error::in_file(folder, message)
        };
        self.0.get_mut(&folded(&name)).map(|found| found.take().ok_or_else(taken)).transpose()
    }

    pub fn untaken(self) -> impl Iterator<Item = String> {
        self.0.into_values().flatten().map(|recording| recording.file)
    }
}

/// The whole file or, where the stm leaves stretches out of scoring, each part between those.
pub(super) fn scored_parts(whole: Recording, reference: StmRecording) -> Vec<Recording> {
    let StmRecording { segments, ignored_s, .. } = reference;
    if ignored_s.is_empty() {
        return vec![said_in(segments, whole)];
    }
    let mut by_part = BTreeMap::<_, Vec<_>>::new();
    for segment in segments {
        let middle_s = segment.start_s.zip(segment.end_s).map_or(0.0, |(a, b)| a.midpoint(b));
        let ignored_before = ignored_s.partition_point(|stretch| stretch.start < middle_s);
        by_part.entry(ignored_before).or_default().push(segment);
    }
    let part = |mut segments: Vec<Segment>| {
        let start_s = segments[0].start_s.unwrap_or_default();
        let end_s = segments.iter().filter_map(|it| it.end_s).fold(start_s + SHORTEST_S, f64::max);
        segments.iter_mut().for_each(|segment| segment.count_from(start_s));
        let id = format!("{}-{start_s:.3}-{end_s:.3}", whole.id);
        said_in(
            segments,
            Recording { id, start_s: Some(start_s), end_s: Some(end_s), ..whole.clone() },
        )
    };
    by_part.into_values().map(part).collect()
}

fn said_in(segments: Vec<Segment>, mut recording: Recording) -> Recording {
    let text = crate::load::speakers::text_of(&segments);
    let first = segments.first().and_then(|first| first.speaker.clone());
    let only = first.filter(|name| segments.iter().all(|it| it.speaker.as_ref() == Some(name)));
    recording.tags.extend(only.map(|name| ("speaker".into(), name.into())));
    Recording { text: Some(text), segments, ..recording }
}
