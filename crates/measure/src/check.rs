//! A resume's calls on recordings that the engine has answered before.

use std::sync::Arc;

use asrmark_engines::Ends;
use asrmark_journal::Record;

use crate::files::Ended;
use crate::{Caller, Clip, Job, Result, Stop};

impl Caller {
    /// Gives the engine's text for `clip`, or why it gave none, and journals the call as a check.
    /// It is sent the audio of the earlier `sending`, on which alone its text can be expected again.
    /// With `chunk_ms`, an engine that streams gets a live turn, since its text may depend on that.
    pub async fn ask_again(
        self: Arc<Self>,
        clip: Arc<Clip>,
        sending: (u32, bool),
        chunk_ms: Option<u32>,
    ) -> Result<Result<String, String>> {
        let sending = self.replay(&clip, sending);
        let ended = match chunk_ms.filter(|_| self.engine.streams()) {
            Some(chunk_ms) => self.check_live(&sending, chunk_ms).await?,
            None => {
                let job = Job { clip, repeat: 0, tries: 0 };
                self.call_now(job, sending, Record::Check).await?
            }
        };
        Ok(match ended {
            Ended::Answered(text) => Ok(text),
            Ended::Failed(failure) => {
                if matches!(failure.ends, Ends::Engine | Ends::Unreachable) {
                    self.halt(Stop::Failed(failure.message.clone()));
                }
                Err(failure.message)
            }
            Ended::Skipped => Err("it was stopped".to_owned()),
        })
    }
}
