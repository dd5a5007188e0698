//! An engine as the user describes it: `NAME=KIND:TARGET,key=value` or a table in `BENCH.toml`.

mod check;
mod parse;
mod record;
#[cfg(test)]
mod tests;

use std::path::Path;

use asrmark_os::real_path;
use asrmark_types::{Language, LanguageChoice};
pub(crate) use parse::as_text;
use url::Url;

use crate::protocol::Target;
use crate::{Format, Protocol, protocols};

/// Options that every kind takes, and that never reach the engine under these names.
const COMMON_OPTIONS: [&str; 6] =
    ["key_env", "language", "send", "price_per_hour", "pid", "max_mb"];

/// A bad description of an engine. It holds no key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub String);

#[derive(Clone, PartialEq)]
pub struct EngineSpec {
    pub name: String,
    pub kind: &'static Protocol,
    /// A URL, a model, or a command line. It may hold a key: show [`EngineSpec::target_on_record`].
    pub target: String,
    /// In the order given. A key may repeat, and a nested table's keys are joined with dots.
    pub options: Vec<(String, String)>,
}

impl EngineSpec {
    /// An engine that is a function of the calling program.
    pub fn function(name: &str, description: &str) -> Self {
        let (name, target) = (name.to_owned(), description.to_owned());
        EngineSpec { name, kind: &protocols::FUNCTION, target, options: Vec::new() }
    }

    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The option that would make it label speakers, unless the user has set that either way.
    pub fn lacking_speakers_option(&self) -> Option<(&'static str, &'static str)> {
        let (key, value) = self.kind.speakers_option?;
        let last = key.rsplit('.').next().unwrap_or(key);
        let whole = key.rsplit_once('.').map_or(key, |(parent, _)| parent);
        let sets_it = |(name, given): (&str, &str)| {
            name.starts_with(key) || name == whole && given.contains(last)
        };
        (!self.extra_options().any(sets_it) && self.option(key).is_none()).then_some((key, value))
    }

    /// The options that pass through to the engine: all but the common ones and the protocol's
    /// own. `extra.NAME` is such an option whatever NAME is.
    pub fn extra_options(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.kind.own_options;
        let options = self.options.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let extra = options.filter(move |(key, _)| {
            !COMMON_OPTIONS.contains(key) && !own.contains(key) && !key.starts_with("header.")
        });
        extra.map(|(key, value)| (key.strip_prefix("extra.").unwrap_or(key), value))
    }

