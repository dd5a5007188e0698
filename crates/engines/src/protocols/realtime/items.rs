//! The messages of OpenAI's session, once the audio has begun.

use std::collections::HashMap;

use bytes::Bytes;
use serde_json::Value;

use super::{append, failure_of};
use crate::json::{bad_answer, text_in};
use crate::net::{Dialect, Frame, Progress};
use crate::{Ends, Event, Failure, MAX_MESSAGE_BYTES};

/// Far more phrases than a day of speech has.
const MOST_ITEMS: usize = 100_000;

/// The pieces of audio that the server has taken, which may be transcribed in any order.
#[derive(Default)]
pub(super) struct Items {
    by_id: HashMap<String, Item>,
    completed: usize,
    /// Bytes of all ids and deltas.
    held: usize,
    /// The server has answered our commit, so no further item can come.
    flushed: bool,
}

#[derive(Default)]
struct Item {
    number: u32,
    text: String,
    /// Committed by the server's voice detection rather than by us.
    detected: bool,
    completed: bool,
}

impl Item {
    /// The first sign that the server's voice detection has closed it ends the speaker's turn.
    fn detect(&mut self, message: &Value) -> Option<Event> {
        let audio_s = message["audio_end_ms"].as_f64().map(|ms| ms / 1e3);
        let is_first = !std::mem::replace(&mut self.detected, true);
        is_first.then_some(Event::TurnEnded { segment: self.number, audio_s })
    }
}

impl Items {
    /// Items are committed in the order of the speech, and so are numbered as they first appear.
    fn item(&mut self, message: &Value) -> Result<&mut Item, Failure> {
        let (id, number) = (message["item_id"].as_str().unwrap_or_default(), self.by_id.len());
        self.held += message["delta"].as_str().map_or(0, str::len);
        self.held += if self.by_id.contains_key(id) { 0 } else { id.len() };
        if number >= MOST_ITEMS || self.held > MAX_MESSAGE_BYTES {
            return Err(bad_answer("the engine sends text without end"));
        }
        let new = || Item { number: number as u32, ..Item::default() };
        Ok(self.by_id.entry(id.to_owned()).or_insert_with(new))
    }

    fn event(&mut self, message: &Value, finished: bool) -> Result<Option<Event>, Failure> {
        match message["type"].as_str().unwrap_or_default() {
            "input_audio_buffer.speech_stopped" => return Ok(self.item(message)?.detect(message)),
            "input_audio_buffer.committed" if !finished => {
                return Ok(self.item(message)?.detect(message));
            }
            "input_audio_buffer.committed" => {
                let is_ours = !self.item(message)?.detected;
                self.flushed |= is_ours;
            }
            "conversation.item.input_audio_transcription.delta" => {
                let item = self.item(message)?;
                item.text.push_str(message["delta"].as_str().unwrap_or_default());
                let event = Event::text(item.number, &item.text, false, None);
                return Ok((!item.completed).then_some(event));
            }
            "conversation.item.input_audio_transcription.completed" => {
                let item = self.item(message)?;
                let text = text_in(&message["transcript"], "`transcript`")?;
                let event = Event::text(item.number, text, true, None);
                let (first, ours) = (!std::mem::replace(&mut item.completed, true), !item.detected);
                self.completed += usize::from(first);
                self.flushed |= ours && finished;
                return Ok(Some(event));
            }
            // Voice detection had committed all the audio already.
            "error"
                if message["error"]["code"] == "input_audio_buffer_commit_empty"
                    && !self.by_id.is_empty() =>
            {
                self.flushed = true;
            }
            "error" | "conversation.item.input_audio_transcription.failed" => {
                return Err(failure_of(&message["error"], Ends::Recording));
            }
            _ => {}
        }
        Ok(None)
    }
}

impl Dialect for Items {
    const END: &'static str = r#"{"type":"input_audio_buffer.commit"}"#;

    fn audio(samples: Bytes) -> Frame {
        append(&samples)
    }

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure> {
        sent.unanswered.clear();
        let event = self.event(&message, sent.finished)?;
        let done = self.flushed && self.completed == self.by_id.len();
        Ok(event.into_iter().chain(done.then_some(Event::Done)).collect())
    }
}
