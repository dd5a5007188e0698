//! Finding keys in settings, and hiding them in whatever an engine says.

use std::borrow::Cow;
use std::ffi::OsString;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::bytes::Regex;

use crate::{Answer, Event, Failure, Message, Raw};

pub(crate) const HIDDEN: &str = "[hidden]";

/// Anything shorter is a placeholder, and hiding it would garble every answer.
const SHORTEST_SECRET: usize = 4;

/// Whether a parameter or header of this name carries a key.
pub(crate) fn names_a_secret(name: &str) -> bool {
    const WHOLE: [&str; 8] = ["auth", "code", "sig", "pass", "pwd", "jwt", "bearer", "cookie"];
    const ENDINGS: [&str; 8] = [
        "key",
        "token",
        "secret",
        "password",
        "passwd",
        "signature",
        "credential",
        "authorization",
    ];
    let name = name.to_ascii_lowercase();
    let name = name.strip_prefix("x-").unwrap_or(&name);
    WHOLE.contains(&name) || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a value is a key whatever it is called: it starts like one, or is too random for a name.
pub(crate) fn looks_like_a_secret(value: &str) -> bool {
    const PREFIXES: [&str; 7] = ["Bearer ", "Basic ", "Token ", "sk-", "sk_", "gsk_", "hf_"];
    // A prompt may start with "Basic ", and hiding its words in transcripts would change the score.
    if value.split_whitespace().count() > 2 {
        return false;
    }
    let count = |text: &str, class: fn(&u8) -> bool| text.bytes().filter(class).count();
    let is_mixed = |text: &str, digits: usize| {
        text.len() >= 16
            && count(text, u8::is_ascii_digit) >= digits
            && count(text, u8::is_ascii_alphabetic) > 0
    };
    let is_one_token =
        value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let has_capitals = count(value, u8::is_ascii_uppercase) > 3;
    PREFIXES.iter().any(|prefix| value.len() > prefix.len() + 5 && value.starts_with(prefix))
        || value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| is_mixed(run, 1))
        || (is_one_token && is_mixed(value, if has_capitals { 1 } else { 11 }))
}

/// The keys that a program inherits with its environment, and may print when it fails.
pub(crate) fn keys_in(environment: impl Iterator<Item = (OsString, OsString)>) -> Vec<String> {
    let named = environment.filter(|(name, _)| names_a_secret(&name.to_string_lossy()));
    let values = named.filter_map(|(_, value)| value.into_string().ok());
    // Not a switch, a path such as `PWD`, or words that a speaker may say.
    values
        .filter(|value| value.len() >= 8 && !value.starts_with('/') && !value.contains(' '))
        .collect()
}

#[derive(Default)]
pub(crate) struct Secrets {
    all: Option<Regex>,
    /// Without keys such as `test`, which a speaker may say: hiding those would change the score.
    unspeakable: Option<Regex>,
}

impl Secrets {
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let mut secrets: Vec<String> =
            secrets.into_iter().filter(|secret| secret.len() >= SHORTEST_SECRET).collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let speakable = |secret: &str| {
            secret.chars().count() < 16
                && (secret.chars().all(char::is_alphabetic) || secret.chars().all(char::is_numeric))
        };
        Secrets {
            all: any_spelling_of(secrets.iter()),
            unspeakable: any_spelling_of(secrets.iter().filter(|secret| !speakable(secret))),
        }
    }

    pub fn hide(&self, text: &mut String) {
        hide_matches(&self.all, text);
    }

    /// `None` if `bytes` hold no key.
    fn hidden_in(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        match self.all.as_ref()?.replace_all(bytes, HIDDEN.as_bytes()) {
            Cow::Owned(hidden) => Some(hidden),
            Cow::Borrowed(_) => None,
        }
    }

    pub fn hide_in_raw(&self, mut raw: Raw) -> Raw {
        if let Some(hidden) = self.hidden_in(&raw.bytes()) {
            raw.set_bytes(hidden);
        }
        raw.stderr.iter_mut().for_each(|stderr| self.hide(stderr));
        for (mut name, mut value) in std::mem::take(&mut raw.headers) {
            self.hide(&mut name);
            self.hide(&mut value);
            raw.headers.insert(name, value);
        }
        raw
    }

    pub fn hide_in_failure(&self, mut failure: Failure) -> Failure {
        self.hide(&mut failure.message);
        failure.raw = failure.raw.map(|raw| Box::new(self.hide_in_raw(*raw)));
        failure
    }

    pub fn hide_in_answer(&self, mut answer: Answer) -> Answer {
        let model = answer.model.iter_mut();
        let described =
            model.flat_map(|m| [&mut m.name, &mut m.version, &mut m.dtype, &mut m.device]);
        let words = answer.transcript.words.iter_mut();
        let said = words.flat_map(|word| word.speaker.iter_mut().chain([&mut word.text]));
        let said = said.chain([&mut answer.transcript.text]);
        for text in described.chain([&mut answer.input_sha256]).flatten().chain(said) {
            hide_matches(&self.unspeakable, text);
        }
        answer.raw = answer.raw.map(|raw| self.hide_in_raw(raw));
        answer
    }

    pub fn hide_in_message(&self, mut message: Message) -> Message {
        message.raw = self.hidden_in(&message.raw).map_or(message.raw, Into::into);
        for event in &mut message.events {
            if let Event::Text(update) = event {
                hide_matches(&self.unspeakable, &mut update.text);
            }
        }
        message
    }
}

