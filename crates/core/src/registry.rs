//! From the description of an engine to the engine.

use asrmark_engines::{Engine, EngineSpec, Environment, SpecError, protocols};

use crate::{Error, Observer, Result, whisper_engine};

/// Checks the engine's options, reads its key and fetches its model or runtime. No audio is sent yet.
pub fn build(spec: &EngineSpec, observer: &dyn Observer) -> Result<Engine> {
    if spec.kind == &protocols::WHISPER {
        return whisper_engine::build(spec, observer);
    }
    let engine = Engine::remote(spec)?;
    if let Some(environment) = Environment::of(spec)? {
        let message = format!("engine {}: {}", spec.name, environment.announcement());
        if environment.is_ready() {
            observer.status(&message)
        } else {
            observer.note(&message)
        }
        environment.make(&|| observer.cancelled()).map_err(|problem| {
            match observer.cancelled() {
                true => Error::cancelled("no engine has been called"),
                false => Error::engine(spec.error(problem)),
            }
        })?;
    }
    Ok(engine)
}

impl From<SpecError> for Error {
    fn from(error: SpecError) -> Self {
        Self::usage(error)
    }
}
