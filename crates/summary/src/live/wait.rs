//! What the caller meets at the end of a turn: the wait for the last words, and the engine's ends.

use asrmark_journal::Recording;
use asrmark_text::metrics::times::Matches;

use super::TurnFigures;
use super::final_words::FinalWord;

/// Of a turn that did not fail.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    /// From the end of the speech to the final text that holds the last words. Where nothing is
    /// said, it runs from the end of the audio, and an engine that is to find the end owes no text.
    pub last_words_ms: Option<f64>,
    /// From the end of the audio to the message that finishes the turn.
    pub final_ms: Option<f64>,
    /// The last final words came while the caller was still speaking, and none after.
    pub is_early: bool,
    /// The final text stops short of the reference's end.
    pub lacks_last_words: bool,
    /// Where the engine was to find the end of some speech.
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy)]
pub(super) struct Ending {
    /// From the end of the speech.
    pub delay_ms: Option<f64>,
    pub is_missed: bool,
    pub cut_offs: usize,
}

impl Wait {
    /// `matches` are those of the reference and the final `words`, unless they are all right.
    pub fn of(
        turn: &TurnFigures,
        played: &Recording,
        words: &[FinalWord],
        matches: Option<&Matches>,
    ) -> Option<Self> {
        let (audio_ms, finished_ms) = (turn.audio_ms(), turn.finished_ms?);
        let speech_end_ms = speech_end_ms(played);
        let from_ms = speech_end_ms.unwrap_or(audio_ms);
        let (last, is_incomplete) = last_word(words, matches, from_ms);
        let is_early = speech_end_ms.is_some() && last.is_some_and(|word| word.final_ms < from_ms);
        let held = last.filter(|_| speech_end_ms.is_some() && !is_early && !is_incomplete);

        let (mut ending, mut over_ms) = (None, Some(finished_ms));
        if let Some(found) = &turn.ends {
            // A slow engine's end of an earlier pause may come after the speech, but is not its end.
            let cuts_off = |&&(at_ms, segment): &&(f64, u32)| {
                at_ms < from_ms || last.is_some_and(|word| segment < word.segment)
            };
            let ended_ms = found.ends.iter().find(|end| !cuts_off(end)).map(|end| end.0);
            ending = speech_end_ms.map(|_| Ending {
                delay_ms: ended_ms.map(|at_ms| since(from_ms, at_ms)),
                is_missed: ended_ms.is_none() && !found.closed_by_engine,
                cut_offs: found.ends.iter().filter(cuts_off).count(),
            });
            over_ms = ended_ms.map(|at_ms| at_ms.max(last.map_or(0.0, |word| word.final_ms)));
        }
        // Words that never came were waited for until the turn was over.
        let at_ms = held.map(|word| word.final_ms).or(over_ms).unwrap_or(finished_ms.max(audio_ms));
        Some(Self {
            last_words_ms: (turn.ends.is_none() || ending.is_some()).then(|| since(from_ms, at_ms)),
            final_ms: over_ms.map(|at_ms| since(audio_ms, at_ms)),
            is_early,
            lacks_last_words: speech_end_ms.is_some() && is_incomplete,
            ending,
        })
    }
}

/// To the nanosecond, as the journal has it.
fn since(from_ms: f64, to_ms: f64) -> f64 {
    ((to_ms - from_ms).max(0.0) * 1e6).round() / 1e6
}

/// `None` where nothing is said.
fn speech_end_ms(played: &Recording) -> Option<f64> {
    let is_silence = played.text.as_ref().is_some_and(|text| text.trim().is_empty());
    played.speech_end_s.filter(|&end_s| end_s > 0.0 && !is_silence).map(|end_s| end_s * 1e3)
}

/// The word that the caller waits for, and whether the text stops short of the reference's end.
fn last_word<'a>(
    words: &'a [FinalWord],
    matches: Option<&Matches>,
    speech_end_ms: f64,
) -> (Option<&'a FinalWord>, bool) {
    let ends = matches.and_then(|it| it.matches.last().zip(it.spoken.last()));
    match ends {
        // What is invented in the silence after the last word is not waited for.
        Some(([said, heard], &last)) if said.end > last => {
            let right = words.get(heard.end - 1).filter(|word| word.final_ms >= speech_end_ms);
            (right.or(words.last()), false)
        }
        Some(([_, heard], _)) => (words.last(), heard.end == words.len()),
        None => (words.last(), words.is_empty() && matches.is_some_and(|it| !it.spoken.is_empty())),
    }
}
