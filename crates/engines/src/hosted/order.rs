//! What a vendor's request is made of.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value};

use crate::net::Endpoint;
use crate::{EngineSpec, Format, Payload};

pub(crate) struct Order<'a> {
    pub spec: &'a EngineSpec,
    pub endpoint: &'a Endpoint,
    pub audio: &'a Payload,
    /// In the vendor's spelling. Without one, the vendor must be asked to detect it.
    pub language: Option<&'a str>,
    /// The service's name for the audio, if that was uploaded first.
    pub file: &'a str,
}

impl Order<'_> {
    pub fn model(&self) -> Option<&str> {
        self.spec.option("model")
    }

    /// The options that pass through to the service.
    pub fn options(&self) -> Value {
        self.endpoint.options_as_json().into()
    }

    pub fn is_opus(&self) -> bool {
        self.audio.format == Format::Opus
    }

    pub fn audio_in_base64(&self) -> String {
        STANDARD.encode(&self.audio.bytes)
    }
}

/// `defaults` with `options` laid over them, table by table. A `null` in either leaves its key out.
pub(crate) fn merged(defaults: Value, options: Value) -> Value {
    let Value::Object(options) = options else { return options };
    let mut all = if let Value::Object(defaults) = defaults { defaults } else { Map::new() };
    for (name, option) in options {
        let slot = all.entry(name).or_insert(Value::Null);
        *slot = merged(slot.take(), option);
    }
    all.retain(|_, value| !value.is_null());
    all.into()
}

/// Protocol Buffers' JSON takes `language_codes` or `languageCodes`, but not both in one request.
pub(crate) fn camel_case(options: Value) -> Value {
    let Value::Object(options) = options else { return options };
    let rename = |name: &str| {
        let mut letters = String::new();
        for (place, word) in name.split('_').enumerate() {
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            letters += &if place == 0 { first.to_owned() } else { first.to_uppercase() };
            letters += rest;
        }
        letters
    };
    options.into_iter().map(|(name, value)| (rename(&name), camel_case(value))).collect()
}
