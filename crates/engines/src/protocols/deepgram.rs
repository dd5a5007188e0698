//! Deepgram's `/v1/listen`, pre-recorded and live.

use std::sync::Arc;

use asrmark_answers::deepgram::{self, WORDS};
use async_trait::async_trait;
use serde_json::Value;

use crate::audio::seconds_in;
use crate::json::{Fields, number_in, refuse_error, reported_error, text_in};
use crate::net::{Connector, Dialect, Endpoint, Progress, Upload, WebSocket};
use crate::protocol::{Adapters, bare_code};
use crate::stream::finished_early;
use crate::{Ends, EngineSpec, Event, Failure, Format, Halves, Protocol, SpecError, StreamEngine};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "deepgram",
    what: "Deepgram, pre-recorded and live",
    example: "nova=deepgram:https://api.deepgram.com,model=nova-3,key_env=DEEPGRAM_API_KEY",
    known_options: &["model"],
    audio: |spec| if spec.has_websocket_url() { Format::Pcm } else { Format::Opus },
    key_header: ("authorization", "Token "),
    language: |_, language| {
        language.map(|it| if it.region().is_some() { it.to_string() } else { bare_code(it) })
    },
    takes_regions: true,
    max_mb: &[("api.deepgram.com", 2048.0)],
    build,
    speakers_option: Some(("diarize", "true")),
    ..Protocol::STREAM
};

fn live_audio(rate: &str) -> [(&str, &str); 3] {
    [("encoding", "linear16"), ("sample_rate", rate), ("channels", "1")]
}

/// Leeway for a position in the audio that the server has rounded.
const ROUNDING_S: f64 = 0.02;
/// Leeway for a last piece of audio that the closing `Metadata` leaves out of its duration.
const UNCOUNTED_S: f64 = 0.5;

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let endpoint = Endpoint::new(spec)?.routed_by_default("/v1/listen");
    endpoint.refuse_other_audio(spec, &live_audio("16000"))?;
    let mut adapters = Adapters::stream(Live {
        connector: Connector::new(&endpoint.url),
        endpoint: endpoint.clone(),
        needs_language: needs_language(spec, &endpoint),
    });
    if !spec.has_websocket_url() {
        let detects = spec.option("language") != Some("none") && !endpoint.has("detect_language");
        let mut fields = Fields::text_at("$.results.channels[0].alternatives[0].transcript");
        fields.read_rest = |json, answer| {
            if let Ok(transcript) = deepgram::read(json) {
                answer.transcript = transcript;
            }
        };
        let mut upload = Upload::raw(endpoint, fields);
        upload.detection = detects.then_some(("detect_language", "true"));
        adapters.files = Arc::new(Arc::new(upload));
    }
    Ok(adapters)
}

/// Servers that imitate Deepgram may detect the language, as WhisperLiveKit does.
fn needs_language(spec: &EngineSpec, endpoint: &Endpoint) -> bool {
    endpoint.url.host_str().is_some_and(|host| host.ends_with(".deepgram.com"))
        && spec.option("language") != Some("none")
        && !endpoint.has("language")
}

struct Live {
    connector: Connector,
    endpoint: Endpoint,
    needs_language: bool,
}

#[async_trait]
impl StreamEngine for Live {
    fn format(&self) -> Format {
        Format::PcmAtOwnRate
    }

    async fn connect(&self, language: Option<&str>, rate: u32) -> Result<Halves, Failure> {
        if self.needs_language && language.is_none() {
            let problem = "Deepgram's streams cannot detect a language, and would assume English; \
                           give --language, or language= for this engine";
            return Err(Failure::new(Ends::Engine, problem));
        }
        let (rate_text, language) = (rate.to_string(), language.map(|code| ("language", code)));
        let defaults = live_audio(&rate_text).into_iter().chain([("interim_results", "true")]);
        let endpoint = (defaults.chain(language))
            .fold(self.endpoint.clone(), |endpoint, (name, value)| {
                endpoint.with_default(name, value)
            });
        let socket = WebSocket::connect(&self.connector, &endpoint.options_in_query()).await?;
        Ok(socket.halves(Results::new(rate)))
    }
}

struct Results {
    rate: u32,
    finals: u32,
    /// If the latest text is final, how far into the audio it reaches.
    settled_s: Option<f64>,
    /// Final words have come since the last end of a turn.
    is_in_turn: bool,
}

