use std::collections::BTreeSet;
use std::future::pending;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use asrmark_engines::{
    AudioSink, Ends, Event, Failure, Halves, Message, MessageSource, StreamEngine,
};
use asrmark_journal::Turn;
use async_trait::async_trait;
use bytes::Bytes;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::*;
use crate::{Playlist, Stretch, Until};

/// How an engine treats one turn.
#[derive(Clone, Copy, Default)]
struct Manner {
    handshake_ms: u64,
    /// How long it takes to accept each chunk.
    send_ms: u64,
    fault: Option<Fault>,
}

#[derive(Clone, Copy)]
enum Fault {
    NeverFinishes,
    FinishesEarly,
    HangsUp,
    Floods,
}

type Offers = Arc<Mutex<Vec<Instant>>>;

/// Takes its manner from the number of the turn, and notes when each chunk is offered.
struct Scripted(Box<dyn Fn(usize) -> Manner + Send + Sync>, AtomicUsize, Offers);

#[derive(Clone)]
struct Half(Manner, Arc<Notify>, Offers);

#[async_trait]
impl StreamEngine for Scripted {
    async fn connect(&self, _: Option<&str>, _: u32) -> Result<Halves, Failure> {
        let half =
            Half(self.0(self.1.fetch_add(1, Ordering::Relaxed)), Arc::default(), self.2.clone());
        sleep(ms(half.0.handshake_ms)).await;
        Ok((Box::new(half.clone()), Box::new(half)))
    }
}

#[async_trait]
impl AudioSink for Half {
    async fn send(&mut self, _: Bytes) -> Result<(), Failure> {
        self.2.lock().unwrap().push(Instant::now());
        sleep(ms(self.0.send_ms)).await;
        Ok(())
    }

    async fn finish(&mut self) -> Result<(), Failure> {
        self.1.notify_one();
        Ok(())
    }
}

#[async_trait]
impl MessageSource for Half {
    async fn receive(&mut self) -> Result<Message, Failure> {
        match self.0.fault {
            None => self.1.notified().await,
            Some(Fault::FinishesEarly) => {}
            Some(Fault::NeverFinishes) => pending().await,
            Some(Fault::HangsUp) => return Err(Failure::new(Ends::Try, "hung up")),
            Some(Fault::Floods) => return Ok(Message { raw: "{}".into(), events: Vec::new() }),
        }
        let text = Event::text(0, "yes", true, None);
        Ok(Message { raw: "yes".into(), events: vec![text, Event::Done] })
    }
}

struct Played {
    rig: Rig,
    offers: Vec<Instant>,
    turns: Vec<(Attempt, Turn)>,
}

async fn play(
    manner: impl Fn(usize) -> Manner + Send + Sync + 'static,
    (recordings, length_ms): (usize, usize),
    stretch: Stretch,
) -> Played {
    let offers = Offers::default();
    let engine = Scripted(Box::new(manner), AtomicUsize::new(0), offers.clone());
    let rig = Rig::new(&Engine::from_stream(&spec(), engine), CallPolicy::default());
    let playlist = Playlist::new(rig.clips(recordings, length_ms).map(|clip| (clip, 0)));
    rig.caller.clone().play(playlist, stretch).await.unwrap();
    let turns = rig.attempts().into_iter().map(|each| (each.clone(), each.live.unwrap())).collect();
    Played { rig, offers: offers.lock().unwrap().clone(), turns }
}

fn one_call(chunk_ms: u32) -> Stretch {
    Stretch { calls: 1, chunk_ms, until: Until::PlayedOnce }
}

impl Played {
    fn offered_at_ms(&self) -> Vec<u64> {
        let (clock, start_ns) = (&self.rig.caller.context.clock, self.turns[0].1.audio_start_ns);
        self.offers.iter().map(|&at| ms_between(start_ns, clock.ns(at))).collect()
    }

    fn final_ms(&self, turn: usize) -> u64 {
        ms_between(self.turns[turn].1.audio_end_ns, self.turns[turn].0.clock.received_ns)
    }

    fn worst_lateness_ns(&self) -> Option<u32> {
        self.turns.iter().flat_map(|(_, turn)| turn.lateness_ns.clone()).max()
    }
}

