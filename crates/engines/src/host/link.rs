//! A host's process and the channel to it.

use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Weak};
use std::time::Duration;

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
        let mut link = Self::spawn(python).map_err(|error| {
            Failure::new(Ends::Engine, format!("cannot start {}: {error}", python.display()))
        })?;
        let sent = link.sender.write(sources::as_line().as_bytes()).await;
        link.or_ended(sent).await?;
        // Python may read ahead while it takes the sources, so nothing follows until it has them.
        link.receive().await?;
        link.send(setup.to_string().as_bytes()).await?;
        let mut loaded = message_in(&link.receive().await?)?;
        link.output().take();
        Ok((link, serde_json::from_value(loaded["model"].take()).unwrap_or_default()))
    }

    fn spawn(python: &Path) -> io::Result<Self> {
        let (sender, receiver, theirs) = channel::pair()?;
        let mut command = Command::new(python);
        command.args(["-u", "-c", sources::START, "asrmark-host"]).stdin(theirs);
        Ok(Link { exists: Arc::default(), process: Process::spawn(command)?, sender, receiver })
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
        self.or_ended(sent).await
    }

    pub async fn send_with(&mut self, frame: &[u8], socket: OwnedFd) -> Result<(), Failure> {
        let sent = self.sender.frame_with(frame, socket).await;
        self.or_ended(sent).await
    }

    pub async fn receive(&mut self) -> Result<Vec<u8>, Failure> {
        let line = self.receiver.line().await;
        self.or_ended(line).await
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

    async fn or_ended<T>(&self, result: io::Result<T>) -> Result<T, Failure> {
        let error = match result {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        if error.kind() == ErrorKind::FileTooLarge {
            let problem = format!("the answer is over {} MB", MAX_ANSWER_BYTES >> 20);
            return Err(Failure::new(Ends::Recording, problem));
        }
        let problem = match exit_of(&self.process).await {
            Some(status) => format!("the host ended with {status}"),
            None => format!("the channel to the host broke ({error})"),
        };
        Err(Failure::new(Ends::Try, self.output().explain(problem)))
    }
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
