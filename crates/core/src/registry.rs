//! From the description of an engine to the engine.

use asrmark_engines::{Engine, EngineSpec, SpecError, protocols};

use crate::{Error, Observer, Result, whisper_engine};

/// Checks the engine's options, reads its key and fetches its model. No audio is sent yet.
pub fn build(spec: &EngineSpec, observer: &dyn Observer) -> Result<Engine> {
    if spec.kind == &protocols::WHISPER {
        return whisper_engine::build(spec, observer);
    }
    Ok(Engine::remote(spec)?)
}

impl From<SpecError> for Error {
    fn from(error: SpecError) -> Self {
        Self::usage(error)
    }
}
