//! One request of the worker protocol: wait, prepare, call the engine, and say what each took.

use std::sync::Arc;

use asrmark_audio::{AudioFile, Part, Pcm, SAMPLE_RATE, TELEPHONE_RATE};
use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use bytes::Bytes;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Refusal, Worker};
use crate::blocking::milliseconds;
use crate::{Audio, Ends, Failure, Runs};

/// A small compressed body can hold days of audio.
const LONGEST_HOURS: usize = 6;

pub(super) async fn decode(
    State(worker): State<Arc<Worker>>,
    request: Request,
) -> Result<Json<Value>, Refusal> {
    let (head, body) = request.into_parts();
    let admitted = worker.admit(&head, body).await?;
    let received_at = Instant::now();
    let _slot = worker.slots.acquire().await;
    let started_at = Instant::now();
    let audio = admitted.audio.clone();
    let audio = tokio::task::spawn_blocking(move || decoded(audio)).await;
    let audio = audio.map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error))??;
    let mut request = worker.engine.prepare(&audio, admitted.language).await?;
    let called_at = Instant::now();
    let answered_at = request.call().await?;
    let answer = request.parse()?;

    // Where the engine reports nothing of its model's call, our own call of the engine is given.
    let mut reply = json!({
        "text": answer.transcript.text,
        "input_sha256": answer.input_sha256.as_deref().unwrap_or(audio.pcm().sha256()),
        "model_calls": answer.model_calls.unwrap_or(1),
        "timings": {"asr": {
            "worker_decode_ms": answer.reported.decode_ms.unwrap_or(milliseconds(called_at, answered_at)),
            "queue_ms": milliseconds(received_at, started_at) + answer.reported.queue_ms.unwrap_or(0.0),
            "prepare_ms": milliseconds(started_at, called_at) + answer.reported.prepare_ms.unwrap_or(0.0),
        }},
        "model": answer.model.as_ref().unwrap_or(&worker.model),
    });
    if answer.reported.includes_load || worker.engine.spec().kind.runs == Runs::PerCall {
        reply["timings"]["asr"]["includes_load"] = json!(true);
    }
    if !answer.transcript.words.is_empty() {
        reply["words"] = json!(answer.transcript.words);
    }
    Ok(Json(reply))
}

/// Telephone audio keeps its rate, so that the engine gets what a run would send it.
fn decoded(bytes: Bytes) -> Result<Audio, Refusal> {
    let most = LONGEST_HOURS * 3600 * SAMPLE_RATE as usize;
    let mut samples = Vec::new();
    let mut keep = |block: &[i16]| {
        if samples.len() <= most {
            samples.extend_from_slice(block);
        }
    };
    let streamed = AudioFile::from_bytes(bytes)
        .and_then(|file| match file.own_rate() {
            TELEPHONE_RATE => file.at_rate(TELEPHONE_RATE),
            _ => Ok(file),
        })
        .and_then(|file| file.stream(&Part::default(), &mut keep))
        .map_err(|error| {
            Refusal::new(
                StatusCode::BAD_REQUEST,
                format!("the body is not WAV or Ogg Opus audio: {error}"),
            )
        })?;
    if streamed.duration_s() > (LONGEST_HOURS * 3600) as f64 {
        let problem = format!("the audio is over {LONGEST_HOURS} hours long");
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, problem));
    }
    Ok(Audio::new(Pcm::new(samples, streamed.rate)))
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        let status = match failure.ends {
            Ends::Recording => StatusCode::UNPROCESSABLE_ENTITY,
            Ends::Try | Ends::Unreachable | Ends::Engine => StatusCode::BAD_GATEWAY,
        };
        let retry_after_s = failure.retry_after.map(|wait| wait.as_secs_f64().ceil() as u64);
        Refusal { status, message: failure.message, retry_after_s }
    }
}
