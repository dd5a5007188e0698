//! Hosted services that take whole files. A [`Vendor`] describes one, and one loop runs them all:
//! upload, submit, poll, fetch, delete.

mod call;
pub(crate) mod google_credentials;
mod job;
mod order;
mod service;
mod token;

use asrmark_types::Transcript;
pub(crate) use job::escaped;
pub use job::{HostedJob, HostedJobs};
pub(crate) use order::{Order, camel_case, merged};
use serde_json::Value;
pub(crate) use token::{Grant, token_url};

use crate::json::{parse_json, words};
use crate::net::HttpRequest;
use crate::{EngineSpec, Failure, Payload, Protocol, SpecError};

/// In routes, `{id}` is the job's id and `{file}` the upload's. Places in answers are JSON pointers.
pub(crate) struct Vendor {
    /// The longest recording that it takes.
    pub max_s: Option<f64>,
    /// Checks the options. Returns how to get tokens, if the key is not sent itself.
    pub set_up: fn(&EngineSpec) -> Result<Option<Grant>, SpecError>,
    /// Where uploading is a step of its own.
    pub upload: Option<UploadStep>,
    /// The request that starts the work.
    pub submit: fn(&Order) -> Result<HttpRequest, Failure>,
    /// Where the service keeps anything after it has answered.
    pub jobs: Option<Jobs>,
    /// Makes one JSON value of the body that holds the transcript.
    pub decode: fn(&[u8]) -> Result<Value, Failure>,
    pub read: fn(&Value) -> Result<Transcript, Failure>,
    /// Where that body names the model.
    pub model_at: Option<&'static str>,
}

pub(crate) struct UploadStep {
    pub request: fn(&Payload) -> HttpRequest,
    pub file_at: &'static str,
}

pub(crate) struct Jobs {
    /// In the answer to `submit`.
    pub id_at: &'static str,
    /// Whether that answer holds the transcript too, so that only a resume polls.
    pub answers_at_once: bool,
    pub poll: &'static str,
    /// A target's host, and the other host that the vendor has for polling it.
    pub poll_host: Option<(&'static str, &'static str)>,
    pub status: fn(&Value) -> Status,
    /// Routes that take `DELETE`. Those whose names are not known yet are left out.
    pub delete: &'static [&'static str],
    /// What becomes of an upload for which there is no such route.
    pub otherwise: &'static str,
}

/// What the answer to a poll says.
pub(crate) enum Status {
    Running,
    /// This answer holds the transcript.
    Done,
    /// The transcript is at this route.
    Fetch(String),
    /// With the service's reason. A status that is not known counts as this.
    Failed(Value),
    /// The job was deleted, or has expired.
    Gone,
}

impl Vendor {
    /// The defaults, for a service that answers one request and keeps nothing.
    pub const fn new(
        submit: fn(&Order) -> Result<HttpRequest, Failure>,
        read: fn(&Value) -> Result<Transcript, Failure>,
    ) -> Self {
        let set_up = |_: &EngineSpec| Ok(None);
        let (upload, jobs, decode) = (None, None, parse_json);
        Self { max_s: None, set_up, upload, submit, jobs, decode, read, model_at: None }
    }

    fn transcript_in(&self, answer: &Value) -> Result<Transcript, Failure> {
        Ok(words::with_text((self.read)(answer)?)?)
    }
}

impl Jobs {
    /// The defaults, for a service that is polled.
    pub const POLLED: Self = Self {
        id_at: "/id",
        answers_at_once: false,
        poll: "",
        poll_host: None,
        status: |_| Status::Done,
        delete: &[],
        otherwise: "the service has no request that deletes it",
    };
}

impl Protocol {
    /// The defaults for a kind with a [`Vendor`].
    pub(crate) const HOSTED: Self =
        Self { own_options: &["model", "poll_s"], build: service::build, ..Self::UPLOAD };

    /// The transcript in an answer of this kind's service, or `None` if the kind has no vendor.
    pub fn read_answer(&self, body: &[u8]) -> Option<Result<Transcript, Failure>> {
        self.vendor.map(|vendor| vendor.transcript_in(&(vendor.decode)(body)?))
    }
}

impl EngineSpec {
    /// The longest recording that the engine is known to take.
    pub fn max_seconds(&self) -> Option<f64> {
        self.kind.vendor?.max_s
    }
}
