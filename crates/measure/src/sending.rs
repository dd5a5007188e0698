//! Keeps an engine from being sent the same audio twice, so that no cache can answer for it.
//!
//! A recording's sendings to an engine are numbered. The first is exact, and each later one is a
//! [`Variant`] that depends on the run, the recording and that number, and not on the engine.

use std::collections::HashMap;
use std::sync::Arc;

use asrmark_audio::Variant;
use asrmark_engines::{Audio, Format};
use asrmark_journal::{self as journal, Attempt, Record};

use crate::{Caller, Clip, Result, RunContext, joined, lock};

#[derive(Default)]
pub(crate) struct Sendings {
    /// The run's id, so that a cache which another run has filled knows no variant either.
    run: String,
    /// By engine and recording.
    counts: HashMap<(String, String), u32>,
}

#[derive(Clone)]
pub(crate) struct Sending {
    pub clip: Arc<Clip>,
    number: u32,
    variant: Variant,
    is_varied: bool,
    /// The engine has had it before.
    is_replay: bool,
}

impl RunContext {
    /// Takes the run's id, and how often earlier starts sent each engine each recording.
    pub fn continue_sendings(&self, run: &str, counts: HashMap<(String, String), u32>) {
        *lock(&self.sendings) = Sendings { run: run.to_owned(), counts };
    }
}

impl Caller {
    /// A sending that the engine has not had.
    pub(crate) fn next_sending(&self, clip: &Arc<Clip>) -> Sending {
        self.numbered(clip, |count| std::mem::replace(count, count.saturating_add(1)))
    }

    /// The sending that the engine had last, from which a hosted job is still to give its text.
    pub(crate) fn last_sending(&self, clip: &Arc<Clip>) -> Sending {
        self.numbered(clip, |count| count.saturating_sub(1))
    }

    /// The very audio of an earlier call. Such a call is never timed.
    pub(crate) fn replay(&self, clip: &Arc<Clip>, (number, is_varied): (u32, bool)) -> Sending {
        Sending { is_varied, is_replay: true, ..self.numbered(clip, |_| number) }
    }

    fn numbered(&self, clip: &Arc<Clip>, number: impl FnOnce(&mut u32) -> u32) -> Sending {
        let Sendings { run, counts } = &mut *lock(&self.context.sendings);
        let number =
            number(counts.entry((self.engine.name().to_owned(), clip.id.clone())).or_default());
        let variant = Variant::named(&format!("{run} {number} {}", clip.id));
        // The warm-up clip, which has no id, is the same in every run.
        let is_varied = number > 0 || clip.id.is_empty();
        Sending { clip: clip.clone(), number, variant, is_varied, is_replay: false }
    }

    /// Journals a sending that is about to leave, so that a resume knows of it even if the run is
    /// killed during the call.
    pub(crate) fn announce(&self, sending: &Sending) {
        if !sending.is_replay {
            self.context.log.post(Record::Sending(journal::Sending {
                engine: self.engine.name().to_owned(),
                recording: sending.clip.id.clone(),
                number: sending.number,
            }));
        }
    }
}

impl Sending {
    /// `None` for the exact audio.
    pub fn variant(&self) -> Option<Variant> {
        self.is_varied.then_some(self.variant)
    }

    /// For the line noise after the recording, which every turn shares.
    pub fn noise_variant(&self) -> Variant {
        self.variant
    }

    /// What a retry sends after this has left.
    pub fn after(self, caller: &Caller) -> Self {
        if self.is_replay { self } else { caller.next_sending(&self.clip) }
    }

    /// The audio with `format` made and hashed, away from the threads that keep time.
    pub async fn audio(&self, format: Format) -> Result<Arc<Audio>> {
        let clip = self.clip.clone();
        let Some(variant) = self.variant() else { return clip.audio(format).await };
        let make = move || clip.varied(variant).inspect(|audio| _ = audio.payload(format));
        joined(tokio::task::spawn_blocking(make).await).map(Arc::new)
    }

    /// Does now the part of [`Self::audio`] that is too slow to keep up with a load.
    pub async fn encode_ahead(self) -> Result<()> {
        let Some(variant) = self.variant().filter(|_| self.clip.is_opus) else { return Ok(()) };
        joined(tokio::task::spawn_blocking(move || self.clip.encode_ahead(variant)).await)
    }

    /// Completes the record of a call. `audio` is what was sent, if that was a whole file.
    pub async fn describe(&self, attempt: &mut Attempt, audio: Option<Arc<Audio>>) {
        let sent = &mut attempt.sent;
        (sent.number, sent.varied) = (Some(self.number), self.is_varied);
        if self.is_varied {
            // Hashing is most of a variant's cost, so it is done only for the input check.
            sent.pcm_sha256 = match audio.filter(|_| attempt.input_sha256.is_some()) {
                Some(audio) => {
                    let hash = move || audio.pcm().sha256().to_owned();
                    joined(tokio::task::spawn_blocking(hash).await)
                }
                None => String::new(),
            };
        }
    }
}
