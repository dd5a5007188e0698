//! Jobs at hosted services: each is journaled as it changes, taken up again where it is paid for,
//! and deleted in the end.

use std::sync::Arc;
use std::time::Duration;

use asrmark_engines::{Engine, HostedJob};
use asrmark_journal::{JobRecord, Record};
use asrmark_types::RemoteJob;
use futures_util::{StreamExt, stream};
use tokio::time::timeout;

use crate::{Caller, Executor, Job, RunContext, lock};

const DELETIONS_AT_ONCE: usize = 8;
/// How long the end of a run waits for deletions.
const LAST_DELETIONS_WAIT: Duration = Duration::from_secs(30);

impl RunContext {
    /// Makes the first try at its recording wait for this job of an earlier start.
    pub fn resume_job(&self, JobRecord { engine, recording, repeat, job }: JobRecord) {
        lock(&self.earlier_jobs).insert((engine, recording, repeat), job);
    }
}

impl Caller {
    /// Deletes jobs that an earlier start left behind.
    pub async fn delete_jobs(self: Arc<Self>, left: Vec<JobRecord>) {
        let jobs =
            left.into_iter().filter_map(|it| self.open_job(&it.recording, it.repeat, it.job));
        stream::iter(jobs).for_each_concurrent(DELETIONS_AT_ONCE, HostedJob::delete).await;
    }

    /// `None` for an engine that has no jobs.
    pub(crate) fn new_job(&self, recording: &str, repeat: u32) -> Option<HostedJob> {
        self.open_job(recording, repeat, RemoteJob::default())
    }

    /// The job that an earlier start began for this result.
    pub(crate) fn earlier_job(&self, job: &Job) -> Option<HostedJob> {
        let earlier = lock(&self.context.earlier_jobs).remove(&self.job_key(job)?)?;
        self.open_job(&job.clip.id, job.repeat, earlier)
    }

    pub(crate) fn has_earlier_job(&self, job: &Job) -> bool {
        self.job_key(job).is_some_and(|key| lock(&self.context.earlier_jobs).contains_key(&key))
    }

    fn job_key(&self, Job { clip, repeat, .. }: &Job) -> Option<(String, String, u32)> {
        self.engine.jobs().map(|_| (self.engine.name().to_owned(), clip.id.clone(), *repeat))
    }

    fn open_job(&self, recording: &str, repeat: u32, job: RemoteJob) -> Option<HostedJob> {
        let jobs = self.engine.jobs()?;
        let (context, engine) = (self.context.clone(), self.engine.name().to_owned());
        let recording = recording.to_owned();
        Some(jobs.open(job, move |job| {
            let (engine, recording) = (engine.clone(), recording.clone());
            context.log.post(Record::Job(JobRecord { engine, recording, repeat, job }));
        }))
    }
}

/// Keeps a job whose transcript may still come, if it is `wanted`. Deletes any other.
pub(crate) async fn keep_or_delete(job: Option<HostedJob>, wanted: bool) -> Option<HostedJob> {
    let job = job?;
    if wanted && job.can_resume().await {
        return Some(job);
    }
    job.delete().await;
    None
}

impl Executor {
    /// Waits until `engine`'s jobs are deleted, even if the work was cancelled. Returns what to say
    /// of those that are not.
    pub fn finish_jobs(&self, engine: &Engine) -> Option<String> {
        let (jobs, name) = (engine.jobs()?, engine.name());
        let waiting = async { timeout(LAST_DELETIONS_WAIT, jobs.finish()).await };
        let ended = self.run(waiting, || true).ok()?;
        ended.unwrap_or_else(|_| Some(format!("engine {name}: not every upload could be deleted")))
    }
}
