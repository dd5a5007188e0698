//! The run's monotonic clock, and sleeping to the microsecond.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::Instant;

/// Sleepers due this close together are woken as one batch, which bounds the thread's CPU use.
const BATCH: Duration = Duration::from_micros(400);

type Sleeper = (std::time::Instant, oneshot::Sender<()>);

/// Tokio's timer rounds up to whole milliseconds twice, and that lateness would be charged to
/// the engine. A thread of our own keeps the schedule instead.
#[derive(Clone)]
pub(crate) struct Clock {
    origin: Instant,
    alarm: Option<mpsc::Sender<Sleeper>>,
}

impl Clock {
    pub fn start() -> Self {
        let (alarm, sleepers) = mpsc::channel();
        thread::spawn(move || wake_on_time(&sleepers));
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

    pub async fn sleep_until(&self, due: Instant) {
        match &self.alarm {
            _ if Instant::now() >= due => {}
            None => tokio::time::sleep_until(due).await,
            Some(alarm) => {
                let (wake, woken) = oneshot::channel();
                alarm.send((due.into_std(), wake)).expect("the alarm lives as long as the clock");
                let _ = woken.await;
            }
        }
    }
}

fn wake_on_time(arrivals: &mpsc::Receiver<Sleeper>) {
    let mut sleepers = BTreeMap::<_, Vec<oneshot::Sender<()>>>::new();
    loop {
        let first = sleepers.first_key_value().map(|(&due, _)| due);
        let wait = first.map_or(Duration::MAX, |due| due - std::time::Instant::now());
        let arrived = match arrivals.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            arrived => arrived.ok(),
        };
        for (due, wake) in arrived.into_iter().chain(arrivals.try_iter()) {
            sleepers.entry(due).or_default().push(wake);
        }
        let now = std::time::Instant::now();
        while let Some(entry) = sleepers.first_entry().filter(|entry| *entry.key() <= now) {
            for wake in entry.remove() {
                let _ = wake.send(());
            }
        }
        thread::sleep(BATCH);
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
