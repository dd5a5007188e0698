//! The watchdog as a line for `cmd`. It only removes files, since programs end with their job.

use std::fs::File;
use std::io;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

/// Code page 65001 is UTF-8. `waitfor` leaves killed programs a second to let go of their files.
/// `del` would empty a folder without removing it, so `rd` comes first.
fn script(list: &Path) -> String {
    let list = list.display();
    let each = format!(r#"for /f "usebackq eol=# delims=|" %p in ("{list}") do"#);
    let wait = "set /p _= & chcp 65001 & waitfor /t 1 asrmark";
    format!(r#"{wait} & ({each} (rd /s /q "%p" & del /f /q "%p")) & del "{list}""#)
}

/// `cmd` reads a list only by its name.
pub struct List(NamedTempFile);

impl List {
    pub fn new() -> io::Result<Self> {
        NamedTempFile::with_prefix("asrmark-").map(Self)
    }

    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    /// The shell that acts on this list once its standard input ends.
    pub fn reader(&self) -> io::Result<Command> {
        let folder = super::machine::system_folder().ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new(folder.join("cmd.exe"));
        command.raw_arg(format!(r#"/d /q /e:on /v:off /s /c "{}""#, script(self.0.path())));
        // `cmd` looks for programs in its working folder first.
        command.current_dir(folder);
        // With a hidden console of its own, it outlives Ctrl-C and the closing of ours.
        command.stdout(Stdio::null()).stderr(Stdio::null()).creation_flags(CREATE_NO_WINDOW);
        Ok(command)
    }
}

/// The entry that removes `path`, unless the shell would read it as a pattern or as another file's.
pub fn removal(path: &Path) -> Option<Vec<u8>> {
    let name = dunce::simplified(path).to_str()?;
    (!name.contains(['*', '?', '%', '"', '<', '>', '|', '\n']))
        .then(|| format!("{name}|").into_bytes())
}
