//! A program that is started afresh for each recording. No shell reads its words.

mod process;
mod template;

use std::fs::File;
use std::io;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use asrmark_os::{Ended, Watchdog, Watched, has_crashed};
use async_trait::async_trait;
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::{Instant, timeout};
use tokio_util::task::TaskTracker;

use self::process::Process;
use self::template::Template;
use crate::answer::{KEPT_OUTPUT_BYTES, last_lines, tail};
use crate::json::{Fields, bad_answer};
use crate::protocol::{Adapters, Target};
use crate::{
    Answer, Audio, Call, Ends, EngineSpec, Failure, FileEngine, MAX_ANSWER_BYTES, Payload,
    Protocol, Raw, Runs, SpecError,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "command",
    what: "a program that prints the transcript",
    example: "cli=command:whisper-cli -m ggml-base.bin -l {language} -nt -np -f {audio}",
    runs: Runs::PerCall,
    target: Target::CommandLine,
    own_options: &["text", "decode_ms", "input_sha256", "output", "cwd"],
    takes_regions: true,
    takes_detect: true,
    build,
    ..Protocol::UPLOAD
};

/// How long a pipe is read after the program's end, in case a daemon that it started holds it.
const PIPE_GRACE: Duration = Duration::from_millis(500);

struct Program {
    template: Template,
    fields: Arc<Fields>,
    stopping: TaskTracker,
    watchdog: Watchdog,
}

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let (template, fields) = (Template::new(spec)?, Arc::new(Fields::of(spec, "plain")?));
    let stopping = TaskTracker::new();
    // A closed tracker can be waited for, and still takes new tasks.
    stopping.close();
    Ok(Adapters::files(Program { template, fields, stopping, watchdog: Watchdog::default() }))
}

impl Program {
    fn run_in(&self, payload: &Payload, language: Option<&str>) -> io::Result<Run> {
        let folder = tempfile::Builder::new().prefix("asrmark-").tempdir()?;
        let watched = self.watchdog.remove_at_death(folder.path());
        let audio = folder.path().join(payload.format.file_name());
        std::fs::write(&audio, &payload.bytes)?;
        let (command, output) = self.template.fill(&audio, language)?;
        let (fields, stopping) = (self.fields.clone(), self.stopping.clone());
        let (stdout, stderr) = Default::default();
        let (watchdog, _folder) = (self.watchdog.clone(), (folder, watched));
        Ok(Run { command, output, fields, stopping, watchdog, stdout, stderr, exit: None, _folder })
    }
}

#[async_trait]
impl FileEngine for Program {
    async fn prepare(
        &self,
        _: &Audio,
        payload: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        let run = self.run_in(payload, language).map_err(|error| {
            Failure::new(
                Ends::Try,
                format!("cannot write the audio to a temporary folder: {error}"),
            )
        })?;
        Ok(Box::new(run))
    }

    async fn settle(&self) {
        self.stopping.wait().await;
    }
}

struct Run {
    command: Command,
    /// The file in which the program leaves its answer, if it does not print it.
    output: Option<PathBuf>,
    fields: Arc<Fields>,
    stopping: TaskTracker,
    watchdog: Watchdog,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    exit: Option<Ended>,
    _folder: (TempDir, Watched),
}

fn too_long() -> Failure {
    bad_answer(format!("the program's output is over {} MB", MAX_ANSWER_BYTES >> 20))
}

fn lost(error: io::Error) -> Failure {
    Failure::new(Ends::Try, format!("cannot follow the program: {error}"))
}

async fn read_all(pipe: &mut (impl AsyncRead + Unpin), bytes: &mut Vec<u8>) -> Result<(), Failure> {
    while pipe.read_buf(bytes).await.map_err(lost)? > 0 {
        if bytes.len() > MAX_ANSWER_BYTES {
            return Err(too_long());
        }
    }
    Ok(())
}

/// Keeps the last lines, where the cause of a failure stands.
async fn read_tail(
    pipe: &mut (impl AsyncRead + Unpin),
    bytes: &mut Vec<u8>,
) -> Result<(), Failure> {
    while pipe.read_buf(bytes).await.map_err(lost)? > 0 {
        if bytes.len() > 2 * KEPT_OUTPUT_BYTES {
            bytes.drain(..bytes.len() - tail(bytes, KEPT_OUTPUT_BYTES).len());
        }
    }
    Ok(())
}

fn read_output(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let limited = File::open(path).map(|file| io::Read::take(file, MAX_ANSWER_BYTES as u64 + 1));
    limited.and_then(|mut file| io::Read::read_to_end(&mut file, &mut bytes)).map_err(|error| {
        bad_answer(format!("cannot read the program's output {}: {error}", path.display()))
    })?;
    if bytes.len() > MAX_ANSWER_BYTES { Err(too_long()) } else { Ok(bytes) }
}

#[async_trait]
impl Call for Run {
    async fn call(&mut self) -> Result<Instant, Failure> {
        let spawned = Process::spawn(&mut self.command, &self.stopping, &self.watchdog);
        let (mut process, mut stdout, mut stderr) = spawned.map_err(|error| {
            let program = self.command.get_program().display();
            Failure::new(Ends::Unreachable, format!("cannot start {program}: {error}"))
        })?;
        let exit = {
            let pipes = async {
                let out = read_all(&mut stdout, &mut self.stdout);
                tokio::try_join!(out, read_tail(&mut stderr, &mut self.stderr))
            };
            let ended = process.wait();
            tokio::pin!(pipes, ended);
            tokio::select! {
                read = &mut pipes => read.map(|_| ended)?.await,
                exit = &mut ended => timeout(PIPE_GRACE, pipes).await.ok().transpose().map(|_| exit)?,
            }
        };
        let exit = self.exit.insert(exit.map_err(lost)?);
        if exit.status.success() {
            return Ok(exit.at.into());
        }
        let ends = if has_crashed(exit.status) { Ends::Try } else { Ends::Recording };
        let said = if self.stderr.trim_ascii().is_empty() { &self.stdout } else { &self.stderr };
        let problem = format!("the program ended with {}: {}", exit.status, last_lines(said));
        Err(Failure::new(ends, problem.trim_end_matches([':', ' '])))
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        if let Some(path) = &self.output {
            self.stdout = read_output(path)?;
        }
        let mut answer = self.fields.read(&self.stdout)?;
        answer.reported.cpu_ms = self.exit.as_ref().map(|exit| exit.cpu_ms);
        answer.reported.peak_memory_bytes = self.exit.as_ref().and_then(|it| it.peak_memory_bytes);
        Ok(answer)
    }

    fn take_raw(&mut self) -> Option<Raw> {
        let stderr = String::from_utf8_lossy(&self.stderr).into_owned();
        Some(Raw {
            status: self.exit.as_ref().and_then(|exit| exit.status.code()),
            stderr: (!stderr.is_empty()).then_some(stderr),
            ..Raw::body(take(&mut self.stdout))
        })
    }
}
