//! Any streaming protocol as a file engine: the audio goes out as fast as it is taken.

use std::mem::take;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use tokio::time::Instant;

use crate::{
    Answer, Audio, AudioSink, Call, Ends, Event, Failure, FileEngine, MAX_ANSWER_BYTES,
    MessageSource, Payload, Raw, StreamEngine, Transcript,
};

/// A fifth of a second at 16 kHz. Vosk looks for the end of a phrase only between chunks, so much
/// larger ones would change its text.
const CHUNK_BYTES: usize = 6400;

/// Partial texts repeat their segment, so a long recording draws far more than one answer holds.
const ANSWER_BYTES_PER_AUDIO_BYTE: usize = 2;

pub(crate) struct WholeFile(pub Arc<dyn StreamEngine>);

#[async_trait]
impl FileEngine for WholeFile {
    async fn prepare(
        &self,
        _: &Audio,
        payload: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        let (sink, source) = self.0.connect(language).await?;
        let limit = MAX_ANSWER_BYTES + ANSWER_BYTES_PER_AUDIO_BYTE * payload.bytes.len();
        let heard = Heard { limit, ..Heard::default() };
        Ok(Box::new(Turn { sink, source, samples: payload.bytes.clone(), heard }))
    }
}

struct Turn {
    sink: Box<dyn AudioSink>,
    source: Box<dyn MessageSource>,
    samples: Bytes,
    heard: Heard,
}

#[derive(Default)]
struct Heard {
    transcript: Transcript,
    messages: Vec<u8>,
    limit: usize,
}

impl Heard {
    async fn listen(&mut self, source: &mut dyn MessageSource) -> Result<Instant, Failure> {
        let mut last_at = Instant::now();
        loop {
            let message = source.receive().await.inspect_err(|failure| {
                self.keep(failure.raw.as_ref().map_or(&[], |raw| &raw.body));
            })?;
            if message.events.contains(&Event::Closed) {
                return Ok(last_at);
            }
            last_at = Instant::now();
            self.keep(&message.raw);
            if self.messages.len() > self.limit {
                let problem = format!("the engine sent over {} MB of messages", self.limit >> 20);
                return Err(Failure::new(Ends::Recording, problem));
            }
            message.events.iter().for_each(|event| self.transcript.apply(event));
            if message.events.contains(&Event::Done) {
                return Ok(last_at);
            }
        }
    }

    fn keep(&mut self, raw: &[u8]) {
        self.messages.extend_from_slice(raw);
        self.messages.push(b'\n');
    }
}

async fn send_all(sink: &mut dyn AudioSink, mut samples: Bytes) -> Result<(), Failure> {
    while !samples.is_empty() {
        sink.send(samples.split_to(samples.len().min(CHUNK_BYTES))).await?;
    }
    sink.finish().await
}

#[async_trait]
impl Call for Turn {
    async fn call(&mut self) -> Result<Instant, Failure> {
        let listening = self.heard.listen(&mut *self.source);
        tokio::pin!(listening);
        let outcome = tokio::select! {
            biased;
            // When a send fails, the other half usually learns why: an error or a close reason.
            sent = send_all(&mut *self.sink, self.samples.clone()) => {
                listening.await.and_then(|at| sent.map(|()| at))
            }
            heard = &mut listening => heard.and_then(|_| {
                Err(Failure::new(Ends::Try, "the engine finished before all the audio was sent"))
            }),
        };
        outcome.map_err(|failure| Failure { raw: None, ..failure })
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        Ok(Answer::text(self.heard.transcript.text()))
    }

    fn take_raw(&mut self) -> Option<Raw> {
        let messages = take(&mut self.heard.messages);
        (!messages.trim_ascii().is_empty()).then(|| Raw::body(messages))
    }
}
