//! An engine's settings as they go on record, without keys or absolute paths.

use std::collections::BTreeMap;

use asrmark_audio::sha256_hex;
use asrmark_types::private;
use percent_encoding::percent_decode_str;
use url::Url;

use super::EngineSpec;
use super::parse::join_words;
use crate::protocol::Target;
use crate::secrets::{HIDDEN, looks_like_a_secret, names_a_secret};

/// These say how to reach, watch or pay for an engine. Changing them leaves it the same engine.
const INCIDENTAL_OPTIONS: [&str; 4] = ["key_env", "price_per_hour", "pid", "max_mb"];

fn identifies_model(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["model", "version", "revision"].iter().any(|word| name.contains(word))
}

/// Of the names that look secret, whether this one surely is: `api_key` and `password` are, while
/// `model_key` and `start_token` may be settings.
fn names_a_credential(name: &str) -> bool {
    const QUALIFIERS: [&str; 20] = [
        "access",
        "account",
        "api",
        "app",
        "auth",
        "bearer",
        "client",
        "function",
        "hf",
        "hub",
        "iam",
        "licen",
        "private",
        "refresh",
        "secret",
        "security",
        "service",
        "session",
        "subscription",
        "user",
    ];
    let name = name.trim_start_matches('-').to_ascii_lowercase();
    let name = name.strip_prefix("x-").unwrap_or(&name);
    let qualifier = name.strip_suffix("key").or(name.strip_suffix("token"));
    qualifier.is_none_or(|qualifier| {
        let mut words = qualifier.split(['_', '-']);
        qualifier.is_empty() || words.any(|word| QUALIFIERS.iter().any(|it| word.starts_with(it)))
    })
}

/// Puts a mark in each secret's place, and collects the secrets.
struct Redactor {
    /// The key that `key_env=` names, in case it is written out somewhere as well.
    key: Option<String>,
    found: Vec<String>,
}

impl Redactor {
    fn new(spec: &EngineSpec) -> Self {
        // A short one is a placeholder such as `test`, which may well stand in a URL.
        let key = spec.read_key().ok().flatten().filter(|key| key.len() >= 8);
        Redactor { key, found: Vec::new() }
    }

    fn holds_key(&self, text: &str) -> bool {
        self.key
            .as_ref()
            .is_some_and(|key| percent_decode_str(text).decode_utf8_lossy().contains(key))
    }

    fn hide(&mut self, secret: &str) -> String {
        if secret.contains("{key}") || secret.is_empty() {
            return secret.to_owned();
        }
        // A server may echo `Bearer KEY` whole or only the key, and as sent or decoded.
        let decoded = percent_decode_str(secret).decode_utf8_lossy();
        let last_word = secret.rsplit(' ').next().unwrap_or(secret);
        self.found.extend([secret, &decoded, last_word].map(str::to_owned));
        HIDDEN.to_owned()
    }

    fn named(&mut self, name: &str, value: &str) -> String {
        let name = name.rsplit('.').next().unwrap_or(name);
        if self.holds_key(value) {
            self.hide(value)
        } else if names_a_secret(name) {
            self.hide_named(name, value)
        } else if looks_like_a_secret(value) && !identifies_model(name) {
            self.hide_setting(value)
        } else {
            value.to_owned()
        }
    }

    /// Hides a value for its name. A real key may be rotated; any other value counts as a setting.
    fn hide_named(&mut self, name: &str, value: &str) -> String {
        let is_key = names_a_credential(name)
            || self.holds_key(value)
            || (looks_like_a_secret(value) && !identifies_model(name));
        if is_key { self.hide(value) } else { self.hide_setting(value) }
    }

    /// Hides what may be a setting after all, so that a change of it still shows.
    fn hide_setting(&mut self, value: &str) -> String {
        match self.hide(value) {
            mark if mark == HIDDEN => mark + &sha256_hex(value.as_bytes())[..4],
            template => template,
        }
    }

