//! A program that ends with all that it started, even if we are killed, and whose output is kept.

use std::io::{self, Read};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex};

use asrmark_os::{ProcessTree, Watchdog};

use crate::answer::{KEPT_OUTPUT_BYTES, last_lines, tail};
use crate::lock;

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

/// Dropping it kills the program and its descendants, and waits until the program has ended.
pub(super) struct Process {
    tree: ProcessTree,
    pub output: Output,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (printed, pipe) = io::pipe()?;
        command.stdout(pipe.try_clone()?).stderr(pipe);
        let tree = ProcessTree::spawn(&mut command, &Watchdog::default())?;
        let process = Process { tree, output: Output::default() };
        let output = process.output.clone();
        std::thread::Builder::new().spawn(move || output.collect(printed))?;
        Ok(process)
    }

    /// How it ended, if it has.
    pub fn status(&self) -> Option<ExitStatus> {
        self.tree.status()
    }
}
