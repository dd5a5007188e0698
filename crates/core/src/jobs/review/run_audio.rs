//! The audio that a run measured, found again in its corpus.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Mutex;

use asrmark_audio::Pcm;
use asrmark_corpus::{Corpus, Progress, Recording};
use asrmark_journal::CorpusInfo;
use asrmark_summary::review::Clip;
use asrmark_summary::{CorpusAt, Measured};

use super::ReviewSettings;
use crate::outputs::corpus_at;
use crate::{Error, Result};

/// What the journal says of the audio.
pub struct Sources {
    info: CorpusInfo,
    places: Vec<CorpusAt>,
    /// Each recording's hash and length in seconds, by its id.
    measured: HashMap<String, (String, f64)>,
}

impl Sources {
    pub fn of(run: &Measured, settings: &ReviewSettings) -> Self {
        let journal = Path::new(".").join(asrmark_journal::locate(&settings.run));
        let mut places = Vec::new();
        for mut at in run.corpora(journal.parent().unwrap_or(&settings.run)) {
            // In a suite, it stands for the corpus that is no longer where it was.
            if at.in_suite_as.is_none() || at.path.as_os_str().is_empty() {
                at.path = settings.corpus.clone().unwrap_or(at.path);
            }
            places.extend((!places.contains(&at)).then_some(at));
        }
        let measured = (run.recordings.iter())
            .map(|each| (each.id.clone(), (each.pcm_sha256.clone(), each.duration_s)));
        Self { info: run.corpus.clone(), places, measured: measured.collect() }
    }

    pub fn has(&self, recording: &str) -> bool {
        self.measured.contains_key(recording)
    }
}

pub struct RunAudio {
    /// Describes the corpus, and has no recordings.
    described: Corpus,
    /// Each with the hash and the length that the run measured.
    by_id: HashMap<String, Recording>,
    /// The recordings whose files were found to have that hash.
    verified: Mutex<HashSet<String>>,
}

impl RunAudio {
    pub fn find(Sources { info, places, mut measured }: Sources) -> Result<Self> {
        let (mut described, mut by_id) = (Corpus::new(info.name, Vec::new()), HashMap::new());
        (described.language, described.synthetic) = (info.language, info.synthetic);
        let mut why = String::new();
        for at in &places {
            let mut corpus = match corpus_at(at) {
                Ok(corpus) => corpus,
                Err(_) if at.path.as_os_str().is_empty() => continue,
                Err(error) => {
                    why = format!(" ({error})");
                    continue;
                }
            };
            described.normalize = corpus.normalize;
            for mut recording in std::mem::take(&mut corpus.recordings) {
                let Some((hash, length_s)) = measured.remove(&recording.id) else { continue };
                recording.audio = corpus.audio_path(&recording);
                (recording.pcm_sha256, recording.duration_s) = (Some(hash), Some(length_s));
                by_id.insert(recording.id.clone(), recording);
            }
        }
        if by_id.is_empty() {
            return Err(Error::input(format!(
                "the run's audio cannot be found{why}; say where its corpus is now with --corpus"
            )));
        }
        Ok(Self { described, by_id, verified: Mutex::default() })
    }

    pub fn recording(&self, id: &str) -> Result<&Recording> {
        self.by_id.get(id).ok_or_else(|| {
            Error::input(format!(
                "the corpus no longer has the recording {id}; put it back, or name the corpus that \
                 was measured with --corpus"
            ))
        })
    }

    pub fn recordings(&self) -> usize {
        self.by_id.len()
    }

    pub fn corpus_of(&self, recordings: Vec<Recording>) -> Corpus {
        self.described.with_recordings(recordings)
    }

    /// Refuses audio that has changed since the run, of which the engines heard something else.
    pub fn verify<'a>(&self, ids: impl Iterator<Item = &'a str>, progress: Progress) -> Result<()> {
        let verified = || self.verified.lock().expect("no holder panics");
        let ids = BTreeSet::from_iter(ids.filter(|id| !verified().contains(*id)));
        let recordings = ids.iter().map(|id| self.recording(id).cloned());
        self.corpus_of(recordings.collect::<Result<_>>()?).check(progress)?;
        verified().extend(ids.into_iter().map(Into::into));
        Ok(())
    }

    /// Each clip as a WAV file.
    pub fn wav_files(&self, clips: &[Clip], progress: Progress) -> Result<Vec<Vec<u8>>> {
        self.verify(clips.iter().map(|clip| clip.recording.as_str()), progress)?;
        let range =
            |clip: &Clip| Ok(self.recording(&clip.recording)?.range(clip.start_s, clip.end_s));
        let ranges = self.corpus_of(clips.iter().map(range).collect::<Result<_>>()?);
        let files = ranges.map_audio(|pcm: Pcm| pcm.to_wav().into());
        let found = |(file, clip): (Option<_>, &Clip)| {
            let id = &clip.recording;
            file.ok_or_else(|| Error::input(format!("the audio of {id} can no longer be read")))
        };
        files.into_iter().zip(clips).map(found).collect()
    }
}
