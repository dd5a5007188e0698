//! The paths that a journal holds or points to.

use std::collections::HashMap;
use std::path::Path;

use asrmark_journal::CorpusSource;
use asrmark_types::private::short_names;

use super::Measured;
use crate::CorpusAt;

impl Measured {
    /// Its corpora, looked for from the `folder` of its one journal. A lost one has an empty path.
    pub fn corpora(&self, folder: &Path) -> impl Iterator<Item = CorpusAt> {
        let find = move |(name, source): (Option<&str>, &CorpusSource)| CorpusAt {
            path: match &source.hub_address {
                Some(address) => address.into(),
                None => source.place.find(folder).unwrap_or_default(),
            },
            audio_dir: source.audio_dir.as_ref().and_then(|place| place.find(folder)),
            reading: source.reading.clone(),
            in_suite_as: name.map(Into::into),
        };
        let of_format_1 = |path: &String| CorpusAt { path: path.into(), ..CorpusAt::default() };
        self.starts.iter().flat_map(move |start| {
            start.sources().map(find).chain(start.corpus_path.iter().map(of_format_1))
        })
    }

    /// Format 1 may have absolute paths as ids. They get the ids that their corpus gets today.
    pub(super) fn shorten_ids(&mut self) {
        let ids = Vec::from_iter(self.recordings.iter().map(|each| each.id.as_str()));
        let Some(short) = short_names(&ids) else { return };
        let short: HashMap<String, String> = ids.into_iter().map(Into::into).zip(short).collect();
        let shorten = |id: &mut String| *id = short.get(id).unwrap_or(id).clone();
        self.recordings.iter_mut().for_each(|each| shorten(&mut each.id));
        for log in &mut self.engines {
            let failures = log.calls.iter_mut().filter_map(|call| call.result.as_mut().err());
            failures.for_each(|failure| shorten(&mut failure.recording));
            log.timelines.iter_mut().for_each(|turn| shorten(&mut turn.recording));
        }
    }
}
