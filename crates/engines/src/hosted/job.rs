//! What a service holds of one recording, from the upload until it is deleted.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use asrmark_types::RemoteJob;
use asrmark_types::message::count;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::Method;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::Jobs;
use super::service::Service;
use crate::answer::excerpt;
use crate::json::{bad_answer, parse_json, refuse_error, string_in};
use crate::net::{Connected, HttpRequest, Reply};
use crate::{Ends, Failure, lock};

/// How long a request that was given up may still take to bring the name of what it made.
const LATE_ANSWER_WAIT: Duration = Duration::from_secs(2);
const DELETION_LIMIT: Duration = Duration::from_secs(10);
/// The waits before a deletion is tried again.
const DELETION_RETRIES: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];

const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// The jobs of one engine.
pub struct HostedJobs(pub(super) Arc<Service>);

impl HostedJobs {
    /// Takes up a job on record or, given an empty record, begins one. `observer` is told of every
    /// change, and must not block.
    pub fn open(
        &self,
        record: RemoteJob,
        observer: impl Fn(RemoteJob) + Send + Sync + 'static,
    ) -> HostedJob {
        let state = State {
            service: self.0.clone(),
            record: Mutex::new(record),
            observer: Box::new(observer),
            unanswered: Default::default(),
            _counted: self.0.open_jobs.token(),
        };
        HostedJob(Arc::new(DeleteOnDrop(Mutex::new(Some(Arc::new(state))))))
    }

    /// Waits until every job has been dropped and deleted. Returns what to say of those that could
    /// not be.
    pub async fn finish(self) -> Option<String> {
        let jobs = &self.0.open_jobs;
        jobs.close();
        jobs.wait().await;
        jobs.reopen();
        let (number, reason) = std::mem::take(&mut *lock(&self.0.undeleted));
        let (name, uploads) = (&self.0.spec.name, count(number, "upload"));
        (number > 0).then(|| format!("engine {name}: {uploads} could not be deleted: {reason}"))
    }
}

/// Clones share it. When the last is dropped, the job is deleted in the background.
#[derive(Clone)]
pub struct HostedJob(Arc<DeleteOnDrop>);

struct DeleteOnDrop(Mutex<Option<Arc<State>>>);

impl Drop for DeleteOnDrop {
    fn drop(&mut self) {
        if let (Some(state), Ok(runtime)) = (lock(&self.0).take(), Handle::try_current()) {
            runtime.spawn(async move { state.delete().await });
        }
    }
}

impl HostedJob {
    pub(super) fn state(&self) -> Arc<State> {
        lock(&self.0.0).clone().expect("a job is not used once it is deleted")
    }

    /// Whether another try would wait for this job's transcript, and so cost nothing.
    pub async fn can_resume(&self) -> bool {
        let state = self.state();
        state.take_late_answer().await;
        state.record().can_resume()
    }

    /// Whether the job is known to give no transcript.
    pub fn has_failed(&self) -> bool {
        self.state().record().failed
    }

    /// Deletes it now. If this is given up halfway, the deletion goes on in the background.
    pub async fn delete(self) {
        let state = self.state();
        lock(&self.0.0).take();
        let _ = tokio::spawn(async move { state.delete().await }).await;
    }
}

/// Which name the answer to a request gives.
#[derive(Clone, Copy)]
pub(super) enum Names {
    File(&'static str),
    Job,
}

type Unanswered = (Names, BoxFuture<'static, Result<Reply, Failure>>);

pub(super) struct State {
    service: Arc<Service>,
    record: Mutex<RemoteJob>,
    observer: Box<dyn Fn(RemoteJob) + Send + Sync>,
    /// Kept here so that it outlives a call that is given up: what it makes must be deleted too.
    unanswered: tokio::sync::Mutex<Option<Unanswered>>,
    _counted: TaskTrackerToken,
}

impl State {
    pub fn record(&self) -> RemoteJob {
        lock(&self.record).clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut RemoteJob)) {
        let mut record = lock(&self.record);
        let before = record.clone();
        change(&mut record);
        if *record != before && record.name().is_some() {
            let (mut shown, secrets) = (record.clone(), self.service.secrets());
            let texts = [&mut shown.file, &mut shown.id, &mut shown.not_deleted_because];
            texts.into_iter().flatten().for_each(|text| secrets.hide(text));
            (self.observer)(shown);
        }
    }

    fn jobs(&self) -> &'static Jobs {
        self.service.vendor.jobs.as_ref().expect("only a vendor with jobs has one")
    }

