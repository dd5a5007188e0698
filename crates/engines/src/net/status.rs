//! What an HTTP status other than success means for a run.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, StatusCode, header};

use crate::answer::excerpt;
use crate::{Ends, Failure, Raw};

pub(crate) fn raw_of(status: StatusCode, headers: &HeaderMap, body: Vec<u8>) -> Raw {
    // A session cookie gives the same access as a key.
    let headers = (headers.iter().filter(|(name, _)| *name != header::SET_COOKIE))
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
        .collect();
    Raw { status: Some(status.as_u16().into()), headers, ..Raw::body(body) }
}

pub(crate) fn refusal(status: StatusCode, headers: &HeaderMap, body: &[u8], path: &str) -> Failure {
    let text = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).map(str::trim);
    let said = excerpt(body);
    let (ends, hint) = match status.as_u16() {
        300..=399 => {
            let place = text("location").and_then(|place| place.split(['?', '#']).next());
            let place = place.unwrap_or("another place");
            (
                Ends::Engine,
                format!(
                    "this redirect is not followed; if you trust {place}, use it as the target"
                ),
            )
        }
        401 | 403 | 407 => {
            (Ends::Engine, "check the key in the variable that key_env= names".into())
        }
        404 | 405 => (Ends::Engine, format!("check the model and the route, {path}")),
        402 => (Ends::Engine, String::new()),
        429 if said.contains("insufficient_quota") => (Ends::Engine, String::new()),
        _ if text("x-should-retry") == Some("true") => (Ends::Try, String::new()),
        _ if text("x-should-retry") == Some("false") => (Ends::Recording, String::new()),
        408 | 409 | 425 | 429 | 500.. => (Ends::Try, String::new()),
        _ => (Ends::Recording, String::new()),
    };
    let said = if said.is_empty() { said } else { format!(": {said}") };
    let hint = if hint.is_empty() { hint } else { format!("; {hint}") };
    let retry_after =
        text("retry-after-ms").and_then(|milliseconds| wait_of(milliseconds, 1e-3)).or_else(|| {
            text("retry-after").and_then(|after| wait_of(after, 1.0).or(wait_until(after)))
        });
    Failure { retry_after, ..Failure::new(ends, format!("status {status}{said}{hint}")) }
}

fn wait_of(number: &str, seconds_per_unit: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? * seconds_per_unit).ok()
}

fn wait_until(date: &str) -> Option<Duration> {
    Some(
        httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).unwrap_or_default(),
    )
}
