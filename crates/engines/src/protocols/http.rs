//! Any HTTP service, described by options.

use http::Method;

use super::upload::Upload;
use crate::json::Fields;
use crate::net::Endpoint;
use crate::{EngineSpec, SpecError};

pub(super) fn files(spec: &EngineSpec, key: Option<&str>) -> Result<Upload, SpecError> {
    let endpoint = Endpoint::new(spec, key, spec.kind.own_options())?;
    let mut upload = Upload::raw(endpoint, Fields::of(spec, "$.text")?);
    upload.file_field = match (spec.option("body"), spec.option("field")) {
        (None | Some("raw"), None) => None,
        (None | Some("multipart"), field) => Some(field.unwrap_or("file").to_owned()),
        _ => {
            return Err(
                spec.error("body= must be raw or multipart, and only multipart has a field=")
            );
        }
    };
    upload.method = match spec.option("method").map(str::to_uppercase).as_deref() {
        None | Some("POST") => Method::POST,
        Some("PUT") => Method::PUT,
        Some(_) => return Err(spec.error("method= must be POST or PUT")),
    };
    // An unknown service may refuse a parameter that nobody asked for.
    upload.names_language &= spec.option("language").is_some() && !spec.mentions("{language}");
    Ok(upload)
}
