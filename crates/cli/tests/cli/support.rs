//! A scratch folder in which to run the program, and the public test data.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub use asrmark_testing::shared_data;

pub struct Scratch(tempfile::TempDir);

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, set to run in this folder.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_asrmark"));
        // Tests run side by side, and would disturb each other's times.
        command.current_dir(self.0.path()).env("ASRMARK_IGNORE_OTHER_WORK", "1");
        command
    }

    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Finished {
        Finished::of(self.command().args(args))
    }
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// Stdout, with its lines and columns run together.
    pub fn words(&self) -> String {
        Vec::from_iter(self.stdout.split_whitespace()).join(" ")
    }

    /// Asserts exit status 2 and a message that holds each of `words`.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        let finished = self.exits(2);
        for word in words {
            assert!(finished.stderr.contains(word), "{word:?} is not in: {}", finished.stderr);
        }
    }
}
