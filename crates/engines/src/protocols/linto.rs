//! LinTO STT over HTTP. Its WebSocket speaks a variant of Vosk's protocol.

use super::vosk::{Variant, Vosk, words_in};
use crate::json::{Fields, path};
use crate::net::{Endpoint, Upload};
use crate::protocol::{Adapters, bare_code};
use crate::{EngineSpec, Format, Protocol, SpecError};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "linto",
    what: "LinTO STT, over http:// or ws://",
    example: "linto=linto:http://127.0.0.1:8080",
    own_options: &["path"],
    audio: |spec| if spec.has_websocket_url() { Format::Pcm } else { Format::Opus },
    // Only on request: LinTO's Kaldi image answers any language with status 500.
    language: |spec, language| spec.option("language").and(language).map(bare_code),
    takes_regions: true,
    build,
    ..Protocol::STREAM
};

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    if spec.has_websocket_url() {
        // Its Whisper and NeMo images answer only when they have something to say, and take
        // all audio for 16 kHz.
        let variant =
            Variant { answers_each_chunk: false, takes_language: true, format: Format::Pcm };
        return Vosk::build(spec, variant);
    }
    let route = spec.option("path").unwrap_or("/transcribe");
    let mut fields = Fields::text_at("$.text");
    fields.decode_ms = Some(path("$.recognition_ms"));
    fields.read_rest = |json, answer| answer.transcript.words = words_in(json);
    Ok(Upload::form(Endpoint::new(spec)?.routed(route), fields).into())
}
