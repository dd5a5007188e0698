//! Reading at a place, locks, links, and which files are programs.

use std::fs::{File, TryLockError};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Many threads may read and write one file so. Its own position is undefined afterwards.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// See [`read_exact_at`].
pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Keeps out others that ask for the lock, and no reader, until the file is closed.
pub fn lock_file(file: &File) -> io::Result<()> {
    file.lock()
}

/// As [`lock_file`], without waiting.
pub fn try_lock_file(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Makes the file `target`, named from the folder of `link`, readable at `link`.
pub fn link_or_move(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub fn program_at(path: PathBuf) -> Option<PathBuf> {
    let file = path.metadata().ok()?;
    (file.is_file() && file.permissions().mode() & 0o111 != 0).then_some(path)
}
