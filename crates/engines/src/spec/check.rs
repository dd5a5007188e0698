//! Mistakes in an engine's description that can be caught before anything is called.

use asrmark_types::message::closest_name;

use super::{COMMON_OPTIONS, EngineSpec, SpecError};
use crate::protocol::Target;

/// Names under which people try to give a key itself.
const KEY_OPTIONS: [&str; 6] = ["key", "api_key", "apikey", "api-key", "token", "password"];

/// Real options of engines that are one typing slip away from one of ours.
const LOOKALIKES: [&str; 4] = ["seed", "mode", "languages", "id"];

impl EngineSpec {
    pub(super) fn checked(self) -> Result<Self, SpecError> {
        if self.name.is_empty() || self.name.chars().any(char::is_control) {
            return Err(SpecError("an engine needs a printable name before the `=`".to_owned()));
        }
        if self.target.is_empty() {
            let example = self.kind.example;
            return Err(self.error(format!("the target is empty; an example is {example}")));
        }
        if matches!(self.kind.target, Target::Url(_)) && self.url()?.path().contains(',') {
            return Err(self.error("an option after the URL has no value; write key=value"));
        }
        let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if (self.kind.target == Target::Function && self.function_file().is_none())
            || (self.kind.target == Target::Plugin && !self.target.bytes().all(is_in_name))
        {
            return Err(self.error(format!("write the target as in {}", self.kind.example)));
        }
        for (key, value) in &self.options {
            self.check_name(key)?;
            self.check_value(key, value)?;
        }
        Ok(self)
    }

    fn check_name(&self, key: &str) -> Result<(), SpecError> {
        let known = [&COMMON_OPTIONS, self.kind.own_options, self.kind.known_options].concat();
        let has_place = key != "key" && self.target.contains(&format!("{{{key}}}"));
        if known.contains(&key)
            || LOOKALIKES.contains(&key)
            || (has_place && self.kind.target == Target::CommandLine)
        {
            return Ok(());
        }
        if KEY_OPTIONS.contains(&key.to_lowercase().as_str()) {
            return Err(self.error(format!(
                "{key}= would leave a key in the shell's history; put the key in an environment \
                 variable and name that with key_env=VARIABLE"
            )));
        }
        let meant = match key {
            "lang" => Some("language"),
            _ if key.starts_with("headers") => Some("header.NAME"),
            "price" => Some("price_per_hour"),
            "api_key_env" => Some("key_env"),
            // Unknown options pass through, so only a typing slip counts: not `language_code`.
            _ => closest_name(key, known.into_iter()).filter(|name| {
                strsim::osa_distance(&key.to_lowercase(), name) <= if key.len() < 9 { 1 } else { 2 }
            }),
        };
        match meant {
            Some(meant) => Err(self.error(format!("unknown option {key}; did you mean {meant}? To pass it on as it is, write extra.{key}"))),
            None => Ok(()),
        }
    }

    fn check_value(&self, key: &str, value: &str) -> Result<(), SpecError> {
        let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
        let expected = match key {
            "price_per_hour" if !number.is_some_and(|price| price >= 0.0) => {
                "a number, such as 0.36"
            }
            "max_mb" if !number.is_some_and(|size| size > 0.0) => "a number above 0",
            "pid" if value.parse::<u32>().is_err() => "a process id",
            "send" if value != "wav" => "wav, which sends decoded audio in an Opus run",
            _ => return Ok(()),
        };
        Err(self.error(format!("{key}= must be {expected}, not {value:?}")))
    }
}
