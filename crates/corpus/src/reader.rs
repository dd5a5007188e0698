//! Decoding one recording, and checking it against the corpus's hash.

use std::sync::Arc;
use std::time::{Duration, Instant};

use asrmark_audio::{
    self as audio, DecodedFile, Pcm, PcmHasher, SAMPLE_RATE, Sink, Store, StoredAudio, Streamed,
    collect,
};

use crate::error::{Cause, Error, Fault, Result};
use crate::{Corpus, Recording};

/// What decoding a recording found.
#[derive(Clone, Debug)]
pub struct Checked {
    pub sha256: String,
    pub streamed: Streamed,
    /// How long reading, decoding and hashing took.
    pub time: Duration,
}

pub(crate) struct RecordingReader<'a> {
    pub corpus: &'a Corpus,
    pub recording: &'a Recording,
    /// The rate to decode to. The corpus's hashes are of 16 kHz audio.
    pub rate: u32,
    /// The whole file, where it was decoded once for several recordings.
    pub decoded: Option<&'a DecodedFile>,
    /// This recording's share of the time that that took.
    pub shared_time: Duration,
}

impl RecordingReader<'_> {
    /// Hands the samples to `sink`, and checks them against the corpus's hash.
    pub fn stream(&self, sink: Sink) -> Result<Checked> {
        let (mut hasher, began, mut in_sink) =
            (PcmHasher::default(), Instant::now(), Duration::ZERO);
        let streamed = self.decode(&mut |block| {
            hasher.update(block);
            let handed = Instant::now();
            sink(block);
            in_sink += handed.elapsed();
        });
        let (streamed, sha256) = (streamed.map_err(|error| self.fault(error))?, hasher.finish());
        self.check_hash(&sha256)?;
        Ok(Checked { sha256, streamed, time: self.shared_time + began.elapsed() - in_sink })
    }

    pub fn check(&self) -> Result<Checked> {
        self.stream(&mut |_| {})
    }

    pub fn check_into(&self, store: &Arc<Store>) -> Result<(Checked, StoredAudio)> {
        let (checked, audio) =
            stored(StoredAudio::new(store, self.rate), |sink| self.stream(sink))?;
        match (audio.and_then(StoredAudio::finish), store.folder()) {
            (Err(audio::Error::Scratch(cause)), Some(folder)) => Err(Error::writing(folder)(cause)),
            (audio, _) => Ok((checked, audio.map_err(|error| self.fault(error))?)),
        }
    }

    /// The audio in a store of its own. It is hashed only if the corpus has a hash for it.
    pub fn audio(&self) -> Result<(StoredAudio, Streamed)> {
        let (streamed, audio) =
            stored(StoredAudio::default(), |sink| match self.recording.pcm_sha256 {
                Some(_) => Ok(self.stream(sink)?.streamed),
                None => self.decode(sink).map_err(|error| self.fault(error)),
            })?;
        Ok((audio.map_err(|error| self.fault(error))?, streamed))
    }

    pub fn pcm(&self) -> Result<Pcm> {
        let (pcm, _) = collect(|sink| self.decode(sink)).map_err(|error| self.fault(error))?;
        self.check_hash(pcm.sha256()).map(|()| pcm)
    }

    pub fn fault(&self, cause: impl Into<Cause>) -> Error {
        let (id, path) = (self.recording.id.clone(), self.corpus.audio_path(self.recording));
        Error::Recordings(vec![Fault { id, path, cause: cause.into() }])
    }

    fn decode(&self, sink: Sink) -> audio::Result<Streamed> {
        match self.decoded {
            Some(file) => file.stream(&self.recording.part(), sink),
            None => {
                let file = self.corpus.open_audio(self.recording)?.at_rate(self.rate)?;
                file.stream(&self.recording.part(), sink)
            }
        }
    }

    fn check_hash(&self, found: &str) -> Result<()> {
        match &self.recording.pcm_sha256 {
            Some(expected) if self.rate == SAMPLE_RATE && !expected.eq_ignore_ascii_case(found) => {
                Err(self.fault(Cause::Changed { expected: expected.clone(), found: found.into() }))
            }
            _ => Ok(()),
        }
    }
}

/// What `read` returns, and `audio` with what it gave. The inner error is the store's.
fn stored<T>(
    mut audio: StoredAudio,
    read: impl FnOnce(Sink) -> Result<T>,
) -> Result<(T, audio::Result<StoredAudio>)> {
    let mut pushed = Ok(());
    let found = read(&mut |block| {
        if pushed.is_ok() {
            pushed = audio.push(block);
        }
    })?;
    Ok((found, pushed.map(|()| audio)))
}
