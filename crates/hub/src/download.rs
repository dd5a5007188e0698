//! One whole file from the hub.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};

use sha2::{Digest, Sha256};
use ureq::http::Method;
use url::Url;

use crate::client::{Client, LINKED_ETAG, commit_in, header};
use crate::name::{is_hex, is_plain_name};
use crate::retry::{Retries, with_retries};
use crate::{Cause, Progress, Repo};

/// A file that the hub has described.
pub struct Remote<'a> {
    pub commit: String,
    /// Names the content: the SHA-256 of a large file, the Git hash of a small one.
    pub etag: String,
    client: &'a Client,
    /// Names the commit, so that a download that is resumed goes on in the same file.
    url: Url,
}

/// What has been written of a file.
#[derive(Default)]
struct Received {
    hash: Sha256,
    bytes: u64,
    total: u64,
}

/// Asks what the file is. Mirrors describe a file only in answer to `HEAD`.
pub fn open<'a>(
    repo: &'a Repo,
    revision: &str,
    file: &str,
    progress: Progress,
) -> Result<Remote<'a>, Cause> {
    let client = &repo.client;
    let ask = || client.follow(Method::HEAD, repo.url_of(revision, file)?, None);
    let (_, head) = with_retries(ask, || progress(0, 0))?;
    let commit = commit_in(&head).ok_or(Cause::NotAHub("it names no commit"))?;
    let etag = header(&head, LINKED_ETAG)
        .or_else(|| header(&head, "etag"))
        .map(|etag| etag.trim_start_matches("W/").trim_matches('"').to_owned())
        .filter(|etag| is_plain_name(etag))
        .ok_or(Cause::NotAHub("it has no ETag"))?;
    Ok(Remote { url: repo.url_of(&commit, file)?, commit, etag, client })
}

impl Remote<'_> {
    /// A download that is cut goes on where it stopped.
    pub fn copy_to(
        &self,
        file: &mut File,
        progress: Progress,
        unwritable: impl Fn(io::Error) -> Cause,
    ) -> Result<(), Cause> {
        let (mut received, mut retries, mut furthest) =
            (Received::default(), Retries::default(), 0);
        while let Err(cause) = self.copy_rest(file, &mut received, progress, &unwritable) {
            if received.bytes > furthest {
                (retries, furthest) = (Retries::default(), received.bytes);
            }
            retries.wait(cause, || progress(received.bytes, received.total))?;
        }
        let sha256 = hex::encode(received.hash.finalize());
        if is_hex(&self.etag, 64) && !self.etag.eq_ignore_ascii_case(&sha256) {
            return Err(Cause::Damaged);
        }
        Ok(())
    }

    fn copy_rest(
        &self,
        file: &mut File,
        received: &mut Received,
        progress: Progress,
        unwritable: &impl Fn(io::Error) -> Cause,
    ) -> Result<(), Cause> {
        let rest = (received.bytes > 0).then(|| format!("{}-", received.bytes));
        let (_, response) = self.client.follow(Method::GET, self.url.clone(), rest.as_deref())?;
        let asked = format!("bytes {}-", received.bytes);
        if response.status() == 200 {
            // A server may ignore the range and send the whole file.
            *received = Received::default();
            file.set_len(0).and_then(|()| file.rewind()).map_err(unwritable)?;
        } else if !header(&response, "content-range").is_some_and(|it| it.starts_with(&asked)) {
            return Err(Cause::NotAHub("it sends another part of the file"));
        }
        received.total = response.body().content_length().map_or(0, |rest| received.bytes + rest);
        let (mut reader, mut buffer) = (response.into_body().into_reader(), vec![0; 1 << 18]);
        while progress(received.bytes, received.total) {
            let read = match reader.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(read) => read,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Cause::Cut(error.to_string())),
            };
            received.hash.update(&buffer[..read]);
            file.write_all(&buffer[..read]).map_err(unwritable)?;
            received.bytes += read as u64;
        }
        Err(Cause::Cancelled)
    }
}
