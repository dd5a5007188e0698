//! Where an output goes, and writing it there without harm to what was there.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use asrmark_os::{Watchdog, real_path};

use super::ours::is_replaceable;
use crate::{Error, Result};

/// A path with its links resolved, so that two names of one file are equal.
#[derive(PartialEq)]
pub struct Destination(PathBuf);

impl Destination {
    pub fn new(path: &Path) -> Self {
        if names_a_stream(path) {
            return Self(path.into());
        }
        let in_real_folder = || Some(real_path(folder_of(path)).ok()?.join(path.file_name()?));
        Self(real_path(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.into()))
    }

    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let fault = if self.0.is_dir() {
            "it is a folder"
        } else if [asrmark_journal::FILE_NAME, asrmark_journal::review::FILE_NAME]
            .iter()
            .any(|name| self.0.ends_with(name))
        {
            "that is a journal's name, and a journal is never overwritten"
        } else if inputs.iter().any(|input| Self::new(input) == *self) {
            "it is an input of this command"
        } else if self.is_the_users().map_err(|error| Error::output(&self.0, error))? {
            "a file is there that asrmark did not write, or that was edited since"
        } else {
            return Ok(());
        };
        Err(Error::output(&self.0, format!("{fault}; name another file or folder")))
    }

    fn is_the_users(&self) -> io::Result<bool> {
        let is_there = !self.is_stream() && self.0.symlink_metadata().is_ok();
        Ok(is_there && (self.0.is_symlink() || !is_replaceable(&self.0)?))
    }

    /// A pipe or a device is written to and not replaced.
    pub fn is_stream(&self) -> bool {
        names_a_stream(&self.0) || self.0.metadata().is_ok_and(|metadata| !metadata.is_file())
    }

    pub fn write(&self, contents: &[u8]) -> io::Result<()> {
        self.write_watched(contents, &Watchdog::default())
    }

    /// As [`Self::write`], for many files that share one watchdog.
    pub fn write_watched(&self, contents: &[u8], watchdog: &Watchdog) -> io::Result<()> {
        if self.0 == Path::new("/dev/stdout") {
            return io::stdout().write_all(contents);
        }
        if self.is_stream() {
            return fs::File::options().append(true).open(&self.0)?.write_all(contents);
        }
        let folder = folder_of(&self.0);
        fs::create_dir_all(folder)?;
        // Made as any file is, because a temporary file's own permissions would hide it from others.
        let mut _watched = None;
        let mut file = tempfile::Builder::new().make_in(folder, |path| {
            _watched = Some(watchdog.remove_at_death(path));
            fs::File::create_new(path)
        })?;
        if let Ok(metadata) = self.0.metadata() {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.write_all(contents)?;
        file.persist(&self.0)?;
        Ok(())
    }
}

/// These are links to whatever a stream goes to, such as a log, which must not be replaced.
fn names_a_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|name| path.starts_with(name))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
