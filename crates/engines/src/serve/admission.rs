//! Checks a request's key, language and size, and gives it a place in the queue.

use std::time::Duration;

use asrmark_audio::sha256_hex;
use asrmark_types::{Language, LanguageChoice};
use axum::body::Body;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Body as _;
use tokio::sync::SemaphorePermit;
use tokio::time::timeout;
use url::form_urlencoded;

use super::{Refusal, Worker};

/// An upload that stalls this long gives up its place in the queue.
const LONGEST_STALL: Duration = Duration::from_secs(30);

/// How long the rest of a refused upload is read, since many clients look for an answer only once
/// they have sent it all.
const LONGEST_DRAIN: Duration = Duration::from_secs(2);

pub(super) struct Admitted<'a> {
    pub audio: Bytes,
    pub language: Option<Language>,
    _place: SemaphorePermit<'a>,
}

impl Worker {
    pub(super) async fn admit(
        &self,
        head: &Parts,
        mut body: Body,
    ) -> Result<Admitted<'_>, Refusal> {
        let admitted = self.check(head, &mut body).await;
        if admitted.is_err() && !head.headers.contains_key(header::EXPECT) {
            let drain = async move { while let Some(Ok(_)) = body.frame().await {} };
            tokio::spawn(timeout(LONGEST_DRAIN, drain));
        }
        admitted
    }

    async fn check(&self, head: &Parts, body: &mut Body) -> Result<Admitted<'_>, Refusal> {
        self.check_sender(head)?;
        let language = language_in(head.uri.query().unwrap_or_default())?;
        let place = self.places.try_acquire().map_err(|_| Refusal {
            retry_after_s: Some(1),
            ..Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the worker's queue is full")
        })?;
        Ok(Admitted { audio: self.read(body).await?, language, _place: place })
    }

    fn check_sender(&self, head: &Parts) -> Result<(), Refusal> {
        let Some(key) = &self.key else {
            // Any web page can make a browser post to loopback, and the browser says so.
            return match head.headers.get(header::ORIGIN) {
                Some(_) => Err(Refusal::new(
                    StatusCode::FORBIDDEN,
                    "a worker without a key takes no request from a web page",
                )),
                None => Ok(()),
            };
        };
        let given =
            head.headers.get(header::AUTHORIZATION).map_or(&[][..], |value| value.as_bytes());
        let given =
            given.split_at_checked(7).filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"bearer "));
        // Hashes are compared, so that the time taken says nothing of the key.
        if given.is_some_and(|(_, given)| sha256_hex(given) == sha256_hex(key.as_bytes())) {
            Ok(())
        } else {
            Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "this worker needs its key as `Authorization: Bearer KEY`",
            ))
        }
    }

    async fn read(&self, body: &mut Body) -> Result<Bytes, Refusal> {
        let mut audio = Vec::new();
        loop {
            if (audio.len() as u64).saturating_add(body.size_hint().lower())
                > self.body_bytes as u64
            {
                let limit =
                    format!("the body is over {} bytes; see `serve --max-mb`", self.body_bytes);
                return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, limit));
            }
            match timeout(LONGEST_STALL, body.frame()).await {
                Ok(Some(Ok(frame))) => {
                    audio.extend_from_slice(frame.data_ref().map_or(&[], |data| data))
                }
                Ok(None) => return Ok(audio.into()),
                Ok(Some(Err(error))) => return Err(Refusal::new(StatusCode::BAD_REQUEST, error)),
                Err(_) => {
                    return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the upload stalled"));
                }
            }
        }
    }
}

fn language_in(query: &str) -> Result<Option<Language>, Refusal> {
    let mut pairs = form_urlencoded::parse(query.as_bytes());
    let code = pairs.find(|(name, code)| name == "language" && !code.is_empty());
    let choice = code.map_or(Ok(LanguageChoice::Detect), |(_, code)| code.parse());
    choice.map(LanguageChoice::given).map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error))
}
