//! A run's audio: decoded once when it is checked, and prepared before any clock runs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use asrmark_audio::{Pcm, Store, StoredAudio};
use asrmark_corpus::{Checked, Corpus};
use asrmark_journal::Recording;
use asrmark_measure::{self as measure, Clip, Preparer, select};
use asrmark_types::message::short_list;
use rayon::prelude::*;

use super::setup::{Setup, reference_of};
use crate::{Error, Result, Unit};

/// Sound that goes on this long after the reference's last segment is noise.
const SEGMENT_SLACK_S: f64 = 0.2;

impl Setup<'_> {
    /// Decodes and hashes every recording, and checks each against the corpus and the journal.
    pub fn check_audio(&mut self) -> Result<()> {
        let (live, stage) = (&self.settings.live, "checking audio");
        // A shard or a sample is chosen by the recordings' lengths, and may be a small part of a
        // corpus too large for the disk.
        let is_sample =
            self.run.conditions.live.is_some() && (live.duration.is_some() || live.find_capacity);
        // A recording is known by its hash at 16 kHz, so telephone audio is decoded a second time.
        let is_telephone = self.run.conditions.is_telephone();
        let checked = if self.settings.dry_run
            || self.run.shard.is_some()
            || is_sample
            || is_telephone
        {
            self.corpus.check(&self.observer.stage(stage, Unit::Items))?
        } else {
            let decoded = self.decode(&self.corpus, stage)?;
            let checked = decoded.iter().map(|(checked, _)| checked.clone()).collect();
            self.decoded =
                self.corpus.recordings.iter().map(|each| each.id.clone()).zip(decoded).collect();
            checked
        };
        for warning in self.corpus.audio_warnings(checked.iter().map(|each| each.streamed)) {
            self.observer.warn(&warning);
        }
        if is_telephone {
            self.note_resampled();
        }
        let lengths: Vec<_> = checked.iter().map(|each| each.streamed.samples).collect();
        let shards = self.run.shard.map(|shard| select::shards(&lengths, shard.count));
        for (index, (source, checked)) in self.corpus.recordings.iter_mut().zip(checked).enumerate()
        {
            // Decoding it again then notices a file that has changed since.
            source.pcm_sha256 = Some(checked.sha256.clone());
            let recording = Recording {
                duration_s: checked.streamed.duration_s(),
                pcm_sha256: checked.sha256,
                shard: shards.as_ref().map(|shards| shards[index]),
                ..reference_of(source)
            };
            self.history.check_recording(&recording)?;
            self.recordings.push(recording);
        }
        Ok(())
    }

    fn note_resampled(&self) {
        let ids = self.corpus.not_at_rate(self.run.conditions.sample_rate_hz);
        if !ids.is_empty() {
            self.observer.warn(&format!(
                "not at 8 kHz, and so resampled: {}. `corpus import` stores 16 kHz; to send \
                 telephone files bit for bit, give those files to --corpus",
                short_list(&ids)
            ));
        }
    }

    pub(super) fn prepare(
        &mut self,
        preparer: &Preparer,
        wanted: &[usize],
    ) -> Result<BTreeMap<usize, Arc<Clip>>> {
        let audio = self.take_audio(wanted)?;
        let progress = self.observer.stage("preparing audio", Unit::Items);
        let (done, live) = (AtomicU64::new(0), self.run.conditions.live.is_some());
        let prepare = |(&index, (checked, audio)): (&usize, (Checked, StoredAudio))| {
            let source = &self.corpus.recordings[index];
            let pcm = live.then(|| audio.to_pcm()).transpose().map_err(Error::input)?;
            let speech = pcm.map(|pcm| (speech_end_s(source, &pcm), pcm.pauses()));
            let prepare_ns = checked.time.as_nanos() as u64;
            let mut clip = preparer.prepare(&source.id, audio, &checked.sha256, prepare_ns)?;
            clip.language = self.languages.of_recording(&source.id);
            clip.speech_end_s = speech.as_ref().map(|(end_s, _)| *end_s);
            let now = &mut clip.preparation;
            if let Some(first) = self.history.first_clock(&source.id, &now.pcm_sha256)? {
                (now.prepare_ns, now.encode_ns) = (first.prepare_ns, first.encode_ns);
            }
            if !progress(done.fetch_add(1, Ordering::Relaxed) + 1, wanted.len() as u64) {
                return Err(measure::Error::Cancelled.into());
            }
            Ok((index, Arc::new(clip), speech))
        };
        let prepared: Vec<_> = wanted.par_iter().zip(audio).map(prepare).collect::<Result<_>>()?;
        let mut clips = BTreeMap::new();
        for (index, clip, speech) in prepared {
            if let Some((end_s, pauses)) = speech {
                let recording = &mut self.recordings[index];
                recording.speech_end_s = Some(end_s);
                let inside = pauses.iter().filter(|pause| pause.end_s < end_s);
                recording.pauses_s = inside.map(|pause| pause.start_s).collect();
            }
            clips.insert(index, clip);
        }
        Ok(clips)
    }

    fn decode(&self, corpus: &Corpus, stage: &str) -> Result<Vec<(Checked, StoredAudio)>> {
        let progress = self.observer.stage(stage, Unit::Items);
        let (rate, store) = (self.run.conditions.sample_rate_hz, Store::beside(&self.out));
        corpus.decode_at(rate, &store, &progress).map_err(|error| match error {
            asrmark_corpus::Error::Write { path, cause } => {
                measure::Error::Preparer { dir: path, source: cause }.into()
            }
            other => other.into(),
        })
    }

    /// The audio of the `wanted` recordings, decoded now if the check did not keep it.
    fn take_audio(&mut self, wanted: &[usize]) -> Result<Vec<(Checked, StoredAudio)>> {
        let mut kept = std::mem::take(&mut self.decoded);
        let sources = wanted.iter().map(|&index| &self.corpus.recordings[index]);
        match sources.clone().map(|source| kept.remove(&source.id)).collect() {
            Some(audio) => Ok(audio),
            None => self
                .decode(&self.corpus.with_recordings(sources.cloned().collect()), "decoding audio"),
        }
    }
}

/// The corpus's own figure, or else where the sound stops. A reference's segments are often padded
/// or cut short, so they count only where noise has hidden that end.
fn speech_end_s(source: &asrmark_corpus::Recording, pcm: &Pcm) -> f64 {
    match source.speech_end_s {
        Some(end_s) => end_s.clamp(0.0, pcm.duration_s()),
        None => {
            let heard_s = pcm.speech_end_s();
            let last_s =
                source.segments.iter().filter_map(|segment| segment.end_s).reduce(f64::max);
            last_s.filter(|last_s| last_s + SEGMENT_SLACK_S < heard_s).unwrap_or(heard_s)
        }
    }
}
