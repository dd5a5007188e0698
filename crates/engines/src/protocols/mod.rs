//! One adapter for each network protocol.

mod deepgram;
mod http;
mod linto;
mod openai;
mod realtime;
mod upload;
mod vosk;
mod worker;
mod wyoming;

use std::sync::Arc;

use crate::command::Program;
use crate::net::Endpoint;
use crate::whole_file::WholeFile;
use crate::{EngineSpec, FileEngine, Kind, SpecError, StreamEngine};

pub(crate) struct Adapters {
    pub files: Arc<dyn FileEngine>,
    pub stream: Option<Arc<dyn StreamEngine>>,
}

impl Adapters {
    pub fn files(engine: impl FileEngine + 'static) -> Self {
        Adapters { files: Arc::new(engine), stream: None }
    }

    pub fn stream(engine: impl StreamEngine + 'static) -> Self {
        let stream: Arc<dyn StreamEngine> = Arc::new(engine);
        Adapters { files: Arc::new(WholeFile(stream.clone())), stream: Some(stream) }
    }

    pub fn of(spec: &EngineSpec, key: Option<&str>) -> Result<Self, SpecError> {
        Ok(match (spec.kind, spec.has_websocket_url()) {
            (Kind::OpenAi, _) => Self::files(openai::files(spec, key)?),
            (Kind::Worker, _) => Self::files(worker::files(spec, key)?),
            (Kind::Http, _) => Self::files(http::files(spec, key)?),
            (Kind::Linto, false) => Self::files(linto::files(spec, key)?),
            (Kind::Linto, true) | (Kind::Vosk, _) => Self::stream(vosk::Vosk::new(spec, key)?),
            (Kind::Deepgram, true) => Self::stream(deepgram::Live::new(spec, key)?),
            (Kind::Deepgram, false) => Adapters {
                files: Arc::new(deepgram::files(spec, key)?),
                stream: Some(Arc::new(deepgram::Live::new(spec, key)?)),
            },
            (Kind::Realtime, _) => Self::stream(realtime::Realtime::new(spec, key)?),
            (Kind::Wyoming, _) => Self::stream(wyoming::Wyoming::new(spec, key)?),
            (Kind::Command, _) => Self::files(Program::new(spec)?),
            (Kind::Whisper | Kind::Function, _) => {
                return Err(spec.error("this kind runs inside the program and has no address"));
            }
        })
    }
}

/// A server that is told another rate or encoding than it gets transcribes noise.
fn refuse_other_audio(spec: &EngineSpec, endpoint: &Endpoint) -> Result<(), SpecError> {
    let given = endpoint.clone().options_in_query().url;
    for (name, sent) in [("sample_rate", "16000"), ("encoding", "linear16"), ("channels", "1")] {
        if given.query_pairs().any(|(given, value)| given == name && value != sent) {
            return Err(
                spec.error(format!("audio is always sent with {name}={sent}; leave {name} out"))
            );
        }
    }
    Ok(())
}
