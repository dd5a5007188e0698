//! The run's monotonic clock, and sleeping to the microsecond.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::thread;
use std::time::Duration;

use tokio::time::Instant;

use crate::lock;

/// Live turns begin on a multiple of this, so that many calls' chunks share one wake-up.
const STEP_NS: u64 = 1_000_000;

/// Tokio's timer rounds up to whole milliseconds twice, and that lateness would be charged to
/// the engine. A thread of our own keeps the schedule instead.
pub(crate) struct Clock {
    origin: Instant,
    alarm: Option<Arc<Alarm>>,
}

#[derive(Default)]
struct Alarm {
    sleepers: Mutex<Sleepers>,
    changed: Condvar,
}

#[derive(Default)]
struct Sleepers {
    by_due: BTreeMap<Instant, Vec<Waker>>,
    is_stopped: bool,
}

impl Clock {
    pub fn start() -> Self {
        let alarm = Arc::new(Alarm::default());
        let shared = alarm.clone();
        thread::spawn(move || shared.wake_on_time());
        Self { origin: Instant::now(), alarm: Some(alarm) }
    }

    /// Follows Tokio's time, which a test can pause.
    #[cfg(test)]
    pub fn simulated() -> Self {
        Self { origin: Instant::now(), alarm: None }
    }

    pub fn ns(&self, instant: Instant) -> u64 {
        (instant - self.origin).as_nanos() as u64
    }

    /// The first step that is not before `instant`.
    pub fn next_step(&self, instant: Instant) -> Instant {
        self.origin + Duration::from_nanos(self.ns(instant).next_multiple_of(STEP_NS))
    }

    /// The future must stay in one task.
    pub async fn sleep_until(&self, due: Instant) {
        let Some(alarm) = &self.alarm else {
            if Instant::now() < due {
                Box::pin(tokio::time::sleep_until(due)).await;
            }
            return;
        };
        let mut is_set = false;
        poll_fn(|context| {
            if Instant::now() >= due {
                return Poll::Ready(());
            }
            if !std::mem::replace(&mut is_set, true) {
                alarm.set(due, context.waker().clone());
            }
            Poll::Pending
        })
        .await;
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        if let Some(alarm) = &self.alarm {
            lock(&alarm.sleepers).is_stopped = true;
            alarm.changed.notify_one();
        }
    }
}

impl Alarm {
    fn set(&self, due: Instant, waker: Waker) {
        let mut sleepers = lock(&self.sleepers);
        let is_first = sleepers.by_due.first_key_value().is_none_or(|(&first, _)| due < first);
        sleepers.by_due.entry(due).or_default().push(waker);
        drop(sleepers);
        if is_first {
            self.changed.notify_one();
        }
    }

    fn wake_on_time(&self) {
        let _punctual = asrmark_os::PunctualThread::begin();
        let mut sleepers = lock(&self.sleepers);
        while !sleepers.is_stopped {
            let first = sleepers.by_due.first_key_value();
            let wait = first.map_or(Duration::MAX, |(&due, _)| due - Instant::now());
            sleepers = if wait.is_zero() {
                let due = sleepers.by_due.pop_first();
                drop(sleepers);
                due.into_iter().flat_map(|(_, wakers)| wakers).for_each(Waker::wake);
                lock(&self.sleepers)
            } else {
                self.changed.wait_timeout(sleepers, wait).unwrap_or_else(PoisonError::into_inner).0
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn no_sleeper_wakes_early_or_is_forgotten() {
        let clock = Clock::start();
        let sleepers = [30, 0, 10, 10, 20].map(|ms| {
            let (clock, due) = (&clock, clock.origin + Duration::from_millis(ms));
            async move {
                clock.sleep_until(due).await;
                Instant::now() >= due
            }
        });
        assert_eq!(futures_util::future::join_all(sleepers).await, [true; 5]);
    }
}
