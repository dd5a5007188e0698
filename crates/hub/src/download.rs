//! One file from the hub, followed through its redirects.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::http::{Method, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use crate::name::{is_commit, is_hex, is_plain_name};
use crate::settings::Settings;
use crate::{Cause, Progress};

/// On a redirect to storage, the ETag of the file that it leads to.
const LINKED_ETAG: &str = "x-linked-etag";
const MAX_REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Long, because a mirror may fetch the whole file before it sends the first byte.
const STALL_TIMEOUT: Duration = Duration::from_secs(300);

/// A file that the hub has begun to send.
pub struct Remote {
    pub commit: String,
    /// Names the content: the SHA-256 of a large file, the Git hash of a small one.
    pub etag: String,
    body: Body,
}

/// Asks what the file is, and then for that very commit of it. Mirrors describe a file only in
/// answer to `HEAD`.
pub fn open(settings: &Settings, repo: &str, revision: &str, file: &str) -> Result<Remote, Cause> {
    let (agent, endpoint) = (agent(), settings.endpoint.trim_end_matches('/'));
    let ask = |method, revision: &str| {
        let revision = revision.replace('/', "%2F");
        let url = Url::parse(&format!("{endpoint}/{repo}/resolve/{revision}/{file}"))
            .map_err(|_| Cause::NotAHub("the endpoint is not a URL"))?;
        follow(&agent, method, url, settings.token.as_deref())
    };
    let head = ask(Method::HEAD, revision)?;
    let commit = header(&head, "x-repo-commit")
        .filter(|commit| is_commit(commit))
        .ok_or(Cause::NotAHub("it names no commit"))?;
    let etag = header(&head, LINKED_ETAG)
        .or_else(|| header(&head, "etag"))
        .map(|etag| etag.trim_start_matches("W/").trim_matches('"').to_owned())
        .filter(|etag| is_plain_name(etag))
        .ok_or(Cause::NotAHub("it has no ETag"))?;
    let body = ask(Method::GET, &commit)?.into_body();
    Ok(Remote { commit, etag, body })
}

fn follow(
    agent: &Agent,
    method: Method,
    mut url: Url,
    token: Option<&str>,
) -> Result<Response<Body>, Cause> {
    let (hub, is_head) = (url.origin(), method == Method::HEAD);
    for _ in 0..MAX_REDIRECTS {
        let mut request = if is_head { agent.head(url.as_str()) } else { agent.get(url.as_str()) };
        // Large files are served from another host, which must not see the token.
        if let Some(token) = token.filter(|_| url.origin() == hub) {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(|error| Cause::Network(error.to_string()))?;
        match response.status().as_u16() {
            200 => return Ok(response),
            300..=399 if is_head && response.headers().contains_key(LINKED_ETAG) => {
                return Ok(response);
            }
            300..=399 => {
                url = header(&response, "location")
                    .and_then(|location| url.join(&location).ok())
                    .ok_or(Cause::NotAHub("a redirect leads nowhere"))?;
            }
            404 => return Err(Cause::NotFound),
            status @ (401 | 403) => return Err(Cause::Refused(status)),
            status => return Err(Cause::Status(status)),
        }
    }
    Err(Cause::NotAHub("too many redirects"))
}

impl Remote {
    pub fn copy_to(
        self,
        file: &mut impl Write,
        progress: Progress,
        unwritable: impl Fn(io::Error) -> Cause,
    ) -> Result<(), Cause> {
        let total = self.body.content_length().unwrap_or(0);
        let mut reader = self.body.into_reader();
        let (mut hash, mut done, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 18]);
        loop {
            if !progress(done, total) {
                return Err(Cause::Cancelled);
            }
            let read = match reader.read(&mut buffer) {
                Ok(0) => break,
                Ok(read) => read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Cause::Network(error.to_string())),
            };
            hash.update(&buffer[..read]);
            file.write_all(&buffer[..read]).map_err(&unwritable)?;
            done += read as u64;
        }
        if is_hex(&self.etag, 64) && !self.etag.eq_ignore_ascii_case(&hex::encode(hash.finalize()))
        {
            return Err(Cause::Damaged);
        }
        Ok(())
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
