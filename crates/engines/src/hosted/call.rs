//! One try at one recording: upload, submit, poll and fetch, or only the last two for a job that an
//! earlier try began.

use std::sync::Arc;
use std::time::Duration;

use asrmark_types::{Model, RemoteJob, Reported};
use async_trait::async_trait;
use http::Method;
use tokio::time::{Instant, sleep};

use super::job::{Names, State};
use super::service::Service;
use super::{HostedJob, Jobs, Order, Status};
use crate::answer::excerpt;
use crate::json::{bad_answer, parse_json, string_in};
use crate::net::{Connected, HttpRequest, Reply};
use crate::spec::as_text;
use crate::{Answer, Call, Ends, Failure, FileEngine, Payload, Raw};

/// A pause between polls is this share of the time so far, within the two limits. Services limit
/// how often they may be asked.
const PAUSE_SHARE: f64 = 0.05;
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub(super) struct HostedCall {
    service: Arc<Service>,
    audio: Payload,
    language: Option<String>,
    /// The request with the audio, and its connection.
    ready: Option<(HttpRequest, Connected)>,
    job: Option<HostedJob>,
    reported: Reported,
    reply: Option<Reply>,
}

impl HostedCall {
    pub async fn prepare(
        service: &Arc<Service>,
        audio: &Payload,
        language: Option<&str>,
    ) -> Result<Self, Failure> {
        let mut call = Self {
            service: service.clone(),
            audio: audio.clone(),
            language: language.map(str::to_owned),
            ready: None,
            job: service.jobs().map(|jobs| jobs.open(RemoteJob::default(), drop)),
            reported: Reported::default(),
            reply: None,
        };
        // Made even where it must wait for an upload, so that a bad option uploads nothing.
        let submission = call.submission("")?;
        let first = service.vendor.upload.as_ref().map_or(submission, |it| (it.request)(audio));
        service.renew_token().await?;
        call.ready = Some((first, service.client.connect().await?));
        Ok(call)
    }

    fn submission(&self, file: &str) -> Result<HttpRequest, Failure> {
        let Service { vendor, spec, client, .. } = &*self.service;
        let (audio, language) = (&self.audio, self.language.as_deref());
        (vendor.submit)(&Order { spec, endpoint: &client.endpoint, audio, language, file })
    }

    async fn transcribe(&mut self) -> Result<Reply, Failure> {
        let began = Instant::now();
        let (mut request, connected) = self.ready.take().expect("a request is sent once");
        let (service, mut connected) = (self.service.clone(), Some(connected));
        let (Some(jobs), Some(job)) = (&service.vendor.jobs, &self.job) else {
            return service.send(&service.client, request, connected).await;
        };
        let job = job.state();
        self.reported.resumed_job = job.record().can_resume();
        if !self.reported.resumed_job {
            if let Some(upload) = &service.vendor.upload {
                job.create(Names::File(upload.file_at), request, connected.take()).await?;
                request = self.submission(&job.record().file.unwrap_or_default())?;
            }
            let reply = job.create(Names::Job, request, connected.take()).await?;
            if jobs.answers_at_once {
                return Ok(reply);
            }
            self.pause(began).await;
        }
        drop(connected);
        let result = self.wait_for(jobs, &job, began).await;
        result.map_err(|failure| self.after_failed_wait(failure, &job))
    }

    async fn pause(&mut self, began: Instant) {
        let growing = began.elapsed().mul_f64(PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        let paused = Instant::now();
        self.service.renew_token_aside();
        sleep(self.service.fixed_pause.unwrap_or(growing)).await;
        self.reported.poll_wait_ms = Some(paused.elapsed().as_secs_f64() * 1e3);
    }

    async fn wait_for(
        &mut self,
        jobs: &Jobs,
        job: &State,
        began: Instant,
    ) -> Result<Reply, Failure> {
        let service = self.service.clone();
        let get = |route: &str| {
            HttpRequest::new(Method::GET, job.route(route).expect("the job has an id"))
        };
        loop {
            let reply = service.send(service.poll_client(), get(jobs.poll), None).await?;
            let failure = match parse_json(&reply.body).map(|answer| (jobs.status)(&answer)) {
                Ok(Status::Running) => {
                    self.pause(began).await;
                    continue;
                }
                Ok(Status::Done) => return Ok(reply),
                Ok(Status::Fetch(route)) => {
                    return service.send(&service.client, get(&route), None).await;
                }
                Ok(Status::Failed(reason)) => {
                    bad_answer(format!("the job failed: {}", excerpt(as_text(&reason).as_bytes())))
                }
                Ok(Status::Gone) => {
                    job.update(|record| record.failed = true);
                    Failure::new(Ends::Try, "the job was deleted, or has expired")
                }
                // A gateway's page says nothing of the job.
                Err(failure) => Failure { ends: Ends::Try, ..failure },
            };
            return Err(failure.with_raw(reply.into_raw()));
        }
    }

    /// Notes whether the job is lost. If not, the next try asks for it again.
    fn after_failed_wait(&self, failure: Failure, job: &State) -> Failure {
        if failure.is_not_found() {
            // A service may not know of a job for a moment after it has made it.
            job.update(|record| record.failed = self.reported.resumed_job);
            return Failure { ends: Ends::Try, ..failure };
        }
        if failure.ends != Ends::Recording {
            return failure;
        }
        job.update(|record| record.failed = true);
        // Our own try to delete it may have taken its audio away.
        let was_disturbed = job.record().not_deleted_because.is_some();
        if was_disturbed { Failure { ends: Ends::Try, ..failure } } else { failure }
    }

    fn read(&self) -> Result<Answer, Failure> {
        let vendor = self.service.vendor;
        let body = &self.reply.as_ref().expect("the call has returned").body;
        let json = (vendor.decode)(body)?;
        let name = vendor.model_at.and_then(|place| string_in(json.pointer(place)?));
        Ok(Answer {
            transcript: vendor.transcript_in(&json)?,
            reported: self.reported,
            model: name.map(|name| Model { name: Some(name), ..Model::default() }),
            ..Answer::default()
        })
    }
}

/// The engine hides its key in all that passes, but only the service knows the tokens.
#[async_trait]
impl Call for HostedCall {
    fn use_job(&mut self, job: &HostedJob) {
        self.job = Some(job.clone());
    }

    async fn call(&mut self) -> Result<Instant, Failure> {
        let result = self.transcribe().await;
        let reply = result.map_err(|failure| self.service.secrets().hide_in_failure(failure))?;
        Ok(self.reply.insert(reply).at)
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        let secrets = self.service.secrets();
        self.read().map(|answer| secrets.hide_in_answer(answer)).map_err(|failure| {
            self.job.iter().for_each(|job| job.state().update(|record| record.failed = true));
            secrets.hide_in_failure(failure)
        })
    }

    fn take_raw(&mut self) -> Option<Raw> {
        Some(self.service.secrets().hide_in_raw(self.reply.take()?.into_raw()))
    }
}