    /// The options under `prefix`, such as `header.`, without it.
    pub(crate) fn options_under<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.options
            .iter()
            .filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, &**value)))
    }

    /// Whether `placeholder` stands in the target or in an option.
    pub(crate) fn mentions(&self, placeholder: &str) -> bool {
        self.target.contains(placeholder)
            || self.options.iter().any(|(_, value)| value.contains(placeholder))
    }

    pub fn price_per_hour(&self) -> Option<f64> {
        self.option("price_per_hour")?.parse().ok()
    }

    /// The local server process whose memory is to be watched.
    pub fn pid(&self) -> Option<u32> {
        self.option("pid")?.parse().ok()
    }

    /// The `host:port` that audio is sent to, or `None` if no network is used.
    pub fn destination(&self) -> Option<String> {
        let url = match (self.kind.target, self.option("base_url").map(Url::parse)) {
            (Target::Plugin, Some(Ok(url))) if url.has_host() => url,
            (Target::Plugin, _) => return Some(format!("the service of {}", self.target)),
            _ => self.url().ok()?,
        };
        Some(format!("{}:{}", url.host_str()?, url.port_or_known_default()?))
    }

    /// The largest upload that the engine is known to take.
    pub fn max_bytes(&self) -> Option<u64> {
        let url = self.url().ok();
        let host = url.as_ref().and_then(Url::host_str);
        let mut limits = self.kind.max_mb.iter();
        let known = limits.find(|it| host.is_some_and(|host| host.ends_with(it.0))).map(|it| it.1);
        let megabytes = self.option("max_mb").and_then(|given| given.parse().ok()).or(known)?;
        Some((megabytes * f64::from(1 << 20)) as u64)
    }

    /// The form in which the engine gets a whole file. [`Format::Opus`] means that it takes Opus
    /// in a run that has it, and WAV otherwise.
    pub fn file_format(&self) -> Format {
        match (self.kind.audio)(self) {
            Format::Opus if self.option("send") == Some("wav") => Format::Wav,
            format => format,
        }
    }

    /// The language in the protocol's spelling: the engine's own `language=`, else the recording's.
    pub fn language(&self, recording: Option<Language>) -> Option<String> {
        let spelt = |language| (self.kind.language)(self, language);
        let Some(own) = self.option("language") else { return spelt(recording) };
        match own.parse() {
            _ if matches!(own, "none" | "") => None,
            Ok(LanguageChoice::Detect) => {
                self.kind.takes_detect.then(|| LanguageChoice::DETECT.to_owned())
            }
            // A `Language` drops its usual region, which the user asked for here.
            Ok(_) if self.kind.takes_regions && own.contains(['-', '_']) => {
                Some(own.replace('_', "-"))
            }
            // The engine may know only an older code, as Whisper does `jw`.
            Ok(_) if own.len() == 2 && self.kind.vendor.is_none() => Some(own.to_lowercase()),
            Ok(LanguageChoice::Given(language)) => spelt(Some(language)),
            // A vendor's own word, such as `multi`.
            Err(_) => Some(own.to_owned()),
        }
    }

    /// Makes relative paths start from `folder`. They go on record, so they must not depend on
    /// where the command is typed.
    pub fn anchor(&mut self, folder: &Path) {
        let beside = |path: &str| Some(real_path(folder.join(path)).ok()?.to_str()?.to_owned());
        // An environment's interpreter is a link, which must not be followed.
        let folder_itself = beside(".").filter(|_| self.kind.runtime.is_some());
        for (key, path) in &mut self.options {
            if let Some(folder) = folder_itself.as_ref().filter(|_| key == "python")
                && path.contains(std::path::is_separator)
            {
                *path = Path::new(folder).join(&path).display().to_string();
            } else if key == "tokenizer" && self.kind == &protocols::WHISPER {
                *path = beside(path).unwrap_or(path.clone());
            }
        }
        match self.kind.target {
            Target::Function => {
                if let Some((file, name)) = self.target.rsplit_once(':') {
                    self.target = format!("{}:{name}", beside(file).unwrap_or(file.to_owned()));
                }
            }
            Target::Model => self.target = beside(&self.target).unwrap_or(self.target.clone()),
            Target::CommandLine => {
                if let Some(cwd) = beside(self.option("cwd").unwrap_or(".")) {
                    self.options.retain(|(key, _)| key != "cwd");
                    self.options.push(("cwd".to_owned(), cwd));
                }
            }
            Target::Url(_) | Target::Plugin => {}
        }
    }

    /// The `FILE.py` of `FILE.py:FUNCTION`.
    pub(crate) fn function_file(&self) -> Option<&str> {
        let (file, name) = self.target.rsplit_once(':')?;
        (self.kind.target == Target::Function && !name.is_empty()).then_some(file)
    }

    pub(crate) fn has_websocket_url(&self) -> bool {
        self.url().is_ok_and(|url| matches!(url.scheme(), "ws" | "wss"))
    }

    pub(crate) fn url(&self) -> Result<Url, SpecError> {
        let url = Url::parse(&self.target).ok().filter(|url| {
            matches!(self.kind.target, Target::Url(schemes) if schemes.contains(&url.scheme()))
                && url.has_host()
                && url.port_or_known_default().is_some()
        });
        url.ok_or_else(|| {
            let example = self.kind.example;
            self.error(format!(
                "the target must be a URL with a scheme and a host, as in {example}"
            ))
        })
    }

    /// The key in the variable that `key_env=` names.
    pub(crate) fn read_key(&self) -> Result<Option<String>, SpecError> {
        let Some(variable) = self.option("key_env") else { return Ok(None) };
        read_key(variable).map(Some).map_err(|problem| self.error(problem))
    }

    /// An error that names this engine.
    pub fn error(&self, problem: impl std::fmt::Display) -> SpecError {
        SpecError(format!("engine {}: {problem}", self.name))
    }
}

/// Reads a key from the environment. The error never repeats what may be the key itself.
pub fn read_key(variable: &str) -> Result<String, String> {
    let key = std::env::var_os(variable).unwrap_or_default().to_string_lossy().trim().to_owned();
    let plain_name =
        variable.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
            && variable.split('_').all(|word| !crate::secrets::looks_like_a_secret(word));
    if key.is_empty() && plain_name {
        Err(format!("the environment variable {variable} is not set; export the key in it"))
    } else if key.is_empty() {
        Err("no environment variable of the given name is set; give the variable's name, not the key"
            .to_owned())
    } else if key.chars().any(char::is_control) {
        Err(format!("the key in {variable} holds a line break or another control character"))
    } else {
        Ok(key)
    }
}

impl std::fmt::Debug for EngineSpec {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (target, options) = (self.target_on_record(), self.options_on_record());
        write!(f, "{}={}:{target} {options:?}", self.name, self.kind)
    }
}
