//! Who may ask the review's server: a browser on this machine that has the printed address.

use std::net::IpAddr;

use asrmark_audio::sha256_hex;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};

pub struct Guard {
    pub token: String,
}

impl Guard {
    pub fn with_new_token() -> Self {
        Self { token: format!("{:032x}", rand::random::<u128>()) }
    }

    pub fn check(&self, request: &Parts) -> Result<(), (StatusCode, &'static str)> {
        let refuse = |why| Err((StatusCode::FORBIDDEN, why));
        let value = |name: &str| request.headers.get(name).map(|it| it.to_str().unwrap_or("?"));
        // A site can point its own name at loopback, and its requests then bear that name.
        let Some(host) = value(header::HOST.as_str()).filter(|host| is_loopback(host)) else {
            return refuse("The review answers only to a loopback address or localhost.");
        };
        let is_other_origin = value(header::ORIGIN.as_str())
            .is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
        // An audio element sends no origin. A link to the page may be followed from anywhere.
        let is_embedded = matches!(value("sec-fetch-site"), Some("cross-site" | "same-site"))
            && value("sec-fetch-dest") != Some("document");
        if is_other_origin || is_embedded {
            return refuse("The review takes no request from another site.");
        }
        let mut query = request.uri.query().unwrap_or_default().split('&');
        let given = query.find_map(|pair| pair.strip_prefix("token=")).unwrap_or_default();
        // Hashes are compared, so that the time taken says nothing of the token.
        if sha256_hex(given.as_bytes()) != sha256_hex(self.token.as_bytes()) {
            return refuse(
                "Open the whole address that `asrmark review` printed last, with its token.",
            );
        }
        Ok(())
    }
}

/// Any port will do, since a tunnel may have another than the server.
fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        !host.contains('@')
            && (name.eq_ignore_ascii_case("localhost")
                || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()))
    })
}
