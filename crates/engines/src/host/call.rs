//! One whole recording, sent to the host.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use serde_json::json;
use tokio::time::Instant;

use super::channel::message_in;
use super::{Running, stopped_meanwhile};
use crate::json::{bad_answer, number_in, string_in};
use crate::{Answer, Call, Failure, Payload, Raw, Reported};

/// Reads the JSON that [`crate::FUNCTION_CONVENTION`] makes of a function's result.
pub fn function_answer(json: &[u8]) -> Result<Answer, Failure> {
    let message = message_in(json)?;
    let decode_ms = number_in(&message["timings"]["asr"]["worker_decode_ms"]);
    let transcript = serde_json::from_value(message).map_err(|it| bad_answer(it.to_string()))?;
    let reported = Reported { decode_ms, ..Reported::default() };
    Ok(Answer { transcript, reported, ..Answer::default() })
}

pub(super) struct HostCall {
    host: Arc<Running>,
    request: String,
    pcm: Bytes,
    queue_ms: f64,
    answer: Vec<u8>,
    hash: Vec<u8>,
}

impl HostCall {
    pub fn new(host: Arc<Running>, payload: &Payload, language: Option<&str>) -> Self {
        let (request, pcm) = (json!({ "language": language }).to_string(), payload.bytes.clone());
        HostCall { host, request, pcm, queue_ms: 0.0, answer: Vec::new(), hash: Vec::new() }
    }
}

#[async_trait]
impl Call for HostCall {
    async fn call(&mut self) -> Result<Instant, Failure> {
        let queued_at = Instant::now();
        let mut idle = self.host.link.lock().await;
        self.queue_ms = queued_at.elapsed().as_secs_f64() * 1e3;
        let mut link = idle.take().ok_or_else(stopped_meanwhile)?;
        link.send(self.request.as_bytes()).await?;
        link.send(&self.pcm).await?;
        self.answer = link.receive().await?;
        let answered_at = Instant::now();
        self.hash = link.receive().await?;
        *idle = Some(link);
        Ok(answered_at)
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        let mut answer = function_answer(&self.answer)?;
        answer.reported.queue_ms = Some(self.queue_ms);
        Ok(Answer {
            input_sha256: string_in(&message_in(&self.hash)?["input_sha256"]),
            model_calls: Some(1),
            model: Some(self.host.model.clone()),
            ..answer
        })
    }

    /// None without an answer, so that a host which never gives one is known for dead.
    fn take_raw(&mut self) -> Option<Raw> {
        let body = Some(std::mem::take(&mut self.answer)).filter(|body| !body.is_empty())?;
        Some(Raw { stderr: self.host.output.take(), ..Raw::body(body) })
    }
}
