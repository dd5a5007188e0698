//! A recording sent as one HTTP request. Each HTTP protocol is a setting of this.

use std::fmt::Write;
use std::mem::take;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use bytes::{Buf, Bytes};
use http::response::Parts;
use http::{HeaderValue, Method, Request, header};
use tokio::time::Instant;
use url::{Url, form_urlencoded};

use crate::json::Fields;
use crate::net::{
    Connection, Connector, Endpoint, Pool, Redirects, RequestBody, raw_of, refusal, values_of,
};
use crate::{Answer, Audio, Call, Ends, Failure, FileEngine, Payload, Raw};

const LANGUAGE_PLACEHOLDER: &str = "{language}";

pub(super) struct Upload {
    /// Its options go into the form, or into the query if there is no form.
    pub endpoint: Endpoint,
    pub method: Method,
    /// The form field that holds the audio. Without one, the audio is the whole body.
    pub file_field: Option<String>,
    /// Whether the language is sent as the parameter `language`.
    pub names_language: bool,
    pub without_language: WithoutLanguage,
    shared: Arc<Shared>,
}

/// What to send where no language is known, since some servers then take all speech for English.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WithoutLanguage {
    Nothing,
    /// Deepgram's `detect_language=true`.
    DetectLanguage,
    /// `language=auto`, which other servers refuse, once an answer has shown it to be whisper.cpp.
    AutoForWhisperCpp,
}

struct Shared {
    pool: Pool,
    fields: Fields,
    redirects: Redirects,
    is_whisper_cpp: AtomicBool,
}

impl Upload {
    pub fn raw(endpoint: Endpoint, fields: Fields) -> Self {
        let pool = Pool::new(Connector::new(&endpoint.url));
        let (redirects, is_whisper_cpp) = Default::default();
        Upload {
            method: Method::POST,
            file_field: None,
            names_language: !endpoint.has("language"),
            without_language: WithoutLanguage::Nothing,
            shared: Arc::new(Shared { pool, fields, redirects, is_whisper_cpp }),
            endpoint,
        }
    }

    pub fn form(endpoint: Endpoint, fields: Fields) -> Self {
        Upload { file_field: Some("file".to_owned()), ..Self::raw(endpoint, fields) }
    }

    fn parameters(&self, language: Option<&str>) -> Vec<(&str, String)> {
        let given = self.endpoint.options.iter().flat_map(|(name, value)| {
            let value = value.replace(LANGUAGE_PLACEHOLDER, language.unwrap_or("auto"));
            values_of(&value).into_iter().map(move |value| (name.as_str(), value))
        });
        let told = match (language, self.without_language) {
            _ if !self.names_language => None,
            (Some(code), _) => Some(("language", code)),
            (None, WithoutLanguage::DetectLanguage) => Some(("detect_language", "true")),
            (None, _) => {
                self.shared.is_whisper_cpp.load(Ordering::Relaxed).then_some(("language", "auto"))
            }
        };
        given.chain(told.map(|(name, value)| (name, value.to_owned()))).collect()
    }

    fn url(&self, language: Option<&str>) -> Url {
        let code: String =
            form_urlencoded::byte_serialize(language.unwrap_or("auto").as_bytes()).collect();
        let fill =
            |part: &str| part.replace(LANGUAGE_PLACEHOLDER, &code).replace("%7Blanguage%7D", &code);
        let mut url = self.endpoint.url.clone();
        url.set_path(&fill(url.path()));
        url.set_query(url.query().map(fill).as_deref());
        url
    }

    fn request(
        &self,
        mut url: Url,
        payload: &Payload,
        parameters: &[(&str, String)],
    ) -> http::Result<Request<RequestBody>> {
        let (content_type, before, after) = match &self.file_field {
            Some(field) => form_around(payload, field, parameters),
            None => {
                if !parameters.is_empty() {
                    url.query_pairs_mut().extend_pairs(parameters);
                }
                (payload.format.content_type().to_owned(), Bytes::new(), Bytes::new())
            }
        };
        let route = &url[url::Position::BeforePath..url::Position::AfterQuery];
        let body = RequestBody::new(before.chain(payload.bytes.clone()).chain(after));
        let mut request = Request::builder().method(self.method.clone()).uri(route).body(body)?;
        let headers = request.headers_mut();
        headers.clone_from(&self.endpoint.headers);
        headers.entry(header::CONTENT_TYPE).or_insert(HeaderValue::try_from(content_type)?);
        // LinTO refuses any other value, and a request without one.
        headers.entry(header::ACCEPT).or_insert(HeaderValue::from_static("application/json"));
        Ok(request)
    }
}

