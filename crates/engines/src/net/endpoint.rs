//! Where an engine's requests go, and the headers and options that go with them.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use http::{HeaderMap, HeaderName, HeaderValue};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use url::{Url, form_urlencoded};

use crate::{EngineSpec, SpecError};

const KEY_PLACEHOLDER: &str = "{key}";

#[derive(Clone)]
pub(crate) struct Endpoint {
    /// Without a login, which has moved to the headers.
    pub url: Url,
    pub headers: HeaderMap,
    /// The options that pass through to the engine.
    pub options: Vec<(String, String)>,
}

impl Endpoint {
    /// The key goes wherever `{key}` stands, or else into the protocol's header for it.
    pub fn new(spec: &EngineSpec) -> Result<Self, SpecError> {
        let key = spec.read_key()?;
        let placed = spec.mentions(KEY_PLACEHOLDER);
        if placed && key.is_none() {
            return Err(spec.error("{key} needs key_env=, the variable that holds the key"));
        }
        let fill = |text: &str| text.replace(KEY_PLACEHOLDER, key.as_deref().unwrap_or_default());
        let in_url: String =
            form_urlencoded::byte_serialize(fill(KEY_PLACEHOLDER).as_bytes()).collect();
        let target = spec.target.replace(KEY_PLACEHOLDER, &in_url);
        let mut url = EngineSpec { target, ..spec.clone() }.url()?;

        let (key_header, prefix) = spec.kind.key_header;
        let login = take_login(&mut url);
        let host = url[url::Position::BeforeHost..url::Position::AfterPort].to_owned();
        let standard = [
            ("host", Some(host)),
            ("user-agent", Some(concat!("asrmark/", env!("CARGO_PKG_VERSION")).to_owned())),
            ("authorization", login),
            (key_header, key.as_ref().filter(|_| !placed).map(|key| format!("{prefix}{key}"))),
        ];
        let standard = standard.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let given = spec.options_under("header.").map(|(name, value)| (name, fill(value)));
        let mut headers = HeaderMap::new();
        for (name, value) in standard.chain(given) {
            let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value))
            else {
                return Err(
                    spec.error(format!("the header {name:?} holds a character that HTTP forbids"))
                );
            };
            headers.insert(name, value);
        }
        let options = spec.extra_options().map(|(name, value)| (name.to_owned(), fill(value)));
        Ok(Endpoint { url, headers, options: options.collect() })
    }

    /// Adds to the URL whatever it lacks of `route`, so that a host, a base URL and a full URL
    /// all lead to the same place.
    pub fn routed(mut self, route: &str) -> Self {
        let base = self.url.path().trim_end_matches('/');
        let route = format!("/{}", route.trim_start_matches('/'));
        let cuts = route.match_indices('/').map(|(at, _)| at).chain([route.len()]);
        let overlap = cuts.filter(|&at| base.ends_with(&route[..at])).max().unwrap_or(0);
        let path = format!("{base}{}", &route[overlap..]);
        self.url.set_path(&path);
        self
    }

    /// Like [`Endpoint::routed`], but a URL that has a route of its own keeps it.
    pub fn routed_by_default(self, route: &str) -> Self {
        let base = self.url.path().trim_end_matches('/');
        if base.is_empty() || base.ends_with("/v1") { self.routed(route) } else { self }
    }

    /// Adds an option, unless the user gave it.
    pub fn with_default(mut self, name: &str, value: &str) -> Self {
        if !self.has(name) {
            self.options.push((name.to_owned(), value.to_owned()));
        }
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.options.iter().any(|(given, _)| given == name)
            || self.url.query_pairs().any(|(given, _)| given == name)
    }

    /// Refuses an option that contradicts the audio as it is `sent`, since the server would then
    /// transcribe noise.
    pub fn refuse_other_audio(
        &self,
        spec: &EngineSpec,
        sent: &[(&str, &str)],
    ) -> Result<(), SpecError> {
        let given = self.clone().options_in_query().url;
        for &(name, sent) in sent {
            if given.query_pairs().any(|(given, value)| given == name && value != sent) {
                let problem =
                    format!("asrmark sets {name}={sent}, or what the run has; leave {name} out");
                return Err(spec.error(problem));
            }
        }
        Ok(())
    }

    /// Moves the options into the URL's query.
    pub fn options_in_query(mut self) -> Self {
        for (name, value) in std::mem::take(&mut self.options) {
            for value in values_of(&value) {
                self.url.query_pairs_mut().append_pair(&name, &value);
            }
        }
        self
    }

    /// The options as a JSON object: dotted names nest, and a value that reads as JSON is JSON.
    pub fn options_as_json(&self) -> Map<String, Value> {
        let mut object = Value::Object(Map::new());
        for (name, text) in &self.options {
            let slot = name.split('.').fold(&mut object, |parent, key| {
                if !parent.is_object() {
                    *parent = Value::Null;
                }
                &mut parent[key]
            });
            *slot = serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into());
        }
        object.as_object().cloned().unwrap_or_default()
    }
}

/// The items of a list, which a query or a form takes one by one, or else the value itself.
pub(crate) fn values_of(value: &str) -> Vec<String> {
    match serde_json::from_str::<Vec<Value>>(value) {
        Ok(items) => items.iter().map(crate::spec::as_text).collect(),
        Err(_) => vec![value.to_owned()],
    }
}

fn take_login(url: &mut Url) -> Option<String> {
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_username("").and(url.set_password(None)).ok()?;
    let decoded: Vec<u8> = percent_decode_str(&login).collect();
    (login != ":").then(|| format!("Basic {}", STANDARD.encode(decoded)))
}
