//! Reads `BENCH.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use asrmark_engines::EngineSpec;
use clap::ValueHint;
use serde_json::Value;
use toml::Spanned;

use super::given::plain_name;
use super::{Given, Settings, corpora};
use crate::{Error, Result};

/// A corpus's own settings give way to the `flags`, as the run's do.
pub(super) fn read(path: &Path, flags: &Given<()>) -> Result<(Given<Settings>, Vec<EngineSpec>)> {
    if path.is_dir() {
        let path = path.display();
        return Err(Error::usage(format!(
            "{path} is a folder, not a BENCH.toml; try --corpus {path}"
        )));
    }
    let text = asrmark_formats::read_text(path, None).map_err(Error::input)?;
    // The line itself is not shown, since it may hold a key.
    let at = |offset: usize, cause: &dyn std::fmt::Display| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::usage(format!("{}, line {line}: {cause}", path.display()))
    };
    let entries: BTreeMap<Spanned<String>, toml::Value> =
        toml::from_str(&text).map_err(|error| {
            let cause =
                format!("{}. Write TOML, as in: corpus = 'data/calls'", error.message().trim());
            at(error.span().map_or(0, |span| span.start), &cause)
        })?;

    let folder = path.parent().unwrap_or(Path::new(""));
    let (mut given, mut engines, mut seen) = (Given::default(), Vec::new(), Vec::new());
    for (name, value) in entries {
        let (offset, name) = (name.span().start, name.into_inner());
        let name = if plain_name(&name) == "corpora" { "corpus".into() } else { name };
        if seen.contains(&plain_name(&name)) {
            return Err(at(offset, &format!("{name} is set twice; keep one")));
        }
        seen.push(plain_name(&name));
        if plain_name(&name) == "engines" {
            let value = serde_json::to_value(value).map_err(|error| at(offset, &error))?;
            engines = engines_of(value).map_err(|error| at(offset, &error))?;
        } else if plain_name(&name) == "corpus" {
            let spelled = corpora::spell_all(value, folder, flags);
            spelled.and_then(|all| given.set(&name, all)).map_err(|error| at(offset, &error))?;
        } else {
            set(&mut given, &name, value, folder).map_err(|error| at(offset, &error))?;
        }
    }
    engines.iter_mut().for_each(|spec| spec.anchor(folder));
    given.folder = Some(folder.to_owned());
    Ok((given, engines))
}

/// Checks the value at once, so that a mistake is told with its line. Paths start from `folder`.
fn set(given: &mut Given<Settings>, name: &str, value: toml::Value, folder: &Path) -> Result<()> {
    let is_path =
        Given::<Settings>::find(name, &["engines"])?.get_value_hint() == ValueHint::AnyPath;
    let text = |value| match value {
        toml::Value::String(path) if is_path => Ok(folder.join(path).into()),
        toml::Value::String(text) => Ok(text.into()),
        toml::Value::Table(_) | toml::Value::Array(_) => {
            Err(Error::usage(format!("{name} takes a value or a list of values")))
        }
        other => Ok(other.to_string().into()),
    };
    let values = value.as_array().cloned().unwrap_or_else(|| vec![value]);
    given.set(name, values.into_iter().map(text).collect::<Result<_>>()?)?;
    given.parse().map(drop)
}

/// The engines of a table of tables, or of a list of `NAME=KIND:TARGET` strings.
pub fn engines_of(engines: Value) -> Result<Vec<EngineSpec>> {
    let shape =
        || Error::usage("write each engine as a table [engines.NAME], with kind and target");
    let spelled = |spec: &Value| spec.as_str().ok_or_else(shape)?.parse().map_err(Error::usage);
    let table = |(name, table): (&String, &Value)| {
        let keys = table.as_object().ok_or_else(shape)?.keys();
        if let Some(key) = keys.into_iter().find(|key| is_never_an_option(&plain_name(key))) {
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

/// TOML gives a key to the table above it, so a setting added at a file's end would be sent to the
/// last engine as an option. Some names are both, and those are left to the engine.
fn is_never_an_option(key: &str) -> bool {
    let both = [
        "language",
        "seed",
        "normalize",
        "rate",
        "sample_rate",
        "duration",
        "rules",
        "encoding",
        "channel",
        "tag",
        "split",
        "endpointing",
    ];
    (key == "engines" || Given::<Settings>::find(key, &[]).is_ok()) && !both.contains(&key)
}
