//! One engine at a hosted service: its connections, its token and its secrets.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use tokio_util::task::TaskTracker;

use super::call::HostedCall;
use super::token::Tokens;
use super::{HostedJobs, Vendor};
use crate::net::{Client, Connected, Endpoint, HttpRequest, Reply};
use crate::protocol::Adapters;
use crate::secrets::Secrets;
use crate::{Audio, Call, Ends, EngineSpec, Failure, FileEngine, Payload, SpecError, lock};

/// Older tokens have long expired.
const TOKEN_SECRETS_KEPT: usize = 12;

pub(super) struct Service {
    pub vendor: &'static Vendor,
    pub spec: EngineSpec,
    pub client: Client,
    /// Where the vendor has another host for polling.
    poll_client: Option<Client>,
    /// `poll_s=`.
    pub fixed_pause: Option<Duration>,
    tokens: Option<Tokens>,
    /// What renewals have added to the engine's own secrets, and the pattern that finds them all.
    secrets: Mutex<(Vec<String>, Arc<Secrets>)>,
    /// Counts the jobs that are still to be deleted.
    pub open_jobs: TaskTracker,
    /// How many could not be, and the latest reason.
    pub undeleted: Mutex<(usize, String)>,
}

pub(super) fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let vendor = spec.kind.vendor.expect("a hosted kind has a vendor");
    let endpoint = Endpoint::new(spec)?;
    let pause = |given: &str| {
        let seconds = given.parse().ok().filter(|seconds| (0.001..=600.0).contains(seconds));
        let problem = || spec.error(format!("poll_s= must be from 0.001 to 600, not {given:?}"));
        seconds.map(Duration::from_secs_f64).ok_or_else(problem)
    };
    let poll_host = vendor.jobs.as_ref().and_then(|jobs| jobs.poll_host);
    let poll_client = poll_host.and_then(|(target, poll_host)| {
        let mut url = Some(endpoint.url.clone()).filter(|url| url.host_str() == Some(target))?;
        url.set_host(Some(poll_host)).ok()?;
        url.set_path("");
        Some(Client::at(url, endpoint.headers.clone()))
    });
    let service = Service {
        vendor,
        spec: spec.clone(),
        client: Client::new(endpoint),
        poll_client,
        fixed_pause: spec.option("poll_s").map(pause).transpose()?,
        tokens: (vendor.set_up)(spec)?.map(Tokens::new),
        secrets: Mutex::default(),
        open_jobs: TaskTracker::new(),
        undeleted: Mutex::default(),
    };
    service.hide(Vec::new());
    Ok(Adapters::files(Arc::new(service)))
}

impl Service {
    pub fn secrets(&self) -> Arc<Secrets> {
        lock(&self.secrets).1.clone()
    }

    fn hide(&self, new: Vec<String>) {
        let (added, pattern) = &mut *lock(&self.secrets);
        added.splice(0..0, new);
        added.truncate(TOKEN_SECRETS_KEPT);
        let own =
            self.spec.literal_secrets().into_iter().chain(self.spec.read_key().ok().flatten());
        *pattern = Arc::new(Secrets::new(own.chain(added.clone())));
    }

    pub async fn renew_token(&self) -> Result<(), Failure> {
        match &self.tokens {
            Some(tokens) => tokens.renew(|new| self.hide(new)).await,
            None => Ok(()),
        }
    }

    /// For a job that outlasts its token. No clock waits for this, and a failure shows at the next
    /// request.
    pub fn renew_token_aside(self: &Arc<Self>) {
        if self.tokens.as_ref().is_some_and(Tokens::is_due) {
            let service = self.clone();
            tokio::spawn(async move { service.renew_token().await });
        }
    }

    pub fn poll_client(&self) -> &Client {
        self.poll_client.as_ref().unwrap_or(&self.client)
    }

    /// Sends `request` with the current token, if the vendor has tokens.
    pub async fn send(
        &self,
        client: &Client,
        request: HttpRequest,
        connected: Option<Connected>,
    ) -> Result<Reply, Failure> {
        let Some((tokens, token)) = self.tokens.as_ref().and_then(|it| Some((it, it.current()?)))
        else {
            return client.send(request, connected).await;
        };
        let request = request.with_header("authorization", &format!("Bearer {token}"));
        match client.send(request, connected).await {
            Err(failure) if failure.status() == Some(401) && tokens.note_refused(&token) => {
                let message =
                    "status 401: the token has expired; the next try has a new one".into();
                Err(Failure {
                    ends: Ends::Try,
                    message,
                    retry_after: Some(Duration::ZERO),
                    ..failure
                })
            }
            result => result.inspect(|_| tokens.note_accepted(&token)),
        }
    }
}

impl Failure {
    pub(super) fn status(&self) -> Option<i32> {
        self.raw.as_ref()?.status
    }

    /// Whether the service says that it holds no such thing.
    pub(super) fn is_not_found(&self) -> bool {
        matches!(self.status(), Some(404 | 410))
    }
}

#[async_trait]
impl FileEngine for Arc<Service> {
    async fn prepare(
        &self,
        _: &Audio,
        payload: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        Ok(Box::new(HostedCall::prepare(self, payload, language).await?))
    }

    fn jobs(&self) -> Option<HostedJobs> {
        self.vendor.jobs.as_ref().map(|_| HostedJobs(self.clone()))
    }

    async fn settle(&self) {
        self.client.pool.settle().await;
    }

    async fn close(&self) {
        self.client.pool.clear();
        self.poll_client().pool.clear();
    }
}
