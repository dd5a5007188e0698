//! A child process that ends with all its descendants, and what it used.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use libc::pid_t;
use tokio::process::{ChildStderr, ChildStdout};
use tokio::sync::oneshot;
use tokio::time::Instant;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::{Watchdog, Watched, lock};

const MEMORY_SAMPLE_PERIOD: Duration = Duration::from_millis(10);

pub(super) struct Exit {
    pub status: ExitStatus,
    pub at: Instant,
    /// Of the process and the descendants that it waited for.
    pub cpu_ms: f64,
    /// Of the largest single process.
    pub peak_memory_bytes: Option<u64>,
}

/// Dropping it kills the process and its descendants.
pub(super) struct Process {
    unreaped: Arc<Mutex<Option<Unreaped>>>,
    reaped: oneshot::Receiver<Reaped>,
    stopping: TaskTracker,
}

/// Exists only until the process is reaped, when its id may come to mean another.
struct Unreaped {
    pid: pid_t,
    killed: Option<TaskTrackerToken>,
    watched: Watched,
}

type Reaped = (Instant, ExitStatus, libc::rusage);

impl Process {
    /// If the process is given up, `stopping` counts it until it has really stopped.
    pub fn spawn(
        command: &mut Command,
        stopping: &TaskTracker,
        watchdog: &Watchdog,
    ) -> io::Result<(Self, ChildStdout, ChildStderr)> {
        let mut child = command.process_group(0).spawn()?;
        let (pid, watched) = (child.id() as pid_t, watchdog.kill_at_death(child.id()));
        let unreaped = Arc::new(Mutex::new(Some(Unreaped { pid, killed: None, watched })));
        let (report, reaped) = oneshot::channel();
        let process = Process { unreaped: unreaped.clone(), reaped, stopping: stopping.clone() };
        // A thread of its own, since waiting for a pool's thread would move the moment of exit.
        std::thread::Builder::new().spawn(move || report.send(reap(pid, &unreaped)).is_ok())?;
        let (stdout, stderr) =
            child.stdout.take().zip(child.stderr.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((process, ChildStdout::from_std(stdout)?, ChildStderr::from_std(stderr)?))
    }

    pub async fn wait(&mut self) -> io::Result<Exit> {
        let mut sampled = None;
        let (at, status, usage) = loop {
            tokio::select! {
                reaped = &mut self.reaped => break reaped.map_err(io::Error::other)?,
                () = tokio::time::sleep(MEMORY_SAMPLE_PERIOD) => {
                    let pid = lock(&self.unreaped).as_ref().map(|process| process.pid);
                    let family = pid.map(with_descendants).unwrap_or_default();
                    sampled = sampled.max(family.into_iter().filter_map(peak_memory_of).max());
                }
            }
        };
        let milliseconds =
            |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
        let cpu_ms = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
        // Linux starts a child's peak at its parent's, so the kernel's figure is the child's own
        // only where it is above ours.
        let peak = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
        let ours = peak_memory_of(std::process::id() as pid_t).unwrap_or(0);
        let peak_memory_bytes = if peak > ours + ours / 16 { Some(peak) } else { sampled };
        Ok(Exit { status, at, cpu_ms, peak_memory_bytes })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(process) = &mut *lock(&self.unreaped) {
            process.killed = Some(self.stopping.token());
            // A descendant may have left the group, as those of `timeout` and `setsid` do.
            with_descendants(process.pid).into_iter().for_each(kill_with_group);
        }
    }
}

/// Waits for the process, ends whatever it left running in its group, and reaps it.
fn reap(pid: pid_t, unreaped: &Mutex<Option<Unreaped>>) -> Reaped {
    // SAFETY: these are plain C structures, for which all zeros are a valid value.
    let (mut info, mut usage): (libc::siginfo_t, libc::rusage) = unsafe { std::mem::zeroed() };
    // SAFETY: `info` outlives the call. WNOWAIT keeps the id ours until `wait4` below.
    while unsafe { libc::waitid(libc::P_PID, pid as _, &mut info, libc::WEXITED | libc::WNOWAIT) }
        != 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
    let at = Instant::now();
    let process = lock(unreaped).take();
    kill_with_group(pid);
    let _counted_until_reaped = process.and_then(|Unreaped { killed, watched, .. }| {
        drop(watched);
        killed
    });
    let mut status = 0;
    // SAFETY: `status` and `usage` outlive the call.
    unsafe { libc::wait4(pid, &mut status, 0, &mut usage) };
    (at, ExitStatus::from_raw(status), usage)
}

/// Kills a process, and the group that it leads, if any.
fn kill_with_group(pid: pid_t) {
    for target in [-pid, pid] {
        // SAFETY: `kill` touches no memory.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }
}

/// Only the process itself where there is no `/proc`.
fn with_descendants(pid: pid_t) -> Vec<pid_t> {
    let mut family = vec![pid];
    let mut next = 0;
    while let Some(parent) = family.get(next) {
        for thread in
            std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten()
        {
            let children =
                std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            family.extend(
                children.split_whitespace().filter_map(|child| child.parse::<pid_t>().ok()),
            );
        }
        next += 1;
    }
    family
}

fn peak_memory_of(pid: pid_t) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim().trim_end_matches(" kB").parse::<u64>().ok()? * 1024)
}
