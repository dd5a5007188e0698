//! A turn on a streaming engine: audio goes out on an absolute schedule while messages come in.

use std::time::Duration;

use asrmark_engines::{Answer, Ends, Event, Failure, Listener, Message, Pace};
use asrmark_journal as journal;
use bytes::Bytes;
use tokio::time::{Instant, timeout_at};

use super::Calls;
use super::endpointing::Line;
use super::turn::Timeline;
use crate::RunContext;
use crate::attempt::TimedTry;
use crate::caller::{connect_within, timed_out};
use crate::prepared::ChunkReader;
use crate::sending::Sending;

/// What a turn may receive before it counts as a flood: a base, and more for each second of audio.
const MESSAGES: (f64, f64) = (2_000.0, 300.0);
const MESSAGE_BYTES: (f64, f64) = (4e6, 256e3);

impl Calls {
    pub(super) async fn stream(
        &self,
        sending: &Sending,
        reader: &ChunkReader,
        timeline: &mut Timeline,
        limit: Duration,
    ) -> TimedTry {
        let (caller, due) = (&self.caller, timeline.start);
        let longest_noise = caller.context.policy.longest_noise().inspect(|_| Line::prepare());
        let connecting =
            caller.engine.open_stream(timeline.language, reader.rate, longest_noise.is_some());
        let mut stream = match connect_within(limit, connecting).await {
            Ok(stream) => stream,
            Err(failure) => return TimedTry::unsent(failure, due),
        };
        timeline.start = caller.context.clock.next_step(self.speaking_from(due));
        caller.announce(sending);
        let (sent, end) = (timeline.start, timeline.end() + longest_noise.unwrap_or_default());

        let context = &*caller.context;
        let audio_s = (end - sent).as_secs_f64();
        let mut events = EventLog { context, turn: timeline.id, audio_s, messages: 0, bytes: 0 };
        let chunk = (self.stretch.chunk_ms * timeline.rate / 1000) as usize;
        let line = longest_noise.map(|longest| {
            let chunk = Duration::from_millis(self.stretch.chunk_ms.into());
            Line::new(
                &context.clock,
                timeline,
                reader.rate,
                chunk,
                longest,
                sending.noise_variant(),
            )
        });
        let mut pace =
            RealTime { context, reader, timeline, chunk, sent: 0, blocked_until: Instant::now() };
        let result = match &line {
            None => timeout_at(end + limit, stream.run(&mut pace, &mut events)).await,
            Some(line) => timeout_at(end + limit, line.run(&mut stream, pace, events)).await,
        };
        timeline.endpointed = line.map(Line::into_record);
        let result = result.unwrap_or_else(|_| {
            let what = if stream.has_sent_all() { "never finished" } else { "stopped reading" };
            let message = format!("the engine {what} the turn: {}", timed_out(limit));
            Err(Failure::new(Ends::Try, message))
        });
        let received = result.as_ref().map_or_else(|_| Instant::now(), |&(_, at)| at);
        let result = result.map(|(transcript, _)| Answer { transcript, ..Answer::default() });
        TimedTry { result, due, sent, received }
    }
}

/// Gives each chunk when its last sample would have been spoken.
struct RealTime<'a> {
    context: &'a RunContext,
    reader: &'a ChunkReader,
    timeline: &'a mut Timeline,
    /// In samples, as `sent` is.
    chunk: usize,
    sent: usize,
    /// Time in which the engine would take no audio is its own lateness, not ours.
    blocked_until: Instant,
}

impl Pace for RealTime<'_> {
    const IS_REAL_TIME: bool = true;

    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        let (from, to) = (self.sent, self.timeline.samples.min(self.sent + self.chunk));
        if from == to {
            return Ok(None);
        }
        let due = self.timeline.spoken(to);
        self.context.clock.sleep_until(due).await;
        let samples = self.reader.read(from..to).map_err(|cause| {
            Failure::new(Ends::Engine, format!("cannot read the prepared audio back: {cause}"))
        })?;
        self.timeline.offered(due.max(self.blocked_until));
        self.sent = to;
        Ok(Some(samples))
    }

    fn was_blocked(&mut self) {
        self.blocked_until = Instant::now();
    }
}

/// Journals every message of a turn.
struct EventLog<'a> {
    context: &'a RunContext,
    turn: u64,
    audio_s: f64,
    messages: usize,
    bytes: usize,
}

impl Listener for EventLog<'_> {
    async fn take(&mut self, message: Message, at: Instant) -> Result<(), Failure> {
        let (messages, bytes) = (self.messages + 1, self.bytes + message.raw.len());
        (self.messages, self.bytes) = (messages, bytes);
        let allowed = |(base, each_s): (f64, f64)| (base + each_s * self.audio_s) as usize;
        if messages > allowed(MESSAGES) || bytes > allowed(MESSAGE_BYTES) {
            let problem =
                format!("the engine flooded the turn: {messages} messages, {bytes} bytes");
            return Err(Failure::new(Ends::Recording, problem));
        }
        let update = |event| if let Event::Text(update) = event { Some(update) } else { None };
        let event = journal::Event {
            turn: self.turn,
            at_ns: self.context.clock.ns(at),
            raw: String::from_utf8_lossy(&message.raw).into_owned(),
            updates: message.events.into_iter().filter_map(update).collect(),
        };
        if !(event.raw.is_empty() && event.updates.is_empty()) {
            self.context.log.event(event).await;
        }
        Ok(())
    }
}
