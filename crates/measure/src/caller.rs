//! Makes one engine's calls in a run, and decides when to stop calling it.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use asrmark_engines::{Answer, Ends, Engine, Failure, Request};
use asrmark_journal::{Charge, Record};
use asrmark_types::Model;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use crate::attempt::TimedTry;
use crate::other_work::Watch;
use crate::{Clip, Result, RunContext, cost, lock};

/// An engine is dead after this many recordings in a row, beyond those in flight, with no answer.
const UNANSWERED_RECORDINGS: u32 = 5;

/// Why an engine was called no more.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Stop {
    #[error("{0}")]
    Failed(String),
    #[error("its model is now {now}, and its earlier results came from {before}")]
    OtherModel { now: String, before: String },
    #[error("the next call would pass --max-cost")]
    OutOfFunds,
}

/// Calls one engine, with whole files or live, and journals every try.
pub struct Caller {
    pub(crate) context: Arc<RunContext>,
    pub(crate) engine: Engine,
    pub(crate) halted: CancellationToken,
    /// The end of a pause that the engine asked for at a recording's last try.
    pub(crate) paused_until: Mutex<Option<Instant>>,
    pub(crate) watch: Mutex<Option<Watch>>,
    stop: OnceLock<Stop>,
    /// All that is known of the model, from earlier results too.
    model: Mutex<Model>,
    unanswered_streak: AtomicU32,
    finished: AtomicU64,
}

impl Caller {
    pub fn new(context: &Arc<RunContext>, engine: &Engine, model: Model) -> Arc<Self> {
        Arc::new(Self {
            context: context.clone(),
            engine: engine.clone(),
            halted: CancellationToken::new(),
            paused_until: Mutex::new(None),
            watch: Mutex::new(None),
            stop: OnceLock::new(),
            model: Mutex::new(model),
            unanswered_streak: AtomicU32::new(0),
            finished: AtomicU64::new(0),
        })
    }

    /// A second caller of the same engine, whose failures do not stop this one.
    pub fn aside(&self) -> Arc<Self> {
        Self::new(&self.context, &self.engine, lock(&self.model).clone())
    }

    pub fn stopped(&self) -> Option<&Stop> {
        self.stop.get()
    }

    /// How many recordings have had their last try.
    pub fn finished(&self) -> u64 {
        self.finished.load(Ordering::Relaxed)
    }

    /// Loads a model that lives in this process. A failure stops the engine.
    pub async fn open(self: Arc<Self>) {
        if let Err(failure) = self.engine.open().await {
            self.halt(Stop::Failed(failure.message));
        }
    }

    /// Frees the machine for the next engine, and puts this one's results on disk.
    pub async fn leave(self: Arc<Self>) -> Result<()> {
        drop(lock(&self.watch).take());
        self.engine.settle().await;
        self.engine.close().await;
        self.context.log.sync().await
    }

    pub(crate) fn halt(&self, stop: Stop) {
        let _ = self.stop.set(stop);
        self.halted.cancel();
    }

    /// The price of an engine that is not free.
    pub(crate) fn price(&self) -> Option<f64> {
        self.engine.spec().price_per_hour().filter(|&price| price > 0.0)
    }

    /// Journals the cost of `clip` before it is sent, so that a killed run cannot lose it. `false`
    /// if the engine is stopped or the funds are spent.
    pub(crate) async fn pay_for(&self, clip: &Clip) -> Result<bool> {
        let running = self.stopped().is_none();
        let Some(price) = self.price().filter(|_| running) else { return Ok(running) };
        if !self.context.spend(cost(clip.duration_s(), price)) {
            self.halt(Stop::OutOfFunds);
            return Ok(false);
        }
        let charge = Charge { engine: self.engine.name().to_owned(), audio_s: clip.duration_s() };
        self.context.log.write(Record::Charge(charge)).await.map(|()| true)
    }

