//! The client's side of the worker protocol.

use serde_json::Value;

use crate::json::{Fields, number_in, path};
use crate::net::{Endpoint, Upload};
use crate::protocol::Adapters;
use crate::serve::DECODE_ROUTE;
use crate::{Answer, EngineSpec, Protocol, SpecError};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "worker",
    what: "the worker protocol, as in `asrmark serve`",
    example: "gpu=worker:http://127.0.0.1:8700",
    own_options: &["path"],
    build,
    ..Protocol::UPLOAD
};

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let route = spec.option("path").unwrap_or(DECODE_ROUTE);
    let mut fields = Fields::text_at("$.text");
    fields.decode_ms = Some(path("$.timings.asr.worker_decode_ms"));
    fields.input_sha256 = Some(path("$.input_sha256"));
    fields.read_rest = read_rest;
    Ok(Upload::raw(Endpoint::new(spec)?.routed(route), fields).into())
}

fn read_rest(json: &Value, answer: &mut Answer) {
    answer.reported.queue_ms = number_in(&json["timings"]["asr"]["queue_ms"]);
    answer.reported.prepare_ms = number_in(&json["timings"]["asr"]["prepare_ms"]);
    answer.reported.includes_load = json["timings"]["asr"]["includes_load"] == true;
    answer.model_calls = number_in(&json["model_calls"]).map(|calls| calls as u32);
}
