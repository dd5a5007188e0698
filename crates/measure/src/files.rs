//! Whole files: one loop that starts each call when its schedule says, and retries it.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use asrmark_engines::{Audio, Ends, Failure};
use asrmark_journal::{Attempt, Record};
use futures_util::{StreamExt, TryStreamExt, stream};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Exp1};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use crate::attempt::TimedTry;
use crate::caller::connect_within;
use crate::context::back_off;
use crate::hosted::keep_or_delete;
use crate::sending::Sending;
use crate::{Caller, Clip, Result, Stop, joined, lock};

/// A server that asks for a longer pause has run out of quota, and is better resumed later.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(600);
/// Recordings read back ahead of their calls under load.
const READ_AHEAD: usize = 4;
const ENCODED_AT_ONCE: usize = 64;
/// Refusals that show a server to be dead, even in an open loop with thousands of slots.
const MOST_REFUSALS: u32 = 32;

/// A result that is still wanted.
#[derive(Clone)]
pub struct Job {
    pub clip: Arc<Clip>,
    pub repeat: u32,
    /// How many tries the journal already holds.
    pub tries: u32,
}

/// A job with the audio of its first try.
struct Ready {
    job: Job,
    sending: Sending,
    audio: Arc<Audio>,
}

/// When calls begin.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    /// The most calls in flight.
    pub slots: u32,
    /// Poisson arrivals a second. Without it, a call is due when a slot is free.
    pub rate_per_s: Option<f64>,
    pub seed: u64,
}

impl Schedule {
    pub const ONE_AT_A_TIME: Self = Self { slots: 1, rate_per_s: None, seed: 0 };

    /// When each call is due, whatever became of the earlier ones. The first is due at `start`.
    pub(crate) fn arrivals(self, start: Instant) -> impl Iterator<Item = Instant> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        std::iter::successors(self.rate_per_s.map(|_| start), move |&last| {
            let gap: f64 = Exp1.sample(&mut random);
            Some(last + Duration::from_secs_f64(gap / self.rate_per_s?))
        })
    }
}

impl Caller {
    /// Calls the engine on audio from outside the corpus. A failure here stops nothing: the first
    /// recording will fail the same way, and that is among the results.
    pub async fn warm_up(self: Arc<Self>, clip: Arc<Clip>, calls: u32) -> Result<()> {
        for repeat in 0..calls {
            let job = Job { clip: clip.clone(), repeat, tries: 0 };
            let ended = self.call_now(job, self.next_sending(&clip), Record::Warmup).await?;
            if !matches!(ended, Ended::Answered(_)) {
                break;
            }
        }
        self.engine.settle().await;
        Ok(())
    }

    /// Waits for turns that were given up to leave the engine, by putting a call behind them. An
    /// engine that the load has brought down is stopped, or it would fail the lighter loads too.
    pub async fn drain(self: Arc<Self>, clip: Arc<Clip>) -> Result<()> {
        let sending = self.next_sending(&clip);
        let job = Job { clip, repeat: 0, tries: 0 };
        if let Ended::Failed(failure) = self.call_now(job, sending, Record::Warmup).await?
            && matches!(failure.ends, Ends::Try | Ends::Unreachable)
        {
            self.halt(Stop::Failed(format!("it has not recovered from the load: {failure}")));
        }
        Ok(())
    }

    /// Times each clip once more, one at a time. Returns whether all were answered.
    pub async fn time_again(self: Arc<Self>, clips: Vec<Arc<Clip>>) -> Result<bool> {
        for clip in clips {
            let sending = self.next_sending(&clip);
            let job = Job { clip, repeat: 0, tries: 0 };
            if !matches!(self.call_now(job, sending, Record::Retimed).await?, Ended::Answered(_)) {
                return Ok(false);
            }
            self.note_last_try(None, 1);
        }
        Ok(true)
    }

    /// Sends every job, until the engine is stopped. Returns how many got a transcript.
    pub async fn send(self: Arc<Self>, jobs: Vec<Job>, schedule: Schedule) -> Result<usize> {
        let format = self.engine.file_format();
        // With one call at a time, nothing is read while a call is timed.
        let alone = schedule.slots == 1 && schedule.rate_per_s.is_none();
        let numbered = |job: Job| match self.has_earlier_job(&job) {
            true => (self.last_sending(&job.clip), job),
            false => (self.next_sending(&job.clip), job),
        };
        let jobs = Vec::from_iter(jobs.into_iter().map(numbered));
        if !alone {
            let opus = jobs.iter().filter(|(_, job)| job.clip.is_opus);
            let sendings = Vec::from_iter(opus.map(|(sending, _)| Ok(sending.clone())));
            let sendings = stream::iter(sendings);
            sendings.try_for_each_concurrent(ENCODED_AT_ONCE, Sending::encode_ahead).await?;
        }
        let read = move |(sending, job): (Sending, Job)| async move {
            Ok(Ready { audio: sending.audio(format).await?, sending, job })
        };
        let count = jobs.len();
        let jobs = stream::iter(jobs).map(read).buffered(if alone { 1 } else { READ_AHEAD });
        let mut jobs = pin!(jobs.boxed().peekable());
        jobs.as_mut().peek().await;

        let mut arrivals = schedule.arrivals(Instant::now());
        let mut in_flight = JoinSet::new();
        let mut answered = 0;
        for _ in 0..count {
            let due = arrivals.next();
            if let Some(due) = due {
                self.halted.run_until_cancelled(self.context.clock.sleep_until(due)).await;
            }
            while let Some(ended) = match in_flight.len() < schedule.slots as usize {
                true => in_flight.try_join_next(),
                false => in_flight.join_next().await,
            } {
                answered += usize::from(joined(ended)?);
            }
            // In an open loop, calls start on schedule even if the engine asked for a pause.
            let paused_until = lock(&self.paused_until).take().filter(|_| due.is_none());
            if let Some(until) = paused_until {
                self.halted.run_until_cancelled(sleep_until(until)).await;
            }
            let Some(ready) = jobs.next().await.filter(|_| self.stopped().is_none()) else {
                break;
            };
            let ready: Result<Ready> = ready;
            in_flight.spawn(self.clone().complete(ready?, due, schedule.slots));
        }
        while let Some(ended) = in_flight.join_next().await {
            answered += usize::from(joined(ended)?);
        }
        Ok(answered)
    }

