//! One file from the hub, followed through its redirects.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::http::{Method, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use crate::name::{is_commit, is_hex, is_plain_name};
use crate::retry::Retries;
use crate::settings::Settings;
use crate::{Cause, Progress};

/// On a redirect to storage, the ETag of the file that it leads to.
const LINKED_ETAG: &str = "x-linked-etag";
const MAX_REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Long, because a mirror may fetch the whole file before it sends the first byte.
const STALL_TIMEOUT: Duration = Duration::from_secs(300);

/// A file that the hub has described.
pub struct Remote<'a> {
    pub commit: String,
    /// Names the content: the SHA-256 of a large file, the Git hash of a small one.
    pub etag: String,
    client: Client<'a>,
    /// Names the commit, so that a download that is resumed goes on in the same file.
    url: Url,
}

struct Client<'a> {
    agent: Agent,
    token: Option<&'a str>,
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
    settings: &'a Settings,
    repo: &str,
    revision: &str,
    file: &str,
    progress: Progress,
) -> Result<Remote<'a>, Cause> {
    let client = Client { agent: agent(), token: settings.token.as_deref() };
    let url_at = |revision: &str| {
        let (endpoint, revision) =
            (settings.endpoint.trim_end_matches('/'), revision.replace('/', "%2F"));
        Url::parse(&format!("{endpoint}/{repo}/resolve/{revision}/{file}"))
            .map_err(|_| Cause::NotAHub("the endpoint is not a URL"))
    };
    let mut retries = Retries::default();
    let head = loop {
        match client.follow(Method::HEAD, url_at(revision)?, 0) {
            Ok(head) => break head,
            Err(cause) => retries.wait(cause, || progress(0, 0))?,
        }
    };
    let commit = commit_in(&head).ok_or(Cause::NotAHub("it names no commit"))?;
    let etag = header(&head, LINKED_ETAG)
        .or_else(|| header(&head, "etag"))
        .map(|etag| etag.trim_start_matches("W/").trim_matches('"').to_owned())
        .filter(|etag| is_plain_name(etag))
        .ok_or(Cause::NotAHub("it has no ETag"))?;
    Ok(Remote { url: url_at(&commit)?, commit, etag, client })
}

impl Client<'_> {
    /// Asks for the bytes after the first `skipped`.
    fn follow(&self, method: Method, mut url: Url, skipped: u64) -> Result<Response<Body>, Cause> {
        let (agent, hub, is_head) = (&self.agent, url.origin(), method == Method::HEAD);
        for _ in 0..MAX_REDIRECTS {
            let request = if is_head { agent.head(url.as_str()) } else { agent.get(url.as_str()) };
            // A range counts the bytes as they are sent.
            let mut request = request.header("accept-encoding", "identity");
            if skipped > 0 {
                request = request.header("range", format!("bytes={skipped}-"));
            }
            // Large files are served from another host, which must not see the token.
            if let Some(token) = self.token.filter(|_| url.origin() == hub) {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            let response = request.call().map_err(|error| unanswered(&error, skipped > 0))?;
            match response.status().as_u16() {
                200 | 206 => return Ok(response),
                300..=399 if is_head && response.headers().contains_key(LINKED_ETAG) => {
                    return Ok(response);
                }
                300..=399 => {
                    url = header(&response, "location")
                        .and_then(|location| url.join(&location).ok())
                        .ok_or(Cause::NotAHub("a redirect leads nowhere"))?;
                }
                404 => {
                    let is_stated = header(&response, "x-error-code")
                        .is_some_and(|code| code == "EntryNotFound");
                    return Err(Cause::NotFound {
                        absent_from: commit_in(&response).filter(|_| is_stated),
                    });
                }
                status @ (401 | 403) => return Err(Cause::Refused(status)),
                status => return Err(Cause::Status { status, retry_after: asked_wait(&response) }),
            }
        }
        Err(Cause::NotAHub("too many redirects"))
    }
}

/// A machine with no network fails at once, unless the download is under way.
fn unanswered(error: &ureq::Error, is_under_way: bool) -> Cause {
    let hung_up = [ErrorKind::ConnectionReset, ErrorKind::UnexpectedEof];
    match is_under_way || matches!(error, ureq::Error::Io(error) if hung_up.contains(&error.kind()))
    {
        true => Cause::Cut(error.to_string()),
        false => Cause::Network(error.to_string()),
    }
}

/// From `Retry-After`, or on a 429 from the hub's `RateLimit: "resolvers";r=0;t=55`.
fn asked_wait(response: &Response<Body>) -> Option<Duration> {
    let limit = header(response, "ratelimit").filter(|_| response.status() == 429);
    let reset = || Some(limit?.split(';').find_map(|it| it.trim().strip_prefix("t="))?.to_owned());
    header(response, "retry-after").or_else(reset)?.trim().parse().ok().map(Duration::from_secs)
}

fn commit_in(response: &Response<Body>) -> Option<String> {
    header(response, "x-repo-commit").filter(|commit| is_commit(commit))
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
        let response = self.client.follow(Method::GET, self.url.clone(), received.bytes)?;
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

fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("asrmark/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(STALL_TIMEOUT))
        .build()
        .new_agent()
}

fn header(response: &Response<Body>, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}
