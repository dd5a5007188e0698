//! Live calls: many at once, each playing recordings at the pace of speech.

mod endpointing;
mod memory;
mod stream;
mod turn;

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use asrmark_journal::{Level, Record};
use tokio::task::JoinSet;
use tokio::time::Instant;

pub(crate) use self::endpointing::LONGEST_LINE_NOISE;
use self::memory::MemoryWatch;
pub use self::memory::process_exists;
use crate::files::Ended;
use crate::sending::Sending;
use crate::{Caller, Clip, Result, joined};

const LONGEST_STAGGER_S: f64 = 30.0;
/// Before each turn, so that a server that limits its connections has seen the last one close.
const TURN_GAP: Duration = Duration::from_millis(10);
/// Its multiples fall evenly over the unit interval, however many are taken.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// When the calls of a stretch hang up. A turn that has begun is always finished.
#[derive(Debug, Clone, Copy)]
pub enum Until {
    /// Each call has played every recording once.
    PlayedOnce,
    /// Each call has looped for this long, and every recording has been played.
    Elapsed(Duration),
    /// All calls have been active for this long and for this many whole turns, or a turn fails.
    Counted(Duration, u32),
}

/// A period with a fixed number of simultaneous calls on one engine.
#[derive(Debug, Clone, Copy)]
pub struct Stretch {
    pub calls: u32,
    pub chunk_ms: u32,
    pub until: Until,
}

/// The recordings that calls play, and how often each has been played.
pub struct Playlist(Vec<(Arc<Clip>, AtomicU32)>);

impl Playlist {
    /// Takes each clip with the number of its turns already in the journal. There must be one.
    pub fn new(clips: impl IntoIterator<Item = (Arc<Clip>, u32)>) -> Arc<Self> {
        Arc::new(Self(clips.into_iter().map(|(clip, plays)| (clip, plays.into())).collect()))
    }

    pub fn durations_s(&self) -> Vec<f64> {
        self.0.iter().map(|(clip, _)| clip.duration_s()).collect()
    }
}

impl Stretch {
    /// Calls begin spread over one turn's length, so that their turns do not end together. A
    /// stretch that counts every turn keeps that short, since it is not yet at full load.
    fn stagger_s(&self, durations_s: &[f64]) -> f64 {
        let total_s: f64 = durations_s.iter().sum();
        let longest_s = match self.until {
            Until::PlayedOnce => total_s / 4.0,
            Until::Elapsed(length) => length.as_secs_f64() / 4.0,
            Until::Counted(..) => f64::INFINITY,
        };
        (total_s / durations_s.len() as f64).min(longest_s).min(LONGEST_STAGGER_S)
    }

    /// When `call` begins. Calls also differ in phase, so that chunks do not fall due in bursts.
    fn offset(&self, call: u32, stagger_s: f64) -> Duration {
        let phase_s = (f64::from(call) * GOLDEN_RATIO).fract() * self.chunk_s();
        Duration::from_secs_f64(stagger_s * f64::from(call) / f64::from(self.calls) + phase_s)
    }

    fn chunk_s(&self) -> f64 {
        f64::from(self.chunk_ms) / 1e3
    }

    /// How long the stretch takes, and how much audio it sends, on an engine that answers at once.
    pub fn estimate_s(&self, durations_s: &[f64]) -> (f64, f64) {
        let total_s: f64 = durations_s.iter().sum();
        let (calls, turn_s) = (f64::from(self.calls), total_s / durations_s.len() as f64);
        let call_s = match self.until {
            Until::PlayedOnce => total_s,
            Until::Elapsed(length) => (length.as_secs_f64() / turn_s).ceil() * turn_s,
            Until::Counted(length, turns) => {
                length.as_secs_f64().max(f64::from(turns) * turn_s / calls) + turn_s
            }
        };
        (call_s + self.stagger_s(durations_s) * (calls - 1.0) / calls, call_s * calls)
    }
}

/// A stretch in progress.
struct Calls {
    caller: Arc<Caller>,
    stretch: Stretch,
    playlist: Arc<Playlist>,
    level: u32,
    full_from: Instant,
    /// When the first call hung up.
    full_until: OnceLock<Instant>,
    counted: AtomicU32,
    fastest_connect_ns: AtomicU64,
    peak_reported_bytes: AtomicU64,
}

