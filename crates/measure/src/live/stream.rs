//! A turn on a streaming engine: audio goes out on an absolute schedule while messages come in.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::OnceLock;
use std::time::Duration;

use asrmark_audio::{SAMPLE_RATE, seconds};
use asrmark_engines::{Answer, Ends, Event, Failure, Receiver, Sender, Transcript};
use asrmark_journal::{self as journal, Update};
use tokio::time::{Instant, timeout_at};

use super::Calls;
use super::turn::Timeline;
use crate::attempt::Outcome;
use crate::caller::{connected, timed_out};
use crate::prepared::Tape;

/// What a turn may receive before it counts as a flood: a base, and more for each second of audio.
const MESSAGES: (f64, f64) = (2_000.0, 300.0);
const MESSAGE_BYTES: (f64, f64) = (4e6, 256e3);

impl Calls {
    pub(super) async fn stream(
        &self,
        tape: &Tape,
        timeline: &mut Timeline,
        limit: Duration,
    ) -> Outcome {
        let (caller, due) = (&self.caller, timeline.start);
        let connecting = caller.engine.open_stream(caller.language());
        let (mut sender, receiver) = match connected(limit, connecting).await {
            Ok(halves) => halves,
            Err(failure) => return Outcome::unsent(failure, due),
        };
        timeline.start = self.speaking_from(due);
        let (sent, deadline) = (timeline.start, timeline.end() + limit);

        let ended = OnceLock::new();
        let listening = self.listen(receiver, timeline.id, timeline.samples, &ended);
        let both = async {
            let mut listening = pin!(listening);
            tokio::select! {
                biased;
                // When a send fails, the other half usually learns why.
                spoken = self.speak(&mut sender, tape, timeline, &ended) => {
                    listening.await.and_then(|heard| spoken.map(|()| heard))
                }
                heard = &mut listening => heard,
            }
        };
        let heard = timeout_at(deadline, both).await.unwrap_or_else(|_| {
            let what = if ended.get().is_some() { "never finished" } else { "stopped reading" };
            let message = format!("the engine {what} the turn: {}", timed_out(limit));
            Err(Failure::new(Ends::Try, message))
        });
        let received = heard.as_ref().map_or_else(|_| Instant::now(), |&(_, at)| at);
        Outcome { result: heard.map(|(text, _)| Answer::text(text)), due, sent, received }
    }

    /// Sends each chunk when its last sample would have been spoken, then sets `ended`.
    async fn speak(
        &self,
        sender: &mut Sender,
        tape: &Tape,
        timeline: &mut Timeline,
        ended: &OnceLock<Instant>,
    ) -> Result<(), Failure> {
        let chunk = (self.stretch.chunk_ms * SAMPLE_RATE / 1000) as usize;
        // Time in which the engine would take no audio is its own lateness, not ours.
        let mut blocked_until = Instant::now();
        for from in (0..timeline.samples).step_by(chunk) {
            let to = timeline.samples.min(from + chunk);
            let due = timeline.spoken(to);
            self.caller.context.clock.sleep_until(due).await;
            let samples = tape.read(from..to).map_err(|cause| {
                Failure::new(Ends::Engine, format!("cannot read the prepared audio back: {cause}"))
            })?;
            timeline.offered(due.max(blocked_until));
            let (sent, waited) = noting_waits(sender.send_bytes(samples)).await;
            sent?;
            if waited {
                blocked_until = Instant::now();
            }
        }
        ended.get_or_init(Instant::now);
        sender.finish().await
    }

    /// Journals every message. Returns the final text, and when the turn was finished.
    async fn listen(
        &self,
        mut receiver: Receiver,
        turn: u64,
        samples: usize,
        ended: &OnceLock<Instant>,
    ) -> Result<(String, Instant), Failure> {
        let context = &self.caller.context;
        let allowed =
            |(base, each_s): (f64, f64)| (base + each_s * seconds(samples as u64)) as usize;
        let (mut messages, mut bytes) = (0, 0);
        let mut transcript = Transcript::default();
        let mut last_at = None;
        loop {
            let message = receiver.receive().await?;
            let (now, audio_ended) = (Instant::now(), ended.get().copied());
            (messages, bytes) = (messages + 1, bytes + message.raw.len());
            if messages > allowed(MESSAGES) || bytes > allowed(MESSAGE_BYTES) {
                let problem =
                    format!("the engine flooded the turn: {messages} messages, {bytes} bytes");
                return Err(Failure::new(Ends::Recording, problem));
            }
            message.events.iter().for_each(|event| transcript.apply(event));
            let closed = message.events.contains(&Event::Closed);
            let finished = message.events.iter().any(Event::ends_turn);
            let event = journal::Event {
                turn,
                at_ns: context.clock.ns(now),
                raw: String::from_utf8_lossy(&message.raw).into_owned(),
                updates: message.events.into_iter().filter_map(update).collect(),
            };
            if !(event.raw.is_empty() && event.updates.is_empty()) {
                context.log.event(event).await;
            }
            if finished {
                let early =
                    || Failure::new(Ends::Recording, "the engine finished before the audio did");
                let audio_ended = audio_ended.ok_or_else(early)?;
                let at = last_at.filter(|&at| closed && at >= audio_ended).unwrap_or(now);
                return Ok((transcript.text(), at));
            }
            last_at = Some(now);
        }
    }
}

fn update(event: Event) -> Option<Update> {
    let is_final = matches!(event, Event::Final(_));
    let (Event::Partial(segment) | Event::Final(segment)) = event else { return None };
    Some(Update { segment: segment.number, text: segment.text, is_final, audio_s: segment.audio_s })
}

/// Awaits `work`, and tells whether it had to wait for anything.
async fn noting_waits<T>(work: impl Future<Output = T>) -> (T, bool) {
    let (mut work, mut polls) = (pin!(work), 0);
    let output = poll_fn(|context| {
        polls += 1;
        work.as_mut().poll(context)
    });
    (output.await, polls > 1)
}
