//! Bearer tokens that expire, and are renewed before a call needs them.

use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use http::HeaderMap;
use serde_json::Value;
use url::Url;

use crate::json::number_in;
use crate::net::{Client, HttpRequest};
use crate::secrets::Secrets;
use crate::{Ends, EngineSpec, Failure, SpecError, lock};

/// For a token that does not say how long it lasts.
const ASSUMED_LIFE_S: f64 = 600.0;

/// How tokens are got.
pub(crate) struct Grant {
    pub url: Url,
    /// A request for a new token, and the secrets in it.
    pub request: Box<dyn Fn() -> (HttpRequest, Vec<String>) + Send + Sync>,
}

/// `token_url=`, else the vendor's `documented` address if the target is in the vendor's `domain`,
/// else that address's path on the target's own host.
pub(crate) fn token_url(
    spec: &EngineSpec,
    domain: &str,
    documented: &str,
) -> Result<Url, SpecError> {
    let web_address = |text: &str| {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.ok_or_else(|| spec.error("the address for tokens must be an http:// or https:// URL"))
    };
    if let Some(given) = spec.option("token_url") {
        return web_address(given);
    }
    let (target, documented) = (spec.url()?, web_address(documented)?);
    match target.host_str().is_some_and(|host| host.ends_with(domain)) {
        true => Ok(documented),
        false => web_address(&(target.origin().ascii_serialization() + documented.path())),
    }
}

struct Token {
    value: String,
    /// Halfway through its life, by a clock that runs on while the machine sleeps.
    renew_at: SystemTime,
    was_accepted: bool,
}

pub(super) struct Tokens {
    client: Client,
    request: Box<dyn Fn() -> (HttpRequest, Vec<String>) + Send + Sync>,
    current: Mutex<Option<Token>>,
    /// Held during a renewal, so that many calls cause one.
    renewing: tokio::sync::Mutex<()>,
}

impl Tokens {
    pub fn new(Grant { url, request }: Grant) -> Self {
        let (current, renewing) = Default::default();
        Self { client: Client::at(url, HeaderMap::new()), request, current, renewing }
    }

    pub fn current(&self) -> Option<String> {
        lock(&self.current).as_ref().map(|token| token.value.clone())
    }

    pub fn is_due(&self) -> bool {
        lock(&self.current).as_ref().is_none_or(|token| token.renew_at <= SystemTime::now())
    }

    /// Gets a new token if one is due, and shows it to `hide` before anything uses it.
    pub async fn renew(&self, hide: impl FnOnce(Vec<String>)) -> Result<(), Failure> {
        let _only_one = self.renewing.lock().await;
        if !self.is_due() {
            return Ok(());
        }
        let (request, mut secrets) = (self.request)();
        let reply = self.client.send(request, None).await.map_err(|failure| {
            // A bad grant gets status 400, and would get it for every recording.
            let ends = if failure.ends == Ends::Recording { Ends::Engine } else { failure.ends };
            let message = format!("no token was given: {failure}");
            Secrets::new(secrets.clone()).hide_in_failure(Failure { ends, message, ..failure })
        })?;
        // The body is never shown, since it may hold a token under a name that is not known.
        let token = serde_json::from_slice(&reply.body).ok().and_then(|body| token_in(&body));
        let token = token.ok_or_else(|| {
            Failure::new(Ends::Engine, "no token was given: the answer has no access_token")
        })?;
        secrets.push(token.value.clone());
        hide(secrets);
        *lock(&self.current) = Some(token);
        Ok(())
    }

    pub fn note_accepted(&self, value: &str) {
        if let Some(token) = lock(&self.current).as_mut().filter(|token| token.value == value) {
            token.was_accepted = true;
        }
    }

    /// Whether a new token may help: not where this one is new and has never been accepted.
    pub fn note_refused(&self, value: &str) -> bool {
        let now = SystemTime::now();
        match lock(&self.current).as_mut().filter(|token| token.value == value) {
            Some(token) if !token.was_accepted && now < token.renew_at => false,
            Some(token) => {
                token.renew_at = UNIX_EPOCH;
                true
            }
            None => true,
        }
    }
}

fn token_in(body: &Value) -> Option<Token> {
    let value = body["access_token"].as_str()?;
    let now = SystemTime::now();
    let now_s = now.duration_since(UNIX_EPOCH).ok()?.as_secs_f64();
    // OAuth gives the seconds that are left, and Sber the moment in milliseconds.
    let left_s = number_in(&body["expires_at"]).map(|at_ms| at_ms / 1e3 - now_s);
    let life_s = number_in(&body["expires_in"]).or(left_s).unwrap_or(ASSUMED_LIFE_S);
    let renew_at = now + Duration::from_secs_f64(life_s.clamp(0.0, 86_400.0) / 2.0);
    let is_printable = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_graphic());
    is_printable.then(|| Token { value: value.to_owned(), renew_at, was_accepted: false })
}
