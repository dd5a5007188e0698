//! Routes that a server has moved, such as `/asr` to `/asr/`.

use std::collections::HashMap;
use std::sync::Mutex;

use http::response::Parts;
use http::{StatusCode, header};
use url::Url;

use crate::lock;

/// A redirect is followed by the next try, not within a call, so that no time holds two uploads.
#[derive(Default)]
pub(crate) struct Redirects(Mutex<HashMap<String, String>>);

impl Redirects {
    /// Where requests for `url` go now.
    pub fn follow(&self, url: &Url) -> Url {
        let mut followed = url.clone();
        if let Some(path) = lock(&self.0).get(url.path()) {
            followed.set_path(path);
        }
        followed
    }

    /// Notes the new path, if the request for `asked`, which went to `sent`, is to be repeated on
    /// the same scheme, host and port. Neither audio nor key goes anywhere else.
    pub fn learn(&self, asked: &Url, sent: &Url, answer: &Parts) -> Option<String> {
        let repeats = [StatusCode::TEMPORARY_REDIRECT, StatusCode::PERMANENT_REDIRECT];
        let location = answer.headers.get(header::LOCATION)?.to_str().ok()?;
        let place = sent.join(location).ok().filter(|place| {
            repeats.contains(&answer.status)
                && place.origin() == sent.origin()
                && place.path() != sent.path()
        })?;
        lock(&self.0).insert(asked.path().to_owned(), place.path().to_owned());
        Some(place.path().to_owned())
    }
}
