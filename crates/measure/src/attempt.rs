//! Makes a journal record of an engine's answer or failure.

use asrmark_engines::{Answer, Failure, Format};
use asrmark_journal::{Attempt, Clock, Sent};
use tokio::time::Instant;

use crate::{Clip, clock};

/// An hour of speech with word timings takes about 2 MB.
const ANSWER_BYTES_KEPT: usize = 4 << 20;
/// An endless body is a failure, and must not fill the disk try after try.
const FAILURE_BYTES_KEPT: usize = 256 << 10;

/// One try, and when it was due, sent and answered.
pub(crate) struct TimedTry {
    pub result: Result<Answer, Failure>,
    pub due: Instant,
    pub sent: Instant,
    pub received: Instant,
}

impl TimedTry {
    /// A try that failed before any audio left.
    pub fn unsent(failure: Failure, due: Instant) -> Self {
        let now = Instant::now();
        Self { result: Err(failure), due, sent: now, received: now }
    }

    pub fn into_attempt(
        self,
        engine: &str,
        clip: &Clip,
        (format, sha256): (Format, &str),
        clock: &clock::Clock,
    ) -> Attempt {
        let answer = self.result.map_or_else(failed, answered);
        Attempt {
            engine: engine.to_owned(),
            recording: clip.id.clone(),
            sent: Sent {
                audio_s: clip.duration_s(),
                as_opus: clip.is_opus && format == Format::Opus,
                bytes_sha256: sha256.to_owned(),
                pcm_sha256: clip.preparation.pcm_sha256.clone(),
                ..Sent::default()
            },
            clock: Clock {
                prepare_ns: clip.preparation.prepare_ns,
                encode_ns: clip.preparation.encode_ns,
                due_ns: clock.ns(self.due),
                sent_ns: clock.ns(self.sent),
                received_ns: clock.ns(self.received),
                done_ns: clock.ns(Instant::now()),
            },
            ..answer
        }
    }
}

fn answered(answer: Answer) -> Attempt {
    Attempt {
        ok: true,
        text: Some(answer.transcript.text),
        words: answer.transcript.words,
        raw: answer.raw.map(|raw| raw.cut_to(ANSWER_BYTES_KEPT)),
        input_sha256: answer.input_sha256,
        model_calls: answer.model_calls,
        model: answer.model,
        reported: answer.reported,
        ..Attempt::default()
    }
}

fn failed(failure: Failure) -> Attempt {
    Attempt {
        error: Some(failure.message),
        raw: failure.raw.map(|raw| raw.cut_to(FAILURE_BYTES_KEPT)),
        ..Attempt::default()
    }
}
