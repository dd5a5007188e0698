//! Ends programs and removes temporary files if this process dies before it can, even by `SIGKILL`.
//!
//! A shell waits for the end of a pipe that only this process writes to, and then reads a list.
//! The list is an unnamed file, so keeping it up to date wakes no process while a call is timed.

use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The list is its standard output. Programs end first, so that none writes to a removed folder.
const SCRIPT: &str = r#"trap '' HUP INT QUIT TERM
read -r _
while read -r action name; do
    case $action in
        kill) kill -s KILL -- "-$name" ;;
        remove) set -- "$@" "$name" ;;
    esac
done <&1
command -p rm -rf -- "$@" || { command -p sleep 1; command -p rm -rf -- "$@"; }"#;

/// Lines are padded to a length that divides a page, so each is written whole or not at all.
const LINE_BYTES: usize = 1024;

/// Its shell starts at the first use, and ends with the last clone. Where no shell can be started
/// it does nothing, and only a killed process leaves anything behind.
#[derive(Clone, Default)]
pub struct Watchdog(Arc<Mutex<Option<Shell>>>);

struct Shell {
    process: Child,
    list: File,
    lines: u64,
    free_lines: Vec<u64>,
}

/// Dropping it takes the program or folder off the list, and does nothing to it.
#[must_use]
pub struct Watched {
    watchdog: Watchdog,
    line: Option<u64>,
}

impl Watchdog {
    /// Kills the process group that `leader` leads. Drop the result before `leader` is reaped,
    /// when its id may come to mean another.
    pub fn kill_at_death(&self, leader: u32) -> Watched {
        self.watch(format!("kill {leader}").into_bytes())
    }

    /// Removes a temporary file or folder.
    pub fn remove_at_death(&self, path: &Path) -> Watched {
        let path = std::path::absolute(path).unwrap_or_default();
        let name = path.as_os_str().as_bytes();
        // The shell would read any other name as another file's.
        if name.is_empty() || name.contains(&b'\n') || name.trim_ascii() != name {
            return Watched { watchdog: self.clone(), line: None };
        }
        self.watch([b"remove ", name].concat())
    }

    fn shell(&self) -> MutexGuard<'_, Option<Shell>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(&self, entry: Vec<u8>) -> Watched {
        let mut shell = self.shell();
        if shell.is_none() {
            *shell = Shell::start().ok();
        }
        let line = shell.as_mut().and_then(|shell| shell.add(entry));
        Watched { watchdog: self.clone(), line }
    }
}

impl Shell {
    fn start() -> io::Result<Self> {
        let list = tempfile::tempfile()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "asrmark-watchdog"]).env_clear().current_dir("/");
        command.stdin(Stdio::piped()).stdout(list.try_clone()?).stderr(Stdio::null());
        // In a group of its own, it outlives a signal to all of ours.
        let process = command.process_group(0).spawn()?;
        Ok(Self { process, list, lines: 0, free_lines: Vec::new() })
    }

    fn add(&mut self, mut entry: Vec<u8>) -> Option<u64> {
        if entry.len() >= LINE_BYTES {
            return None;
        }
        entry.resize(LINE_BYTES - 1, b' ');
        entry.push(b'\n');
        let line = self.free_lines.pop().unwrap_or(self.lines);
        self.list.write_all_at(&entry, line * LINE_BYTES as u64).ok()?;
        self.lines = self.lines.max(line + 1);
        Some(line)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        if let Some((shell, line)) = self.watchdog.shell().as_mut().zip(self.line) {
            let _ = shell.list.write_all_at(b"#", line * LINE_BYTES as u64);
            shell.free_lines.push(line);
        }
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_still_listed_is_ended_and_removed() {
        let (root, watchdog) = (tempfile::tempdir().unwrap(), Watchdog::default());
        let [kept, listed, odd] = ["a", "a  $(b) *\\", "a\nb"].map(|name| root.path().join(name));
        [&kept, &listed, &odd].iter().for_each(|path| std::fs::create_dir(path).unwrap());
        let mut program = Command::new("sleep").arg("600").process_group(0).spawn().unwrap();
        let _watched = [
            watchdog.remove_at_death(&listed),
            watchdog.remove_at_death(&odd),
            watchdog.kill_at_death(program.id()),
        ];
        drop(watchdog.remove_at_death(&kept));

        // Waiting closes the pipe, as our death would.
        watchdog.shell().as_mut().unwrap().process.wait().unwrap();
        assert_eq!(program.wait().unwrap().code(), None);
        assert!(kept.exists() && !listed.exists());
    }
}
