//! OpenAI's Realtime API, in a transcription session.

use std::collections::HashMap;

use async_trait::async_trait;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use serde_json::{Value, json};

use crate::json::{bad_answer, reported_error, text_in};
use crate::net::{Connector, Dialect, Endpoint, Frame, Progress, WebSocket};
use crate::protocol::Adapters;
use crate::{
    Ends, EngineSpec, Event, Failure, Format, Halves, MAX_MESSAGE_BYTES, Protocol, SpecError,
    StreamEngine,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "realtime",
    what: "OpenAI Realtime transcription",
    example: "rt=realtime:wss://api.openai.com,model=gpt-4o-transcribe,key_env=OPENAI_API_KEY",
    known_options: &["model"],
    audio: |_| Format::Pcm24k,
    build,
    ..Protocol::STREAM
};

/// Far more phrases than a day of speech has.
const MOST_ITEMS: usize = 100_000;

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let mut endpoint = Endpoint::new(spec)?.routed_by_default("/v1/realtime");
    if endpoint.url.query().is_none() {
        endpoint.url.set_query(Some("intent=transcription"));
    }
    Ok(Adapters::stream(Realtime { connector: Connector::new(&endpoint.url), endpoint }))
}

struct Realtime {
    connector: Connector,
    endpoint: Endpoint,
}

impl Realtime {
    fn session(&self, language: Option<&str>) -> Value {
        // Without the server's voice detection, the engine hears the recording as one range.
        let mut session = json!({"type": "transcription", "audio": {"input": {
            "format": {"type": "audio/pcm", "rate": 24_000},
            "transcription": {},
            "turn_detection": null,
        }}});
        let language = language.map(|code| ("language".to_owned(), code.into()));
        for (name, value) in language.into_iter().chain(self.endpoint.options_as_json()) {
            let parent = match name.as_str() {
                "include" => &mut session,
                "turn_detection" | "noise_reduction" => &mut session["audio"]["input"],
                _ => &mut session["audio"]["input"]["transcription"],
            };
            parent[name] = value;
        }
        json!({"type": "session.update", "session": session})
    }
}

#[async_trait]
impl StreamEngine for Realtime {
    async fn connect(&self, language: Option<&str>) -> Result<Halves, Failure> {
        let socket = WebSocket::connect(&self.connector, &self.endpoint).await?;
        // A server that refuses the key says so and hangs up, which may fail this send first.
        let sent = socket.send(Frame::text(self.session(language).to_string())).await;
        loop {
            let (message, raw) = socket.receive_json().await?;
            match message["type"].as_str() {
                Some("session.updated") => return sent.map(|()| socket.halves(Items::default())),
                Some("error") => {
                    return Err(failure_of(&message["error"], Ends::Engine).with_raw(raw));
                }
                _ => {}
            }
        }
    }
}

/// `refused` is what ends if the server found fault with our request.
fn failure_of(error: &Value, refused: Ends) -> Failure {
    let is_temporary = error["type"] == "server_error" || error["code"] == "rate_limit_exceeded";
    Failure { ends: if is_temporary { Ends::Try } else { refused }, ..reported_error(error) }
}

/// The pieces of audio that the server has taken, which may be transcribed in any order.
#[derive(Default)]
struct Items {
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
            "input_audio_buffer.speech_stopped" => self.item(message)?.detected = true,
            "input_audio_buffer.committed" => {
                let item = self.item(message)?;
                item.detected |= !finished;
                self.flushed |= !item.detected;
            }
            "conversation.item.input_audio_transcription.delta" => {
                let item = self.item(message)?;
                item.text.push_str(message["delta"].as_str().unwrap_or_default());
                return Ok((!item.completed).then(|| Event::text(item.number, &item.text, false, None)));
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
        let audio = STANDARD.encode(samples);
        Frame::text(format!(r#"{{"type":"input_audio_buffer.append","audio":"{audio}"}}"#))
    }

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure> {
        sent.unanswered.clear();
        let event = self.event(&message, sent.finished)?;
        let done = self.flushed && self.completed == self.by_id.len();
        Ok(event.into_iter().chain(done.then_some(Event::Done)).collect())
    }
}
