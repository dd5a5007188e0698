//! A recording sent as one HTTP request. Each HTTP protocol configures this.

use std::fmt::Write;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use asrmark_types::LanguageChoice;
use async_trait::async_trait;
use bytes::{Buf, Bytes};
use http::response::Parts;
use http::{HeaderValue, Method, Request, header};
use tokio::time::Instant;
use url::{Url, form_urlencoded};

use super::pool::{Connection, Pool, RequestBody};
use super::redirects::Redirects;
use super::status::{raw_of, refusal};
use super::whisper_cpp::{self, WhisperCpp};
use super::{Connector, Endpoint, values_of};
use crate::json::Fields;
use crate::protocol::Adapters;
use crate::{Answer, Audio, Call, Ends, Failure, FileEngine, Payload, Raw};

const LANGUAGE_PLACEHOLDER: &str = "{language}";

pub(crate) struct Upload {
    /// Its options go into the form, or into the query if there is no form.
    pub endpoint: Endpoint,
    pub method: Method,
    /// The form field that holds the audio. Without one, the audio is the whole body.
    pub file_field: Option<String>,
    /// The parameter as which the language is sent, if it is.
    pub language_name: Option<&'static str>,
    /// Sent in its place where none is known, to a server that would assume English.
    pub detection: Option<(&'static str, &'static str)>,
    /// Set for a form that may be going to whisper.cpp.
    pub whisper_cpp: Option<WhisperCpp>,
    pool: Pool,
    fields: Fields,
    redirects: Redirects,
}

impl From<Upload> for Adapters {
    fn from(upload: Upload) -> Self {
        Adapters::files(Arc::new(upload))
    }
}

impl Upload {
    pub fn raw(endpoint: Endpoint, fields: Fields) -> Self {
        Upload {
            method: Method::POST,
            file_field: None,
            language_name: (!endpoint.has("language")).then_some("language"),
            whisper_cpp: None,
            detection: None,
            pool: Pool::new(Connector::new(&endpoint.url)),
            fields,
            redirects: Redirects::default(),
            endpoint,
        }
    }

    pub fn form(endpoint: Endpoint, fields: Fields) -> Self {
        Upload { file_field: Some("file".to_owned()), ..Self::raw(endpoint, fields) }
    }

    fn options(&self, language: &str) -> Vec<(&str, String)> {
        let options = self.endpoint.options.iter().flat_map(|(name, value)| {
            let value = value.replace(LANGUAGE_PLACEHOLDER, language);
            values_of(&value).into_iter().map(move |value| (name.as_str(), value))
        });
        options.collect()
    }

    fn url(&self, language: &str) -> Url {
        let code: String = form_urlencoded::byte_serialize(language.as_bytes()).collect();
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
        // Some servers refuse any other value, and a request without one.
        headers.entry(header::ACCEPT).or_insert(HeaderValue::from_static("application/json"));
        Ok(request)
    }
}

/// A multipart form's content type, and what stands before and after the audio in it.
pub(super) fn form_around(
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
impl FileEngine for Arc<Upload> {
    async fn prepare(
        &self,
        _: &Audio,
        payload: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        let filled_in = language.unwrap_or(LanguageChoice::DETECT);
        let (asked, mut parameters) = (self.url(filled_in), self.options(filled_in));
        if let Some(name) = self.language_name {
            let told = language.map(|code| (name, code)).or(self.detection);
            parameters.extend(told.map(|(name, value)| (name, value.to_owned())));
        }
        let adapted = self.whisper_cpp.as_ref().map(|server| server.adapt(&mut parameters));
        let misleads_whisper_cpp = adapted.unwrap_or(Ok(false))?;
        let sent = self.redirects.follow(&asked);
        let request = self.request(sent.clone(), payload, &parameters).map_err(|error| {
            Failure::new(Ends::Engine, format!("no request can be made of the target: {error}"))
        })?;
        let ready = Some((self.pool.take().await?, request));
        let (upload, head, body) = (self.clone(), None, Vec::new());
        Ok(Box::new(Exchange { upload, asked, sent, misleads_whisper_cpp, ready, head, body }))
    }

    async fn settle(&self) {
        self.pool.settle().await;
    }

    async fn close(&self) {
        self.pool.clear();
    }
}

struct Exchange {
    upload: Arc<Upload>,
    asked: Url,
    /// The same, after redirects.
    sent: Url,
    misleads_whisper_cpp: bool,
    ready: Option<(Box<Connection>, Request<RequestBody>)>,
    head: Option<Parts>,
    body: Vec<u8>,
}

impl Exchange {
    /// Why this try does not count and is to be made again in another way.
    fn reason_to_repeat(&self, head: &Parts) -> Option<String> {
        if let Some(path) = self.upload.redirects.learn(&self.asked, &self.sent, head) {
            return Some(format!("status {}; the next try goes to {path}", head.status));
        }
        let is_whisper_cpp = self.upload.whisper_cpp.as_ref()?.recognise(head);
        let reason =
            "whisper.cpp needs one of its own language codes, or `auto`; the next try sends that";
        (is_whisper_cpp && self.misleads_whisper_cpp).then(|| reason.to_owned())
    }
}

#[async_trait]
impl Call for Exchange {
    async fn call(&mut self) -> Result<Instant, Failure> {
        let (mut connection, request) = self.ready.take().expect("a request is sent once");
        let answered = connection.exchange(request, &mut self.head, &mut self.body).await;
        if let Some(reason) = self.head.as_ref().and_then(|head| self.reason_to_repeat(head)) {
            return Err(Failure {
                retry_after: Some(Duration::ZERO),
                ..Failure::new(Ends::Try, reason)
            });
        }
        // Servers often hang up after an error without saying so, so that connection is dropped.
        if let Some(head) = self.head.as_ref().filter(|head| !head.status.is_success()) {
            return Err(refusal(head.status, &head.headers, &self.body, self.sent.path()));
        }
        answered.inspect(|&at| self.upload.pool.give_back(connection, at))
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        let mut answer = self.upload.fields.read(&self.body)?;
        let server = self.upload.whisper_cpp.as_ref();
        if server.is_some_and(|it| it.is_known() || whisper_cpp::has_its_form(&self.body)) {
            answer.transcript.text = whisper_cpp::unwrapped(&answer.transcript.text);
        }
        Ok(answer)
    }

    fn take_raw(&mut self) -> Option<Raw> {
        let head = self.head.take()?;
        Some(raw_of(head.status, &head.headers, take(&mut self.body)))
    }
}
