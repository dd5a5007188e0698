//! A host's process and the channel to it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Weak};
use std::time::Duration;

use asrmark_os::sockets::Offer;
use asrmark_types::Model;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::channel::{self, Receiver, Sender, message_in};
use super::process::{Output, Process};
use super::sources;
use crate::{Ends, Failure, MAX_ANSWER_BYTES};

/// How long a host that is leaving may take before it is killed.
const EXIT_LIMIT: Duration = Duration::from_secs(2);
const EXIT_POLL: Duration = Duration::from_millis(10);

/// Dropping it kills the host.
pub(super) struct Link {
    exists: Arc<()>,
    process: Process,
    sender: Sender,
    receiver: Receiver,
}

impl Link {
    /// Returns once the model is loaded.
    pub async fn start(python: &Path, setup: &Value) -> Result<(Self, Model), Failure> {
        let (process, offer) = spawn(python).map_err(|error| {
            Failure::new(Ends::Engine, format!("cannot start {}: {error}", python.display()))
        })?;
        let (sender, receiver) = taken(offer, &process).await?;
        let mut link = Link { exists: Arc::default(), process, sender, receiver };
        // Python may read ahead while it takes the sources, so nothing follows until it has them.
        link.receive().await?;
        link.send(setup.to_string().as_bytes()).await?;
        let mut loaded = message_in(&link.receive().await?)?;
        link.output().take();
        Ok((link, serde_json::from_value(loaded["model"].take()).unwrap_or_default()))
    }

    pub fn exists(&self) -> Weak<()> {
        Arc::downgrade(&self.exists)
    }

    pub fn has_ended(&self) -> bool {
        self.process.status().is_some()
    }

    pub fn output(&self) -> &Output {
        &self.process.output
    }

    pub async fn send(&mut self, frame: &[u8]) -> Result<(), Failure> {
        let sent = self.sender.frame(frame).await;
        or_ended(sent, &self.process).await
    }

    /// Sends `request` with another socket to the host, and returns that.
    pub async fn open(
        &mut self,
        mut request: Value,
        offer: Offer,
    ) -> Result<(Sender, Receiver), Failure> {
        request["address"] = offer.address().into();
        let sent = self.sender.frame_with(request.to_string().as_bytes(), &offer).await;
        or_ended(sent, &self.process).await?;
        taken(offer, &self.process).await
    }

    pub async fn receive(&mut self) -> Result<Vec<u8>, Failure> {
        let line = self.receiver.line().await;
        or_ended(line, &self.process).await
    }

    pub async fn check(&mut self) -> Result<(), Failure> {
        self.send(json!({"check": true}).to_string().as_bytes()).await?;
        self.receive().await.map(drop)
    }

    /// Lets the host leave by itself, so that a user's function can flush its files.
    pub async fn close(self) {
        let Link { process, sender, receiver, .. } = self;
        drop((sender, receiver));
        exit_of(&process).await;
    }
}

fn spawn(python: &Path) -> io::Result<(Process, Offer)> {
    let mut offer = Offer::new()?;
    let mut command = Command::new(python);
    command.args(["-u", "-c", sources::START, "asrmark-host"]);
    // A function would otherwise print Russian or Persian in the locale's encoding, or fail to.
    command.env("PYTHONIOENCODING", "utf-8:backslashreplace");
    command.stdin(offer.as_stdin(sources::as_line(offer.address()))?);
    Ok((Process::spawn(command)?, offer))
}

async fn taken(offer: Offer, host: &Process) -> Result<(Sender, Receiver), Failure> {
    let ended = async {
        while host.status().is_none() {
            sleep(EXIT_POLL).await;
        }
        Err(ErrorKind::UnexpectedEof.into())
    };
    let halves = tokio::select! {
        biased;
        halves = channel::taken(offer) => halves,
        error = ended => error,
    };
    or_ended(halves, host).await
}

async fn or_ended<T>(result: io::Result<T>, host: &Process) -> Result<T, Failure> {
    let error = match result {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    if error.kind() == ErrorKind::FileTooLarge {
        let problem = format!("the answer is over {} MB", MAX_ANSWER_BYTES >> 20);
        return Err(Failure::new(Ends::Recording, problem));
    }
    let problem = match exit_of(host).await {
        Some(status) => format!("the host ended with {status}"),
        None => format!("the channel to the host broke ({error})"),
    };
    Err(Failure::new(Ends::Try, host.output.explain(problem)))
}

/// Waits at least once, which lets the last output arrive.
async fn exit_of(process: &Process) -> Option<std::process::ExitStatus> {
    let began = Instant::now();
    loop {
        let status = process.status();
        sleep(EXIT_POLL).await;
        if status.is_some() || began.elapsed() > EXIT_LIMIT {
            return status;
        }
    }
}
