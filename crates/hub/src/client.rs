//! Requests to the hub, followed through their redirects.

use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use ureq::http::{Method, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::{Origin, Url};

use crate::name::is_commit;
use crate::retry::with_retries;
use crate::settings::Settings;
use crate::{Cause, Progress};

/// On a redirect to storage, the ETag of the file that it leads to.
pub const LINKED_ETAG: &str = "x-linked-etag";
const MAX_REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Long, because a mirror may fetch the whole file before it sends the first byte.
const STALL_TIMEOUT: Duration = Duration::from_secs(300);
const LARGEST_ANSWER_BYTES: u64 = 256 << 20;

pub struct Client {
    agent: Agent,
    /// The only place that is sent the token.
    hub: Option<Origin>,
    token: Option<String>,
}

/// The endpoint with these names after it, each escaped.
pub fn url_of<'a>(
    settings: &Settings,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<Url, Cause> {
    let no_url = || Cause::NotAHub("the endpoint is not a URL");
    let mut url = Url::parse(&settings.endpoint).map_err(|_| no_url())?;
    url.path_segments_mut().map_err(|()| no_url())?.pop_if_empty().extend(names);
    Ok(url)
}

impl Client {
    pub fn new(settings: &Settings) -> Self {
        let hub = Url::parse(&settings.endpoint).ok().map(|url| url.origin());
        Self { agent: agent(), hub, token: settings.token.clone() }
    }

    /// An answer of the hub's API, and the address of its next page.
    pub fn json<T: DeserializeOwned>(
        &self,
        url: &Url,
        progress: Progress,
    ) -> Result<(T, Option<Url>), Cause> {
        let ask = || {
            let (url, response) = self.follow(Method::GET, url.clone(), None)?;
            let next =
                header(&response, "link").and_then(|links| url.join(next_link(&links)?).ok());
            let body = body_of(response, LARGEST_ANSWER_BYTES)?;
            let answer = serde_json::from_slice(&body)
                .map_err(|_| Cause::NotAHub("its JSON is not as expected"))?;
            progress(0, 0).then_some((answer, next)).ok_or(Cause::Cancelled)
        };
        with_retries(ask, || progress(0, 0))
    }

    /// Where the redirects ended, and the bytes, unless the server would send the whole file.
    pub fn part(&self, url: &Url, range: &Range<u64>) -> Result<(Url, Option<Vec<u8>>), Cause> {
        let (asked, length) =
            (format!("{}-{}", range.start, range.end - 1), range.end - range.start);
        let ask = || {
            let (url, response) = self.follow(Method::GET, url.clone(), Some(&asked))?;
            if response.status() == 200 {
                return Ok((url, None));
            }
            if !header(&response, "content-range")
                .is_some_and(|it| it.starts_with(&format!("bytes {asked}/")))
            {
                return Err(Cause::NotAHub("it sends another part of the file"));
            }
            match body_of(response, length)? {
                bytes if bytes.len() as u64 == length => Ok((url, Some(bytes))),
                _ => Err(Cause::Cut("the answer ends early".into())),
            }
        };
        with_retries(ask, || true)
    }

    /// Asks for a `range` of bytes such as `5-`, or for all. Also gives where the redirects ended.
    pub fn follow(
        &self,
        method: Method,
        mut url: Url,
        range: Option<&str>,
    ) -> Result<(Url, Response<Body>), Cause> {
        let (agent, is_head) = (&self.agent, method == Method::HEAD);
        for _ in 0..MAX_REDIRECTS {
            let request = if is_head { agent.head(url.as_str()) } else { agent.get(url.as_str()) };
            // A range counts the bytes as they are sent.
            let mut request = request.header("accept-encoding", "identity");
            if let Some(range) = range {
                request = request.header("range", format!("bytes={range}"));
            }
            // Large files are served from another host, which must not see the token.
            if let Some(token) = self.token.as_ref().filter(|_| Some(url.origin()) == self.hub) {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            let response = request.call().map_err(|error| unanswered(&error, range.is_some()))?;
            match response.status().as_u16() {
                200 | 206 => return Ok((url, response)),
                300..=399 if is_head && response.headers().contains_key(LINKED_ETAG) => {
                    return Ok((url, response));
                }
                300..=399 => {
                    url = header(&response, "location")
                        .and_then(|location| url.join(&location).ok())
                        .ok_or(Cause::NotAHub("a redirect leads nowhere"))?;
                }
                401 | 403
                    if header(&response, "x-error-code")
                        .is_some_and(|code| code == "GatedRepo") =>
                {
                    return Err(Cause::Gated);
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

pub fn commit_in(response: &Response<Body>) -> Option<String> {
    header(response, "x-repo-commit").filter(|commit| is_commit(commit))
}

fn body_of(response: Response<Body>, most_bytes: u64) -> Result<Vec<u8>, Cause> {
    let (mut reader, mut bytes) = (response.into_body().into_reader(), Vec::new());
    // One byte more, so that the end is seen and the connection is used again.
    reader
        .by_ref()
        .take(most_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Cause::Cut(error.to_string()))?;
    Ok(bytes)
}

/// From `<https://...>; rel="next"`.
fn next_link(links: &str) -> Option<&str> {
    let links = links.split('<').filter_map(|link| link.split_once('>'));
    links
        .filter(|(_, about)| about.replace('"', "").contains("rel=next"))
        .map(|(url, _)| url)
        .next()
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

pub fn header(response: &Response<Body>, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}
