//! Vosk's WebSocket protocol, which LinTO speaks too.

use asrmark_audio::{SAMPLE_RATE, seconds};
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::json::{parse_json, refuse_error, text_in};
use crate::net::{Connector, Dialect, Endpoint, Frame, Progress, WebSocket};
use crate::{EngineSpec, Event, Failure, Halves, Kind, Segment, SpecError, StreamEngine};

pub(super) struct Vosk {
    connector: Connector,
    endpoint: Endpoint,
    kind: Kind,
}

impl Vosk {
    pub fn new(spec: &EngineSpec, key: Option<&str>) -> Result<Self, SpecError> {
        let mut endpoint = Endpoint::new(spec, key, &["path"])?;
        if let Some(route) = spec.option("path") {
            endpoint = endpoint.routed(route);
        }
        super::refuse_other_audio(spec, &endpoint)?;
        Ok(Vosk { connector: Connector::new(&endpoint.url), endpoint, kind: spec.kind })
    }
}

#[async_trait]
impl StreamEngine for Vosk {
    async fn connect(&self, language: Option<&str>) -> Result<Halves, Failure> {
        let mut config = self.endpoint.options_as_json();
        // Vosk assumes 8 kHz unless it is told.
        config.insert("sample_rate".into(), SAMPLE_RATE.into());
        if let Some(language) = language.filter(|_| self.kind == Kind::Linto) {
            config.insert("language".into(), language.into());
        }
        let socket = WebSocket::connect(&self.connector, &self.endpoint).await?;
        socket.send(Frame::text(json!({ "config": config }).to_string())).await?;
        let answers_each_chunk = self.kind == Kind::Vosk;
        Ok(socket.halves(Replies { answers_each_chunk, segment: 0, ends_with_final: false }))
    }
}

struct Replies {
    /// True of Vosk. LinTO's Whisper and NeMo answer when they have something to say.
    answers_each_chunk: bool,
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
        let (number, audio_s) = (self.segment, chunk_end.map(|bytes| seconds(bytes / 2)));
        let final_text = message.get("text").or_else(|| message.pointer("/alternatives/0/text"));
        self.ends_with_final = final_text.is_some() && sent.finished;
        let Some(text) = final_text else {
            let text = text_in(&message["partial"], "`text` or `partial`")?.to_owned();
            return Ok(vec![Event::Partial(Segment { number, text, audio_s })]);
        };
        self.segment += 1;
        let text = text_in(text, "`text`")?.to_owned();
        let mut events = vec![Event::Final(Segment { number, text, audio_s })];
        if self.answers_each_chunk && sent.finished && chunk_end.is_none() {
            events.push(Event::Done);
        }
        Ok(events)
    }

    fn may_close(&self, _: &Progress) -> bool {
        self.ends_with_final
    }
}
