use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use asrmark_engines::{
    Answer, Audio, BlockingEngine, Call, Cancel, Ends, Failure, FileEngine, Payload, Raw,
};
use async_trait::async_trait;
use tokio::time::{Instant, sleep};

use super::*;
use crate::{Job, Schedule, Stop};

/// Given the number of a call, how long it takes and what comes of it.
type Script = fn(usize) -> (u64, Result<Answer, Failure>);

struct Scripted(Script, AtomicUsize);
struct ScriptedCall(u64, Result<Answer, Failure>);

#[async_trait]
impl FileEngine for Scripted {
    async fn prepare(
        &self,
        _: &Audio,
        _: &Payload,
        _: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        let (takes_ms, result) = self.0(self.1.fetch_add(1, Ordering::Relaxed));
        Ok(Box::new(ScriptedCall(takes_ms, result)))
    }
}

#[async_trait]
impl Call for ScriptedCall {
    async fn call(&mut self) -> Result<Instant, Failure> {
        sleep(ms(self.0)).await;
        Ok(Instant::now())
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        self.1.clone()
    }
}

fn scripted(script: Script) -> Engine {
    Engine::from_files(&spec(), Scripted(script, AtomicUsize::new(0)))
}

async fn send(engine: Engine, policy: CallPolicy, recordings: usize, schedule: Schedule) -> Rig {
    let rig = Rig::new(&engine, policy);
    let jobs = rig.clips(recordings, 1000).map(|clip| Job { clip, repeat: 0, tries: 0 }).collect();
    rig.caller.clone().send(jobs, schedule).await.unwrap();
    rig
}

async fn send_one_by_one(script: Script, retries: u32, recordings: usize) -> Rig {
    let policy = CallPolicy { retries, ..CallPolicy::default() };
    send(scripted(script), policy, recordings, Schedule::ONE_AT_A_TIME).await
}

fn said() -> Result<Answer, Failure> {
    Ok(Answer::text("yes"))
}

fn failed(ends: Ends) -> Result<Answer, Failure> {
    Err(Failure::new(ends, "no"))
}

/// Each attempt's milliseconds at the request boundary, and from when it was due.
fn times(rig: &Rig) -> Vec<(u64, u64)> {
    let clocks = rig.attempts().into_iter().map(|attempt| attempt.clock);
    clocks
        .map(|c| (ms_between(c.sent_ns, c.received_ns), ms_between(c.due_ns, c.done_ns)))
        .collect()
}

#[tokio::test(start_paused = true)]
async fn a_wait_for_a_slot_shows_from_when_due_and_not_in_the_request() {
    let at_once = Schedule { slots: 1, rate_per_s: Some(1e18), seed: 0 };
    let rig = send(scripted(|_| (1000, said())), CallPolicy::default(), 3, at_once).await;
    assert_eq!(times(&rig), [(1000, 1000), (1000, 2000), (1000, 3000)]);
}

#[tokio::test(start_paused = true)]
async fn a_closed_loop_keeps_its_slots_full_and_no_fuller() {
    let three = Schedule { slots: 3, ..Schedule::ONE_AT_A_TIME };
    let rig = send(scripted(|_| (1000, said())), CallPolicy::default(), 10, three).await;
    let clocks: Vec<_> = rig.attempts().into_iter().map(|attempt| attempt.clock).collect();
    let in_flight = |at| clocks.iter().filter(|c| (c.sent_ns..c.received_ns).contains(&at)).count();
    assert_eq!(clocks.iter().map(|clock| in_flight(clock.sent_ns)).max(), Some(3));
    assert_eq!(times(&rig), [(1000, 1000); 10]);
}

#[test]
fn arrivals_are_poisson_and_follow_their_seed() {
    let start = Instant::now();
    let gaps_s = |seed| {
        let schedule = Schedule { slots: 1, rate_per_s: Some(20.0), seed };
        let arrivals: Vec<_> = schedule.arrivals(start).take(10_001).collect();
        Vec::from_iter(arrivals.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()))
    };
    let gaps = gaps_s(7);
    assert!(gaps == gaps_s(7) && gaps != gaps_s(8));
    assert!((gaps.iter().sum::<f64>() / 1e4 - 0.05).abs() < 0.002);
    let over_the_mean = gaps.iter().filter(|&&gap| gap > 0.05).count() as f64 / 1e4;
    assert!((over_the_mean - (-1.0_f64).exp()).abs() < 0.02);
}

#[tokio::test(start_paused = true)]
async fn retries_back_off_honour_retry_after_and_time_no_wait() {
    let script: Script = |call| match call {
        0 => (10, Err(Failure { retry_after: Some(ms(7000)), ..Failure::new(Ends::Try, "busy") })),
        1 | 2 => (10, failed(Ends::Try)),
        _ => (10, said()),
    };
    let rig = send_one_by_one(script, 3, 1).await;
    let attempts = rig.attempts();
    let tries: Vec<_> = attempts.iter().map(|each| (each.try_number, each.ok)).collect();
    assert_eq!(tries, [(0, false), (1, false), (2, false), (3, true)]);
    let waits =
        attempts.windows(2).map(|two| ms_between(two[0].clock.done_ns, two[1].clock.sent_ns));
    assert_eq!(Vec::from_iter(waits), [7000, 1000, 2000]);
    assert_eq!(times(&rig), [(10, 10); 4]);
}