impl Caller {
    /// Plays one stretch, and journals it as a level unless the engine was stopped first.
    pub async fn play(self: Arc<Self>, playlist: Arc<Playlist>, stretch: Stretch) -> Result<()> {
        let watch = MemoryWatch::start(self.engine.spec());
        let stagger_s = stretch.stagger_s(&playlist.durations_s());
        let start = Instant::now() + TURN_GAP;
        let begins: Vec<_> =
            (0..stretch.calls).map(|call| start + stretch.offset(call, stagger_s)).collect();
        let full_from = begins.iter().copied().fold(start, Instant::max);
        let calls = Arc::new(Calls::new(&self, stretch, playlist, full_from));
        let mut active: JoinSet<_> =
            (0..).zip(begins).map(|(call, begin)| calls.clone().run_call(call, begin)).collect();
        while let Some(ended) = active.join_next().await {
            joined(ended)?;
        }

        let peak = watch.map(MemoryWatch::finish).unwrap_or_default();
        if self.stopped().is_some() {
            return Ok(());
        }
        let reported = Some(calls.peak_reported_bytes.load(Ordering::Relaxed)).filter(|&b| b > 0);
        let level = Level {
            engine: self.engine.name().to_owned(),
            level: calls.level,
            calls: stretch.calls,
            full_from_ns: self.context.clock.ns(calls.full_from),
            full_until_ns: self.context.clock.ns(calls.hang_up().max(calls.full_from)),
            memory_bytes: peak.resident_bytes.max(reported),
            gpu_memory_bytes: peak.gpu_bytes,
        };
        self.context.log.write(Record::Level(level)).await
    }

    /// Plays one turn that belongs to no level, and journals it as a check.
    pub(crate) async fn check_live(
        self: &Arc<Self>,
        sending: &Sending,
        chunk_ms: u32,
    ) -> Result<Ended> {
        let clip = &sending.clip;
        if !self.pay_for_turn(clip).await? {
            return Ok(Ended::Skipped);
        }
        let stretch = Stretch { calls: 1, chunk_ms, until: Until::PlayedOnce };
        let calls = Calls::new(self, stretch, Playlist::new([(clip.clone(), 0)]), Instant::now());
        let (attempt, failure) = calls.turn(0, sending, 0).await?;
        let text = attempt.text.clone().unwrap_or_default();
        self.context.log.write(Record::Check(attempt)).await?;
        self.engine.recover().await;
        tokio::time::sleep(TURN_GAP).await;
        Ok(failure.map_or(Ended::Answered(text), Ended::Failed))
    }
}

impl Calls {
    fn new(
        caller: &Arc<Caller>,
        stretch: Stretch,
        playlist: Arc<Playlist>,
        full_from: Instant,
    ) -> Self {
        Self {
            caller: caller.clone(),
            stretch,
            playlist,
            level: caller.context.next_id() as u32,
            full_from,
            full_until: OnceLock::new(),
            counted: AtomicU32::new(0),
            fastest_connect_ns: AtomicU64::new(u64::MAX),
            peak_reported_bytes: AtomicU64::new(0),
        }
    }

    /// One call: turn after turn, each beginning when the one before it is finished.
    async fn run_call(self: Arc<Self>, call: u32, begin: Instant) -> Result<()> {
        let recordings = self.playlist.0.len();
        let first = self.first_recording(call);
        let clip_at = |played: usize| &self.playlist.0[(first + played) % recordings];
        let mut played = 0;
        self.caller.context.clock.sleep_until(begin).await;
        while self.goes_on(call, begin, played)
            && self.caller.pay_for_turn(&clip_at(played).0).await?
        {
            let (clip, plays) = clip_at(played);
            let (began, sending) = (Instant::now(), self.caller.next_sending(clip));
            let (attempt, failure) =
                self.turn(call, &sending, plays.fetch_add(1, Ordering::Relaxed)).await?;
            self.caller.context.log.write(Record::Attempt(attempt)).await?;
            played += 1;
            self.counted.fetch_add(u32::from(began >= self.full_from), Ordering::Relaxed);

            let searching = matches!(self.stretch.until, Until::Counted(..));
            // An overloaded engine may refuse in any way. That fails the level, not the engine.
            match (searching, self.stretch.calls) {
                (false, calls) => self.caller.note_last_try(failure.as_ref(), 2 * calls),
                (true, 1) => self.caller.note_last_try(failure.as_ref(), 1),
                (true, _) => {}
            }
            if failure.is_some() {
                self.caller.engine.recover().await;
            }
            let next = match failure {
                Some(_) if searching => break,
                // Waiting out the turn's length keeps quick refusals from raising the load.
                Some(_) if self.goes_on(call, begin, played) => {
                    began + Duration::from_secs_f64(clip.duration_s())
                }
                _ => Instant::now() + TURN_GAP,
            };
            self.caller.halted.run_until_cancelled(tokio::time::sleep_until(next)).await;
        }
        self.hang_up();
        Ok(())
    }

    /// Calls begin on different recordings, as far as there are enough.
    fn first_recording(&self, call: u32) -> usize {
        let (recordings, calls) = (self.playlist.0.len(), self.stretch.calls as usize);
        call as usize * recordings.max(calls) / calls
    }

    fn goes_on(&self, call: u32, begin: Instant, played: usize) -> bool {
        match self.stretch.until {
            Until::PlayedOnce => played < self.playlist.0.len(),
            Until::Elapsed(length) => {
                let share = self.first_recording(call + 1) - self.first_recording(call);
                begin.elapsed() < length || played < share
            }
            Until::Counted(length, turns) => {
                let enough = self.full_from.elapsed() >= length
                    && self.counted.load(Ordering::Relaxed) >= turns;
                !enough && self.full_until.get().is_none()
            }
        }
    }

    fn hang_up(&self) -> Instant {
        *self.full_until.get_or_init(Instant::now)
    }
}
