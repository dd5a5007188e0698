//! The built-in Whisper as an engine.

use std::num::NonZeroUsize;

use asrmark_audio::Pcm;
use asrmark_engines::{Answer, BlockingEngine, Cancel, Ends, Engine, EngineSpec, Failure, Raw};
use asrmark_types::{Language, Model, Reported};
use asrmark_whisper::{ModelFiles, Transcript, Whisper};

use crate::{Error, Observer, Result, Unit};

/// Downloads and checks the model now, so that neither counts as loading or fails in mid-run.
pub fn build(spec: &EngineSpec, observer: &dyn Observer) -> Result<Engine> {
    let threads = threads(spec)?;
    let label = format!("downloading {}", spec.target);
    let (tokenizer, progress) = (spec.option("tokenizer"), observer.stage(&label, Unit::Bytes));
    let files =
        ModelFiles::locate_with_tokenizer(&spec.target, tokenizer, &progress).map_err(|error| {
            match error {
                asrmark_whisper::Error::Hub(error) if error.is_cancelled() => {
                    Error::cancelled(error)
                }
                error => Error::engine(spec.error(error)),
            }
        })?;
    if let Some(language) = spec.language(None) {
        let language = language.parse().map_err(|error| Error::usage(spec.error(error)))?;
        files.check_language(language).map_err(|error| Error::usage(spec.error(error)))?;
    }
    let engine = WhisperEngine { name: spec.target.clone(), files, threads, model: None };
    Ok(Engine::blocking(spec, engine))
}

fn threads(spec: &EngineSpec) -> Result<Option<NonZeroUsize>> {
    const MOST: usize = 1024;
    if let Some((key, _)) = spec.extra_options().next() {
        let problem =
            format!("whisper has no option {key:?}; it takes language=, threads= and tokenizer=");
        return Err(Error::usage(spec.error(problem)));
    }
    let parse = |text: &str| {
        text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST).ok_or_else(|| {
            Error::usage(spec.error(format!("threads={text} is not a number from 1 to {MOST}")))
        })
    };
    spec.option("threads").map(parse).transpose()
}

struct WhisperEngine {
    name: String,
    files: ModelFiles,
    threads: Option<NonZeroUsize>,
    model: Option<Whisper>,
}

impl BlockingEngine for WhisperEngine {
    fn load(&mut self) -> Result<Option<Model>, Failure> {
        self.model = Some(Whisper::load(&self.files, self.threads).map_err(failure)?);
        Ok(Some(Model {
            name: Some(self.name.clone()),
            version: Some(self.files.revision().to_owned()),
            dtype: Some(Whisper::DTYPE.to_owned()),
            device: Some("cpu".to_owned()),
            load_ms: None,
        }))
    }

    fn transcribe(
        &mut self,
        pcm: &Pcm,
        language: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Answer, Failure> {
        let model = self.model.as_ref().expect("an engine is loaded before it is called");
        let language = language.map(str::parse::<Language>).transpose();
        let language =
            language.map_err(|error| Failure::new(Ends::Recording, error.to_string()))?;
        let transcript = model.transcribe(pcm, language, &|| cancel.is_set()).map_err(failure)?;
        let decode_ms = Some(transcript.decode_time.as_secs_f64() * 1e3);
        Ok(Answer {
            raw: Some(raw_answer(&transcript, model.threads())),
            reported: Reported { decode_ms, ..Reported::default() },
            input_sha256: Some(transcript.input_sha256),
            model_calls: Some(1),
            transcript: asrmark_types::Transcript {
                text: transcript.text,
                words: transcript.segments,
            },
            model: None,
        })
    }

    fn unload(&mut self) {
        self.model = None;
    }
}

/// What the journal keeps in place of a server's reply.
fn raw_answer(transcript: &Transcript, threads: usize) -> Raw {
    let Transcript { text, language, windows, tokens, loops_stopped, .. } = transcript;
    let answer = serde_json::json!({
        "text": text, "language": language, "windows": windows, "tokens": tokens,
        "loops_stopped": loops_stopped, "threads": threads,
    });
    Raw::body(answer.to_string())
}

fn failure(error: asrmark_whisper::Error) -> Failure {
    let ends = match error {
        asrmark_whisper::Error::Cancelled => Ends::Try,
        asrmark_whisper::Error::UnknownLanguage(_) => Ends::Recording,
        _ => Ends::Engine,
    };
    Failure::new(ends, error.to_string())
}
