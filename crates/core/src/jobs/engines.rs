//! `engines`: trying engines on one short clip, before a whole run depends on them.

use std::time::Duration;

use asrmark_engines::{Answer, Audio, Ends, Engine, EngineSpec, Failure, Protocol, protocols};
use asrmark_measure::Executor;
use asrmark_types::Model;
use serde::Serialize;
use tokio::time::{Instant, timeout};

use crate::{Error, Observer, Result, registry, sample};

#[derive(Debug, Clone, clap::Args)]
pub struct EnginesSettings {
    /// Engines to try, each as NAME=KIND:TARGET[,key=value...]
    #[arg(value_name = "SPEC")]
    pub specs: Vec<String>,

    /// The same, as `run` takes it
    #[arg(long, value_name = "SPEC")]
    pub engine: Vec<String>,

    /// How long each engine may take, loading included
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    pub timeout: u32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Found {
    /// Where no engine is named.
    Kinds(Vec<Kind>),
    Engines(Vec<Trial>),
}

#[derive(Debug, Serialize)]
pub struct Kind {
    pub kind: &'static str,
    pub what: &'static str,
    pub live: bool,
    pub example: &'static str,
}

/// What came of one call on the built-in English clip.
#[derive(Debug, Default, Serialize)]
pub struct Trial {
    pub engine: String,
    pub ok: bool,
    pub text: Option<String>,
    pub error: Option<String>,
    pub audio_s: f64,
    /// Of a first call, so a server's start-up may be in it.
    pub request_ms: Option<f64>,
    pub decode_ms: Option<f64>,
    /// `verified`, `mismatch` or `unverified`, where there is a text.
    pub input_check: Option<&'static str>,
    pub model: Option<Model>,
    /// Whether `live` would stream to the engine.
    pub streams: bool,
}

pub fn engines(settings: &EnginesSettings, observer: &dyn Observer) -> Result<Found> {
    let specs = settings.specs.iter().chain(&settings.engine).map(|text| text.parse());
    let specs: Vec<EngineSpec> = specs.collect::<Result<_, _>>()?;
    if specs.is_empty() {
        let kind =
            |&&Protocol { name, what, live, example, .. }| Kind { kind: name, what, live, example };
        return Ok(Found::Kinds(protocols::ALL.iter().map(kind).collect()));
    }
    try_engines(&specs, Duration::from_secs(settings.timeout.into()), observer).map(Found::Engines)
}

/// Every description is checked before any engine is called.
fn try_engines(
    specs: &[EngineSpec],
    limit: Duration,
    observer: &dyn Observer,
) -> Result<Vec<Trial>> {
    let engines = specs.iter().map(|spec| registry::build(spec, observer));
    let engines = engines.collect::<Result<Vec<_>>>()?;
    let audio = Audio::new(sample::speech());
    let (executor, tried) = (Executor::new(1), engines.clone());
    let trials = async move {
        let mut trials = Vec::new();
        for engine in tried {
            trials.push(trial(&engine, &audio, limit).await);
        }
        trials
    };
    let finished = executor.run(trials, || !observer.cancelled());
    engines.iter().filter_map(|it| executor.finish_jobs(it)).for_each(|it| observer.warn(&it));
    finished.map_err(|_| Error::cancelled("not every engine was tried"))
}

async fn trial(engine: &Engine, audio: &Audio, limit: Duration) -> Trial {
    let calls = async {
        match call(engine, audio).await {
            // As after a redirect.
            Err(failure) if failure.retry_after == Some(Duration::ZERO) => {
                call(engine, audio).await
            }
            result => result,
        }
    };
    let result = timeout(limit, calls).await.unwrap_or_else(|_| {
        let seconds = limit.as_secs_f64();
        Err(Failure::new(Ends::Try, format!("no answer in {seconds} s; --timeout sets the limit")))
    });
    engine.settle().await;
    engine.close().await;
    let trial = Trial {
        engine: engine.name().to_owned(),
        audio_s: audio.pcm().duration_s(),
        streams: engine.streams(),
        ..Trial::default()
    };
    match result {
        Ok((answer, took)) => Trial {
            ok: true,
            text: Some(answer.transcript.text),
            request_ms: Some(took.as_secs_f64() * 1e3),
            decode_ms: answer.reported.decode_ms,
            input_check: Some(match answer.input_sha256 {
                Some(hash) if hash == audio.pcm().sha256() => "verified",
                Some(_) => "mismatch",
                None => "unverified",
            }),
            model: answer.model,
            ..trial
        },
        Err(failure) => Trial { error: Some(failure.message), ..trial },
    }
}

async fn call(engine: &Engine, audio: &Audio) -> Result<(Answer, Duration), Failure> {
    engine.open().await?;
    let mut request = engine.prepare(audio, "en".parse().ok()).await?;
    let sent = Instant::now();
    let received = request.call().await?;
    Ok((request.parse()?, received - sent))
}
