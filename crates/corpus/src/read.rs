//! Reading a corpus's audio in parallel, with each file decoded once.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use asrmark_audio::{self as audio, DecodedFile, Pcm, SAMPLE_RATE, Store, StoredAudio, Streamed};
use asrmark_types::message::short_list;
use rayon::prelude::*;

use crate::error::{Error, Fault, Result};
use crate::reader::{Checked, RecordingReader};
use crate::{Corpus, Progress, Recording};

/// A stated duration that is further off than this is not rounding.
const DURATION_SLACK_S: f64 = 0.25;

impl Corpus {
    /// Decodes and hashes every recording. One error names all that are missing, damaged or changed.
    pub fn check(&self, progress: Progress) -> Result<Vec<Checked>> {
        self.each(progress, |reader| reader.check(), |reader| reader.check().map(drop))
    }

    /// As [`Self::check`], and keeps the audio in `store`, decoded straight to `rate`. The corpus's
    /// hashes hold at 16 kHz only, so at another rate nothing is checked against them.
    pub fn decode_at(
        &self,
        rate: u32,
        store: &Arc<Store>,
        progress: Progress,
    ) -> Result<Vec<(Checked, StoredAudio)>> {
        self.each_at(
            rate,
            progress,
            |reader| reader.check_into(store),
            |reader| reader.check().map(drop),
        )
    }

    /// The ids of the recordings whose files have another rate than `rate`.
    pub fn not_at_rate(&self, rate: u32) -> Vec<&str> {
        let differs = |group: &Vec<usize>| {
            self.open_audio(&self.recordings[group[0]]).is_ok_and(|file| file.own_rate() != rate)
        };
        let groups = by_file(&self.recordings).into_par_iter().filter(differs);
        groups.flatten().map(|index| self.recordings[index].id.as_str()).collect()
    }

    /// `work`'s result for each recording in order, or `None` where its audio cannot be had.
    pub fn map_audio<T: Send>(&self, work: impl Fn(Pcm) -> T + Sync) -> Vec<Option<T>> {
        let work = |reader: &RecordingReader| Ok(work(reader.pcm()?));
        let results = self.results(SAMPLE_RATE, &|_, _| true, work).unwrap_or_default();
        let mut by_index: Vec<_> = self.recordings.iter().map(|_| None).collect();
        results.into_iter().for_each(|(index, result)| by_index[index] = result.ok());
        by_index
    }