#[tokio::test(start_paused = true)]
async fn the_engine_never_hears_the_future() {
    let played = play(|_| Manner::default(), (1, 2200), one_call(500)).await;
    assert_eq!(played.offered_at_ms(), [500, 1000, 1500, 2000, 2200]);
}

#[tokio::test(start_paused = true)]
async fn the_time_that_sending_takes_does_not_add_up() {
    let played =
        play(|_| Manner { send_ms: 2, ..Manner::default() }, (1, 10_000), one_call(20)).await;
    assert_eq!((played.offers.len(), played.offered_at_ms()[499]), (500, 10_000));
}

#[tokio::test(start_paused = true)]
async fn push_back_is_the_engines_wait_and_not_our_lateness() {
    let played =
        play(|_| Manner { send_ms: 300, ..Manner::default() }, (1, 1000), one_call(100)).await;
    assert_eq!(played.final_ms(0), 100 + 10 * 300 - 1000);
    assert_eq!(played.worst_lateness_ns(), Some(0));
}

#[tokio::test(start_paused = true)]
async fn our_own_lateness_is_on_record_for_every_chunk_that_it_delays() {
    tokio::spawn(async {
        sleep(ms(50)).await;
        tokio::time::advance(ms(300)).await;
    });
    let played = play(|_| Manner::default(), (1, 500), one_call(100)).await;
    let lateness_ms = played.turns[0].1.lateness_ns.iter().map(|ns| ns / 1_000_000);
    assert_eq!(Vec::from_iter(lateness_ms), [240, 140, 40, 0, 0]);
}

#[tokio::test(start_paused = true)]
async fn a_handshake_is_free_but_a_queue_before_it_is_not() {
    let manner = |turn| Manner { handshake_ms: [400, 400, 5850][turn], ..Manner::default() };
    let played = play(manner, (3, 1000), one_call(100)).await;
    assert_eq!([0, 1, 2].map(|turn| played.final_ms(turn)), [0, 0, 4000]);
    assert_eq!(played.worst_lateness_ns(), Some(0));
}

#[tokio::test(start_paused = true)]
async fn a_fault_fails_that_turn_and_no_other() {
    let with = |fault| Manner { fault: Some(fault), ..Manner::default() };
    for (manner, cause) in [
        (with(Fault::NeverFinishes), "never finished"),
        (with(Fault::FinishesEarly), "finished before the audio"),
        (with(Fault::HangsUp), "hung up"),
        (with(Fault::Floods), "flooded"),
        (Manner { send_ms: 1 << 30, ..Manner::default() }, "stopped reading"),
    ] {
        let script = move |turn| if turn == 1 { manner } else { Manner::default() };
        let played = play(script, (3, 1000), Stretch { calls: 2, ..one_call(100) }).await;
        let errors: Vec<_> =
            played.turns.iter().filter_map(|(each, _)| each.error.as_ref()).collect();
        assert!(matches!(errors[..], [error] if error.contains(cause)), "{errors:?}");
        assert_eq!(played.turns.len(), 6);
        assert!(played.rig.records().len() < 3000);
    }
}

#[tokio::test(start_paused = true)]
async fn calls_start_staggered_on_different_recordings_and_play_until_enough_turns_count() {
    let stretch = Stretch { calls: 4, chunk_ms: 100, until: Until::Counted(ms(1000), 30) };
    let Played { rig, turns, .. } = play(|_| Manner::default(), (9, 2000), stretch).await;
    let first_of = |call| turns.iter().find(|(_, turn)| turn.call == call).unwrap();
    let starts_ms = [0, 1, 2, 3].map(|call| first_of(call).1.audio_start_ns / 1_000_000);
    assert!(starts_ms.windows(2).all(|two| two[1] > two[0] + 400), "{starts_ms:?}");
    assert_eq!(BTreeSet::from_iter((0..4).map(|call| &first_of(call).0.recording)).len(), 4);

    let Some(Record::Level(level)) = rig.records().pop() else { panic!("no level closes it") };
    let full = level.full_from_ns..=level.full_until_ns;
    let counts =
        |turn: &Turn| full.contains(&turn.audio_start_ns) && full.contains(&turn.audio_end_ns);
    assert!(turns.iter().filter(|(_, turn)| counts(turn)).count() >= 30);
    assert!(level.full_from_ns / 1_000_000 + 1 >= starts_ms[3]);
}
