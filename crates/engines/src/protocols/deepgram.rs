//! Deepgram's `/v1/listen`, pre-recorded and live.

use asrmark_audio::seconds;
use async_trait::async_trait;
use serde_json::Value;

use super::upload::{Upload, WithoutLanguage};
use crate::json::{Fields, number_in, refuse_error, reported_error, text_in};
use crate::net::{Connector, Dialect, Endpoint, Progress, WebSocket};
use crate::{EngineSpec, Event, Failure, Halves, Segment, SpecError, StreamEngine};

/// Leeway for a position in the audio that the server has rounded.
const ROUNDING_S: f64 = 0.02;

fn endpoint(spec: &EngineSpec, key: Option<&str>) -> Result<Endpoint, SpecError> {
    let endpoint = Endpoint::new(spec, key, &[])?.routed_by_default("/v1/listen");
    super::refuse_other_audio(spec, &endpoint)?;
    Ok(endpoint)
}

pub(super) fn files(spec: &EngineSpec, key: Option<&str>) -> Result<Upload, SpecError> {
    let fields = Fields::text_at("$.results.channels[0].alternatives[0].transcript");
    let mut upload = Upload::raw(endpoint(spec, key)?, fields);
    if spec.option("language") != Some("none") && !upload.endpoint.has("detect_language") {
        upload.without_language = WithoutLanguage::DetectLanguage;
    }
    Ok(upload)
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
    /// If the last words heard of are final, how far into the audio they settle the text.
    settled_s: Option<f64>,
}

impl Dialect for Results {
    /// Not `Finalize` as well, which WhisperLiveKit refuses.
    const END: &'static str = r#"{"type":"CloseStream"}"#;

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure> {
        refuse_error(&message)?;
        sent.unanswered.clear();
        match message["type"].as_str() {
            Some("Results") => self.result(&message, sent.finished).map(|event| vec![event]),
            // WhisperLiveKit also sends `Metadata` at the start, before any result.
            Some("Metadata") if sent.finished && self.finals > 0 => Ok(vec![Event::Done]),
            Some("Error") => Err(reported_error(&message)),
            _ => Ok(Vec::new()),
        }
    }

    /// A close without the closing `Metadata` may have cut the last words off.
    fn may_close(&self, sent: &Progress) -> bool {
        self.settled_s.is_some_and(|settled_s| settled_s + ROUNDING_S >= seconds(sent.bytes / 2))
    }
}

impl Results {
    fn result(&mut self, message: &Value, audio_ended: bool) -> Result<Event, Failure> {
        let best = &message["channel"]["alternatives"][0];
        let text = text_in(&best["transcript"], "channel.alternatives[0].transcript")?.to_owned();
        let span = number_in(&message["start"]).zip(number_in(&message["duration"]));
        let audio_s = span.map(|(start, duration)| start + duration);
        let is_final = message["is_final"] == true;
        if is_final {
            self.settled_s = if audio_ended { Some(f64::INFINITY) } else { audio_s };
        } else if !text.is_empty() {
            self.settled_s = None;
        }
        let segment = Segment { number: self.finals, text, audio_s };
        self.finals += u32::from(is_final);
        Ok(if is_final { Event::Final(segment) } else { Event::Partial(segment) })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_bare_close_ends_a_turn_only_if_the_finals_reach_its_end() {
        for (duration, complete) in [(1.0, false), (2.0, true)] {
            let (mut results, mut sent) = (Results::default(), Progress::default());
            let channel = json!({"alternatives": [{"transcript": "a"}]});
            let result = json!({"type": "Results", "is_final": true, "start": 0, "duration": duration, "channel": channel});
            results.read(result, &mut sent).unwrap();
            (sent.bytes, sent.finished) = (64_000, true);
            assert_eq!(results.may_close(&sent), complete);
        }
    }
}
