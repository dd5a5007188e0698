//! Vosk's WebSocket protocol, which LinTO speaks too.

use asrmark_types::Word;
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::audio::seconds_in;
use crate::json::{WordKeys, parse_json, refuse_error, text_in};
use crate::net::{Connector, Dialect, Endpoint, Frame, Progress, WebSocket};
use crate::protocol::Adapters;
use crate::{EngineSpec, Event, Failure, Format, Halves, Protocol, SpecError, StreamEngine};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "vosk",
    what: "Vosk's WebSocket server",
    example: "vosk=vosk:ws://127.0.0.1:2700",
    own_options: &["path"],
    build: |spec| {
        let format = Format::PcmAtOwnRate;
        Vosk::build(spec, Variant { answers_each_chunk: true, takes_language: false, format })
    },
    ..Protocol::STREAM
};

pub(super) struct Variant {
    pub answers_each_chunk: bool,
    pub takes_language: bool,
    pub format: Format,
}

pub(super) struct Vosk {
    connector: Connector,
    endpoint: Endpoint,
    variant: Variant,
}

impl Vosk {
    pub fn build(spec: &EngineSpec, variant: Variant) -> Result<Adapters, SpecError> {
        let mut endpoint = Endpoint::new(spec)?;
        if let Some(route) = spec.option("path") {
            endpoint = endpoint.routed(route);
        }
        endpoint.refuse_other_audio(spec, &[("sample_rate", "16000")])?;
        Ok(Adapters::stream(Vosk { connector: Connector::new(&endpoint.url), endpoint, variant }))
    }
}

#[async_trait]
impl StreamEngine for Vosk {
    fn format(&self) -> Format {
        self.variant.format
    }

    async fn connect(&self, language: Option<&str>, rate: u32) -> Result<Halves, Failure> {
        let mut config = self.endpoint.options_as_json();
        // Vosk assumes 8 kHz unless it is told.
        config.insert("sample_rate".into(), rate.into());
        if let Some(language) = language.filter(|_| self.variant.takes_language) {
            config.entry("language").or_insert(language.into());
        }
        let socket = WebSocket::connect(&self.connector, &self.endpoint).await?;
        socket.send(Frame::text(json!({ "config": config }).to_string())).await?;
        let answers_each_chunk = self.variant.answers_each_chunk;
        Ok(socket.halves(Replies { answers_each_chunk, rate, segment: 0, ends_with_final: false }))
    }
}

/// Vosk lists words as `result`, of the message or of its best alternative, and LinTO as `words`.
pub(super) fn words_in(message: &Value) -> Vec<Word> {
    let list =
        ["/result", "/alternatives/0/result", "/words"].iter().find_map(|at| message.pointer(at));
    list.map(|list| WordKeys::KALDI.words_in(list)).unwrap_or_default()
}

struct Replies {
    answers_each_chunk: bool,
    rate: u32,
    segment: u32,
    /// The last message is a final text, and came after the audio's end.
    ends_with_final: bool,
}

impl Dialect for Replies {
    /// Vosk compares these very bytes, and takes any other text for audio.
    const END: &'static str = r#"{"eof" : 1}"#;

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure> {
        // LinTO's Kaldi image encodes its last message twice.
        let message = match message {
            Value::String(inner) => parse_json(inner.as_bytes())?,
            message => message,
        };
        refuse_error(&message)?;
        let chunk_end = sent.unanswered.pop_front().filter(|_| self.answers_each_chunk);
        let (number, audio_s) = (self.segment, chunk_end.map(|bytes| seconds_in(bytes, self.rate)));
        let final_text = message.get("text").or_else(|| message.pointer("/alternatives/0/text"));
        self.ends_with_final = final_text.is_some() && sent.finished;
        let Some(text) = final_text else {
            let text = text_in(&message["partial"], "`text` or `partial`")?;
            return Ok(vec![Event::text(number, text, false, audio_s)]);
        };
        self.segment += 1;
        let text = text_in(text, "`text`")?;
        let mut events = vec![Event::text(number, text, true, audio_s)];
        events.extend(Event::words(number, words_in(&message)));
        // A final text is the recogniser's endpoint, but an empty one only marks a long silence.
        if !text.trim().is_empty() {
            events.push(Event::TurnEnded { segment: number, audio_s });
        }
        if self.answers_each_chunk && sent.finished && chunk_end.is_none() {
            events.push(Event::Done);
        }
        Ok(events)
    }

    fn answers_each_chunk(&self) -> bool {
        self.answers_each_chunk
    }

    fn shows_what_was_heard(&self) -> bool {
        self.answers_each_chunk
    }

    /// Unpaced, a final text that answers a chunk shows that the rest of the audio went unheard.
    fn may_close(&self, sent: &Progress) -> bool {
        self.ends_with_final && !(sent.is_unpaced && self.answers_each_chunk)
    }
}
