//! The folder beside a page that holds its clips, so that the page itself holds no voices.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use asrmark_audio::sha256_hex;
use asrmark_os::Watchdog;

use super::destination::Destination;
use crate::{Error, Result};

/// Run folders get committed.
const GIT_IGNORE: (&str, &str) = (".gitignore", "# Voices, for the page beside this folder.\n*\n");

pub struct ClipFolder {
    pub path: PathBuf,
    pub name: String,
    watchdog: Watchdog,
}

impl ClipFolder {
    /// `report-audio` for `report.html`.
    pub fn beside(page: &Path) -> Self {
        let name = page.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{}-audio", name.strip_suffix(".html").unwrap_or(&name));
        Self { path: page.with_file_name(&name), name, watchdog: Watchdog::default() }
    }

    pub fn check(&self) -> Result<()> {
        if self.path.symlink_metadata().is_ok() && !self.path.is_dir() {
            let fault = "the page's clips go in a folder of this name, and it is a file; move it, \
                         name another page, or give --no-audio";
            return Err(Error::output(&self.path, fault));
        }
        Ok(())
    }

    /// Stores a clip, and returns its name. A file that has the name already is left as it is.
    pub fn put(&self, ogg: &[u8]) -> io::Result<String> {
        make_folder_for_voices(&self.path)?;
        let name = name_for(ogg);
        let path = self.path.join(&name);
        if path.symlink_metadata().is_err() {
            Destination::new(&path).write_watched(ogg, &self.watchdog)?;
        }
        Ok(name)
    }

    /// Removes the clips of earlier pages, and the folder if nothing else is in it.
    pub fn keep_only(&self, names: &HashSet<String>) -> io::Result<()> {
        let Ok(entries) = fs::read_dir(&self.path) else { return Ok(()) };
        for entry in entries {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let may_be_clip = name.len() == name_for(&[]).len() && name.ends_with(".ogg");
            let is_ours = || fs::read(&path).is_ok_and(|bytes| name_for(&bytes) == name);
            if may_be_clip && !names.contains(&*name) && is_ours() {
                fs::remove_file(&path)?;
            }
        }
        let ignore = self.path.join(GIT_IGNORE.0);
        let is_alone = fs::read_dir(&self.path)?.count() == 1;
        if is_alone && fs::read(&ignore).is_ok_and(|text| text == GIT_IGNORE.1.as_bytes()) {
            fs::remove_file(ignore)?;
            fs::remove_dir(&self.path)?;
        }
        Ok(())
    }
}

/// Makes a folder that git leaves out, unless it is there.
pub(crate) fn make_folder_for_voices(path: &Path) -> io::Result<()> {
    if !path.exists() {
        fs::create_dir_all(path)?;
        fs::write(path.join(GIT_IGNORE.0), GIT_IGNORE.1)?;
    }
    Ok(())
}

/// A clip is named by its hash, which proves that the file is ours and tells nothing of who speaks.
fn name_for(ogg: &[u8]) -> String {
    format!("{:.16}.ogg", sha256_hex(ogg))
}
