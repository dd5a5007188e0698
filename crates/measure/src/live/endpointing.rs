//! A turn whose end the engine must find: line noise follows the recording, and asrmark hangs up
//! without ever saying that the audio has ended.

use std::collections::BTreeSet;
use std::future::pending;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use asrmark_audio::{Variant, le_bytes, line_noise};
use asrmark_engines::{Event, Failure, Listener, Message, Pace, Stream};
use asrmark_journal::{Endpointed, TurnEnd};
use asrmark_types::Transcript;
use bytes::Bytes;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::turn::Timeline;
use crate::clock::Clock;
use crate::lock;

/// An engine that has not ended the turn this long after the recording has missed it.
pub const LONGEST_LINE_NOISE: Duration = Duration::from_secs(10);
/// A slow engine may end the turn at an earlier pause. More words within this time show that.
const LINGER: Duration = Duration::from_secs(1);
/// So does an end that the engine itself places this far before the end of the speech.
const SHORT_OF_SPEECH_END_S: f64 = 0.5;
const HIGHEST_RATE: usize = 24_000;

static NOISE: LazyLock<Bytes> = LazyLock::new(|| {
    let samples = HIGHEST_RATE * LONGEST_LINE_NOISE.as_secs() as usize;
    Bytes::copy_from_slice(le_bytes(&line_noise(samples)))
});

/// One turn's line, which the sending and the receiving half share.
pub(super) struct Line<'a> {
    clock: &'a Clock,
    speech_end_s: f64,
    speech_end: Instant,
    audio_end: Instant,
    /// Of the samples that are sent, in Hz.
    rate: u32,
    chunk: Duration,
    longest_noise: Duration,
    variant: Variant,
    heard: Mutex<Heard>,
    hang_up: Notify,
}

#[derive(Default)]
struct Heard {
    record: Endpointed,
    /// The latest end, if it may be that of the whole speech: its time and its segment.
    end: Option<(Instant, u32)>,
    /// The time of the latest final words, and the last segment that has had any words.
    final_words_at: Option<Instant>,
    last_worded: u32,
    finals: BTreeSet<u32>,
}

impl Heard {
    /// Since when the turn has been ended with no text owed.
    fn settled_at(&self) -> Option<Instant> {
        let (at, segment) = self.end.filter(|&(_, segment)| self.last_worded <= segment)?;
        let has_all_text = self.finals.range(..=segment).count() > segment as usize;
        has_all_text.then(|| at.max(self.final_words_at.unwrap_or(at)))
    }
}

impl<'a> Line<'a> {
    /// Makes the noise, which must not happen while a chunk is due.
    pub fn prepare() {
        LazyLock::force(&NOISE);
    }

    pub fn new(
        clock: &'a Clock,
        timeline: &Timeline,
        rate: u32,
        chunk: Duration,
        longest_noise: Duration,
        variant: Variant,
    ) -> Self {
        let speech_end_s = timeline.speech_end_s;
        Self {
            clock,
            speech_end_s,
            speech_end: timeline.start + Duration::from_secs_f64(speech_end_s),
            audio_end: timeline.end(),
            rate,
            chunk,
            longest_noise,
            variant,
            heard: Mutex::default(),
            hang_up: Notify::new(),
        }
    }

    /// Plays `recording` and then noise. Returns the final texts, and when the line was closed.
    pub async fn run(
        &self,
        stream: &mut Stream,
        recording: impl Pace,
        listener: impl Listener,
    ) -> Result<(Transcript, Instant), Failure> {
        let mut pace = ThenNoise { line: self, recording, sent: Duration::ZERO };
        let mut listener = Watching { line: self, listener };
        let failure = tokio::select! {
            result = stream.run(&mut pace, &mut listener) => result.err(),
            () = self.hang_up.notified() => None,
        };
        // An engine may close the line once it has ended the turn.
        let heard = lock(&self.heard);
        match failure.filter(|_| !heard.record.closed_by_engine && heard.settled_at().is_none()) {
            Some(failure) => Err(failure),
            None => Ok((stream.final_text(), Instant::now())),
        }
    }

    pub fn into_record(self) -> Endpointed {
        std::mem::take(&mut lock(&self.heard).record)
    }

    fn note(&self, events: &[Event], at: Instant) {
        let heard = &mut *lock(&self.heard);
        for event in events {
            match *event {
                Event::Text(ref update) => {
                    if !update.text.trim().is_empty() {
                        heard.last_worded = heard.last_worded.max(update.segment);
                        heard.final_words_at =
                            update.is_final.then_some(at).or(heard.final_words_at);
                    }
                    heard.finals.extend(update.is_final.then_some(update.segment));
                }
                Event::TurnEnded { segment, audio_s } => {
                    heard.record.ends.push(TurnEnd { at_ns: self.clock.ns(at), segment });
                    let is_short =
                        audio_s.is_some_and(|s| s + SHORT_OF_SPEECH_END_S < self.speech_end_s);
                    heard.end = (at >= self.speech_end && !is_short).then_some((at, segment));
                }
                Event::Done => heard.record.closed_by_engine = !heard.record.ends.is_empty(),
                _ => {}
            }
        }
    }
}

struct ThenNoise<'a, P> {
    line: &'a Line<'a>,
    recording: P,
    /// Of noise.
    sent: Duration,
}

impl<P: Pace> Pace for ThenNoise<'_, P> {
    const IS_REAL_TIME: bool = true;

    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        if let Some(samples) = self.recording.next_chunk().await? {
            return Ok(Some(samples));
        }
        let line = self.line;
        let (from, to) = (self.sent, line.longest_noise.min(self.sent + line.chunk));
        let is_over = lock(&line.heard).settled_at().is_some_and(|at| at.elapsed() >= LINGER);
        if is_over || from == to {
            line.hang_up.notify_one();
            return pending().await;
        }
        line.clock.sleep_until(line.audio_end + to).await;
        self.sent = to;
        lock(&line.heard).record.noise_ns = to.as_nanos() as u64;
        let byte = |at: Duration| (at * line.rate).as_secs() as usize * 2;
        Ok(Some(line.variant.of_chunk(byte(from), &NOISE[byte(from)..byte(to)])))
    }

    fn was_blocked(&mut self) {
        self.recording.was_blocked();
    }
}

struct Watching<'a, L> {
    line: &'a Line<'a>,
    listener: L,
}

impl<L: Listener> Listener for Watching<'_, L> {
    async fn take(&mut self, message: Message, at: Instant) -> Result<(), Failure> {
        self.line.note(&message.events, at);
        self.listener.take(message, at).await
    }
}