    /// As [`Self::pay_for`], and sets aside the cost of the most line noise that may follow.
    pub(crate) async fn pay_for_turn(&self, clip: &Clip) -> Result<bool> {
        if let Some((longest, price)) = self.context.policy.longest_noise().zip(self.price())
            && self.stopped().is_none()
            && !self.context.spend(cost(longest.as_secs_f64(), price))
        {
            self.halt(Stop::OutOfFunds);
        }
        self.pay_for(clip).await
    }

    /// Journals the cost of the line noise that was `sent`, and frees the rest of what was set aside.
    pub(crate) async fn pay_for_noise(&self, sent: Duration) -> Result<()> {
        let Some((longest, price)) = self.context.policy.longest_noise().zip(self.price()) else {
            return Ok(());
        };
        self.context.refund(cost((longest - sent).as_secs_f64(), price));
        let charge = Charge { engine: self.engine.name().to_owned(), audio_s: sent.as_secs_f64() };
        self.context.log.write(Record::Charge(charge)).await
    }

    /// The timed call. One that runs out of time has really stopped when this returns.
    pub(crate) async fn call(
        &self,
        mut request: Request,
        due: Instant,
        limit: Duration,
    ) -> TimedTry {
        let sent = Instant::now();
        let (result, received) = match timeout(limit, request.call()).await {
            Ok(Ok(received)) => {
                (request.parse().and_then(|answer| self.check_model(answer)), received)
            }
            Ok(Err(failure)) => (Err(failure), Instant::now()),
            Err(_) => {
                let (given_up, raw) = (Instant::now(), request.abandon().map(Box::new));
                self.engine.settle().await;
                (Err(Failure { raw, ..timed_out(limit) }), given_up)
            }
        };
        TimedTry { result, due, sent, received }
    }

    /// One name is never pooled across models, so an answer from another is a failure.
    fn check_model(&self, answer: Answer) -> Result<Answer, Failure> {
        let Some(now) = answer.model.clone() else { return Ok(answer) };
        let mut known = lock(&self.model);
        if !now.conflicts_with(&known) {
            known.fill_from(now);
            return Ok(answer);
        }
        let stop = Stop::OtherModel { now: now.to_string(), before: known.to_string() };
        let failure = Failure::new(Ends::Engine, stop.to_string());
        self.halt(stop);
        Err(Failure { raw: answer.raw.map(Box::new), ..failure })
    }

    /// Stops an engine that seems dead, given that up to `in_flight` calls run at once.
    pub(crate) fn note_last_try(&self, failure: Option<&Failure>, in_flight: u32) {
        self.finished.fetch_add(1, Ordering::Relaxed);
        let Some(failure) =
            failure.filter(|failure| failure.ends == Ends::Engine || is_unanswered(failure))
        else {
            return self.unanswered_streak.store(0, Ordering::Relaxed);
        };
        let streak = self.unanswered_streak.fetch_add(1, Ordering::Relaxed) + 1;
        // Under load a refusal may mean full rather than dead, until every call meets one.
        let dead = failure.ends == Ends::Unreachable && streak >= in_flight;
        if dead || failure.ends == Ends::Engine {
            self.halt(Stop::Failed(failure.message.clone()));
        } else if streak >= in_flight.saturating_add(UNANSWERED_RECORDINGS) {
            self.halt(Stop::Failed(format!("{streak} recordings in a row failed: {failure}")));
        }
    }
}

/// No answer came, or only a gateway's report that it got none.
fn is_unanswered(failure: &Failure) -> bool {
    let unanswered = failure.raw.as_ref().is_none_or(|raw| matches!(raw.status, Some(502 | 504)));
    unanswered && failure.ends != Ends::Recording
}

pub(crate) fn timed_out(limit: Duration) -> Failure {
    let seconds = (limit.as_secs_f64() * 1e3).round() / 1e3;
    Failure::new(Ends::Try, format!("timed out after {seconds} s; --timeout sets the limit"))
}

/// Gives connecting a time limit too.
pub(crate) async fn connect_within<T>(
    limit: Duration,
    connecting: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    timeout(limit, connecting).await.unwrap_or_else(|_| Err(timed_out(limit)))
}
