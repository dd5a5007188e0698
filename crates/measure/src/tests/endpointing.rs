use std::sync::Mutex;

use asrmark_engines::{
    AudioSink, Ends, Event, Failure, Halves, Message, MessageSource, StreamEngine,
};
use asrmark_journal::{Endpointed, Endpointing};
use async_trait::async_trait;
use bytes::Bytes;
use tokio::time::{Instant, sleep_until};

use super::*;
use crate::{Playlist, Stretch, Until};

/// Milliseconds from the start, and what the engine then says. No events close the line.
type Script = Vec<(u64, Vec<Event>)>;

#[derive(Clone)]
struct Scripted {
    script: Script,
    start: Instant,
    audio: Arc<Mutex<Vec<u8>>>,
}

#[async_trait]
impl StreamEngine for Scripted {
    async fn connect(&self, _: Option<&str>, _: u32) -> Result<Halves, Failure> {
        let half = Self { start: Instant::now(), ..self.clone() };
        Ok((Box::new(half.clone()), Box::new(half)))
    }
}

#[async_trait]
impl AudioSink for Scripted {
    async fn send(&mut self, samples: Bytes) -> Result<(), Failure> {
        self.audio.lock().unwrap().extend(samples);
        Ok(())
    }

    async fn finish(&mut self) -> Result<(), Failure> {
        panic!("the engine was told that the turn is over")
    }
}

#[async_trait]
impl MessageSource for Scripted {
    async fn receive(&mut self) -> Result<Message, Failure> {
        sleep_until(self.start + ms(self.script.first().map_or(1 << 30, |next| next.0))).await;
        match self.script.remove(0).1 {
            events if events.is_empty() => Err(Failure::new(Ends::Try, "closed")),
            events => Ok(Message { raw: "{}".into(), events }),
        }
    }
}

struct Played {
    attempt: Attempt,
    line: Endpointed,
    audio: Vec<u8>,
}

impl Played {
    fn ends_ms(&self) -> Vec<u64> {
        let start_ns = self.attempt.live.as_ref().unwrap().audio_start_ns;
        self.line.ends.iter().map(|end| ms_between(start_ns, end.at_ns)).collect()
    }

    fn text_and_noise_ms(&self) -> (Option<&str>, u64) {
        (self.attempt.text.as_deref(), self.line.noise_ns / 1_000_000)
    }
}

/// Plays two seconds, whose speech ends after one and a half.
async fn play(script: Script) -> Played {
    let engine = Scripted { script, start: Instant::now(), audio: Arc::default() };
    let policy = CallPolicy { endpointing: Endpointing::Server, ..CallPolicy::default() };
    let rig = Rig::new(&Engine::from_stream(&spec(), engine.clone()), policy);
    let mut clip = Arc::into_inner(rig.clips(1, 2000).next().unwrap()).unwrap();
    clip.speech_end_s = Some(1.5);
    let stretch = Stretch { calls: 1, chunk_ms: 100, until: Until::PlayedOnce };
    rig.caller.clone().play(Playlist::new([(Arc::new(clip), 0)]), stretch).await.unwrap();
    let attempt = rig.attempts().remove(0);
    let line = attempt.live.clone().unwrap().endpointed.unwrap();
    Played { attempt, line, audio: engine.audio.lock().unwrap().clone() }
}

fn ends(segment: u32, text: &str, audio_s: Option<f64>) -> Vec<Event> {
    vec![Event::text(segment, text, true, None), Event::TurnEnded { segment, audio_s }]
}

#[tokio::test(start_paused = true)]
async fn quiet_noise_follows_the_recording_until_the_engine_has_ended_the_turn() {
    let played = play(vec![(700, ends(0, "a", None)), (3250, ends(1, "b", None))]).await;
    assert_eq!(played.ends_ms(), [700, 3250]);
    assert_eq!(played.text_and_noise_ms(), (Some("a b"), 2300));
    let noise = played.audio[64_000..].chunks(2).map(|two| i16::from_le_bytes([two[0], two[1]]));
    assert_eq!(noise.len(), 2300 * 16);
    assert!((10..50).contains(&noise.map(i16::abs).max().unwrap()));
}

#[tokio::test(start_paused = true)]
async fn a_turn_that_is_never_ended_keeps_only_its_final_text() {
    let texts = vec![Event::text(0, "a", true, None), Event::text(1, "b", false, None)];
    let played = play(vec![(1900, texts)]).await;
    assert_eq!((played.text_and_noise_ms(), played.ends_ms()), ((Some("a"), 10_000), vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_late_end_of_an_earlier_pause_does_not_cost_the_last_words() {
    for (reach_s, last_ms) in [(None, 2900), (Some(0.6), 6000)] {
        let played = play(vec![(2000, ends(0, "a", reach_s)), (last_ms, ends(1, "b", None))]).await;
        assert_eq!(played.attempt.text.unwrap(), "a b");
    }
}

#[tokio::test(start_paused = true)]
async fn text_that_follows_the_end_of_the_turn_is_waited_for() {
    let end = vec![Event::TurnEnded { segment: 0, audio_s: None }];
    let played = play(vec![(1800, end), (5050, vec![Event::text(0, "a", true, None)])]).await;
    assert_eq!((played.text_and_noise_ms(), played.ends_ms()), ((Some("a"), 4100), vec![1800]));
}

#[tokio::test(start_paused = true)]
async fn an_engine_may_close_the_line_only_by_ending_the_turn() {
    let cut_off = play(vec![(700, [ends(0, "a", None), vec![Event::Done]].concat())]).await;
    assert!(cut_off.attempt.ok && cut_off.line.closed_by_engine);
    assert!(play(vec![(1900, ends(0, "a", None)), (1950, vec![])]).await.attempt.ok);
    assert!(!play(vec![(700, ends(0, "a", None)), (750, vec![])]).await.attempt.ok);
}
