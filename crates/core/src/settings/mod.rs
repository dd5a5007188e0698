//! What `run` and `live` are asked to do: `BENCH.toml` and flags, in one shape.

mod check;
mod file;

use std::path::{Path, PathBuf};

use asrmark_engines::EngineSpec;
use asrmark_journal::{Boundary, Codec, Phase};
use asrmark_text::rules::RuleSet;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text_settings::TextSettings;
use crate::{Error, Result};

/// Declares each setting once, for the struct, for reading by name and for layering.
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// What is `None` takes its default. Each job reads only the settings that are its own.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct Settings {
            pub engines: Vec<EngineSpec>,
            $($(#[$doc])* pub $name: Option<$type>,)*
        }

        const NAMES: &[&str] = &["engines", $(stringify!($name)),*];

        impl Settings {
            /// These settings, with `base` filling in what is not set. Engines are taken whole.
            pub fn or(self, base: Self) -> Self {
                Self {
                    engines: if self.engines.is_empty() { base.engines } else { self.engines },
                    $($name: self.$name.or(base.$name),)*
                }
            }

            fn assign(&mut self, name: &str, value: Value) -> Option<Result<(), String>> {
                match name {
                    $(stringify!($name) => Some(typed(value).map(|value| self.$name = value)),)*
                    _ => None,
                }
            }

            /// The settings that are set, by name.
            fn given(&self) -> impl Iterator<Item = (&'static str, Value)> {
                [$((stringify!($name), serde_json::to_value(&self.$name).unwrap_or_default())),*]
                    .into_iter()
                    .filter(|(_, value)| !value.is_null())
            }
        }
    };
}

settings! {
    corpus: PathBuf,
    out: PathBuf,
    /// The names of the engines to call.
    only: Vec<String>,
    limit: usize,
    codec: Codec,
    phase: Phase,
    warmup: u32,
    retries: u32,
    /// In seconds.
    timeout: f64,
    max_cost: f64,
    dry_run: bool,
    seed: u64,
    language: String,
    normalize: RuleSet,
    rules: PathBuf,
    /// Leaves the audio out of `report.html`.
    no_audio: bool,

    boundary: Boundary,
    repeats: u32,
    concurrency: u32,
    /// Requests a second.
    rate: f64,
    /// As `I/N`.
    shard: String,

    calls: u32,
    chunk_ms: u32,
    /// In seconds.
    duration: f64,
    find_capacity: bool,
    budget_ms: f64,
    first_text_budget_ms: f64,
    max_calls: u32,
}

impl Settings {
    /// These settings over those of a `BENCH.toml`, if there is one.
    pub fn over_file(self, path: Option<&Path>) -> Result<Self> {
        Ok(self.or(path.map(file::read).transpose()?.unwrap_or_default()))
    }

    /// Sets one setting by its name in `BENCH.toml`. `engines` takes a table of tables, or a list
    /// of `NAME=KIND:TARGET` strings.
    pub fn set(&mut self, name: &str, value: Value) -> Result<()> {
        let plain = plain_name(name);
        let value = match (plain.as_str(), value) {
            ("engines", engines) => return engines_of(engines).map(|found| self.engines = found),
            ("only", Value::String(one)) => vec![one].into(),
            ("codec" | "phase" | "boundary" | "normalize", Value::String(word)) => {
                word.trim().to_lowercase().replace('_', "-").into()
            }
            (_, value) => value,
        };
        match self.assign(&plain, value) {
            Some(assigned) => assigned.map_err(|cause| Error::usage(format!("{name}: {cause}"))),
            None => Err(Error::usage(format!("unknown setting {name}; {}", hint(&plain, NAMES)))),
        }
    }

    pub(crate) fn text(&self) -> TextSettings {
        let (language, rules_file) = (self.language.clone(), self.rules.clone());
        TextSettings { language, normalize: self.normalize, rules_file }
    }

    /// The arguments of a command that repeats these settings, with no key in them.
    pub(crate) fn command(&self, job: &str) -> Vec<String> {
        let foreign = if job == "run" { check::LIVE_ONLY } else { check::RUN_ONLY };
        let mut words = vec!["asrmark".to_owned(), job.to_owned()];
        for (name, value) in self.given().filter(|(name, _)| !foreign.contains(name)) {
            let flag = format!("--{}", name.replace('_', "-"));
            for value in value.as_array().cloned().unwrap_or_else(|| vec![value]) {
                match value {
                    Value::Bool(set) => words.extend(set.then(|| flag.clone())),
                    Value::String(text) => words.extend([flag.clone(), text]),
                    number => words.extend([flag.clone(), number.to_string()]),
                }
            }
        }
        for spec in &self.engines {
            words.extend(["--engine".to_owned(), spelled_without_keys(spec)]);
        }
        words
    }
}

fn plain_name(name: &str) -> String {
    name.trim().to_lowercase().replace('-', "_")
}

/// A number or a truth value may stand in quotes.
fn typed<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    let unquoted =
        |error| value.as_str().and_then(|text| serde_json::from_str(text).ok()).ok_or(error);
    T::deserialize(&value).or_else(unquoted).map_err(|error: serde_json::Error| {
        let spoken = [("u32", "a whole number"), ("u64", "a whole number"), ("f64", "a number")];
        let message = error.to_string().replace("usize", "u64").replace("variant", "value");
        spoken.iter().fold(message, |message, (rust, words)| message.replace(rust, words))
    })
}

fn engines_of(engines: Value) -> Result<Vec<EngineSpec>> {
    let shape =
        || Error::usage("write each engine as a table [engines.NAME], with kind and target");
    let spelled = |spec: &Value| spec.as_str().ok_or_else(shape)?.parse().map_err(Error::usage);
    let table = |(name, table): (&String, &Value)| {
        let keys = table.as_object().ok_or_else(shape)?.keys();
        if let Some(key) = keys.into_iter().find(|key| check::never_an_option(&plain_name(key))) {
            return Err(Error::usage(format!(
                "{key} stands under [engines.{name}], but is a setting of the whole run; move it \
                 above the first [engines] table"
            )));
        }
        EngineSpec::from_table(name, table).map_err(Error::usage)
    };
    match &engines {
        Value::Object(tables) => tables.iter().map(table).collect(),
        Value::Array(specs) => specs.iter().map(spelled).collect(),
        _ => Err(shape()),
    }
}

fn spelled_without_keys(spec: &EngineSpec) -> String {
    let incidental = ["key_env", "price_per_hour", "max_mb"];
    let incidental = incidental.iter().filter_map(|&key| Some((key, spec.option(key)?)));
    let on_record = spec.options_on_record();
    let options = on_record.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let options: String = options.chain(incidental).map(|(k, v)| format!(",{k}={v}")).collect();
    format!("{}={}:{}{options}", spec.name, spec.kind, spec.target_on_record())
}

/// Suggests the one of `known` that `word` was meant to be, or else lists them.
pub(crate) fn hint(word: &str, known: &[&str]) -> String {
    match asrmark_types::message::closest_name(word, known.iter().copied()) {
        Some(meant) => format!("did you mean {meant}?"),
        None => format!("choose from {}", known.join(", ")),
    }
}
