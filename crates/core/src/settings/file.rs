//! Reads `BENCH.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use asrmark_engines::{EngineSpec, Kind};
use toml::Spanned;

use super::{Settings, plain_name};
use crate::{Error, Result};

pub(super) fn read(path: &Path) -> Result<Settings> {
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

    let mut settings = Settings::default();
    let mut seen = Vec::new();
    for (name, value) in entries {
        let (offset, name) = (name.span().start, name.into_inner());
        if seen.contains(&plain_name(&name)) {
            return Err(at(offset, &format!("{name} is set twice; keep one")));
        } else if value.as_float().is_some_and(|number| !number.is_finite()) {
            return Err(at(offset, &format!("{name} must be a finite number")));
        }
        seen.push(plain_name(&name));
        let value = serde_json::to_value(value).map_err(|error| at(offset, &error))?;
        let set = settings.set(&name, value).and_then(|()| settings.check());
        set.map_err(|error| at(offset, &error))?;
    }
    settings.anchor(path.parent().unwrap_or(Path::new("")));
    Ok(settings)
}

impl Settings {
    /// Makes relative paths start from `folder`.
    fn anchor(&mut self, folder: &Path) {
        for path in [&mut self.corpus, &mut self.out, &mut self.rules].into_iter().flatten() {
            *path = folder.join(&*path);
        }
        self.engines.iter_mut().for_each(|spec| anchor_engine(spec, folder));
    }
}

/// An engine's paths go on record, so they must not depend on where the command is typed.
fn anchor_engine(spec: &mut EngineSpec, folder: &Path) {
    let beside = |path: &str| Some(folder.join(path).canonicalize().ok()?.to_str()?.to_owned());
    match spec.kind {
        Kind::Whisper => spec.target = beside(&spec.target).unwrap_or(spec.target.clone()),
        Kind::Command => {
            if let Some(cwd) = beside(spec.option("cwd").unwrap_or(".")) {
                spec.options.retain(|(key, _)| key != "cwd");
                spec.options.push(("cwd".to_owned(), cwd));
            }
        }
        _ => {}
    }
}
