//! What an adapter for live audio provides.

use std::collections::BTreeMap;

use async_trait::async_trait;
use bytes::Bytes;

use crate::Failure;

/// The two halves of one turn, which are used at the same time.
pub type Halves = (Box<dyn AudioSink>, Box<dyn MessageSource>);

/// An engine that takes audio as it is spoken. Many tasks may use it at once.
#[async_trait]
pub trait StreamEngine: Send + Sync {
    /// Connects and configures one turn, before the clock starts.
    async fn connect(&self, language: Option<&str>) -> Result<Halves, Failure>;
}

#[async_trait]
pub trait AudioSink: Send {
    /// Sends 16-bit samples, and returns when the socket has taken them.
    async fn send(&mut self, samples: Bytes) -> Result<(), Failure>;

    /// Says that the audio has ended.
    async fn finish(&mut self) -> Result<(), Failure>;
}

#[async_trait]
pub trait MessageSource: Send {
    /// Waits for the next message. Safe to cancel. A hang-up before the turn's end is a failure.
    async fn receive(&mut self) -> Result<Message, Failure>;
}

/// One message of an engine, and what it means.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// The message as it came, apart from keys. Empty for a hang-up.
    pub raw: Bytes,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// All the text of a segment so far, which may still change.
    Partial(Segment),
    /// The settled text of a segment.
    Final(Segment),
    /// This message finishes the turn.
    Done,
    /// The engine hung up in good order, so the message before this one finished the turn.
    Closed,
}

impl Event {
    pub fn ends_turn(&self) -> bool {
        matches!(self, Event::Done | Event::Closed)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// Segments are numbered from 0 in the order of the speech.
    pub number: u32,
    pub text: String,
    /// How far into the audio the engine had got, where the protocol tells.
    pub audio_s: Option<f64>,
}

/// The settled text of a turn.
#[derive(Debug, Default)]
pub struct Transcript(BTreeMap<u32, String>);

impl Transcript {
    pub fn apply(&mut self, event: &Event) {
        if let Event::Final(segment) = event {
            self.0.insert(segment.number, segment.text.trim().to_owned());
        }
    }

    pub fn text(&self) -> String {
        let texts = self.0.values().map(String::as_str).filter(|text| !text.is_empty());
        texts.collect::<Vec<_>>().join(" ")
    }
}
