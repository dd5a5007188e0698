//! An engine as the rest of the program sees it. Keys, logins and absolute paths are hidden in all
//! that passes through here.

mod sent;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use asrmark_types::{Language, Model};
use tokio::time::Instant;

use self::sent::{Sent, refuse_wrong_label};
use crate::blocking::OwnThread;
use crate::protocol::Adapters;
use crate::secrets::{Secrets, keys_in};
use crate::{
    Answer, Audio, BlockingEngine, Call, Ends, EngineSpec, Failure, FileEngine, Format, HostedJob,
    HostedJobs, Raw, Runs, SpecError, Stream, StreamEngine,
};

/// A recogniser of any kind. Clones share it.
#[derive(Clone)]
pub struct Engine {
    spec: Arc<EngineSpec>,
    files: Arc<dyn FileEngine>,
    stream: Option<Arc<dyn StreamEngine>>,
    secrets: Arc<Secrets>,
    has_answered: Arc<AtomicBool>,
}

impl Engine {
    /// Any engine outside this process. Checks its options and reads its key, but calls nothing.
    pub fn remote(spec: &EngineSpec) -> Result<Self, SpecError> {
        spec.read_key()?;
        Ok(Self::new(spec, (spec.kind.build)(spec)?))
    }

    /// An engine that computes in this process, on a thread of its own.
    pub fn blocking(spec: &EngineSpec, engine: impl BlockingEngine) -> Self {
        Self::from_files(spec, OwnThread::new(Box::new(engine)))
    }

    pub fn from_files(spec: &EngineSpec, engine: impl FileEngine + 'static) -> Self {
        Self::new(spec, Adapters::files(engine))
    }

    pub fn from_stream(spec: &EngineSpec, engine: impl StreamEngine + 'static) -> Self {
        Self::new(spec, Adapters::stream(engine))
    }

    fn new(spec: &EngineSpec, Adapters { files, stream }: Adapters) -> Self {
        let mut secrets = spec.literal_secrets();
        secrets.extend(spec.read_key().ok().flatten());
        // What runs on this machine has our environment, and may print it.
        if spec.kind.runs != Runs::OnServer || spec.kind.runtime.is_some() {
            secrets.extend(keys_in(std::env::vars_os()));
        }
        let (spec, secrets) = (Arc::new(spec.clone()), Arc::new(Secrets::new(secrets)));
        Engine { spec, files, stream, secrets, has_answered: Arc::default() }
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

    /// The form in which the engine gets a whole file. Its first connection may change it.
    pub fn file_format(&self) -> Format {
        match self.spec.file_format() {
            file @ (Format::Wav | Format::Opus) => file,
            _ => self.live_format(),
        }
    }

    /// The form in which the engine gets a live turn.
    pub fn live_format(&self) -> Format {
        self.stream.as_ref().map_or_else(|| self.spec.file_format(), |stream| stream.format())
    }

    /// Loads a model that lives in this process, and describes it.
    pub async fn open(&self) -> Result<Option<Model>, Failure> {
        let model = self.files.open().await.map_err(|why| self.secrets.hide_in_failure(why))?;
        Ok(model.map(|model| self.secrets.hide_in_model(model)))
    }

    /// Connects and builds the request for a whole file. An engine's own `language=` wins over
    /// the recording's `language`.
    pub async fn prepare(
        &self,
        audio: &Audio,
        language: Option<Language>,
    ) -> Result<Request, Failure> {
        let language = self.spec.language(language);
        loop {
            let format = self.file_format();
            let payload = audio.payload(format).clone();
            refuse_wrong_label(&self.spec, payload.rate)?;
            let call = match self.files.prepare(audio, &payload, language.as_deref()).await {
                // Connecting has shown that the server takes another form.
                Err(_) if self.file_format() != format => continue,
                call => call.map_err(|failure| self.secrets.hide_in_failure(failure))?,
            };
            let sent =
                Sent { audio: audio.clone(), payload, has_answered: self.has_answered.clone() };
            return Ok(Request { call, sent, secrets: self.secrets.clone() });
        }
    }

    /// The jobs of a service that keeps what it is sent.
    pub fn jobs(&self) -> Option<HostedJobs> {
        self.files.jobs()
    }

    /// Connects and configures one live turn, whose samples are in [`Engine::live_format`] and at `rate`.
    /// With `finds_end`, the engine is to find the end of the turn itself.
    pub async fn open_stream(
        &self,
        language: Option<Language>,
        rate: u32,
        finds_end: bool,
    ) -> Result<Stream, Failure> {
        let Some(stream) = &self.stream else {
            return Err(Failure::new(Ends::Engine, "this engine takes whole files only"));
        };
        refuse_wrong_label(&self.spec, rate)?;
        let language = self.spec.language(language);
        let halves = match finds_end {
            true => stream.connect_finding_end(language.as_deref(), rate).await,
            false => stream.connect(language.as_deref(), rate).await,
        };
        let halves = halves.map_err(|failure| self.secrets.hide_in_failure(failure))?;
        Ok(Stream::new(halves, self.secrets.clone()))
    }

    /// Waits until every call whose [`Request`] was dropped has really stopped. Call it after
    /// the warm-up too: it then finishes what the first request left to do.
    pub async fn settle(&self) {
        self.files.settle().await;
    }

    /// Call it after a failure. It restarts a host that has crashed or hung, outside any time.
    pub async fn recover(&self) {
        self.files.recover().await;
    }

    /// Frees the model and the connections, until the next [`Engine::open`].
    pub async fn close(&self) {
        self.files.close().await;
    }
}

/// A call that is ready to be timed. Dropping it gives the call up.
pub struct Request {
    call: Box<dyn Call>,
    sent: Sent,
    secrets: Arc<Secrets>,
}

impl Request {
    /// Makes this call a try at `job`: it waits for that job's transcript if one may still come.
    /// Otherwise a call has a job of its own, which is deleted when the call is dropped.
    pub fn for_job(mut self, job: Option<&HostedJob>) -> Self {
        job.inspect(|job| self.call.use_job(job));
        self
    }

    /// The timed part. Returns the moment at which the whole answer had come.
    pub async fn call(&mut self) -> Result<Instant, Failure> {
        let result = self.call.call().await;
        result.map_err(|failure| self.failed(failure))
    }

    /// Reads the answer, once [`Request::call`] has succeeded.
    pub fn parse(mut self) -> Result<Answer, Failure> {
        let answer = self.call.parse().and_then(|answer| self.sent.check(answer));
        let mut answer = answer.map_err(|failure| self.failed(failure))?;
        answer.raw = answer.raw.or_else(|| self.call.take_raw());
        Ok(self.secrets.hide_in_answer(answer))
    }

    /// Gives up a call that ran out of time, and returns what it had received.
    pub fn abandon(mut self) -> Option<Raw> {
        self.call.take_raw().map(|raw| self.secrets.hide_in_raw(raw))
    }

    fn failed(&mut self, mut failure: Failure) -> Failure {
        failure.raw = failure.raw.or_else(|| self.call.take_raw().map(Box::new));
        self.sent.explain(&mut failure);
        self.secrets.hide_in_failure(failure)
    }
}
