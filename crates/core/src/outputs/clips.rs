//! The audio that a page holds: the worst recordings, as far as the budget goes.

use std::collections::HashMap;
use std::path::Path;

use asrmark_audio::opus;
use asrmark_corpus::{Corpus, ImportOptions, Recording};
use asrmark_render::figures::count;
use asrmark_render::html::Clip;
use asrmark_render::worst_first;
use asrmark_summary::{Details, Item};
use rayon::prelude::*;

use crate::Observer;

const BITS_PER_SECOND: u32 = 32_000;
/// A clip's headers and the markup around it, with room to spare.
const BYTES_AROUND_A_CLIP: f64 = 500.0;

#[derive(Default)]
pub struct Audio {
    pub clips: Vec<Clip>,
    recordings: usize,
    /// Recordings whose file is gone, or is no longer the audio that was measured.
    unavailable: usize,
}

/// Audio that cannot be had never fails a report, which must work from the journal alone.
pub fn gather(details: &Details, megabytes: f64) -> Audio {
    if megabytes == 0.0 || details.corpus_paths.is_empty() {
        return Audio::default();
    }
    let load = |path: &String| Corpus::load(Path::new(path), &ImportOptions::default()).ok();
    let corpora: Vec<Corpus> = details.corpus_paths.iter().filter_map(load).collect();
    let mut sources: HashMap<&str, Vec<(&Corpus, &Recording)>> = HashMap::new();
    for corpus in &corpora {
        for recording in &corpus.recordings {
            sources.entry(&recording.id).or_default().push((corpus, recording));
        }
    }

    let items = &details.transcripts.items;
    let (mut room, mut gone, mut chosen) = (megabytes * 1e6, 0, Vec::new());
    for index in worst_first(details) {
        let item = &items[index];
        let bytes = item.duration_s.map_or(f64::INFINITY, bytes_in_page);
        if bytes > room {
            continue;
        }
        let exists =
            |(corpus, recording): &(&Corpus, &Recording)| corpus.audio_path(recording).is_file();
        match sources.get(item.id.as_str()).filter(|sources| sources.iter().any(exists)) {
            Some(sources) => {
                room -= bytes;
                chosen.push((index, sources));
            }
            None => gone += 1,
        }
    }
    let clip = |&(index, sources): &(usize, &Vec<_>)| {
        Some(Clip { recording: index, ogg_opus: encode(&items[index], sources)? })
    };
    let clips: Vec<Clip> = chosen.par_iter().filter_map(clip).collect();
    Audio { recordings: items.len(), unavailable: gone + chosen.len() - clips.len(), clips }
}

/// Ogg adds under 5% to the packets, and Base64 a third to that.
fn bytes_in_page(seconds: f64) -> f64 {
    seconds * f64::from(BITS_PER_SECOND) / 8.0 * 1.05 * 4.0 / 3.0 + BYTES_AROUND_A_CLIP
}

fn encode(item: &Item, sources: &[(&Corpus, &Recording)]) -> Option<Vec<u8>> {
    let mut found = sources.iter().filter_map(|(corpus, recording)| corpus.pcm(recording).ok());
    let measured = found.find(|pcm| Some(pcm.sha256()) == item.pcm_sha256.as_deref())?;
    opus::encode_ogg_quickly(&measured, BITS_PER_SECOND).ok().map(Vec::from)
}

impl Audio {
    /// Voices are personal data, so whoever passes the page on must know that it holds some.
    pub fn announce(&self, page: &Path, observer: &dyn Observer) {
        let (page, held) = (page.display(), self.clips.len());
        if held > 0 {
            let all = count(self.recordings, "recording");
            observer.note(&format!(
                "{page} holds audio for {held} of {all}; --no-audio on run, live or report leaves it out"
            ));
        }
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
