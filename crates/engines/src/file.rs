//! What an adapter for whole files provides.

use asrmark_types::Model;
use async_trait::async_trait;
use tokio::time::Instant;

use crate::{Answer, Audio, Failure, HostedJob, HostedJobs, Payload, Raw};

/// An engine that takes a whole recording. Many tasks may use it at once.
#[async_trait]
pub trait FileEngine: Send + Sync {
    /// Loads the model, if it lives in this process.
    async fn open(&self) -> Result<Option<Model>, Failure> {
        Ok(None)
    }

    /// Does all that can be done before the clock starts: connecting, building the request.
    /// `language` is in the protocol's own spelling.
    async fn prepare(
        &self,
        audio: &Audio,
        payload: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure>;

    /// The jobs of a service that keeps what it is sent.
    fn jobs(&self) -> Option<HostedJobs> {
        None
    }

    /// Waits until the calls that were given up have really stopped.
    async fn settle(&self) {}

    /// Restarts whatever a failed call has brought down, so that no later time includes that.
    async fn recover(&self) {}

    /// Frees the model and the connections, until the next [`FileEngine::open`].
    async fn close(&self) {}
}

/// One prepared call. Dropping it gives the call up.
#[async_trait]
pub trait Call: Send {
    /// Makes this call a try at `job`, which is one of [`FileEngine::jobs`].
    fn use_job(&mut self, _: &HostedJob) {}

    /// The timed part: sends the audio, and returns the moment when the whole answer had come.
    async fn call(&mut self) -> Result<Instant, Failure>;

    /// Reads the answer of a call that has returned.
    fn parse(&mut self) -> Result<Answer, Failure>;

    /// Takes what has been received so far.
    fn take_raw(&mut self) -> Option<Raw> {
        None
    }
}
