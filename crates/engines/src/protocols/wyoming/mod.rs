//! Wyoming: events of a JSON line, more JSON and a payload, over plain TCP.

mod partials;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use bytes::{Buf, Bytes, BytesMut};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, ReadHalf, WriteHalf};

use self::partials::{Partials, Style};
use crate::json::{bad_answer, parse_json, reported_error, text_in};
use crate::net::{Connector, Endpoint, Socket, broken};
use crate::protocol::{Adapters, Target};
use crate::stream::finished_early;
use crate::{
    AudioSink, Ends, EngineSpec, Event, Failure, Format, Halves, MAX_MESSAGE_BYTES, Message,
    MessageSource, Protocol, Raw, SpecError, StreamEngine,
};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "wyoming",
    what: "Wyoming, as in Home Assistant",
    example: "home=wyoming:tcp://127.0.0.1:10300",
    target: Target::Url(&["tcp"]),
    own_options: &["model"],
    takes_regions: true,
    build,
    ..Protocol::STREAM
};

/// A `transcript` does not say how much audio it covers, and unpaced audio may all be sent before the
/// server has read any. So this event stands at both ends of such audio. A server answers events in
/// order, and one that has answered the first but not the second has not reached the end.
const DESCRIBE: &str = "{\"type\":\"describe\"}\n";
const AUDIO_STOP: &str = "{\"type\":\"audio-stop\"}\n";

struct Wyoming {
    connector: Connector,
    transcribe: Value,
    style: Arc<Mutex<Option<Style>>>,
}

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let endpoint = Endpoint::new(spec)?;
    let mut transcribe = Value::Object(endpoint.options_as_json());
    if let Some(model) = spec.option("model") {
        transcribe["name"] = model.into();
    }
    let connector = Connector::new(&endpoint.url);
    Ok(Adapters::stream(Wyoming { connector, transcribe, style: Arc::default() }))
}

#[async_trait]
impl StreamEngine for Wyoming {
    fn format(&self) -> Format {
        Format::PcmAtOwnRate
    }

    async fn connect(&self, language: Option<&str>, rate: u32) -> Result<Halves, Failure> {
        let mut data = self.transcribe.clone();
        if let Some(language) = language.filter(|_| data["language"].is_null()) {
            data["language"] = language.into();
        }
        let transcribe = json!({"type": "transcribe", "data": data});
        let format = json!({"rate": rate, "width": 2, "channels": 1}).to_string();
        let opening = format!("{transcribe}\n{{\"type\":\"audio-start\",\"data\":{format}}}\n");
        let (reader, mut writer) = tokio::io::split(self.connector.connect(|tcp| tcp).await?);
        writer.write_all(opening.as_bytes()).await.map_err(broken)?;
        let partials = Partials::new(self.style.clone());
        let asked = Arc::<AtomicUsize>::default();
        let events =
            Events { reader, buffer: BytesMut::new(), partials, asked: asked.clone(), infos: 0 };
        Ok((Box::new(Chunks { writer, format, is_unpaced: false, asked }), Box::new(events)))
    }
}

struct Chunks {
    writer: WriteHalf<Socket>,
    format: String,
    is_unpaced: bool,
    asked: Arc<AtomicUsize>,
}

impl Chunks {
    fn marker(&self) -> &'static str {
        self.asked.fetch_add(self.is_unpaced.into(), Relaxed);
        if self.is_unpaced { DESCRIBE } else { "" }
    }
}

#[async_trait]
impl AudioSink for Chunks {
    fn set_unpaced(&mut self) {
        self.is_unpaced = true;
    }

    async fn send(&mut self, samples: Bytes) -> Result<(), Failure> {
        let marker = if self.asked.load(Relaxed) == 0 { self.marker() } else { "" };
        let (length, format) = (samples.len(), &self.format);
        let header = format!(
            "{marker}{{\"type\":\"audio-chunk\",\"data\":{format},\"payload_length\":{length}}}\n"
        );
        self.writer.write_all_buf(&mut Buf::chain(header.as_bytes(), samples)).await.map_err(broken)
    }

