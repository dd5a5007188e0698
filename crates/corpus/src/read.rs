//! Reading a corpus's audio: one recording, or all of them in parallel with each file decoded once.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use asrmark_audio::{AudioFile, Pcm, PcmHasher, Sink, Spool, Streamed, Tape, collect, seconds};
use asrmark_types::message::short_list;
use rayon::prelude::*;

use crate::error::{Cause, Error, Fault, Result};
use crate::spools::{by_file, channels, spool_if_useful};
use crate::{Corpus, Progress, Recording};

/// A stated duration that is further off than this is not rounding.
const DURATION_SLACK_S: f64 = 0.25;

/// What decoding a recording found.
#[derive(Clone, Debug)]
pub struct Checked {
    pub sha256: String,
    pub samples: u64,
    mixed_different_channels: bool,
}

impl Checked {
    pub fn streamed(&self) -> Streamed {
        Streamed { samples: self.samples, mixed_different_channels: self.mixed_different_channels }
    }

    pub fn duration_s(&self) -> f64 {
        seconds(self.samples)
    }
}

/// A recording's audio, ready to be decoded.
pub(crate) struct Clip<'a> {
    pub recording: &'a Recording,
    path: PathBuf,
    spool: Option<&'a Spool>,
}

impl Clip<'_> {
    /// Hands the samples to `sink`, and holds them against the corpus's hash.
    pub fn stream(&self, sink: Sink) -> Result<Checked> {
        let mut hasher = PcmHasher::default();
        let streamed = self.decode(&mut |block| {
            hasher.update(block);
            sink(block);
        });
        let Streamed { samples, mixed_different_channels } =
            streamed.map_err(|error| self.fault(error))?;
        let sha256 = hasher.finish();
        self.check_hash(|| &sha256)?;
        Ok(Checked { sha256, samples, mixed_different_channels })
    }

    pub fn check(&self) -> Result<Checked> {
        self.stream(&mut |_| {})
    }

    /// The whole recording, held against the corpus's hash.
    fn pcm(&self) -> Result<Pcm> {
        let (pcm, _) = collect(|sink| self.decode(sink)).map_err(|error| self.fault(error))?;
        self.check_hash(|| pcm.sha256())?;
        Ok(pcm)
    }

    /// As [`Self::pcm`], in memory that does not grow with the recording.
    pub fn tape(&self) -> Result<(Tape, Streamed)> {
        let (mut tape, mut kept) = (Tape::default(), Ok(()));
        let sink = &mut |block: &[i16]| {
            if kept.is_ok() {
                kept = tape.push(block);
            }
        };
        let streamed = match self.recording.pcm_sha256 {
            Some(_) => self.stream(sink)?.streamed(),
            None => self.decode(sink).map_err(|error| self.fault(error))?,
        };
        kept.map(|()| (tape, streamed)).map_err(|error| self.fault(error))
    }

    pub fn fault(&self, cause: impl Into<Cause>) -> Error {
        let (id, path) = (self.recording.id.clone(), self.path.clone());
        Error::Recordings(vec![Fault { id, path, cause: cause.into() }])
    }

    fn decode(&self, sink: Sink) -> asrmark_audio::Result<Streamed> {
        let part = self.recording.part();
        match self.spool {
            Some(spool) => spool.stream(&part, sink),
            None => AudioFile::open(&self.path).and_then(|file| file.stream(&part, sink)),
        }
    }

    fn check_hash<'a>(&self, found: impl Fn() -> &'a str) -> Result<()> {
        match &self.recording.pcm_sha256 {
            Some(expected) if !expected.eq_ignore_ascii_case(found()) => {
                Err(self
                    .fault(Cause::Changed { expected: expected.clone(), found: found().into() }))
            }
            _ => Ok(()),
        }
    }
}

impl Corpus {
    /// Decodes one recording, and holds it against its `pcm_sha256` if it has one.
    pub fn pcm(&self, recording: &Recording) -> Result<Pcm> {
        let spool = self.spools.get(&self.root, &recording.audio, &self.recordings);
        let spool = spool.map_err(|error| self.clip(recording, None).fault(error))?;
        self.clip(recording, spool.as_deref()).pcm()
    }

    /// Decodes and hashes every recording. One error names all that are missing, damaged or changed.
    pub fn check(&self, progress: Progress) -> Result<Vec<Checked>> {
        self.each(progress, |clip| clip.check(), |clip| clip.check().map(drop))
    }

