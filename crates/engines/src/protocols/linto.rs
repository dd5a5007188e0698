//! LinTO STT over HTTP. Its WebSocket speaks Vosk's protocol.

use super::upload::Upload;
use crate::json::{Fields, path};
use crate::net::Endpoint;
use crate::{EngineSpec, SpecError};

pub(super) fn files(spec: &EngineSpec, key: Option<&str>) -> Result<Upload, SpecError> {
    let route = spec.option("path").unwrap_or("/transcribe");
    let mut fields = Fields::text_at("$.text");
    fields.decode_ms = path("$.recognition_ms");
    Ok(Upload::form(Endpoint::new(spec, key, &["path"])?.routed(route), fields))
}
