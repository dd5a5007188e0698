//! Which calls other work on the machine disturbed, and which times stand in their place.

use std::time::Duration;

use asrmark_journal::{MOST_LOST, OtherWork};
use asrmark_types::message::count;

use super::{Call, EngineLog, Measured};
use crate::{Engine, Note};

/// Times are marked if the disturbed calls are more than this share of them, by number or by time.
const MOST_DISTURBED: f64 = 0.05;

/// An engine's disturbed results, for which no undisturbed time is known.
#[derive(Debug, Clone, Default)]
pub struct Disturbed {
    /// The ids of their recordings.
    pub recordings: Vec<String>,
    /// How long they took.
    pub time: Duration,
    /// The most cores that other work kept busy meanwhile.
    pub other_cores: f64,
}

impl Call {
    fn request_ns(&self) -> u64 {
        self.clock.received_ns.saturating_sub(self.clock.sent_ns)
    }

    /// The spans that overlap it, each with the nanoseconds that it does.
    fn during<'a>(
        &self,
        spans: &'a [(usize, OtherWork)],
    ) -> impl Iterator<Item = (&'a OtherWork, u64)> {
        let (start, from, until) = (self.start, self.clock.sent_ns, self.clock.received_ns);
        let first = spans.partition_point(|(of, span)| (*of, span.until_ns) <= (start, from));
        (spans[first..].iter())
            .take_while(move |(of, span)| *of == start && span.from_ns < until)
            .map(move |(_, it)| (it, it.until_ns.min(until).saturating_sub(it.from_ns.max(from))))
    }
}

impl EngineLog {
    /// Marks the disturbed calls. A recording's first success that is one takes the time of the
    /// first call in its place that is not; its text stays.
    pub(super) fn apply_other_work(&mut self, spans: &[(usize, OtherWork)], recordings: usize) {
        if spans.is_empty() {
            return;
        }
        for call in self.calls.iter_mut().chain(&mut self.retimed) {
            let lost_ns: f64 = call.during(spans).map(|(span, ns)| span.lost * ns as f64).sum();
            let cores = call.during(spans).map(|(span, _)| span.cores).fold(0.0, f64::max);
            call.disturbed_by = (lost_ns > MOST_LOST * call.request_ns() as f64).then_some(cores);
        }
        let mut in_place = vec![None; recordings];
        let undisturbed = |call: &&Call| call.result.is_ok() && call.disturbed_by.is_none();
        for call in self.retimed.iter().rev().filter(undisturbed) {
            in_place[call.recording.expect("no warm-up is timed again")] = Some(call);
        }
        for call in self.calls.iter_mut().filter(|call| call.result.is_ok()) {
            let again = call.recording.and_then(|number| in_place[number].take());
            if let Some(again) = again.filter(|_| call.disturbed_by.is_some()) {
                (call.start, call.clock, call.reported) =
                    (again.start, again.clock, again.reported);
                (call.disturbed_by, call.is_retimed) = (None, true);
            }
        }
    }
}

impl Measured {
    pub(super) fn disturbed(&self, engine: &str) -> Disturbed {
        let log = self.engines.iter().find(|log| log.record.name == engine);
        let firsts = log.map(|log| log.first_successes(self.recordings.len(), false));
        let mut disturbed = Disturbed::default();
        for (recording, call) in self.recordings.iter().zip(firsts.unwrap_or_default()) {
            if let Some((call, cores)) = call.and_then(|call| Some((call, call.disturbed_by?))) {
                disturbed.recordings.push(recording.id.clone());
                disturbed.time += Duration::from_nanos(call.request_ns());
                disturbed.other_cores = disturbed.other_cores.max(cores);
            }
        }
        disturbed
    }
}

/// Whether so many of `calls` are disturbed that their times say little of the engine.
pub(crate) fn is_disturbed<'a>(calls: impl Iterator<Item = &'a Call> + Clone) -> bool {
    let disturbed = calls.clone().filter(|call| call.disturbed_by.is_some());
    let weights: [fn(&Call) -> f64; 2] = [|_| 1.0, |call| call.request_ns() as f64];
    weights.into_iter().any(|weight| {
        let all: f64 = calls.clone().map(weight).sum();
        disturbed.clone().map(weight).sum::<f64>() > MOST_DISTURBED * all
    })
}

/// Without it, times with no mark would pass for undisturbed.
pub(super) fn note_if_unmeasured(measured: &Measured) -> Option<Note> {
    measured.starts.iter().any(|start| start.other_work_unmeasured).then(|| {
Note::public(        "Other work on the machine was not measured, since that needs Linux. If the machine was \
         busy, the engines that ran on it look slower than they are.")
    })
}

/// `one_at_a_time` says that the run sends whole files so, and can time them again.
pub(super) fn notes(log: &EngineLog, engine: &Engine, one_at_a_time: bool) -> Vec<String> {
    let (name, mut notes) = (&engine.name, Vec::new());
    if engine.is_disturbed() {
        let cores = log.calls.iter().filter_map(|call| call.disturbed_by).fold(0.0, f64::max);
        let searched = engine.live.as_ref().is_some_and(|live| live.capacity.is_some());
        notes.push(format!(
            "Other work kept up to {cores:.1} cores busy while {name} was timed, so its times are \
             disturbed{}. No verdict on speed is given. On an idle machine, {}.",
            if searched { ", and its capacity may be higher" } else { "" },
            match one_at_a_time {
                true => "the same command with the same --out times those calls again",
                false => "measure again with another --out",
            }
        ));
    } else if engine.repeats.is_some_and(|repeats| repeats.disturbed) {
        notes.push(format!("Other work on the machine disturbed the times of {name}'s repeats."));
    }
    let retimed = log.calls.iter().filter(|call| call.is_retimed).count();
    notes.extend((retimed > 0).then(|| {
        let calls = count(retimed, "call");
        format!("Other work disturbed {calls} of {name}; each was timed again once it had eased.")
    }));
    notes
}
