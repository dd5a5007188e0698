//! A program that ends with all that it started, even if we are killed, and whose output is kept.

use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex};

use crate::answer::{KEPT_OUTPUT_BYTES, last_lines, tail};
use crate::{Watchdog, Watched, lock};

/// The end of what a program has printed, on either stream.
#[derive(Clone, Default)]
pub(super) struct Output(Arc<Mutex<Vec<u8>>>);

impl Output {
    fn collect(&self, mut pipe: impl Read) {
        let mut buffer = [0; 8 << 10];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            let mut kept = lock(&self.0);
            kept.extend(&buffer[..count]);
            if kept.len() > 2 * KEPT_OUTPUT_BYTES {
                *kept = tail(&kept, KEPT_OUTPUT_BYTES).to_vec();
            }
        }
    }

    /// Whole words only, so that no key is cut in two.
    pub fn take(&self) -> Option<String> {
        let mut kept = lock(&self.0);
        let end = kept.iter().rposition(u8::is_ascii_whitespace)?;
        Some(String::from_utf8_lossy(kept.drain(..=end).as_slice()).into_owned())
    }

    /// `problem`, followed by the last lines, where its cause usually stands.
    pub fn explain(&self, problem: impl std::fmt::Display) -> String {
        format!("{problem}: {}", last_lines(&lock(&self.0))).trim_end_matches([':', ' ']).to_owned()
    }
}

/// Dropping it kills the program's process group, and waits until the program has ended.
pub(super) struct Process {
    child: Child,
    watched: Option<Watched>,
    pub output: Output,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (printed, pipe) = io::pipe()?;
        let child = command.stdout(pipe.try_clone()?).stderr(pipe).process_group(0).spawn()?;
        let watched = Some(Watchdog::default().kill_at_death(child.id()));
        let process = Process { child, watched, output: Output::default() };
        let output = process.output.clone();
        std::thread::Builder::new().spawn(move || output.collect(printed))?;
        Ok(process)
    }

    /// How it ended, if it has. It is not reaped, so its id stays ours until it is dropped.
    pub fn status(&self) -> Option<ExitStatus> {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: all zeros are a valid `siginfo_t`, and it outlives the call that fills it.
        let (pid, code, status) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.child.id(), &mut info, flags);
            (info.si_pid(), info.si_code, info.si_status())
        };
        let raw = if code == libc::CLD_EXITED { status << 8 } else { status };
        (pid != 0).then(|| ExitStatus::from_raw(raw))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // SAFETY: `killpg` touches no memory.
        unsafe { libc::killpg(self.child.id() as _, libc::SIGKILL) };
        self.watched.take();
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
