//! Gzip, told by a file's first bytes.

use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::{Error, MAX_FILE_BYTES, Result};

/// The bytes unpacked if they are gzip, and otherwise as they are.
pub(crate) fn unpacked(path: &Path, bytes: Vec<u8>) -> Result<Vec<u8>> {
    if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(bytes);
    }
    let damaged = |error| {
        Error::in_file(path, format!("this gzip file is cut or damaged ({error}); copy it again"))
    };
    let decoder = || MultiGzDecoder::new(&bytes[..]).take(MAX_FILE_BYTES + 1);
    // Measured first, so that a file past the limit takes no memory.
    let size = io::copy(&mut decoder(), &mut io::sink()).map_err(damaged)?;
    if size > MAX_FILE_BYTES {
        let message = "this gzip file expands past the limit of 1 GiB; split it";
        return Err(Error::in_file(path, message));
    }
    let mut whole = Vec::with_capacity(size as usize);
    decoder().read_to_end(&mut whole).map_err(damaged)?;
    Ok(whole)
}
