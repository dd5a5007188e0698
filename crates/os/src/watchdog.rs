//! Ends programs and removes temporary files if this process dies before it can, even by `SIGKILL`.
//!
//! A shell waits for the end of a pipe that only this process writes to, and then reads a list.
//! The list is a file, so keeping it up to date wakes no process while a call is timed.

use std::io;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use crate::system::watchdog::{List, removal};
use crate::{lock, write_all_at};

/// Lines are padded to a length that divides a page, so each is written whole or not at all.
const LINE_BYTES: usize = 1024;

/// Its shell starts at the first use, and ends with the last clone. Where no shell can be started
/// it does nothing, and only a killed process leaves anything behind.
#[derive(Clone, Default)]
pub struct Watchdog(Arc<Mutex<Option<Shell>>>);

struct Shell {
    process: Child,
    list: List,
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
    /// Removes a temporary file or folder.
    pub fn remove_at_death(&self, path: &Path) -> Watched {
        self.watch(std::path::absolute(path).ok().and_then(|path| removal(&path)))
    }

    pub(crate) fn watch(&self, entry: Option<Vec<u8>>) -> Watched {
        let line = entry.and_then(|entry| {
            let mut shell = lock(&self.0);
            if shell.is_none() {
                *shell = Shell::start().ok();
            }
            shell.as_mut()?.add(entry)
        });
        Watched { watchdog: self.clone(), line }
    }
}

impl Shell {
    fn start() -> io::Result<Self> {
        let list = List::new()?;
        let process = list.reader()?.stdin(Stdio::piped()).spawn()?;
        Ok(Self { process, list, lines: 0, free_lines: Vec::new() })
    }

    fn add(&mut self, mut entry: Vec<u8>) -> Option<u64> {
        if entry.len() >= LINE_BYTES {
            return None;
        }
        entry.resize(LINE_BYTES - 1, b' ');
        entry.push(b'\n');
        let line = self.free_lines.pop().unwrap_or(self.lines);
        write_all_at(self.list.file(), &entry, line * LINE_BYTES as u64).ok()?;
        self.lines = self.lines.max(line + 1);
        Some(line)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        if let Some((shell, line)) = lock(&self.watchdog.0).as_mut().zip(self.line) {
            let _ = write_all_at(shell.list.file(), b"#", line * LINE_BYTES as u64);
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

    /// Waiting closes the pipe, as our death would.
    fn die(watchdog: &Watchdog) {
        lock(&watchdog.0).as_mut().unwrap().process.wait().unwrap();
    }

    #[test]
    fn only_what_is_still_listed_is_removed() {
        let (root, watchdog) = (tempfile::tempdir().unwrap(), Watchdog::default());
        let odd = if cfg!(unix) { ["a  $(b) *\\", "a\nb"] } else { ["a  & (b)!", "%PATH%"] };
        let [kept, listed, other] = ["a", odd[0], odd[1]].map(|name| root.path().join(name));
        [&kept, &listed, &other].iter().for_each(|path| std::fs::create_dir(path).unwrap());
        let file = root.path().join("file");
        [&file, &listed.join("inner")].iter().for_each(|path| std::fs::write(path, "").unwrap());
        let _watched = [&listed, &other, &file].map(|path| watchdog.remove_at_death(path));
        drop(watchdog.remove_at_death(&kept));

        die(&watchdog);
        assert_eq!([kept, listed, file].map(|path| path.exists()), [true, false, false]);
    }

    #[cfg(unix)]
    #[test]
    fn a_program_is_ended() {
        let (mut sleep, watchdog) = (std::process::Command::new("sleep"), Watchdog::default());
        let program = crate::ProcessTree::spawn(sleep.arg("600"), &watchdog).unwrap();
        die(&watchdog);
        assert!(crate::has_crashed(program.wait().status));
    }
}
