//! The client's side of the worker protocol.

use super::upload::Upload;
use crate::json::{Fields, path};
use crate::net::Endpoint;
use crate::serve::DECODE_ROUTE;
use crate::{EngineSpec, SpecError};

pub(super) fn files(spec: &EngineSpec, key: Option<&str>) -> Result<Upload, SpecError> {
    let route = spec.option("path").unwrap_or(DECODE_ROUTE);
    let mut fields = Fields::text_at("$.text");
    fields.decode_ms = path("$.timings.asr.worker_decode_ms");
    fields.queue_ms = path("$.timings.asr.queue_ms");
    fields.prepare_ms = path("$.timings.asr.prepare_ms");
    fields.input_sha256 = path("$.input_sha256");
    fields.model_calls = path("$.model_calls");
    fields.model = path("$.model");
    Ok(Upload::raw(Endpoint::new(spec, key, &["path"])?.routed(route), fields))
}