    /// Sends a request that leaves something at the service, and notes its name.
    pub async fn create(
        &self,
        names: Names,
        request: HttpRequest,
        connected: Option<Connected>,
    ) -> Result<Reply, Failure> {
        let service = self.service.clone();
        let sending = async move { service.send(&service.client, request, connected).await };
        let mut unanswered = self.unanswered.lock().await;
        let reply = (&mut unanswered.insert((names, sending.boxed())).1).await;
        *unanswered = None;
        let reply = reply?;
        match self.note_name(names, &reply.body) {
            Err(failure) if !self.jobs().answers_at_once => Err(failure.with_raw(reply.into_raw())),
            _ => Ok(reply),
        }
    }

    fn note_name(&self, names: Names, body: &[u8]) -> Result<(), Failure> {
        let answer = parse_json(body)?;
        let place = if let Names::File(place) = names { place } else { self.jobs().id_at };
        let Some(name) = answer.pointer(place).and_then(name_in) else {
            refuse_error(&answer)?;
            return Err(bad_answer(format!("the answer has no id at {place}: {}", excerpt(body))));
        };
        self.update(|record| match names {
            Names::File(_) => record.file = Some(name),
            Names::Job => record.id = Some(name),
        });
        Ok(())
    }

    async fn take_late_answer(&self) {
        let unanswered = self.unanswered.lock().await.take();
        if let Some((names, sending)) = unanswered
            && let Ok(Ok(reply)) = timeout(LATE_ANSWER_WAIT, sending).await
        {
            let _ = self.note_name(names, &reply.body);
        }
    }

    /// `None` if the route needs a name that is not known.
    pub fn route(&self, template: &str) -> Option<String> {
        let RemoteJob { file, id, .. } = self.record();
        let mut route = template.to_owned();
        for (placeholder, name) in [("{id}", id), ("{file}", file)] {
            if route.contains(placeholder) {
                route = route.replace(placeholder, &escaped(&name?));
            }
        }
        Some(route)
    }

    async fn delete(&self) {
        self.take_late_answer().await;
        let record = self.record();
        if record.name().is_none() || record.deleted {
            return;
        }
        let routes: Vec<_> = self.jobs().delete.iter().filter_map(|it| self.route(it)).collect();
        let mut problem = routes.is_empty().then(|| self.jobs().otherwise.to_owned());
        // The audio is deleted even where its job, which may still be running, cannot be.
        for route in routes {
            match timeout(DELETION_LIMIT, self.delete_at(route)).await {
                Ok(Ok(())) => {}
                Ok(Err(failure)) => problem = Some(failure.message),
                Err(_) => problem = Some(format!("no answer in {} s", DELETION_LIMIT.as_secs())),
            }
        }
        if let Some(problem) = &mut problem {
            self.service.secrets().hide(problem);
            let mut undeleted = lock(&self.service.undeleted);
            *undeleted = (undeleted.0 + 1, problem.clone());
        }
        self.update(|it| (it.deleted, it.not_deleted_because) = (problem.is_none(), problem));
    }

    async fn delete_at(&self, route: String) -> Result<(), Failure> {
        let (service, mut waits) = (&self.service, DELETION_RETRIES.into_iter());
        loop {
            service.renew_token().await?;
            let request = HttpRequest::new(Method::DELETE, &route);
            match service.send(&service.client, request, None).await {
                Err(failure) if !failure.is_not_found() => {
                    let wait = waits.next().filter(|_| failure.ends == Ends::Try);
                    let asked = failure.retry_after.unwrap_or_default();
                    sleep(wait.ok_or(failure)?.max(asked)).await;
                }
                _ => return Ok(()),
            }
        }
    }
}

/// Not `..`, which in a route would name something else.
fn name_in(value: &Value) -> Option<String> {
    let name = string_in(value).filter(|_| value.is_string() || value.is_number());
    name.filter(|name| name.contains(|letter| letter != '.'))
}

/// A name from an answer, as one part of a route.
pub(crate) fn escaped(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED_IN_NAMES).to_string()
}