impl Dialect for Results {
    /// Not `Finalize` as well, which WhisperLiveKit refuses.
    const END: &'static str = r#"{"type":"CloseStream"}"#;

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure> {
        refuse_error(&message)?;
        sent.unanswered.clear();
        match message["type"].as_str() {
            Some("Results") => self.result(&message, sent),
            // WhisperLiveKit also sends `Metadata` at the start, before any result.
            Some("Metadata") if sent.finished && self.finals > 0 => {
                let heard_s = number_in(&message["duration"]).filter(|&seconds| seconds > 0.0);
                let sent_s = seconds_in(sent.bytes, self.rate);
                let is_short = heard_s.is_some_and(|heard_s| heard_s + UNCOUNTED_S < sent_s);
                if is_short && !self.may_close(sent) {
                    Err(finished_early())
                } else {
                    Ok(vec![Event::Done])
                }
            }
            Some("UtteranceEnd") => {
                let audio_s = number_in(&message["last_word_end"]).filter(|&at_s| at_s >= 0.0);
                Ok(Vec::from_iter(self.end_turn(audio_s)))
            }
            Some("Error") => Err(reported_error(&message)),
            _ => Ok(Vec::new()),
        }
    }

    /// A close without the closing `Metadata` may have cut the last words off.
    fn may_close(&self, sent: &Progress) -> bool {
        self.settled_s
            .is_some_and(|settled_s| settled_s + ROUNDING_S >= seconds_in(sent.bytes, self.rate))
    }
}

impl Results {
    fn new(rate: u32) -> Self {
        Self { rate, finals: 0, settled_s: None, is_in_turn: false }
    }

    /// `speech_final` and `UtteranceEnd` may both mark one end, and the first also comes in silence.
    fn end_turn(&mut self, audio_s: Option<f64>) -> Option<Event> {
        let was_in_turn = std::mem::take(&mut self.is_in_turn);
        was_in_turn.then(|| Event::TurnEnded { segment: self.finals - 1, audio_s })
    }

    fn result(&mut self, message: &Value, sent: &Progress) -> Result<Vec<Event>, Failure> {
        let best = &message["channel"]["alternatives"][0];
        let text = text_in(&best["transcript"], "channel.alternatives[0].transcript")?;
        let span = number_in(&message["start"]).zip(number_in(&message["duration"]));
        let audio_s = span.map(|(start, duration)| start + duration);
        let is_final = message["is_final"] == true;
        if is_final {
            // Unpaced audio ends long before the engine has heard it, so only the span counts then.
            let follows_end = sent.finished && (!sent.is_unpaced || audio_s.is_none());
            self.settled_s = if follows_end { Some(f64::INFINITY) } else { audio_s };
        } else if !text.is_empty() {
            self.settled_s = None;
        }
        let mut events = vec![Event::text(self.finals, text, is_final, audio_s)];
        if is_final {
            events.extend(Event::words(self.finals, WORDS.words_in(&best["words"])));
        }
        self.finals += u32::from(is_final);
        self.is_in_turn |= is_final && !text.trim().is_empty();
        if message["speech_final"] == true {
            events.extend(self.end_turn(audio_s));
        }
        Ok(events)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use serde_json::json;

    use super::*;

    #[test]
    fn only_deepgram_itself_needs_a_language() {
        for (target, expected) in [
            ("https://api.deepgram.com", true),
            ("wss://api.eu.deepgram.com,language=auto", true),
            ("wss://api.deepgram.com,language=none", false),
            ("wss://api.deepgram.com/v1/listen?language=multi", false),
            ("ws://127.0.0.1:8000", false),
        ] {
            let spec = format!("d=deepgram:{target}").parse().unwrap();
            assert_eq!(needs_language(&spec, &Endpoint::new(&spec).unwrap()), expected, "{target}");
        }
    }

    #[tokio::test]
    async fn a_stream_that_needs_a_language_does_not_open_without_one() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let spec = format!("d=deepgram:ws://{}", listener.local_addr().unwrap()).parse().unwrap();
        let endpoint = Endpoint::new(&spec).unwrap();
        let live =
            Live { connector: Connector::new(&endpoint.url), endpoint, needs_language: true };
        let opened = live.connect(None, 16_000).now_or_never().expect("nothing is called");
        assert!(opened.is_err_and(|failure| failure.message.contains("--language")));
    }

    #[test]
    fn a_bare_close_ends_a_turn_only_if_the_finals_reach_its_end() {
        for (duration, complete) in [(1.0, false), (2.0, true)] {
            let (mut results, mut sent) = (Results::new(16_000), Progress::default());
            let channel = json!({"alternatives": [{"transcript": "a"}]});
            let result = json!({"type": "Results", "is_final": true, "start": 0, "duration": duration, "channel": channel});
            results.read(result, &mut sent).unwrap();
            (sent.bytes, sent.finished) = (64_000, true);
            assert_eq!(results.may_close(&sent), complete);
        }
    }
}
