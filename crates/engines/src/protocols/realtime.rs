//! OpenAI's Realtime API in a transcription session, and the dialects of vLLM and speaches.

mod items;
mod session;
mod vllm;

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use self::items::Items;
use self::session::{Session, is_beta};
use super::openai::takes_language_list;
use crate::json::reported_error;
use crate::net::{Connector, Endpoint, Frame, WebSocket};
use crate::protocol::Adapters;
use crate::{Ends, EngineSpec, Failure, Format, Halves, Protocol, SpecError, StreamEngine};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "realtime",
    what: "Realtime transcription: OpenAI, vLLM, speaches",
    example: "rt=realtime:wss://api.openai.com,model=gpt-4o-transcribe,key_env=OPENAI_API_KEY",
    known_options: &["model"],
    audio: |_| Format::Pcm24k,
    build,
    ..Protocol::STREAM
};

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let mut endpoint = Endpoint::new(spec)?.routed_by_default("/v1/realtime");
    if !endpoint.has("intent") {
        endpoint.url.query_pairs_mut().append_pair("intent", "transcription");
    }
    let connector = Connector::new(&endpoint.url);
    Ok(Adapters::stream(Realtime { connector, endpoint, is_vllm: false.into() }))
}

struct Realtime {
    connector: Connector,
    endpoint: Endpoint,
    /// Learnt from the server's first message.
    is_vllm: AtomicBool,
}

impl Realtime {
    /// The options, and the language unless they name one.
    fn settings(&self, language: Option<&str>) -> Map<String, Value> {
        let mut settings = self.endpoint.options_as_json();
        if let Some(languages @ Value::String(_)) = settings.get_mut("languages") {
            *languages = json!([languages.take()]);
        }
        let model = settings.get("model").and_then(Value::as_str).unwrap_or_default();
        let is_named = ["language", "languages"].iter().any(|&name| settings.contains_key(name));
        let language =
            language.filter(|_| !is_named).map(|code| match takes_language_list(model) {
                true => ("languages".to_owned(), json!([code])),
                false => ("language".to_owned(), json!(code)),
            });
        settings.extend(language);
        settings
    }
}

#[async_trait]
impl StreamEngine for Realtime {
    fn format(&self) -> Format {
        if self.is_vllm.load(Ordering::Relaxed) { Format::Pcm } else { Format::Pcm24k }
    }

    async fn connect(&self, language: Option<&str>, rate: u32) -> Result<Halves, Failure> {
        self.open(language, rate, false).await
    }

    async fn connect_finding_end(
        &self,
        language: Option<&str>,
        rate: u32,
    ) -> Result<Halves, Failure> {
        self.open(language, rate, true).await
    }
}

impl Realtime {
    async fn open(
        &self,
        language: Option<&str>,
        rate: u32,
        finds_end: bool,
    ) -> Result<Halves, Failure> {
        let socket = WebSocket::connect(&self.connector, &self.endpoint).await?;
        if rate != session::RATE {
            return vllm::start(socket, self.settings(language)).await;
        }
        let session = Session::new(self.settings(language), finds_end);
        // A server that refuses the key says so and hangs up, which may fail this send first.
        let sent = socket.send(Frame::text(session.update().to_string())).await;
        let mut has_sent_beta = false;
        loop {
            let (message, raw) = socket.receive_json().await?;
            let failure = match message["type"].as_str() {
                Some("session.updated") if is_beta(&message["session"]) && !has_sent_beta => {
                    has_sent_beta = true;
                    socket.send(Frame::text(session.beta_update().to_string())).await?;
                    continue;
                }
                Some("session.updated") => match session.check(&message["session"]) {
                    Ok(()) => return sent.map(|()| socket.halves(Items::default())),
                    Err(failure) => failure,
                },
                Some("error") => failure_of(&message["error"], Ends::Engine),
                _ if vllm::is_its_greeting(&message) => {
                    self.is_vllm.store(true, Ordering::Relaxed);
                    Failure::new(Ends::Try, "the server is vLLM; later calls use its dialect")
                }
                _ => continue,
            };
            return Err(failure.with_raw(raw));
        }
    }
}

fn append(samples: &[u8]) -> Frame {
    let audio = STANDARD.encode(samples);
    Frame::text(format!(r#"{{"type":"input_audio_buffer.append","audio":"{audio}"}}"#))
}

/// `refused` is what ends if the server found fault with our request.
fn failure_of(error: &Value, refused: Ends) -> Failure {
    let is_temporary = error["type"] == "server_error" || error["code"] == "rate_limit_exceeded";
    Failure { ends: if is_temporary { Ends::Try } else { refused }, ..reported_error(error) }
}