/// A multipart form's content type, and what stands before and after the audio in it.
fn form_around(
    payload: &Payload,
    field: &str,
    parameters: &[(&str, String)],
) -> (String, Bytes, Bytes) {
    // Audio cannot hold its own hash, so the boundary is safe without a search.
    let boundary = format!("asrmark-{}", &payload.sha256[..32]);
    let part = |name: &str| {
        let name = name.replace('"', "%22").replace(['\r', '\n'], " ");
        format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"")
    };
    let mut before = String::new();
    for (name, value) in parameters {
        let _ = write!(before, "{}\r\n\r\n{value}\r\n", part(name));
    }
    let (file_name, content_type) = (payload.format.file_name(), payload.format.content_type());
    let file = part(field);
    let _ =
        write!(before, "{file}; filename=\"{file_name}\"\r\nContent-Type: {content_type}\r\n\r\n");
    let after = format!("\r\n--{boundary}--\r\n");
    (format!("multipart/form-data; boundary={boundary}"), before.into(), after.into())
}

#[async_trait]
impl FileEngine for Upload {
    async fn prepare(
        &self,
        _: &Audio,
        payload: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        let (asked, parameters) = (self.url(language), self.parameters(language));
        let sent = self.shared.redirects.follow(&asked);
        let may_pass_for_english = self.without_language == WithoutLanguage::AutoForWhisperCpp
            && self.names_language
            && parameters.iter().all(|&(name, _)| name != "language");
        let request = self.request(sent.clone(), payload, &parameters).map_err(|error| {
            Failure::new(Ends::Engine, format!("no request can be made of the target: {error}"))
        })?;
        let shared = self.shared.clone();
        let ready = Some((shared.pool.take().await?, request));
        Ok(Box::new(Exchange {
            shared,
            asked,
            sent,
            may_pass_for_english,
            ready,
            head: None,
            body: Vec::new(),
        }))
    }

    async fn settle(&self) {
        self.shared.pool.settle().await;
    }

    async fn close(&self) {
        self.shared.pool.clear();
    }
}

struct Exchange {
    shared: Arc<Shared>,
    asked: Url,
    /// The same, after redirects.
    sent: Url,
    may_pass_for_english: bool,
    ready: Option<(Box<Connection>, Request<RequestBody>)>,
    head: Option<Parts>,
    body: Vec<u8>,
}

impl Exchange {
    /// What an answer teaches about how to ask, which makes this try void.
    fn lesson(&self, head: &Parts) -> Option<String> {
        if let Some(path) = self.shared.redirects.learn(&self.asked, &self.sent, head) {
            return Some(format!("status {}; the next try goes to {path}", head.status));
        }
        let server = head.headers.get(header::SERVER)?;
        (self.may_pass_for_english && server == "whisper.cpp" && head.status.is_success()).then(
            || {
                self.shared.is_whisper_cpp.store(true, Ordering::Relaxed);
                "told no language, whisper.cpp assumes English; the next try has it detect one"
                    .into()
            },
        )
    }
}

#[async_trait]
impl Call for Exchange {
    async fn call(&mut self) -> Result<Instant, Failure> {
        let (mut connection, request) = self.ready.take().expect("a request is sent once");
        let answered = connection.exchange(request, &mut self.head, &mut self.body).await;
        if let Some(lesson) = self.head.as_ref().and_then(|head| self.lesson(head)) {
            return Err(Failure {
                retry_after: Some(Duration::ZERO),
                ..Failure::new(Ends::Try, lesson)
            });
        }
        // Servers often hang up after an error without saying so, so that connection is dropped.
        if let Some(head) = self.head.as_ref().filter(|head| !head.status.is_success()) {
            return Err(refusal(head.status, &head.headers, &self.body, self.sent.path()));
        }
        answered.inspect(|&at| self.shared.pool.give_back(connection, at))
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        self.shared.fields.read(&self.body)
    }

    fn take_raw(&mut self) -> Option<Raw> {
        let head = self.head.take()?;
        Some(raw_of(head.status, &head.headers, take(&mut self.body).into()))
    }
}
