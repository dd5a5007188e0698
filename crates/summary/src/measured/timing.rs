//! Times, throughput and cost of an engine's calls.

use asrmark_journal::{Boundary, Conditions};

use super::other_work::is_disturbed;
use super::{Call, EngineLog};
use crate::speed::{Seconds, Speed, Timed};
use crate::spread::ms_between;
use crate::*;

impl Call {
    /// `None` where the engine gave no figure, or one that cannot be a duration, and for a job that
    /// an earlier try began.
    pub fn time_ms(&self, boundary: Boundary) -> Option<f64> {
        if self.reported.resumed_job {
            return None;
        }
        let clock = self.clock;
        let ms = match boundary {
            Boundary::Decode => self.reported.decode_ms?,
            Boundary::Request => ms_between(clock.sent_ns, clock.received_ns),
            Boundary::EndToEnd => {
                (clock.prepare_ns as f64 + clock.encode_ns as f64) / 1e6
                    + ms_between(clock.due_ns, clock.done_ns)
            }
        };
        Seconds::new(ms / 1e3).map(|_| ms)
    }
}

impl Times {
    /// Needs a time for every call, since the times of some would not compare with another's.
    pub(crate) fn of(calls: &[&Call], boundary: Boundary, recordings: usize) -> Option<Self> {
        let calls = timed(calls);
        let recordings = recordings.min(calls.len());
        let times: Vec<f64> =
            calls.iter().map(|call| call.time_ms(boundary)).collect::<Option<_>>()?;
        let timed = |(call, ms): (&&Call, &f64)| {
            Some(Timed { audio: Seconds::new(call.audio_s)?, processing: Seconds::new(ms / 1e3)? })
        };
        let files: Vec<_> = calls.iter().zip(&times).filter_map(timed).collect();
        Some(Self { speed: Speed::of(&files)?, spread: Spread::of(times, recordings)? })
    }
}

/// Without resumed jobs, which say nothing of the engine's speed.
fn timed<'a>(calls: &[&'a Call]) -> Vec<&'a Call> {
    calls.iter().copied().filter(|call| !call.reported.resumed_job).collect()
}

pub fn timing(firsts: &[&Call]) -> Timing {
    let at = |boundary| Times::of(firsts, boundary, firsts.len());
    Timing {
        request: at(Boundary::Request),
        decode: at(Boundary::Decode),
        end_to_end: at(Boundary::EndToEnd),
        disturbed: is_disturbed(firsts.iter().copied()),
    }
}

pub fn parts(firsts: &[&Call]) -> Option<TimeParts> {
    let firsts = timed(firsts);
    let mean = |figure: &dyn Fn(&Call) -> Option<f64>| {
        let sum: Option<f64> = firsts.iter().map(|call| figure(call)).sum();
        Some(sum? / firsts.len() as f64).filter(|mean| mean.is_finite() && *mean >= 0.0)
    };
    let request_ms = mean(&|call| call.time_ms(Boundary::Request))?;
    let engine_queue_ms = mean(&|call| call.reported.queue_ms);
    let engine_prepare_ms = mean(&|call| call.reported.prepare_ms);
    let decode_ms = mean(&|call| call.time_ms(Boundary::Decode));
    let accounted_ms = decode_ms
        .map(|decode| decode + engine_queue_ms.unwrap_or(0.0) + engine_prepare_ms.unwrap_or(0.0));
    Some(TimeParts {
        prepare_ms: mean(&|call| Some(call.clock.prepare_ns as f64 / 1e6))?,
        encode_ms: mean(&|call| Some(call.clock.encode_ns as f64 / 1e6))?,
        client_ms: mean(&|call| Some(ms_between(call.clock.due_ns, call.clock.done_ns)))?
            - request_ms,
        request_ms,
        engine_queue_ms,
        engine_prepare_ms,
        decode_ms,
        remainder_ms: accounted_ms.map(|ms| request_ms - ms).filter(|rest| *rest >= 0.0),
        poll_wait_ms: mean(&|call| call.reported.poll_wait_ms),
        cpu_ms: mean(&|call| call.reported.cpu_ms),
        peak_memory_bytes: firsts.iter().filter_map(|call| call.reported.peak_memory_bytes).max(),
    })
}

pub fn cold(log: &EngineLog) -> Cold {
    let first = log.calls.iter().find(|call| call.result.is_ok());
    // A paced turn lasts as long as its audio, which says nothing of a cold start.
    let whole_file = first.filter(|call| call.turn.is_none() && !call.is_retimed);
    Cold {
        load_ms: log.record.model.as_ref().and_then(|model| model.load_ms),
        first_ms: whole_file.and_then(|call| call.time_ms(Boundary::Request)),
    }
}

/// Each success after a recording's first, and whether its text is another.
pub fn repeated<'a>(
    log: &'a EngineLog,
    firsts: &[Option<&Call>],
) -> impl Iterator<Item = (usize, &'a Call, bool)> {
    log.attempts(false).filter(|(_, call)| call.result.is_ok()).filter_map(|(recording, call)| {
        let first = firsts[recording].filter(|first| !std::ptr::eq(*first, call))?;
        Some((recording, call, first.text() != call.text()))
    })
}

pub fn repeats(log: &EngineLog, firsts: &[Option<&Call>], boundary: Boundary) -> Option<Repeats> {
    let (mut calls, mut text_changed) = (Vec::new(), 0);
    let mut repeated = vec![false; firsts.len()];
    for (recording, call, is_changed) in self::repeated(log, firsts) {
        calls.push(call);
        repeated[recording] = true;
        text_changed += usize::from(is_changed);
    }
    let recordings = repeated.into_iter().filter(|&repeated| repeated).count();
    let timing = Times::of(&calls, boundary, recordings);
    let disturbed = is_disturbed(calls.iter().copied());
    (!calls.is_empty()).then_some(Repeats { calls: calls.len(), text_changed, timing, disturbed })
}

/// A closed loop is busy only while a call is out, since engines run one by one. In an open loop
/// the gaps between arrivals belong to the load.
pub fn throughput(log: &EngineLog, conditions: &Conditions) -> Option<Throughput> {
    let calls = log.attempts(false).map(|(_, call)| call).filter(|it| !it.reported.resumed_job);
    let mut spans: Vec<_> =
        calls.clone().map(|call| (call.start, call.clock.due_ns, call.clock.done_ns)).collect();
    spans.sort_unstable();
    let mut busy_ms = 0.0;
    for spans in spans.chunk_by(|a, b| a.0 == b.0) {
        let mut counted_until = spans[0].1;
        for &(_, due, done) in spans {
            if conditions.rate_per_s.is_none() {
                counted_until = counted_until.max(due);
            }
            busy_ms += ms_between(counted_until, done);
            counted_until = counted_until.max(done);
        }
    }
    let busy_s = Seconds::new(busy_ms / 1e3)?.get();
    let answered = calls.filter(|call| call.result.is_ok());
    Some(Throughput {
        concurrency: conditions.concurrency,
        requests_per_s: answered.clone().count() as f64 / busy_s,
        audio_s_per_s: answered.fold(0.0, |sum, call| sum + call.audio_s) / busy_s,
    })
}

pub fn cost(log: &EngineLog) -> Option<Cost> {
    let price = log.record.price_per_hour?;
    Some(Cost { run: asrmark_journal::cost(log.sent_s, price), per_1000_hours: price * 1000.0 })
}
