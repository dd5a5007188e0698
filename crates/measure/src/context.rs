//! What the engines of one run share: the clock, the journal, the call policy and the funds.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use asrmark_journal::{Endpointing, Record, Writer};
use asrmark_types::RemoteJob;

use crate::clock::Clock;
use crate::live::LONGEST_LINE_NOISE;
use crate::log::Log;
use crate::sending::Sendings;

const FIRST_BACK_OFF: Duration = Duration::from_millis(500);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30);

/// How every call of a run is made.
#[derive(Debug, Clone, Default)]
pub struct CallPolicy {
    pub retries: u32,
    /// `None` lets the limit grow with the recording.
    pub timeout: Option<Duration>,
    /// What may still be spent.
    pub funds: Option<f64>,
    pub endpointing: Endpointing,
}

impl CallPolicy {
    /// The time limit of a whole-file call: enough for a large model on a CPU.
    pub(crate) fn file_limit(&self, audio_s: f64) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs_f64(60.0 + 10.0 * audio_s))
    }

    /// How long after its audio a live turn may end.
    pub(crate) fn turn_limit(&self, audio_s: f64) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs_f64(30.0 + 2.0 * audio_s))
    }

    /// The most line noise that follows a live turn; `None` where asrmark ends the turn.
    pub fn longest_noise(&self) -> Option<Duration> {
        let longest = self.timeout.unwrap_or(Duration::MAX).min(LONGEST_LINE_NOISE);
        (self.endpointing == Endpointing::Server).then_some(longest)
    }
}

/// The wait before a retry, which doubles from one to the next.
pub(crate) fn back_off(retry: u32) -> Duration {
    FIRST_BACK_OFF.saturating_mul(2_u32.saturating_pow(retry)).min(LONGEST_BACK_OFF)
}

pub struct RunContext {
    pub(crate) clock: Clock,
    pub(crate) log: Log,
    pub(crate) policy: CallPolicy,
    /// Hosted jobs to be resumed, by engine, recording and repeat.
    pub(crate) earlier_jobs: Mutex<HashMap<(String, String, u32), RemoteJob>>,
    pub(crate) sendings: Mutex<Sendings>,
    spent: Mutex<f64>,
    ids: AtomicU64,
}

impl RunContext {
    /// Starts the clock, from which the instants of this start count.
    pub fn new(journal: Writer, policy: CallPolicy) -> Arc<Self> {
        Self::with_clock(journal, policy, Clock::start())
    }

    pub(crate) fn with_clock(journal: Writer, policy: CallPolicy, clock: Clock) -> Arc<Self> {
        let (earlier_jobs, sendings, spent, ids) = Default::default();
        Arc::new(Self { clock, log: Log::new(journal), policy, earlier_jobs, sendings, spent, ids })
    }

    /// Journals records that are no calls, such as the start.
    pub async fn declare(self: Arc<Self>, records: Vec<Record>) -> crate::Result<()> {
        self.log.write_many(records).await
    }

    /// What may still be spent.
    pub fn funds(&self) -> Option<f64> {
        self.policy.funds.map(|funds| (funds - *crate::lock(&self.spent)).max(0.0))
    }

    /// Counts `amount` as spent, unless that would overdraw the funds.
    pub(crate) fn spend(&self, amount: f64) -> bool {
        let Some(funds) = self.policy.funds.filter(|_| amount > 0.0) else { return true };
        let mut spent = crate::lock(&self.spent);
        let affordable = within(*spent + amount, funds);
        if affordable {
            *spent += amount;
        }
        affordable
    }

    /// Gives back what was counted as spent, and was not.
    pub(crate) fn refund(&self, amount: f64) {
        *crate::lock(&self.spent) -= amount;
    }

    /// A number that no other turn or level has since the start.
    pub(crate) fn next_id(&self) -> u64 {
        self.ids.fetch_add(1, Ordering::Relaxed)
    }
}

/// Whether `total` fits in `funds`, allowing for the rounding of a long sum.
pub fn within(total: f64, funds: f64) -> bool {
    total <= funds * (1.0 + 1e-9)
}