    async fn finish(&mut self) -> Result<(), Failure> {
        let end = [self.marker(), AUDIO_STOP].concat();
        self.writer.write_all(end.as_bytes()).await.map_err(broken)
    }
}

struct Events {
    reader: ReadHalf<Socket>,
    /// What has been read of the next events. Keeping it here makes receiving safe to cancel.
    buffer: BytesMut,
    partials: Partials,
    /// How many [`DESCRIBE`] events have been sent, and how many answered.
    asked: Arc<AtomicUsize>,
    infos: usize,
}

/// The first event in `buffer`, with its data merged in, if all of it is there. The lengths are
/// of its text and of the whole.
fn first_event(buffer: &[u8]) -> Result<Option<(Value, usize, usize)>, Failure> {
    let too_long = || bad_answer(format!("an event is over {} MB", MAX_MESSAGE_BYTES >> 20));
    let Some(line_end) = memchr::memchr(b'\n', buffer) else {
        return if buffer.len() > MAX_MESSAGE_BYTES { Err(too_long()) } else { Ok(None) };
    };
    let mut event = parse_json(&buffer[..line_end])?;
    if !event["type"].is_string() {
        return Err(bad_answer("the answer is no Wyoming event"));
    }
    let length = |key: &str| match event[key].as_u64().unwrap_or(0) {
        length if length > MAX_MESSAGE_BYTES as u64 => Err(too_long()),
        length => Ok(length as usize),
    };
    let data_end = line_end + 1 + length("data_length")?;
    let end = data_end + length("payload_length")?;
    if buffer.len() < end {
        return Ok(None);
    }
    if data_end > line_end + 1
        && let Value::Object(mut data) = parse_json(&buffer[line_end + 1..data_end])?
    {
        let mut merged = event["data"].as_object().cloned().unwrap_or_default();
        merged.append(&mut data);
        event["data"] = merged.into();
    }
    Ok(Some((event, data_end, end)))
}

impl Events {
    fn meaning(&mut self, event: &Value) -> Result<Vec<Event>, Failure> {
        let text = || text_in(&event["data"]["text"], "data.text");
        match event["type"].as_str() {
            Some("transcript") if (1..self.asked.load(Relaxed)).contains(&self.infos) => {
                Err(finished_early())
            }
            Some("transcript") => {
                self.partials.learn_from(text()?);
                // A server that needs no external VAD ends the turn by sending this unasked.
                let end = Event::TurnEnded { segment: 0, audio_s: None };
                Ok(vec![Event::text(0, text()?, true, None), end, Event::Done])
            }
            Some("transcript-chunk") => {
                let version = event["version"].as_str().unwrap_or_default();
                let so_far = self.partials.add(text()?, version);
                if so_far.len() > MAX_MESSAGE_BYTES {
                    return Err(bad_answer("the engine sends text without end"));
                }
                Ok(vec![Event::text(0, so_far, false, None)])
            }
            Some("error") => Err(reported_error(&event["data"])),
            _ => Ok(Vec::new()),
        }
    }

    async fn next(&mut self) -> Result<Message, Failure> {
        loop {
            if let Some((event, text_end, end)) = first_event(&self.buffer)? {
                // It lists the server's models, and is no part of the answer.
                if event["type"] == "info" {
                    self.infos += 1;
                    self.buffer.advance(end);
                    continue;
                }
                let events = self.meaning(&event)?;
                let raw = Bytes::copy_from_slice(self.buffer[..text_end].trim_ascii_end());
                self.buffer.advance(end);
                return Ok(Message { raw, events });
            }
            self.buffer.reserve(self.buffer.len().max(1024));
            if self.reader.read_buf(&mut self.buffer).await.map_err(broken)? == 0 {
                let problem = "the server hung up without a transcript; its log has the cause";
                return Err(Failure::new(Ends::Try, problem));
            }
        }
    }
}

#[async_trait]
impl MessageSource for Events {
    async fn receive(&mut self) -> Result<Message, Failure> {
        let message = self.next().await;
        message.map_err(|failure| failure.with_raw(Raw::body(self.buffer.split())))
    }
}
