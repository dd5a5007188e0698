//! What whisper.cpp's server needs. Other servers refuse some of it, so a form gets it only once
//! the route or an answer has shown the server to be whisper.cpp.

use std::sync::atomic::{AtomicBool, Ordering};

pub(super) use asrmark_answers::whisper_cpp::unwrapped;
use asrmark_types::{Language, LanguageChoice};
use http::header::SERVER;
use http::response::Parts;

use crate::{Ends, Failure};

/// Told any other code, it answers with a full stop and status 200.
const CODES: &str = "af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr \
    gl gu ha haw he hi hr ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn \
    mr ms mt my ne nl nn no oc pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk \
    tl tr tt uk ur uz vi yi yo yue zh";

/// Longer than any segment. By default it wraps at 60 characters, even inside a letter.
const NO_WRAPPING: (&str, &str) = ("max_len", "100000");

pub(crate) struct WhisperCpp {
    is_known: AtomicBool,
    /// Told no language it assumes English, so it is then asked to detect one.
    detects: bool,
}

impl WhisperCpp {
    pub fn new(is_known: bool, detects: bool) -> Self {
        Self { is_known: is_known.into(), detects }
    }

    pub(super) fn is_known(&self) -> bool {
        self.is_known.load(Ordering::Relaxed)
    }

    /// Changes `form` if the server is known. Otherwise tells whether whisper.cpp would
    /// misunderstand it.
    pub(super) fn adapt(&self, form: &mut Vec<(&str, String)>) -> Result<bool, Failure> {
        let given =
            form.iter().rfind(|(name, _)| *name == "language").map(|(_, code)| code.clone());
        let wanted =
            given.as_deref().or(self.detects.then_some(LanguageChoice::DETECT)).map(own_code);
        if !self.is_known() {
            return Ok(wanted != given.as_deref().map(Some));
        }
        if let Some(code) = wanted {
            let unknown = || {
                let given = given.unwrap_or_default();
                let problem = format!(
                    "whisper.cpp has no language {given:?}; language=auto lets it detect one"
                );
                Failure::new(Ends::Recording, problem)
            };
            form.retain(|(name, _)| *name != "language");
            form.push(("language", code.ok_or_else(unknown)?.to_owned()));
        }
        if form.iter().all(|(name, _)| *name != NO_WRAPPING.0) {
            form.push((NO_WRAPPING.0, NO_WRAPPING.1.to_owned()));
        }
        Ok(false)
    }

    /// Whether this answer is whisper.cpp's, which is then remembered.
    pub(super) fn recognise(&self, answer: &Parts) -> bool {
        let is_named = answer.headers.get(SERVER).is_some_and(|name| name == "whisper.cpp");
        self.is_known.fetch_or(is_named, Ordering::Relaxed);
        is_named
    }
}

fn own_code(given: &str) -> Option<&'static str> {
    let listed =
        |code: &str| CODES.split(' ').chain([LanguageChoice::DETECT]).find(|it| *it == code);
    listed(given).or_else(|| listed(given.parse::<Language>().ok()?.whisper_code()))
}

/// For a server behind a proxy, which hides its name: `text` is first a space and last a break.
pub(super) fn has_its_form(body: &[u8]) -> bool {
    body.starts_with(br#"{"text":" "#) && body.ends_with(br#"\n"}"#)
}
