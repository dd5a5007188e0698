//! Measures what other work on this machine takes from an engine that runs on it.
//!
//! It reads Linux's `/proc`. Where there is none, nothing is measured, and the report says so.

mod limit;
mod processes;
mod reading;
mod server;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use asrmark_journal::{OtherWork, Record};
use tokio::time::Instant;

pub use self::processes::Bystanders;
pub use self::reading::can_measure_other_work;
use self::reading::{Meter, Reading};
use crate::{Caller, RunContext, lock};

/// CPU time is counted in steps of 10 ms, so a shorter span would say little.
pub const SPAN: Duration = Duration::from_millis(250);
/// Set to anything, it turns the measuring off.
const OFF_SWITCH: &str = "ASRMARK_IGNORE_OTHER_WORK";

/// Journals a span four times a second on a thread of its own, and a last one when dropped.
pub(crate) struct Watch {
    spans: Arc<Mutex<Spans>>,
    stop: mpsc::Sender<()>,
    thread: Option<thread::JoinHandle<()>>,
}

struct Spans {
    context: Arc<RunContext>,
    engine: String,
    meter: Meter,
    /// Calls follow each other with no gap.
    is_kept_busy: bool,
    /// The latest readings, back to one that is a whole span old.
    readings: VecDeque<(Instant, Reading)>,
    latest: Option<OtherWork>,
    /// The number of spans so far, and of those that have lost a share that matters.
    ended: u32,
    mattered: u32,
}

impl Caller {
    /// Measures other work until the engine leaves, if the engine runs on this machine.
    /// `is_kept_busy` says that its calls will follow each other with no gap.
    pub fn watch_other_work(&self, bystanders: &Bystanders, is_kept_busy: bool) {
        if std::env::var_os(OFF_SWITCH).is_some_and(|value| !value.is_empty()) {
            return;
        }
        let Some(meter) = Meter::of(self.engine.spec(), bystanders) else { return };
        let Some(first) = meter.read() else { return };
        let spans = Arc::new(Mutex::new(Spans {
            context: self.context.clone(),
            engine: self.engine.name().to_owned(),
            meter,
            is_kept_busy,
            readings: VecDeque::from([(Instant::now(), first)]),
            latest: None,
            ended: 0,
            mattered: 0,
        }));
        let ((stop, stopped), shared) = (mpsc::channel(), spans.clone());
        let thread = thread::spawn(move || {
            lock(&shared).meter.leave_out_this_thread();
            while stopped.recv_timeout(SPAN) == Err(RecvTimeoutError::Timeout) {
                lock(&shared).end_span();
            }
        });
        *lock(&self.watch) = Some(Watch { spans, stop, thread: Some(thread) });
    }

    /// Ends the current span, and says whether any so far has lost a share that matters. `None` if
    /// other work is not measured.
    pub fn has_met_other_work(&self) -> Option<bool> {
        let spans = lock(&self.watch).as_ref()?.spans.clone();
        let mut spans = lock(&spans);
        spans.end_span();
        Some(spans.mattered > 0)
    }

    /// The last span that has ended.
    pub fn latest_other_work(&self) -> Option<OtherWork> {
        lock(&lock(&self.watch).as_ref()?.spans).latest.clone()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(thread::JoinHandle::join);
        lock(&self.spans).end_span();
    }
}

impl Spans {
    /// A span that is cut short is judged together with the time before it.
    fn end_span(&mut self) {
        let Some(reading) = self.meter.read() else { return };
        let (now, began) = (Instant::now(), self.readings[self.readings.len() - 1].0);
        while self.readings.get(1).is_some_and(|(at, _)| now - *at >= SPAN) {
            self.readings.pop_front();
        }
        let (then, before) = &self.readings[0];
        let wall_s = (now - *then).as_secs_f64();
        let taken = reading.taken_since(before, wall_s);
        let span = OtherWork {
            engine: self.engine.clone(),
            from_ns: self.context.clock.ns(began),
            until_ns: self.context.clock.ns(now),
            lost: taken.share(wall_s, self.is_kept_busy),
            cores: taken.other_s / wall_s.max(SPAN.as_secs_f64()),
        };
        self.readings.push_back((now, reading));
        self.ended += 1;
        // That work may be the engine's own, in another server. Looking is slow, so it is done ever
        // less often.
        let is_due =
            self.ended.is_power_of_two() || span.matters() && (self.mattered + 1).is_power_of_two();
        if is_due
            && self.meter.add_called_servers()
            && let Some(reading) = self.meter.read()
        {
            self.readings = VecDeque::from([(now, reading)]);
            return;
        }
        if span.matters() {
            self.mattered += 1;
            self.context.log.post(Record::OtherWork(span.clone()));
        }
        self.latest = Some(span);
    }
}

/// The numbers among a text's words.
fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split_ascii_whitespace().filter_map(|word| word.parse().ok())
}

/// The rest of the first line that begins with `name`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(name)).map(str::trim)
}
