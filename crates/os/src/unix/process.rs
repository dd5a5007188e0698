//! A program in a process group of its own.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus};
use std::sync::Mutex;
use std::time::Instant;

use libc::pid_t;

use crate::{Ended, Watchdog, Watched, lock};

/// A program and all that it starts. Ctrl-C does not reach them. They end when this is dropped,
/// and also if we are killed.
pub struct ProcessTree {
    child: Child,
    /// Only until the process is reaped, when its id may come to mean another.
    unreaped: Mutex<Option<Watched>>,
    sampled_peak: Mutex<Option<u64>>,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command, watchdog: &Watchdog) -> io::Result<Self> {
        let child = command.process_group(0).spawn()?;
        let watched = watchdog.watch(super::watchdog::killing(child.id()));
        Ok(Self { child, unreaped: Mutex::new(Some(watched)), sampled_peak: Mutex::default() })
    }

    /// Its output streams, if both are piped.
    pub fn take_pipes(&mut self) -> Option<(ChildStdout, ChildStderr)> {
        self.child.stdout.take().zip(self.child.stderr.take())
    }

    /// How the program ended, if it has. Not for use after [`Self::wait`].
    pub fn status(&self) -> Option<ExitStatus> {
        self.exit(libc::WNOHANG).ok().flatten()
    }

    /// Notes the memory in use now, for [`Ended::peak_memory_bytes`].
    pub fn sample_memory(&self) {
        let pid = lock(&self.unreaped).is_some().then(|| self.pid());
        let family = pid.map(with_descendants).unwrap_or_default();
        let largest = family.into_iter().filter_map(peak_memory_of).max();
        let mut peak = lock(&self.sampled_peak);
        *peak = peak.max(largest);
    }

    pub fn kill(&self) {
        if let Some(_unreaped) = &*lock(&self.unreaped) {
            // A descendant may have left the group, as those of `timeout` and `setsid` do.
            with_descendants(self.pid()).into_iter().for_each(kill_with_group);
        }
    }

    /// Waits for the program, and ends whatever it left running. Call it once.
    pub fn wait(&self) -> Ended {
        while self.exit(0).is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {}
        let at = Instant::now();
        let watched = lock(&self.unreaped).take();
        kill_with_group(self.pid());
        drop(watched);
        let mut status = 0;
        // SAFETY: all zeros are a valid `rusage`. It and `status` outlive the call.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(self.pid(), &mut status, 0, &mut usage);
            usage
        };
        let milliseconds =
            |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
        let cpu_ms = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
        // Linux starts a child's peak at its parent's, so the kernel's figure is the child's own
        // only where it is above ours.
        let peak = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
        let ours = peak_memory_of(std::process::id() as pid_t).unwrap_or(0);
        let peak_memory_bytes =
            if peak > ours + ours / 16 { Some(peak) } else { *lock(&self.sampled_peak) };
        Ended { status: ExitStatus::from_raw(status), at, cpu_ms, peak_memory_bytes }
    }

    fn pid(&self) -> pid_t {
        self.child.id() as pid_t
    }

    /// It does not reap the process, so the id stays ours.
    fn exit(&self, flags: libc::c_int) -> io::Result<Option<ExitStatus>> {
        let flags = flags | libc::WEXITED | libc::WNOWAIT;
        // SAFETY: all zeros are a valid `siginfo_t`, and it outlives the call that fills it.
        let (pid, code, status) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            if libc::waitid(libc::P_PID, self.child.id(), &mut info, flags) != 0 {
                return Err(io::Error::last_os_error());
            }
            (info.si_pid(), info.si_code, info.si_status())
        };
        let raw = if code == libc::CLD_EXITED { status << 8 } else { status };
        Ok((pid != 0).then(|| ExitStatus::from_raw(raw)))
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if lock(&self.unreaped).is_some() {
            self.kill();
            self.wait();
        }
    }
}

/// Whether the system ended the program, which so chose no exit status.
pub fn has_crashed(status: ExitStatus) -> bool {
    status.code().is_none()
}

/// Kills a process, and the group that it leads, if any.
fn kill_with_group(pid: pid_t) {
    for target in [-pid, pid] {
        // SAFETY: `kill` touches no memory.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }
}

fn with_descendants(pid: pid_t) -> Vec<pid_t> {
    let mut family = vec![pid];
    let mut next = 0;
    while let Some(&parent) = family.get(next) {
        family.extend(children(parent));
        next += 1;
    }
    family
}

#[cfg(not(target_os = "macos"))]
fn children(parent: pid_t) -> Vec<pid_t> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|it| std::fs::read_to_string(it.path().join("children")).ok());
    String::from_iter(lists).split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

#[cfg(target_os = "macos")]
fn children(parent: pid_t) -> Vec<pid_t> {
    let mut found: [pid_t; 1024] = [0; _];
    let bytes = size_of_val(&found) as libc::c_int;
    // SAFETY: the call writes at most `bytes`, which `found` has.
    unsafe { libc::proc_listchildpids(parent, found.as_mut_ptr().cast(), bytes) };
    found.into_iter().filter(|&pid| pid > 0).collect()
}

/// `None` on macOS, where the kernel's figure at the program's end is always right.
fn peak_memory_of(pid: pid_t) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim().trim_end_matches(" kB").parse::<u64>().ok()? * 1024)
}
