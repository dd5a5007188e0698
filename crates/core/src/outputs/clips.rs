//! The audio that a page plays: the worst recordings, as far as the budget goes.

use std::collections::HashMap;
use std::path::Path;

use asrmark_audio::opus;
use asrmark_corpus::{Corpus, ImportOptions};
use asrmark_render::figures::count;
use asrmark_render::worst_first;
use asrmark_summary::{CorpusAt, Details};

use crate::Observer;

const BITS_PER_SECOND: u32 = 32_000;
/// A clip's headers and the markup around it, with room to spare.
const BYTES_AROUND_A_CLIP: f64 = 500.0;

#[derive(Default)]
pub struct Audio {
    /// Each recording's index, and its audio as Ogg Opus.
    pub clips: Vec<(usize, Vec<u8>)>,
    pub recordings: usize,
    /// Recordings whose file is gone, or is no longer the audio that was measured.
    unavailable: usize,
}

/// A corpus, read as its run read it.
pub(crate) fn corpus_at(at: &CorpusAt) -> asrmark_corpus::Result<Corpus> {
    let options = serde_json::from_value(at.reading.clone()).unwrap_or_default();
    let options = ImportOptions { audio_dir: at.audio_dir.clone(), cache_only: true, ..options };
    let mut corpus = Corpus::load(&at.path, &options)?;
    at.in_suite_as.iter().for_each(|name| corpus.enter_suite(name));
    Ok(corpus)
}

/// Audio that cannot be had never fails a report, which must work from the journal alone.
pub fn gather(details: &Details, megabytes: f64) -> Audio {
    if megabytes == 0.0 || details.corpora.is_empty() {
        return Audio::default();
    }
    let corpora: Vec<Corpus> = details.corpora.iter().flat_map(corpus_at).collect();
    let by_id: Vec<HashMap<_, _>> = corpora
        .iter()
        .map(|corpus| corpus.recordings.iter().map(|each| (each.id.as_str(), each)).collect())
        .collect();

    let items = &details.transcripts.items;
    let (mut room, mut gone, mut chosen) = (megabytes * 1e6, 0, Vec::new());
    for index in worst_first(details) {
        let item = &items[index];
        let bytes = item.duration_s.map_or(f64::INFINITY, bytes_in_page);
        if bytes > room {
            continue;
        }
        let exists = corpora.iter().zip(&by_id).any(|(corpus, by_id)| {
            by_id.get(item.id.as_str()).is_some_and(|each| corpus.has_audio(each))
        });
        if exists {
            room -= bytes;
            chosen.push((index, None));
        } else {
            gone += 1;
        }
    }
    for (corpus, by_id) in corpora.iter().zip(&by_id) {
        let (places, recordings): (Vec<_>, _) = chosen
            .iter_mut()
            .filter(|(_, ogg)| ogg.is_none())
            .filter_map(|(index, ogg)| {
                let item = &items[*index];
                // The corpus refuses audio that no longer has the hash that was measured.
                let mut recording = (*by_id.get(item.id.as_str())?).clone();
                recording.pcm_sha256 = Some(item.pcm_sha256.clone()?);
                Some((ogg, recording))
            })
            .unzip();
        let encode = |pcm| opus::encode_ogg_quickly(&pcm, BITS_PER_SECOND).ok();
        let encoded = corpus.with_recordings(recordings).map_audio(encode);
        places.into_iter().zip(encoded).for_each(|(place, ogg)| *place = ogg.flatten());
    }
    let wanted = gone + chosen.len();
    let clip = |(recording, ogg): (_, Option<_>)| Some((recording, Vec::from(ogg?)));
    let clips: Vec<_> = chosen.into_iter().filter_map(clip).collect();
    Audio { recordings: items.len(), unavailable: wanted - clips.len(), clips }
}

/// Ogg adds under 5% to the packets, and Base64 a third to that.
fn bytes_in_page(seconds: f64) -> f64 {
    seconds * f64::from(BITS_PER_SECOND) / 8.0 * 1.05 * 4.0 / 3.0 + BYTES_AROUND_A_CLIP
}

impl Audio {
    pub fn announce_gaps(&self, page: &Path, observer: &dyn Observer) {
        let (page, held) = (page.display(), self.clips.len());
        if self.unavailable > 0 {
            observer.warn(&format!(
                "{page} leaves out {} whose file is gone or has changed since the run; \
                 `asrmark report --corpus` can name a corpus that has moved",
                count(self.unavailable, "recording")
            ));
        }
        if held == 0 && self.unavailable == 0 && self.recordings > 0 {
            observer.note(&format!(
                "no recording is short enough for {page}; `asrmark report --audio-mb` allows more"
            ));
        }
    }
}
