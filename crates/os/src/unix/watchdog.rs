//! The watchdog as a script for `sh`.

use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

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

/// A file with no name.
pub struct List(File);

impl List {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(Self)
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    /// The shell that acts on this list once its standard input ends.
    pub fn reader(&self) -> io::Result<Command> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "asrmark-watchdog"]).env_clear().current_dir("/");
        // In a group of its own, it outlives a signal to all of ours.
        command.stdout(self.0.try_clone()?).stderr(Stdio::null()).process_group(0);
        Ok(command)
    }
}

/// The entry that kills the process group which `leader` leads.
pub fn killing(leader: u32) -> Option<Vec<u8>> {
    Some(format!("kill {leader}").into_bytes())
}

/// The entry that removes `path`, unless the shell would read it as another file's.
pub fn removal(path: &Path) -> Option<Vec<u8>> {
    let name = path.as_os_str().as_bytes();
    (!name.contains(&b'\n') && name.trim_ascii() == name).then(|| [b"remove ", name].concat())
}
