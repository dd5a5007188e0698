//! An engine as the rest of the program sees it. Keys are hidden in all that passes through here.

use std::sync::Arc;

use bytes::Bytes;
use tokio::time::Instant;

use crate::blocking::OwnThread;
use crate::protocols::Adapters;
use crate::secrets::{Secrets, keys_in};
use crate::{
    Answer, Audio, AudioSink, BlockingEngine, Call, Ends, EngineSpec, Failure, FileEngine, Format,
    Kind, Message, MessageSource, Payload, Raw, SpecError, StreamEngine,
};
use asrmark_types::Model;

/// A recogniser of any kind. Clones share it.
#[derive(Clone)]
pub struct Engine {
    spec: Arc<EngineSpec>,
    files: Arc<dyn FileEngine>,
    stream: Option<Arc<dyn StreamEngine>>,
    secrets: Arc<Secrets>,
}

impl Engine {
    /// Any engine outside this process. Checks its options and reads its key, but calls nothing.
    pub fn remote(spec: &EngineSpec) -> Result<Self, SpecError> {
        let key = spec.read_key()?;
        let adapters = Adapters::of(spec, key.as_deref())?;
        let mut secrets = spec.literal_secrets();
        if spec.kind == Kind::Command {
            secrets.extend(keys_in(std::env::vars_os()));
        }
        Ok(Self::new(spec, adapters, Secrets::new(secrets.into_iter().chain(key))))
    }

    /// An engine that computes in this process, on a thread of its own.
    pub fn blocking(spec: &EngineSpec, engine: impl BlockingEngine) -> Self {
        Self::from_files(spec, OwnThread::new(Box::new(engine)))
    }

    pub fn from_files(spec: &EngineSpec, engine: impl FileEngine + 'static) -> Self {
        Self::new(spec, Adapters::files(engine), Secrets::default())
    }

    pub fn from_stream(spec: &EngineSpec, engine: impl StreamEngine + 'static) -> Self {
        Self::new(spec, Adapters::stream(engine), Secrets::default())
    }

    fn new(spec: &EngineSpec, Adapters { files, stream }: Adapters, secrets: Secrets) -> Self {
        Engine { spec: Arc::new(spec.clone()), files, stream, secrets: Arc::new(secrets) }
    }

    pub fn spec(&self) -> &EngineSpec {
        &self.spec
    }

    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// Whether [`Engine::open_stream`] can be used.
    pub fn streams(&self) -> bool {
        self.stream.is_some()
    }

    /// The form in which the engine gets a live turn.
    pub fn live_format(&self) -> Format {
        match self.spec.file_format() {
            Format::Wav | Format::Opus if self.streams() => Format::Pcm,
            format => format,
        }
    }

    /// Loads a model that lives in this process, and describes it.
    pub async fn open(&self) -> Result<Option<Model>, Failure> {
        self.files.open().await
    }

    /// Connects and builds the request for a whole file. An engine's own `language=` wins over
    /// `language`, the corpus's.
    pub async fn prepare(&self, audio: &Audio, language: Option<&str>) -> Result<Request, Failure> {
        let (format, language) = (self.spec.file_format(), self.spec.language(language));
        let call = self.files.prepare(audio, audio.payload(format), language).await;
        let call = call.map_err(|failure| self.secrets.hide_in_failure(failure))?;
        Ok(Request { call, audio: audio.clone(), format, secrets: self.secrets.clone() })
    }

    /// Connects and configures one live turn.
    pub async fn open_stream(&self, language: Option<&str>) -> Result<(Sender, Receiver), Failure> {
        let Some(stream) = &self.stream else {
            return Err(Failure::new(Ends::Engine, "this engine takes whole files only"));
        };
        let halves = stream.connect(self.spec.language(language)).await;
        let (sink, source) = halves.map_err(|failure| self.secrets.hide_in_failure(failure))?;
        let secrets = self.secrets.clone();
        Ok((Sender { sink, secrets: secrets.clone() }, Receiver { source, secrets }))
    }

    /// Waits until every call whose [`Request`] was dropped has really stopped. Call it after
    /// the warm-up too: it then finishes what the first request left to do.
    pub async fn settle(&self) {
        self.files.settle().await;
    }

    /// Frees the model and the connections, until the next [`Engine::open`].
    pub async fn close(&self) {
        self.files.close().await;
    }
}

/// A call that is ready to be timed. Dropping it gives the call up.
pub struct Request {
    call: Box<dyn Call>,
    audio: Audio,
    format: Format,
    secrets: Arc<Secrets>,
}

impl Request {
    pub fn sent(&self) -> &Payload {
        self.audio.payload(self.format)
    }

    /// The timed part. Returns the moment at which the whole answer was in hand.
    pub async fn call(&mut self) -> Result<Instant, Failure> {
        let outcome = self.call.call().await;
        outcome.map_err(|failure| self.failed(failure))
    }

    /// Reads the answer, once [`Request::call`] has succeeded.
    pub fn parse(mut self) -> Result<Answer, Failure> {
        let mut answer = self.call.parse().map_err(|failure| self.failed(failure))?;
        answer.raw = answer.raw.or_else(|| self.call.take_raw());
        Ok(self.secrets.hide_in_answer(answer))
    }

    /// Gives up a call that ran out of time, and returns what it had received.
    pub fn abandon(mut self) -> Option<Raw> {
        self.call.take_raw().map(|raw| self.secrets.hide_in_raw(raw))
    }

    fn failed(&mut self, mut failure: Failure) -> Failure {
        failure.raw = failure.raw.or_else(|| self.call.take_raw().map(Box::new));
        self.secrets.hide_in_failure(failure)
    }
}

/// The sending half of a live turn.
pub struct Sender {
    sink: Box<dyn AudioSink>,
    secrets: Arc<Secrets>,
}

impl Sender {
    /// Sends 16-bit samples in [`Engine::live_format`]. Returns when the socket has them.
    pub async fn send_bytes(&mut self, samples: Bytes) -> Result<(), Failure> {
        self.sink.send(samples).await.map_err(|failure| self.secrets.hide_in_failure(failure))
    }

    /// Says that the audio has ended.
    pub async fn finish(&mut self) -> Result<(), Failure> {
        self.sink.finish().await.map_err(|failure| self.secrets.hide_in_failure(failure))
    }
}

/// The receiving half of a live turn.
pub struct Receiver {
    source: Box<dyn MessageSource>,
    secrets: Arc<Secrets>,
}

impl Receiver {
    /// Waits for the next message. Safe to cancel. The turn is over at an event that
    /// [ends it](crate::Event::ends_turn), or at a failure.
    pub async fn receive(&mut self) -> Result<Message, Failure> {
        match self.source.receive().await {
            Ok(message) => Ok(self.secrets.hide_in_message(message)),
            Err(failure) => Err(self.secrets.hide_in_failure(failure)),
        }
    }
}