#[tokio::test(start_paused = true)]
async fn retry_after_at_a_last_try_holds_back_the_next_recording() {
    let script: Script = |call| match call {
        0 => (10, Err(Failure { retry_after: Some(ms(7000)), ..Failure::new(Ends::Try, "busy") })),
        _ => (10, said()),
    };
    let rig = send_one_by_one(script, 0, 3).await;
    let sent_ms = rig.attempts().into_iter().map(|each| each.clock.sent_ns / 1_000_000);
    assert_eq!(Vec::from_iter(sent_ms), [0, 7010, 7020]);
    assert_eq!(times(&rig), [(10, 10); 3]);
}

#[tokio::test(start_paused = true)]
async fn a_failure_ends_only_what_it_says() {
    let answered: Script = |_| (0, Err(Failure::new(Ends::Try, "500").with_raw(Raw::body("oops"))));
    let scripts: [(Script, usize, bool); 5] = [
        (|_| (0, failed(Ends::Engine)), 1, true),
        (|_| (0, failed(Ends::Unreachable)), 3, true),
        (|_| (u64::from(u32::MAX), said()), 6 * 3, true),
        (|_| (0, failed(Ends::Recording)), 20, false),
        (answered, 20 * 3, false),
    ];
    for (script, attempts, stopped) in scripts {
        let rig = send_one_by_one(script, 2, 20).await;
        assert_eq!((rig.attempts().len(), rig.caller.stopped().is_some()), (attempts, stopped));
    }
}

#[tokio::test(start_paused = true)]
async fn a_dead_server_behind_a_gateway_is_given_up_but_a_failing_one_is_not() {
    fn answered(status: i32) -> (u64, Result<Answer, Failure>) {
        let raw = Some(Box::new(Raw { status: Some(status), ..Raw::default() }));
        (1, Err(Failure { raw, ..Failure::new(Ends::Try, "no") }))
    }
    assert_eq!(times(&send_one_by_one(|_| answered(502), 0, 20).await).len(), 6);
    assert_eq!(times(&send_one_by_one(|_| answered(500), 0, 20).await).len(), 20);
}

#[tokio::test(start_paused = true)]
async fn the_time_limit_grows_with_the_recording() {
    let rig = Rig::new(&scripted(|_| (100_000, said())), CallPolicy::default());
    let clips = rig.clips(1, 1000).chain(rig.clips(1, 5000));
    let jobs = clips.map(|clip| Job { clip, repeat: 0, tries: 0 }).collect();
    rig.caller.clone().send(jobs, Schedule::ONE_AT_A_TIME).await.unwrap();
    assert_eq!(Vec::from_iter(rig.attempts().iter().map(|each| each.ok)), [false, true]);
}

#[tokio::test(start_paused = true)]
async fn an_answer_from_another_model_is_no_result() {
    let script: Script = |call| {
        let model =
            asrmark_types::Model { version: Some((call / 2).to_string()), ..Default::default() };
        (0, Ok(Answer { model: Some(model), ..Answer::text("yes") }))
    };
    let rig = send_one_by_one(script, 2, 9).await;
    assert_eq!(Vec::from_iter(rig.attempts().iter().map(|each| each.ok)), [true, true, false]);
    assert!(matches!(rig.caller.stopped(), Some(Stop::OtherModel { .. })));
}

#[tokio::test(start_paused = true)]
async fn retries_cannot_overdraw_the_funds() {
    let mut spec = spec();
    spec.options.push(("price_per_hour".into(), "3600".into()));
    let engine =
        Engine::from_files(&spec, Scripted(|_| (0, failed(Ends::Try)), AtomicUsize::new(0)));
    let policy = CallPolicy { retries: 9, funds: Some(4.0), ..CallPolicy::default() };
    let rig = send(engine, policy, 2, Schedule::ONE_AT_A_TIME).await;
    assert_eq!((rig.attempts().len(), rig.caller.stopped()), (4, Some(&Stop::OutOfFunds)));
}

#[tokio::test]
async fn a_blocking_engine_that_timed_out_has_stopped_before_anything_else_is_timed() {
    struct Stubborn(Arc<AtomicBool>);

    impl BlockingEngine for Stubborn {
        fn transcribe(
            &mut self,
            _: &Pcm,
            _: Option<&str>,
            cancel: &Cancel,
        ) -> Result<Answer, Failure> {
            self.0.store(true, Ordering::SeqCst);
            while !cancel.is_set() {
                std::thread::sleep(ms(1));
            }
            std::thread::sleep(ms(200));
            self.0.store(false, Ordering::SeqCst);
            said()
        }
    }

    let busy = Arc::new(AtomicBool::new(false));
    let engine = Engine::blocking(&spec(), Stubborn(busy.clone()));
    let policy = CallPolicy { timeout: Some(ms(50)), ..CallPolicy::default() };
    let rig = send(engine, policy, 1, Schedule::ONE_AT_A_TIME).await;
    assert!(!busy.load(Ordering::SeqCst));
    assert!(rig.attempts()[0].error.as_ref().unwrap().contains("timed out after 0.05 s"));
}
