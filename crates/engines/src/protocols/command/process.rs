//! Waiting for one start of a program, and giving it up.

use std::io;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use asrmark_os::{Ended, ProcessTree, Watchdog};
use tokio::process::{ChildStderr, ChildStdout};
use tokio::sync::oneshot;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

const MEMORY_SAMPLE_PERIOD: Duration = Duration::from_millis(10);

/// Dropping it kills the process and its descendants.
pub(super) struct Process {
    running: Arc<Running>,
    ended: oneshot::Receiver<Ended>,
    stopping: TaskTracker,
}

/// The thread that waits holds this until the process has ended.
struct Running {
    tree: ProcessTree,
    given_up: OnceLock<TaskTrackerToken>,
}

impl Process {
    /// If the process is given up, `stopping` counts it until it has really stopped.
    pub fn spawn(
        command: &mut Command,
        stopping: &TaskTracker,
        watchdog: &Watchdog,
    ) -> io::Result<(Self, ChildStdout, ChildStderr)> {
        let mut tree = ProcessTree::spawn(command, watchdog)?;
        let (stdout, stderr) = tree.take_pipes().ok_or(io::ErrorKind::BrokenPipe)?;
        let running = Arc::new(Running { tree, given_up: OnceLock::new() });
        let (report, ended) = oneshot::channel();
        let process = Process { running: running.clone(), ended, stopping: stopping.clone() };
        // A thread of its own, since waiting for a pool's thread would move the moment of exit.
        std::thread::Builder::new().spawn(move || report.send(running.tree.wait()).is_ok())?;
        Ok((process, ChildStdout::from_std(stdout)?, ChildStderr::from_std(stderr)?))
    }

    pub async fn wait(&mut self) -> io::Result<Ended> {
        loop {
            tokio::select! {
                ended = &mut self.ended => return ended.map_err(io::Error::other),
                () = tokio::time::sleep(MEMORY_SAMPLE_PERIOD) => self.running.tree.sample_memory(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.running.given_up.set(self.stopping.token());
        self.running.tree.kill();
    }
}