    /// What the user should know of the audio, given what decoding each recording found.
    pub fn audio_warnings(&self, found: impl IntoIterator<Item = Streamed>) -> Vec<String> {
        let (mut mixed, mut misstated) = (Vec::new(), Vec::new());
        for (recording, Streamed { samples, mixed_different_channels }) in
            self.recordings.iter().zip(found)
        {
            if mixed_different_channels {
                mixed.push(&recording.id);
            }
            if recording
                .duration_s
                .is_some_and(|stated| (stated - seconds(samples)).abs() > DURATION_SLACK_S)
            {
                misstated.push(&recording.id);
            }
        }
        let mixed = (!mixed.is_empty()).then(|| {
            format!(
                "the channels differ, as two sides of a call do, and were mixed into one in: {}. \
                 To keep them apart, use `corpus import` with --channel 0, 1 or split",
                short_list(&mixed)
            )
        });
        let misstated = (!misstated.is_empty()).then(|| {
            format!(
                "the stated duration is not the audio's in: {}. All of the audio is used; for a \
                 part of a file, give an offset, or start_s and end_s",
                short_list(&misstated)
            )
        });
        mixed.into_iter().chain(misstated).collect()
    }

    fn clip<'a>(&self, recording: &'a Recording, spool: Option<&'a Spool>) -> Clip<'a> {
        Clip { recording, path: self.audio_path(recording), spool }
    }

    /// `work`'s result for each recording, in order. After a recording's fault the work would be
    /// thrown away, so the rest are only inspected for theirs. Any other error stops at once.
    pub(crate) fn each<T: Send>(
        &self,
        progress: Progress,
        work: impl Fn(&Clip) -> Result<T> + Sync,
        inspect: impl Fn(&Clip) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let failed = AtomicBool::new(false);
        let work_or_inspect = |clip: &Clip| match failed.load(Ordering::Relaxed) {
            true => inspect(clip).map(|()| None),
            false => work(clip).map(Some).inspect_err(|_| failed.store(true, Ordering::Relaxed)),
        };
        let (mut results, mut faults) = (Vec::new(), Vec::new());
        for outcome in self.outcomes(progress, work_or_inspect)? {
            match outcome {
                Ok(result) => results.extend(result),
                Err(fault) => faults.push(fault),
            }
        }
        if faults.is_empty() { Ok(results) } else { Err(Error::Recordings(faults)) }
    }

    pub(crate) fn outcomes<T: Send>(
        &self,
        progress: Progress,
        work: impl Fn(&Clip) -> Result<T> + Sync,
    ) -> Result<Vec<Outcome<T>>> {
        // Asking at once lets a stop during the first recording be heard, and cleaned up after.
        let (done, total) = (AtomicU64::new(0), self.recordings.len() as u64);
        if !progress(0, total) {
            return Err(Error::Cancelled);
        }
        let counted = |clip: &Clip| {
            let result = work(clip);
            let go_on = progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            if go_on { result } else { Err(Error::Cancelled) }
        };
        let files: Result<Vec<_>> = by_file(&self.recordings)
            .par_iter()
            .map(|group| self.file_outcomes(group, &counted))
            .collect();
        let mut outcomes: Vec<_> = files?.into_iter().flatten().collect();
        outcomes.sort_by_key(|(index, _)| *index);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    fn file_outcomes<T: Send>(
        &self,
        group: &[usize],
        work: &(impl Fn(&Clip) -> Result<T> + Sync),
    ) -> Result<Vec<(usize, Outcome<T>)>> {
        let first = self.clip(&self.recordings[group[0]], None);
        let spool = match group.len() {
            1 => Ok(None),
            _ => spool_if_useful(&first.path, &channels(&self.recordings, group)),
        };
        let spool = match spool {
            Ok(spool) => spool,
            Err(error) => return Ok(vec![(group[0], outcome(Err(first.fault(error)))?)]),
        };
        group
            .par_iter()
            .map(|&index| {
                Ok((index, outcome(work(&self.clip(&self.recordings[index], spool.as_ref())))?))
            })
            .collect()
    }
}

/// A recording's result, or its fault. A file that cannot be read at all gives one fault.
pub(crate) type Outcome<T> = std::result::Result<T, Fault>;

fn outcome<T>(result: Result<T>) -> Result<Outcome<T>> {
    match result {
        Err(Error::Recordings(mut faults)) => Ok(Err(faults.swap_remove(0))),
        other => other.map(Ok),
    }
}
