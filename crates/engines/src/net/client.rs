//! Requests of any shape to one host, for services that take more than a plain upload.

use bytes::{Buf, Bytes};
use http::{HeaderMap, HeaderValue, Method, header};
use serde_json::Value;
use tokio::time::Instant;
use url::{Position, Url, form_urlencoded};

use super::pool::{Connection, Pool, RequestBody};
use super::status::{raw_of, refusal};
use super::upload::form_around;
use super::{Connector, Endpoint};
use crate::{Ends, Failure, Payload, Raw};

/// A request that does not say which host it is for, so that no answer can lead it to another.
#[derive(Clone)]
pub(crate) struct HttpRequest {
    method: Method,
    /// A path under the target, perhaps with a query.
    route: String,
    headers: HeaderMap,
    body: [Bytes; 3],
}

impl HttpRequest {
    pub fn new(method: Method, route: impl Into<String>) -> Self {
        Self { method, route: route.into(), headers: HeaderMap::new(), body: Default::default() }
    }

    fn post(route: &str, content_type: &str, body: [Bytes; 3]) -> Self {
        Self { body, ..Self::new(Method::POST, route) }.with_header("content-type", content_type)
    }

    pub fn bytes(route: &str, content_type: &str, body: impl Into<Bytes>) -> Self {
        Self::post(route, content_type, [body.into(), Bytes::new(), Bytes::new()])
    }

    pub fn json(route: &str, body: &Value) -> Self {
        Self::bytes(route, "application/json", body.to_string())
    }

    pub fn url_encoded(route: &str, fields: &[(&str, &str)]) -> Self {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        Self::bytes(route, "application/x-www-form-urlencoded", body)
    }

    /// A multipart form, with the audio in `field`.
    pub fn form(route: &str, field: &str, audio: &Payload, fields: &[(&str, String)]) -> Self {
        let (content_type, before, after) = form_around(audio, field, fields);
        Self::post(route, &content_type, [before, audio.bytes.clone(), after])
    }

    /// `value` holds no control character.
    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(name, HeaderValue::try_from(value).expect("it is printable"));
        self
    }
}

/// An answer with a status of success.
pub(crate) struct Reply {
    head: http::response::Parts,
    pub body: Vec<u8>,
    /// When its last byte came.
    pub at: Instant,
}

impl Reply {
    pub fn into_raw(self) -> Raw {
        raw_of(self.head.status, &self.head.headers, self.body)
    }
}

/// A connection that was opened ahead of its request.
pub(crate) struct Connected(Box<Connection>);

pub(crate) struct Client {
    pub endpoint: Endpoint,
    pub pool: Pool,
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Self {
        Self { pool: Pool::new(Connector::new(&endpoint.url)), endpoint }
    }

    /// A client of `url` that sends `headers` with every request.
    pub fn at(url: Url, mut headers: HeaderMap) -> Self {
        let host = HeaderValue::try_from(&url[Position::BeforeHost..Position::AfterPort]);
        headers.insert(header::HOST, host.expect("a URL's host is ASCII"));
        Self::new(Endpoint { url, headers, options: Vec::new() })
    }

    pub async fn connect(&self) -> Result<Connected, Failure> {
        self.pool.take().await.map(Connected)
    }

    /// Any status but success is a failure, with the answer in it.
    pub async fn send(
        &self,
        request: HttpRequest,
        connected: Option<Connected>,
    ) -> Result<Reply, Failure> {
        let request = self.address(request).map_err(|error| {
            Failure::new(Ends::Engine, format!("no request can be made of the target: {error}"))
        })?;
        let path = request.uri().path().to_owned();
        let Connected(mut connection) = match connected {
            Some(connected) => connected,
            None => self.connect().await?,
        };
        let (mut head, mut body) = (None, Vec::new());
        let answered = connection.exchange(request, &mut head, &mut body).await;
        let Some(head) = head else { return Err(answered.expect_err("an answer has a head")) };
        let failure = match answered {
            _ if !head.status.is_success() => refusal(head.status, &head.headers, &body, &path),
            Err(failure) => failure,
            Ok(at) => {
                self.pool.give_back(connection, at);
                return Ok(Reply { head, body, at });
            }
        };
        Err(failure.with_raw(raw_of(head.status, &head.headers, body)))
    }

    fn address(&self, request: HttpRequest) -> http::Result<http::Request<RequestBody>> {
        let HttpRequest { method, route, headers, body: [before, audio, after] } = request;
        let (path, query) = route.split_once('?').unwrap_or((&route, ""));
        let Endpoint { mut url, headers: mut all, .. } = match path {
            "" => self.endpoint.clone(),
            path => self.endpoint.clone().routed(path),
        };
        // The target's own query wins, so that it can name another version of the API.
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            if !url.query_pairs().any(|(given, _)| given == name) {
                url.query_pairs_mut().append_pair(&name, &value);
            }
        }
        all.extend(headers);
        all.entry(header::ACCEPT).or_insert(HeaderValue::from_static("application/json"));
        let route = &url[Position::BeforePath..Position::AfterQuery];
        let body = RequestBody::new(before.chain(audio).chain(after));
        let mut request = http::Request::builder().method(method).uri(route).body(body)?;
        *request.headers_mut() = all;
        Ok(request)
    }
}
