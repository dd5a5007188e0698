//! One request to the hub, followed through its redirects.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use crate::name::{is_commit, is_hex, is_plain_name};
use crate::settings::Settings;
use crate::{Cause, Progress};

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

pub fn open(settings: &Settings, repo: &str, revision: &str, file: &str) -> Result<Remote, Cause> {
    let endpoint = settings.endpoint.trim_end_matches('/');
    let revision = revision.replace('/', "%2F");
    let mut url = Url::parse(&format!("{endpoint}/{repo}/resolve/{revision}/{file}"))
        .map_err(|_| Cause::NotAHub("the endpoint is not a URL"))?;
    let (agent, hub) = (agent(), url.origin());
    let (mut commit, mut etag) = (None, None);
    for _ in 0..MAX_REDIRECTS {
        let mut request = agent.get(url.as_str());
        // Large files are served from another host, which must not see the token.
        if let Some(token) = settings.token.as_ref().filter(|_| url.origin() == hub) {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(|error| Cause::Network(error.to_string()))?;
        commit = commit.or_else(|| header(&response, "x-repo-commit"));
        etag = etag.or_else(|| header(&response, "x-linked-etag"));
        match response.status().as_u16() {
            200 => return Remote::new(commit, etag, response),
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
    fn new(
        commit: Option<String>,
        linked_etag: Option<String>,
        response: Response<Body>,
    ) -> Result<Self, Cause> {
        let commit = commit.filter(|commit| is_commit(commit));
        let etag = linked_etag
            .or_else(|| header(&response, "etag"))
            .map(|etag| etag.trim_start_matches("W/").trim_matches('"').to_owned())
            .filter(|etag| is_plain_name(etag));
        Ok(Self {
            commit: commit.ok_or(Cause::NotAHub("it names no commit"))?,
            etag: etag.ok_or(Cause::NotAHub("it has no ETag"))?,
            body: response.into_body(),
        })
    }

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

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but is small and quick to build"
)]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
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
