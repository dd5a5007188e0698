//! Thinking pauses, and the end of the speech, which noise would hide.

use asrmark_audio::{self as audio, StoredAudio, with_pause};

use crate::Recording;
use crate::model::number_tag;

/// A longer recording is no single turn, and is not read into memory to find where it ends.
const LONGEST_TURN_S: f64 = 300.0;

pub(super) fn label(pause_s: f64) -> String {
    format!("pause{pause_s}s")
}

/// Puts a pause into `speech`, and moves the recording's times to fit. `None` for silence.
pub(super) fn insert(
    recording: &mut Recording,
    speech: &StoredAudio,
    pause_s: f64,
) -> audio::Result<Option<StoredAudio>> {
    let Some(paused) = with_pause(&speech.to_pcm()?, pause_s) else { return Ok(None) };
    recording.tags.insert("pause_s".into(), number_tag(pause_s));
    recording.speech_end_s = recording.speech_end_s.map(|end_s| paused.moved(end_s, false));
    for segment in &mut recording.segments {
        let Some((start_s, end_s)) = segment.start_s.zip(segment.end_s) else { continue };
        let start_s = paused.moved(start_s, true);
        (segment.start_s, segment.end_s) =
            (Some(start_s), Some(paused.moved(end_s, false).max(start_s)));
    }
    StoredAudio::from_samples(paused.audio.samples()).map(Some)
}

pub(super) fn speech_end_s(speech: &StoredAudio) -> audio::Result<Option<f64>> {
    (speech.duration_s() <= LONGEST_TURN_S).then(|| Ok(speech.to_pcm()?.speech_end_s())).transpose()
}
