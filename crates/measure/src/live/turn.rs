//! One recording played in one call.

use std::sync::atomic::Ordering;
use std::time::Duration;

use asrmark_engines::{Audio, Failure};
use asrmark_journal::{Attempt, Endpointed, Event, Turn, Update};
use asrmark_types::Language;
use tokio::time::Instant;

use super::Calls;
use crate::attempt::TimedTry;
use crate::caller::connect_within;
use crate::prepared::ChunkReader;
use crate::sending::Sending;
use crate::{Clip, Result};

/// On top of twice the fastest handshake, so that jitter is not taken for a queue.
const HANDSHAKE_SLACK: Duration = Duration::from_millis(50);
/// An idle connection can hold up a server that takes one at a time, so it is opened late.
const CONNECT_LEAD: Duration = Duration::from_millis(5);

/// A turn's schedule, and how late each chunk was.
pub(super) struct Timeline {
    pub id: u64,
    /// When the first sample would have been spoken.
    pub start: Instant,
    pub samples: usize,
    pub rate: u32,
    pub language: Option<Language>,
    pub speech_end_s: f64,
    pub lateness_ns: Vec<u32>,
    pub endpointed: Option<Endpointed>,
}

impl Timeline {
    fn begin(id: u64, clip: &Clip) -> Self {
        Self {
            id,
            start: Instant::now(),
            samples: clip.samples,
            rate: clip.rate(),
            language: clip.language,
            speech_end_s: clip.speech_end_s.unwrap_or(clip.duration_s()),
            lateness_ns: Vec::new(),
            endpointed: None,
        }
    }

    /// When the first `samples` would have been spoken.
    pub fn spoken(&self, samples: usize) -> Instant {
        self.start + Duration::from_secs(samples as u64) / self.rate
    }

    pub fn end(&self) -> Instant {
        self.spoken(self.samples)
    }

    /// Notes that audio which could have been offered at `possible` is offered now.
    pub fn offered(&mut self, possible: Instant) {
        self.lateness_ns.push(possible.elapsed().as_nanos().try_into().unwrap_or(u32::MAX));
    }
}

/// How long before the end of a turn its whole file is made. That is late where it can be, since
/// many calls that each held their own variant would take much memory.
fn making_time(clip: &Clip) -> Duration {
    let whole = Duration::from_secs(clip.samples as u64) / clip.rate();
    if clip.is_opus { whole } else { (whole / 10).max(Duration::from_secs(2)).min(whole) }
}

impl Calls {
    /// Plays one turn that has been paid for, and returns its record and any failure.
    pub(super) async fn turn(
        &self,
        call: u32,
        sending: &Sending,
        repeat: u32,
    ) -> Result<(Box<Attempt>, Option<Failure>)> {
        let (engine, context) = (&self.caller.engine, &self.caller.context);
        let (format, limit) =
            (engine.live_format(), context.policy.turn_limit(sending.clip.duration_s()));
        let (clip, mut whole) = (&sending.clip, None);
        let mut timeline;
        let (tried, format, sha256) = if engine.streams() {
            let reader = ChunkReader::of(clip, format).await?.varied(sending.variant());
            timeline = Timeline::begin(context.next_id(), clip);
            (self.stream(sending, &reader, &mut timeline, limit).await, format, reader.sha256)
        } else {
            timeline = Timeline::begin(context.next_id(), clip);
            context.clock.sleep_until(timeline.end() - making_time(clip)).await;
            let audio = whole.insert(sending.audio(format).await?);
            let payload = audio.payload(format);
            (
                self.send_at_end(sending, audio, &mut timeline, limit).await,
                payload.format,
                payload.sha256.clone(),
            )
        };
        let failure = tried.result.as_ref().err().cloned();
        let noise = Duration::from_nanos(timeline.endpointed.as_ref().map_or(0, |it| it.noise_ns));
        self.caller.pay_for_noise(noise).await?;
        let live = Turn {
            turn: timeline.id,
            level: self.level,
            call,
            audio_start_ns: context.clock.ns(timeline.start),
            audio_end_ns: context.clock.ns(timeline.end()),
            lateness_ns: timeline.lateness_ns,
            endpointed: timeline.endpointed,
        };
        let mut attempt =
            tried.into_attempt(engine.name(), clip, (format, &sha256), &context.clock);
        sending.describe(&mut attempt, whole).await;
        attempt.sent.audio_s += noise.as_secs_f64();
        let peak = attempt.reported.peak_memory_bytes.unwrap_or(0);
        self.peak_reported_bytes.fetch_max(peak, Ordering::Relaxed);
        let charged = self.caller.price().is_some();
        Ok((Box::new(Attempt { repeat, charged, live: Some(live), ..attempt }), failure))
    }

    /// A files-only engine gets the turn when it ends.
    async fn send_at_end(
        &self,
        sending: &Sending,
        audio: &Audio,
        timeline: &mut Timeline,
        limit: Duration,
    ) -> TimedTry {
        let (caller, end) = (&self.caller, timeline.end());
        let clock = &caller.context.clock;
        let lead = self.handshake_allowance(CONNECT_LEAD).unwrap_or(Duration::MAX);
        let connect_at = end - lead.min(Duration::from_secs(1)).min(end - timeline.start);
        clock.sleep_until(connect_at).await;
        let began = Instant::now();
        let request =
            match connect_within(limit, caller.engine.prepare(audio, timeline.language)).await {
                Ok(request) => request.for_job(caller.new_job("", 0).as_ref()),
                Err(failure) => return TimedTry::unsent(failure, connect_at),
            };
        let handshake = self.note_handshake(began);
        caller.announce(sending);
        clock.sleep_until(end).await;
        timeline.offered(end.max(connect_at + handshake));
        let tried = caller.call(request, end, limit).await;
        if let Ok(answer) = &tried.result {
            let text = answer.transcript.text.clone();
            let updates = vec![Update { segment: 0, text, is_final: true, audio_s: None }];
            let at_ns = clock.ns(tried.received);
            let event = Event { turn: timeline.id, at_ns, raw: String::new(), updates };
            caller.context.log.event(event).await;
        }
        tried
    }

    /// When the speech begins, after a handshake that `began` and has just ended. A handshake much
    /// slower than the fastest one is a queue in the engine, and counts towards its delay.
    pub(super) fn speaking_from(&self, began: Instant) -> Instant {
        let allowance = self.handshake_allowance(HANDSHAKE_SLACK).unwrap_or(Duration::MAX);
        began + self.note_handshake(began).min(allowance)
    }

    fn handshake_allowance(&self, slack: Duration) -> Option<Duration> {
        let fastest_ns = self.fastest_connect_ns.load(Ordering::Relaxed);
        (fastest_ns < u64::MAX).then(|| 2 * Duration::from_nanos(fastest_ns) + slack)
    }

    fn note_handshake(&self, began: Instant) -> Duration {
        let took = began.elapsed();
        self.fastest_connect_ns.fetch_min(took.as_nanos() as u64, Ordering::Relaxed);
        took
    }
}
