//! What the form of the audio that was sent means for the answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use asrmark_audio::SAMPLE_RATE;

use crate::json::bad_answer;
use crate::{Answer, Audio, Ends, EngineSpec, Failure, Format, Payload};

/// A transcript may take a base, and for each second ten times what speech does.
const TEXT_BYTES: (f64, f64) = (1e6, 1e3);

pub(super) struct Sent {
    pub audio: Audio,
    pub payload: Payload,
    /// Whether the engine has ever given a transcript.
    pub has_answered: Arc<AtomicBool>,
}

impl Sent {
    pub fn check(&self, mut answer: Answer) -> Result<Answer, Failure> {
        let (pcm, bytes) = (self.audio.pcm(), answer.transcript.text.len());
        if bytes as f64 > TEXT_BYTES.0 + TEXT_BYTES.1 * pcm.duration_s() {
            let problem = format!("the text takes {bytes} bytes, far more than the audio can hold");
            return Err(bad_answer(problem));
        }
        // An engine that hashes the samples which we resampled for it has heard the audio.
        if self.payload.rate != pcm.rate()
            && answer.input_sha256.as_ref() == Some(&self.payload.sha256)
        {
            answer.input_sha256 = Some(pcm.sha256().to_owned());
        }
        self.has_answered.store(true, Ordering::Relaxed);
        Ok(answer)
    }

    /// Engines that cannot read Opus say so in many ways, or just crash.
    pub fn explain(&self, failure: &mut Failure) {
        let is_busy = failure.retry_after.is_some()
            || failure.raw.as_ref().is_some_and(|raw| raw.status == Some(429));
        if self.payload.format == Format::Opus
            && matches!(failure.ends, Ends::Recording | Ends::Try)
            && !(is_busy || self.has_answered.load(Ordering::Relaxed))
        {
            failure.message +=
                "; the audio was Ogg Opus: if the engine reads only WAV, give it send=wav";
        }
    }
}

/// Refuses to send telephone audio beside an option, a header or a query that calls it 16 kHz.
pub(super) fn refuse_wrong_label(spec: &EngineSpec, rate: u32) -> Result<(), Failure> {
    if rate >= SAMPLE_RATE {
        return Ok(());
    }
    let options = spec.options.iter().map(|(name, value)| format!("{name}={value}"));
    let says_16_khz = |text: String| {
        let text = text.to_lowercase();
        let mut after_rate = text.split("rate").skip(1);
        after_rate.any(|rest| {
            rest.trim_start_matches(|c: char| !c.is_ascii_digit() && !"&,;".contains(c))
                .starts_with("16000")
        })
    };
    if spec.destination().is_some() && options.chain([spec.target.clone()]).any(says_16_khz) {
        let problem = format!("its options name a rate of 16000, and the audio is at {rate} Hz");
        return Err(Failure::new(Ends::Engine, problem));
    }
    Ok(())
}