fn hide_matches(pattern: &Option<Regex>, text: &mut String) {
    if let Some(pattern) = pattern
        && let Cow::Owned(hidden) = pattern.replace_all(text.as_bytes(), HIDDEN.as_bytes())
    {
        *text = String::from_utf8_lossy(&hidden).into_owned();
    }
}

/// Matches each secret as written, with any of its characters escaped, or in Base64.
fn any_spelling_of<'a>(secrets: impl Iterator<Item = &'a String>) -> Option<Regex> {
    let patterns: Vec<String> = secrets
        .flat_map(|secret| [secret.clone(), STANDARD_NO_PAD.encode(secret)])
        .map(|spelling| spelling.chars().map(any_escape_of).collect())
        .collect();
    let mut builder = regex::bytes::RegexBuilder::new(&patterns.join("|"));
    let pattern = builder.size_limit(usize::MAX).build().expect("every character is escaped");
    (!patterns.is_empty()).then_some(pattern)
}

/// A character as JSON, a URL or HTML may write it, once or twice over.
fn any_escape_of(character: char) -> String {
    let plain = regex::escape(character.encode_utf8(&mut [0; 4]));
    if character.is_ascii_alphanumeric() {
        return plain;
    }
    let (mut utf8, mut utf16) = ([0; 4], [0; 2]);
    let url: String =
        character.encode_utf8(&mut utf8).bytes().map(|b| format!("%(?:25)?{b:02x}")).collect();
    let json: String =
        character.encode_utf16(&mut utf16).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let space = if character == ' ' { r"|\+" } else { "" };
    format!(r"(?:\\*{plain}|(?i-u:{url}|{json}|&#?[a-z0-9]{{2,6}};){space})")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(secret: &str, text: &str) -> String {
        let mut text = text.to_owned();
        Secrets::new([secret.to_owned()]).hide(&mut text);
        text
    }

    #[test]
    fn a_key_is_hidden_however_it_is_escaped() {
        for echo in [
            "k3y/a+b=\"é",
            r#"k3y\/a+b=\"\u00e9"#,
            r#"k3y\\/a\u002Bb\u003d\\\"é"#,
            "k3y%2Fa%2bb%3D%22%C3%A9",
            "k3y%252Fa%252Bb%253D%2522%25C3%25A9",
            "k3y&#x2F;a+b&#61;&quot;é",
            "azN5L2ErYj0iw6k",
        ] {
            assert_eq!(hidden("k3y/a+b=\"é", &format!("bad {echo}!")), "bad [hidden]!", "{echo}");
        }
    }

    #[test]
    fn a_placeholder_key_does_not_change_a_transcript() {
        let said = "this is a test in 2024";
        let secrets = Secrets::new(["test", "2024", "a"].map(str::to_owned));
        assert_eq!(secrets.hide_in_answer(Answer::text(said)).transcript.text, said);
        let secrets = Secrets::new(["sk-12345".to_owned()]);
        assert_eq!(
            secrets.hide_in_answer(Answer::text("got sk-12345")).transcript.text,
            "got [hidden]"
        );
    }

    #[test]
    fn keys_are_told_from_the_rest_of_an_environment() {
        let environment = [
            ("OPENAI_API_KEY", "sk-12345"),
            ("PWD", "/home/calls"),
            ("USE_TOKEN", "true"),
            ("LANG", "ru_RU.UTF-8"),
        ];
        let environment = environment.into_iter().map(|(name, value)| (name.into(), value.into()));
        assert_eq!(keys_in(environment), ["sk-12345"]);
    }

    #[test]
    fn settings_that_only_sound_like_keys_stay_on_record() {
        for name in ["keywords", "keyterm", "max_tokens", "language_code", "model"] {
            assert!(!names_a_secret(name), "{name}");
        }
        for name in ["X-Api-Key", "access_token", "Authorization", "apikey", "sig"] {
            assert!(names_a_secret(name), "{name}");
        }
        for name in [
            "gpt-4o-mini-transcribe-2025-12-15",
            "Qwen3-ASR",
            "sk-SK",
            "Say 25 Words Or So",
            "Basic terms: JSON-RPC",
        ] {
            assert!(!looks_like_a_secret(name), "{name}");
        }
        for key in ["4f9a0c2b7d1e8f3a", "3e41-9420-bd6d-58a7", "my-TOP-SECRET-v1", "sk-abcdefg"] {
            assert!(looks_like_a_secret(key), "{key}");
        }
    }
}