    async fn complete(
        self: Arc<Self>,
        ready: Ready,
        due: Option<Instant>,
        slots: u32,
    ) -> Result<bool> {
        let due = due.unwrap_or_else(Instant::now);
        let ended = self.call_with_retries(ready, due, Record::Attempt).await?;
        match &ended {
            Ended::Answered(_) => self.note_last_try(None, slots),
            Ended::Failed(failure) => self.note_last_try(Some(failure), slots.min(MOST_REFUSALS)),
            Ended::Skipped => {}
        }
        Ok(matches!(ended, Ended::Answered(_)))
    }

    /// One call that follows no schedule, journaled as `record`.
    pub(crate) async fn call_now(
        &self,
        job: Job,
        sending: Sending,
        record: fn(Box<Attempt>) -> Record,
    ) -> Result<Ended> {
        let audio = sending.audio(self.engine.file_format()).await?;
        self.call_with_retries(Ready { job, sending, audio }, Instant::now(), record).await
    }

    /// Tries until there is an answer or no retry is left, and journals each try.
    async fn call_with_retries(
        &self,
        Ready { job, mut sending, mut audio }: Ready,
        mut due: Instant,
        record: fn(Box<Attempt>) -> Record,
    ) -> Result<Ended> {
        let limit = self.context.policy.file_limit(job.clip.duration_s());
        let (mut retry, mut hosted) = (0, self.earlier_job(&job));
        loop {
            let (paying, is_paid) = (Instant::now(), hosted.is_some());
            if !is_paid && !self.pay_for(&job.clip).await? {
                return Ok(Ended::Skipped);
            }
            hosted = hosted.or_else(|| self.new_job(&job.clip.id, job.repeat));
            // Writing the charge is no part of any time.
            let charged = is_paid || self.price().is_some();
            if charged {
                due += paying.elapsed();
            }
            let request =
                connect_within(limit, self.engine.prepare(&audio, job.clip.language)).await;
            let has_left = request.is_ok();
            let tried = match request {
                Ok(request) => {
                    self.announce(&sending);
                    self.call(request.for_job(hosted.as_ref()), due, limit).await
                }
                Err(failure) => TimedTry::unsent(failure, due),
            };
            let payload = audio.payload(self.engine.file_format());
            let sent = (payload.format, payload.sha256.as_str());
            let failure = tried.result.as_ref().err().cloned();
            let mut attempt = Attempt {
                repeat: job.repeat,
                try_number: job.tries + retry,
                charged,
                ..tried.into_attempt(self.engine.name(), &job.clip, sent, &self.context.clock)
            };
            sending.describe(&mut attempt, Some(audio.clone())).await;
            let text = attempt.text.clone().unwrap_or_default();
            self.context.log.write(record(Box::new(attempt))).await?;

            // An earlier start's job that has expired is begun anew, even where no retry is allowed.
            let was_lost =
                is_paid && retry == 0 && hosted.as_ref().is_some_and(|it| it.has_failed());
            let wait = failure.as_ref().and_then(|failure| match failure.ends {
                Ends::Try if was_lost => Some(Duration::ZERO),
                _ => self.wait_before(retry, failure),
            });
            hosted = keep_or_delete(hosted, wait.is_some()).await;
            let Some(failure) = failure else { return Ok(Ended::Answered(text)) };
            self.engine.recover().await;
            let Some(wait) = wait else {
                if let Some(pause) = failure.retry_after.filter(|_| self.stopped().is_none()) {
                    *lock(&self.paused_until) = Some(Instant::now() + pause);
                }
                return Ok(Ended::Failed(failure));
            };
            let go_on = self.halted.run_until_cancelled(sleep(wait)).await.is_some();
            hosted = keep_or_delete(hosted, go_on).await;
            // A hosted job that is kept is only waited for again.
            if hosted.is_none() && (has_left || is_paid) {
                sending = sending.after(self);
                audio = sending.audio(self.engine.file_format()).await?;
            }
            (retry, due) = (retry + 1, Instant::now());
        }
    }

    /// The wait before retry number `retry`, from 0, if there is to be one.
    fn wait_before(&self, retry: u32, failure: &Failure) -> Option<Duration> {
        if let Some(wait) = failure.retry_after.filter(|&wait| wait > LONGEST_RETRY_AFTER) {
            let minutes = wait.as_secs() / 60;
            self.halt(Stop::Failed(format!("it asks for a pause of {minutes} minutes: {failure}")));
            return None;
        }
        let may_succeed = matches!(failure.ends, Ends::Try | Ends::Unreachable);
        let wait = failure.retry_after.unwrap_or_default().max(back_off(retry));
        (may_succeed && retry < self.context.policy.retries).then_some(wait)
    }
}

pub(crate) enum Ended {
    /// With this text.
    Answered(String),
    Failed(Failure),
    /// The engine was stopped first.
    Skipped,
}
