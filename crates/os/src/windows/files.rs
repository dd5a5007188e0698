//! Reading at a place, locks, links, and which files are programs.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::windows::fs::FileExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};

use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

/// Those that `Command` can start.
const PROGRAM_ENDINGS: [&str; 4] = ["com", "exe", "bat", "cmd"];

/// Many threads may read and write one file so. Its own position is undefined afterwards.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_read(&mut bytes[done..], offset + done as u64)? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            more => done += more,
        }
    }
    Ok(())
}

/// See [`read_exact_at`].
pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_write(&bytes[done..], offset + done as u64)? {
            0 => return Err(ErrorKind::WriteZero.into()),
            more => done += more,
        }
    }
    Ok(())
}

/// Keeps out others that ask for the lock, and no reader, until the file is closed.
pub fn lock_file(file: &File) -> io::Result<()> {
    lock_far_byte(file, 0)
}

/// As [`lock_file`], without waiting.
pub fn try_lock_file(file: &File) -> Result<(), TryLockError> {
    lock_far_byte(file, LOCKFILE_FAIL_IMMEDIATELY).map_err(|error| {
        let is_held = error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32);
        if is_held { TryLockError::WouldBlock } else { TryLockError::Error(error) }
    })
}

/// Nobody else may read locked bytes, and `File::lock` locks them all. No file reaches this one.
fn lock_far_byte(file: &File, flags: u32) -> io::Result<()> {
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = 1 << 30;
    let flags = flags | LOCKFILE_EXCLUSIVE_LOCK;
    // SAFETY: the handle is open and synchronous, so `place` is not used after the call.
    super::check(unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place) })
}

/// Makes the file `target`, named from the folder of `link`, readable at `link`. Few users may make
/// symbolic links, so the file itself moves there, as it does in Hugging Face's own client.
pub fn link_or_move(target: &Path, link: &Path) -> io::Result<()> {
    std::fs::rename(link.with_file_name(target), link)
}

pub fn program_at(path: PathBuf) -> Option<PathBuf> {
    let ending = path.extension().unwrap_or_default();
    if PROGRAM_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        return path.is_file().then_some(path);
    }
    PROGRAM_ENDINGS.iter().map(|ending| path.with_added_extension(ending)).find(|it| it.is_file())
}