    /// What the user should know of the audio, given what decoding each recording found.
    pub fn audio_warnings(&self, found: impl IntoIterator<Item = Streamed>) -> Vec<String> {
        let (mut mixed, mut misstated, mut wrong_size) = (Vec::new(), Vec::new(), Vec::new());
        for (Recording { id, duration_s, segments, .. }, found) in self.recordings.iter().zip(found)
        {
            // With speakers, mixing the sides is the point.
            if found.mixed_different_channels && segments.iter().all(|it| it.speaker.is_none()) {
                mixed.push(id);
            }
            if found.has_wrong_size {
                wrong_size.push(id);
            }
            if duration_s
                .is_some_and(|stated| (stated - found.duration_s()).abs() > DURATION_SLACK_S)
            {
                misstated.push(id);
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
        let wrong_size = (!wrong_size.is_empty()).then(|| {
            format!(
                "the WAV header misstates how much audio there is in: {}. All that is there is used",
                short_list(&wrong_size)
            )
        });
        mixed.into_iter().chain(misstated).chain(wrong_size).collect()
    }

    /// `work`'s result for each recording, in order. After a recording's fault the work would be
    /// thrown away, so the rest are only inspected for theirs. Any other error stops at once.
    pub(crate) fn each<T: Send>(
        &self,
        progress: Progress,
        work: impl Fn(&RecordingReader) -> Result<T> + Sync,
        inspect: impl Fn(&RecordingReader) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        self.each_at(SAMPLE_RATE, progress, work, inspect)
    }

    fn each_at<T: Send>(
        &self,
        rate: u32,
        progress: Progress,
        work: impl Fn(&RecordingReader) -> Result<T> + Sync,
        inspect: impl Fn(&RecordingReader) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let failed = AtomicBool::new(false);
        let work_or_inspect = |reader: &RecordingReader| match failed.load(Ordering::Relaxed) {
            true => inspect(reader).map(|()| None),
            false => work(reader).map(Some).inspect_err(|_| failed.store(true, Ordering::Relaxed)),
        };
        let (mut results, mut faults) = (Vec::new(), Vec::new());
        for (_, result) in self.results(rate, progress, work_or_inspect)? {
            match result {
                Ok(result) => results.extend(result),
                Err(fault) => faults.push(fault),
            }
        }
        if faults.is_empty() { Ok(results) } else { Err(Error::Recordings(faults)) }
    }

    /// In the recordings' order. A file that cannot be read at all gives one fault.
    pub(crate) fn results<T: Send>(
        &self,
        rate: u32,
        progress: Progress,
        work: impl Fn(&RecordingReader) -> Result<T> + Sync,
    ) -> Result<Vec<RecordingResult<T>>> {
        // Asked before any work, so that a stop during the first recording is still cleaned up.
        let (done, total) = (AtomicU64::new(0), self.recordings.len() as u64);
        if !progress(0, total) {
            return Err(Error::Cancelled);
        }
        let counted = |reader: &RecordingReader| {
            let result = work(reader);
            let go_on = progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            if go_on { result } else { Err(Error::Cancelled) }
        };
        let files: Result<Vec<_>> = by_file(&self.recordings)
            .par_iter()
            .map(|group| self.file_results(group, rate, &counted))
            .collect();
        self.release_audio();
        let mut results: Vec<_> = files?.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results)
    }

    fn file_results<T: Send>(
        &self,
        group: &[usize],
        rate: u32,
        work: &(impl Fn(&RecordingReader) -> Result<T> + Sync),
    ) -> Result<Vec<RecordingResult<T>>> {
        let (began, decoded) = (Instant::now(), self.decode_if_shared(group, rate));
        let shared_time = began.elapsed().div_f64(group.len() as f64);
        let reader = |index: usize, decoded| RecordingReader {
            corpus: self,
            recording: &self.recordings[index],
            rate,
            decoded,
            shared_time,
        };
        let decoded = match decoded {
            Ok(decoded) => decoded,
            Err(error) => {
                return Ok(vec![result_of(group[0], Err(reader(group[0], None).fault(error)))?]);
            }
        };
        group
            .par_iter()
            .map(|&index| result_of(index, work(&reader(index, decoded.as_ref()))))
            .collect()
    }

    /// `None` where reading each recording from the file itself costs no more.
    fn decode_if_shared(&self, group: &[usize], rate: u32) -> audio::Result<Option<DecodedFile>> {
        let [first, _, ..] = *group else { return Ok(None) };
        let file = self.open_audio(&self.recordings[first])?.at_rate(rate)?;
        let channels: BTreeSet<_> = group.iter().map(|&at| self.recordings[at].channel).collect();
        (!file.is_seekable()).then(|| DecodedFile::new(file, channels)).transpose()
    }
}

/// The indices of the recordings in each file, in order of first appearance.
pub(crate) fn by_file(recordings: &[Recording]) -> Vec<Vec<usize>> {
    let mut numbers = HashMap::with_capacity(recordings.len());
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, Recording { audio, embedded, .. }) in recordings.iter().enumerate() {
        let file = (audio.as_os_str(), embedded.as_ref().map(|bytes| Arc::as_ptr(bytes).addr()));
        let number = *numbers.entry(file).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(index);
    }
    groups
}

/// A recording's index, with its result or its fault.
pub(crate) type RecordingResult<T> = (usize, std::result::Result<T, Fault>);

fn result_of<T>(index: usize, result: Result<T>) -> Result<RecordingResult<T>> {
    match result {
        Err(Error::Recordings(mut faults)) => Ok((index, Err(faults.swap_remove(0)))),
        other => other.map(|value| (index, Ok(value))),
    }
}