    fn url(&mut self, text: &str) -> String {
        let Ok(url) = Url::parse(text) else { return text.to_owned() };
        let login = match (url.username(), url.password()) {
            ("", None) => String::new(),
            (user, password) => {
                self.hide(&format!("{user}:{}", password.unwrap_or_default()));
                self.hide(password.filter(|password| !password.is_empty()).unwrap_or(user));
                format!("{HIDDEN}@")
            }
        };
        let path =
            if url.query().is_none() { url.path().trim_end_matches('/') } else { url.path() };
        let segments: Vec<String> =
            path.split('/').map(|segment| self.named("", segment)).collect();
        let place = format!(
            "{}{}",
            &url[url::Position::BeforeHost..url::Position::AfterPort],
            segments.join("/")
        );
        let query = url.query().map(|query| {
            let pairs = query.split('&').map(|pair| match pair.split_once('=') {
                Some((name, value)) => format!("{name}={}", self.named(name, value)),
                None => self.named("", pair),
            });
            format!("?{}", pairs.collect::<Vec<_>>().join("&"))
        });
        format!("{}://{login}{place}{}", url.scheme(), query.unwrap_or_default())
    }

    /// Covers `--token KEY`, `--token=KEY`, `TOKEN=KEY`, `Authorization: KEY` and URLs.
    fn command(&mut self, line: &str) -> String {
        let Some(words) = asrmark_os::split_words(line) else { return line.to_owned() };
        let mut flag = "";
        let shown: Vec<String> = (words.iter())
            .map(|word| {
                let follows = std::mem::replace(&mut flag, word);
                match word.split_once([':', '=']) {
                    _ if follows.starts_with("--") && names_a_secret(follows) => {
                        self.hide_named(follows, word)
                    }
                    Some((user, password)) if ["-u", "--user"].contains(&follows) => {
                        format!("{user}:{}", self.hide(password))
                    }
                    Some((_, rest)) if rest.starts_with("//") && !word.contains(' ') => {
                        self.url(word)
                    }
                    Some((name, value)) if names_a_secret(name) => {
                        format!("{}{}", &word[..=name.len()], self.hide_named(name, value.trim()))
                    }
                    _ if self.holds_key(word) => self.hide(word),
                    _ if word.contains(' ') && word.len() < line.len() => self.script(word),
                    _ => word.clone(),
                }
            })
            .collect();
        join_words(shown.iter().map(String::as_str))
    }

    /// A word that is itself a command, as after `sh -c`. It keeps its quoting if it holds no key.
    fn script(&mut self, word: &str) -> String {
        let known = self.found.len();
        let shown = self.command(word);
        if self.found.len() > known { shown } else { word.to_owned() }
    }

    fn target(&mut self, spec: &EngineSpec) -> String {
        self.found.extend(private::passwords_in(&spec.target));
        let mut shown = match spec.kind.target {
            Target::CommandLine => self.command(&spec.target),
            Target::Url(_) => self.url(&spec.target),
            Target::Model | Target::Function | Target::Plugin => spec.target.clone(),
        };
        private::mark(&mut shown);
        shown
    }

    fn options(&mut self, spec: &EngineSpec) -> BTreeMap<String, String> {
        let mut shown = BTreeMap::<String, String>::new();
        for (key, value) in &spec.options {
            if !INCIDENTAL_OPTIONS.contains(&key.as_str()) {
                self.found.extend(private::passwords_in(value));
                let mut value = self.named(key, value);
                private::mark_option(key, &mut value);
                let earlier = shown.get(key).map(|earlier| format!("{earlier}, "));
                shown.insert(key.clone(), earlier.unwrap_or_default() + &value);
            }
        }
        shown
    }
}

impl EngineSpec {
    pub fn target_on_record(&self) -> String {
        Redactor::new(self).target(self)
    }

    /// The options that make this engine what it is: all but `key_env`, `price_per_hour`, `pid`
    /// and `max_mb`.
    pub fn options_on_record(&self) -> BTreeMap<String, String> {
        Redactor::new(self).options(self)
    }

    /// Keys that were written into the target or the options.
    pub(crate) fn literal_secrets(&self) -> Vec<String> {
        let mut redactor = Redactor::new(self);
        redactor.target(self);
        redactor.options(self);
        redactor.found
    }
}
