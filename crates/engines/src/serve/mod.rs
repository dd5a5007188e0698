//! Any engine behind the worker protocol.

mod admission;
mod decode;

use std::io;
use std::sync::Arc;

use asrmark_types::Model;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::Engine;

pub(crate) const DECODE_ROUTE: &str = "/v1/decode";

/// How much work a worker accepts.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Requests that are with the engine at once.
    pub concurrency: usize,
    /// Requests that may wait besides.
    pub queue: usize,
    pub body_bytes: usize,
}

pub struct Worker {
    engine: Engine,
    model: Model,
    key: Option<String>,
    body_bytes: usize,
    /// One for each request in the worker, whether it uploads, waits or is served.
    places: Semaphore,
    /// One for each request that is with the engine.
    slots: Semaphore,
}

impl Worker {
    /// `model` is what opening the engine gave. With a `key`, every request must bear it.
    pub fn new(engine: Engine, model: Option<Model>, key: Option<String>, limits: Limits) -> Self {
        let spec = engine.spec();
        let name = Some(format!("{}:{}", spec.kind, spec.target_on_record()));
        let permits = |count: usize| Semaphore::new(count.min(Semaphore::MAX_PERMITS));
        Worker {
            model: model.unwrap_or(Model { name, ..Model::default() }),
            engine,
            key,
            body_bytes: limits.body_bytes,
            places: permits(limits.concurrency.saturating_add(limits.queue)),
            slots: permits(limits.concurrency),
        }
    }

    /// Serves until the future is dropped.
    pub async fn serve(self, listener: std::net::TcpListener) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        let unknown = async || {
            Refusal::new(StatusCode::NOT_FOUND, format!("send audio to POST {DECODE_ROUTE}"))
        };
        let routes = Router::new()
            .route(DECODE_ROUTE, post(decode::decode))
            .route("/health", get(health))
            .fallback(unknown)
            .with_state(Arc::new(self));
        axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await
    }
}

/// Needs no key, and so says nothing of the model.
async fn health(State(worker): State<Arc<Worker>>) -> Json<Value> {
    Json(json!({"status": "ok", "free_places": worker.places.available_permits()}))
}

struct Refusal {
    status: StatusCode,
    message: String,
    retry_after_s: Option<u64>,
}

impl Refusal {
    fn new(status: StatusCode, message: impl ToString) -> Self {
        Refusal { status, message: message.to_string(), retry_after_s: None }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after_s.map(|seconds| [(header::RETRY_AFTER, seconds)]);
        (self.status, retry_after, Json(json!({"error": self.message}))).into_response()
    }
}
