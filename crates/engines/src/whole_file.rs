//! Any streaming protocol as a file engine: the audio goes out as fast as it is taken.

use std::mem::take;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use tokio::time::Instant;

use crate::{
    Answer, Audio, Call, Ends, Failure, FileEngine, Listener, MAX_ANSWER_BYTES, Message, Pace,
    Payload, Raw, Stream, StreamEngine,
};

/// A fifth of a second at 16 kHz, and halved at 8. Vosk looks for the end of a phrase only between chunks, so much
/// larger ones would change its text.
const CHUNK_BYTES: usize = 6400;

/// Partial texts repeat their segment, so a long recording gets far more than one answer holds.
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
        // Keys are hidden later, in the answer as a whole.
        let stream = Stream::new(self.0.connect(language, payload.rate).await?, Arc::default());
        let limit = MAX_ANSWER_BYTES + ANSWER_BYTES_PER_AUDIO_BYTE * payload.bytes.len();
        let chunk = CHUNK_BYTES.min(payload.rate as usize / 5 * 2);
        let (audio, messages) =
            (Unpaced { rest: payload.bytes.clone(), chunk }, Messages { lines: Vec::new(), limit });
        Ok(Box::new(StreamedFile { stream, audio, messages, answer: Answer::default() }))
    }
}

struct StreamedFile {
    stream: Stream,
    audio: Unpaced,
    messages: Messages,
    answer: Answer,
}

struct Unpaced {
    rest: Bytes,
    chunk: usize,
}

impl Pace for Unpaced {
    const IS_REAL_TIME: bool = false;

    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        // A socket that never fills would otherwise keep the other half from answering pings.
        tokio::task::yield_now().await;
        Ok((!self.rest.is_empty()).then(|| self.rest.split_to(self.rest.len().min(self.chunk))))
    }
}

struct Messages {
    lines: Vec<u8>,
    limit: usize,
}

impl Messages {
    fn push(&mut self, raw: &[u8]) {
        if !raw.is_empty() {
            self.lines.extend_from_slice(raw);
            self.lines.push(b'\n');
        }
    }
}

impl Listener for Messages {
    async fn take(&mut self, message: Message, _: Instant) -> Result<(), Failure> {
        self.push(&message.raw);
        if self.lines.len() > self.limit {
            let problem = format!("the engine sent over {} MB of messages", self.limit >> 20);
            return Err(Failure::new(Ends::Recording, problem));
        }
        Ok(())
    }
}

#[async_trait]
impl Call for StreamedFile {
    async fn call(&mut self) -> Result<Instant, Failure> {
        let result = self.stream.run(&mut self.audio, &mut self.messages).await;
        let (transcript, at) = result.map_err(|mut failure| {
            self.messages.push(&failure.raw.take().unwrap_or_default().bytes());
            failure
        })?;
        self.answer.transcript = transcript;
        Ok(at)
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        Ok(take(&mut self.answer))
    }

    fn take_raw(&mut self) -> Option<Raw> {
        let lines = take(&mut self.messages.lines);
        (!lines.trim_ascii().is_empty()).then(|| Raw::body(lines))
    }
}
