//! Deepgram's `/v1/listen`, pre-recorded and live.

use async_trait::async_trait;
use serde_json::Value;

use super::upload::Upload;
use crate::json::{Fields, number_in, refuse_error, reported_error, text_in};
use crate::net::{Connector, Dialect, Endpoint, Progress, WebSocket};
use crate::{EngineSpec, Event, Failure, Halves, Segment, SpecError, StreamEngine};

fn endpoint(spec: &EngineSpec, key: Option<&str>) -> Result<Endpoint, SpecError> {
    let endpoint = Endpoint::new(spec, key, &[])?.routed_by_default("/v1/listen");
    super::refuse_other_audio(spec, &endpoint)?;
    Ok(endpoint)
}

pub(super) fn files(spec: &EngineSpec, key: Option<&str>) -> Result<Upload, SpecError> {
    let fields = Fields::text_at("$.results.channels[0].alternatives[0].transcript");
    Ok(Upload::raw(endpoint(spec, key)?, fields))
}

pub(super) struct Live {
    connector: Connector,
    endpoint: Endpoint,
}

impl Live {
    pub fn new(spec: &EngineSpec, key: Option<&str>) -> Result<Self, SpecError> {
        let endpoint = endpoint(spec, key)?
            .with_default("encoding", "linear16")
            .with_default("sample_rate", "16000")
            .with_default("channels", "1")
            .with_default("interim_results", "true");
        Ok(Live { connector: Connector::new(&endpoint.url), endpoint })
    }
}

#[async_trait]
impl StreamEngine for Live {
    async fn connect(&self, language: Option<&str>) -> Result<Halves, Failure> {
        let mut endpoint = self.endpoint.clone();
        if let Some(language) = language {
            endpoint = endpoint.with_default("language", language);
        }
        let socket = WebSocket::connect(&self.connector, &endpoint.options_in_query()).await?;
        Ok(socket.halves(Results::default()))
    }
}

#[derive(Default)]
struct Results {
    finals: u32,
    /// An interim text has not been made final yet.
    pending: bool,
}

impl Dialect for Results {
    /// Not `Finalize` as well, which WhisperLiveKit refuses.
    const END: &'static str = r#"{"type":"CloseStream"}"#;

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure> {
        refuse_error(&message)?;
        sent.unanswered.clear();
        match message["type"].as_str() {
            Some("Results") => self.result(&message).map(|event| vec![event]),
            // WhisperLiveKit also sends `Metadata` at the start, before any result.
            Some("Metadata") if sent.finished && self.finals > 0 => Ok(vec![Event::Done]),
            Some("Error") => Err(reported_error(&message)),
            _ => Ok(Vec::new()),
        }
    }

    fn may_close(&self) -> bool {
        self.finals > 0 && !self.pending
    }
}

impl Results {
    fn result(&mut self, message: &Value) -> Result<Event, Failure> {
        let best = &message["channel"]["alternatives"][0];
        let text = text_in(&best["transcript"], "channel.alternatives[0].transcript")?.to_owned();
        let span = number_in(&message["start"]).zip(number_in(&message["duration"]));
        let audio_s = span.map(|(start, duration)| start + duration);
        let is_final = message["is_final"] == true;
        self.pending = !is_final && !text.is_empty();
        let segment = Segment { number: self.finals, text, audio_s };
        self.finals += u32::from(is_final);
        Ok(if is_final { Event::Final(segment) } else { Event::Partial(segment) })
    }
}
