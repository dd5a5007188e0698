//! A corpus with settings of its own: `PATH[,key=value...]`, or a table in `BENCH.toml`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use asrmark_corpus::{ImportOptions, is_on_hub};
use asrmark_types::Language;
use clap::ValueHint;

use super::given::plain_name;
use super::{Given, Settings};
use crate::{Error, Result};

/// What a corpus takes beside the flags that say how to read it.
const OWN_KEYS: [&str; 2] = ["name", "language"];

/// One of a run's corpora, as the user listed it.
#[derive(Debug, Clone)]
pub(crate) struct ListedCorpus {
    pub path: PathBuf,
    pub name: Option<String>,
    pub language: Option<Language>,
    /// Its own settings over the run's.
    pub reading: ImportOptions,
}

impl Settings {
    pub(crate) fn corpora(&self) -> Result<Vec<ListedCorpus>> {
        if self.corpus.is_empty() {
            return Err(Error::usage(
                "no corpus is named; give --corpus PATH, or set corpus in BENCH.toml",
            ));
        }
        let listed = |spelled: &PathBuf| {
            let mut listed = parse(spelled, &self.given)?;
            listed.reading.sample_seed = self.seed;
            Ok(listed)
        };
        self.corpus.iter().map(listed).collect()
    }
}

fn parse(spelled: &Path, of_run: &Given<()>) -> Result<ListedCorpus> {
    let (path, mut own) = split(spelled);
    let refuse =
        |cause: &dyn std::fmt::Display| Error::usage(format!("corpus {}: {cause}", path.display()));
    let [name, language] = OWN_KEYS.map(|key| own.remove(key).and_then(|mut all| all.pop()));
    let name = name.map(|name| name.trim().to_owned());
    if name.as_deref() == Some("") {
        return Err(refuse(&"its name is empty; give one, or leave name out"));
    }
    let language = language.map(|code| code.parse()).transpose().map_err(|why| refuse(&why))?;
    let mut reading = of_run.over(Given::<ImportOptions>::default());
    for (key, values) in own {
        let values = values.into_iter().map(OsString::from).collect();
        reading.set(&key, values).map_err(|why| refuse(&why))?;
    }
    let reading = reading.parse().map_err(|why| refuse(&why))?;
    Ok(ListedCorpus { path, name, language, reading })
}

/// Only a comma before a known key and `=` divides, so paths and values may hold commas.
fn split(spelled: &Path) -> (PathBuf, BTreeMap<String, Vec<String>>) {
    let mut own = BTreeMap::<_, Vec<_>>::new();
    let Some(mut rest) = spelled.to_str().filter(|_| !spelled.exists()) else {
        return (spelled.into(), own);
    };
    let is_key = |key: &str| {
        OWN_KEYS.contains(&&*plain_name(key)) || Given::<ImportOptions>::find(key, &[]).is_ok()
    };
    for (comma, _) in rest.rmatch_indices(',') {
        if let Some((key, value)) = rest[comma + 1..].split_once('=').filter(|it| is_key(it.0)) {
            own.entry(plain_name(key)).or_default().insert(0, value.to_owned());
            rest = &rest[..comma];
        }
    }
    (rest.into(), own)
}

/// The file's corpora as `--corpus` spells them. Paths start from `folder`, and a setting that
/// `flags` give is left to them.
pub(super) fn spell_all(
    value: toml::Value,
    folder: &Path,
    flags: &Given<()>,
) -> Result<Vec<OsString>> {
    let is_named_tables = |table: &toml::Table| table.values().all(toml::Value::is_table);
    let entries = match value {
        toml::Value::Array(entries) => entries,
        toml::Value::Table(tables) if is_named_tables(&tables) => {
            let named = |(name, mut table): (String, toml::Value)| {
                table.as_table_mut().map(|table| table.entry("name").or_insert(name.into()));
                table
            };
            tables.into_iter().map(named).collect()
        }
        one => vec![one],
    };
    entries.into_iter().map(|entry| spell(entry, folder, flags)).collect()
}

fn spell(entry: toml::Value, folder: &Path, flags: &Given<()>) -> Result<OsString> {
    let shape =
        || Error::usage("write each corpus as a path, or as a table [[corpus]] with a path");
    let anchored = |path: &str| match is_on_hub(path.as_ref()) {
        true => OsString::from(path),
        false => folder.join(path).into(),
    };
    let toml::Value::Table(mut table) = entry else {
        return Ok(anchored(entry.as_str().ok_or_else(shape)?));
    };
    let path = table.remove("path").ok_or_else(shape)?;
    let mut spelled = anchored(path.as_str().ok_or_else(shape)?);
    for (written, value) in table {
        let key = plain_name(&written);
        let is_path = !OWN_KEYS.contains(&&*key) && reading_hint(&written)? == ValueHint::AnyPath;
        let values = value.as_array().cloned().unwrap_or_else(|| vec![value]);
        for value in values.into_iter().filter(|_| !flags.has(&key)) {
            spelled.push(format!(",{key}="));
            spelled.push(match value {
                toml::Value::String(path) if is_path => anchored(&path),
                toml::Value::String(text) => text.into(),
                other => other.to_string().into(),
            });
        }
    }
    parse(spelled.as_ref(), &Given::default())?;
    Ok(spelled)
}

/// TOML gives a key to the table above it, so a setting of the run may have slipped into a corpus.
fn reading_hint(key: &str) -> Result<ValueHint> {
    match Given::<ImportOptions>::find(key, &OWN_KEYS) {
        Ok(arg) => Ok(arg.get_value_hint()),
        Err(_) if Given::<Settings>::find(key, &[]).is_ok() => Err(Error::usage(format!(
            "{key} stands under a corpus, but is a setting of the whole run; move it above the \
             first table"
        ))),
        Err(unknown) => Err(unknown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(file: &Path, flags: &[(&str, &str)]) -> Result<Vec<ListedCorpus>> {
        let mut given = Given::<Settings>::default();
        flags.iter().try_for_each(|(name, value)| given.set(name, vec![value.into()]))?;
        Settings::new(&given, Vec::new(), Some(file))?.corpora()
    }

    #[test]
    fn the_shipped_suites_name_test_splits_in_their_language() {
        for (language, count) in [("en", 6), ("ru", 5), ("fa", 2)] {
            let file =
                format!("{}/../../examples/suites/{language}.toml", env!("CARGO_MANIFEST_DIR"));
            let corpora = listed(file.as_ref(), &[]).unwrap();
            assert_eq!(corpora.len(), count);
            for ListedCorpus { path, name, language: own, reading } in corpora {
                assert!(is_on_hub(&path) && path.to_str().unwrap().contains(":test"), "{path:?}");
                assert!(name.is_some() && reading.sample == Some(300));
                assert_eq!(own.unwrap().code(), language);
            }
        }
    }

    #[test]
    fn a_table_wins_over_its_file_and_a_flag_over_both() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("BENCH.toml");
        let text = "sample = 9\n[corpora.one]\npath = 'a,b=c'\nsample = 2\ntext-column = 'x,y'\n\
                    tag = ['p', 'q']\n[corpora.two]\npath = 'd'\n";
        std::fs::write(&file, text).unwrap();
        let [one, two] = &listed(&file, &[]).unwrap()[..] else { panic!() };
        assert_eq!((&one.path, one.name.as_deref()), (&folder.path().join("a,b=c"), Some("one")));
        assert_eq!(
            (one.reading.text_column.as_deref(), one.reading.tag.join(" ")),
            (Some("x,y"), "p q".into())
        );
        assert_eq!([one.reading.sample, two.reading.sample], [Some(2), Some(9)]);
        assert_eq!(listed(&file, &[("sample", "5")]).unwrap()[0].reading.sample, Some(5));

        for (line, words) in [
            ("langauge = 'ru'", "did you mean language"),
            ("language = 'rusian'", "not a language"),
            ("sample = 0", "whole number"),
            ("repeats = 2", "setting of the whole run"),
        ] {
            std::fs::write(&file, format!("[[corpus]]\npath = 'a'\n{line}\n")).unwrap();
            let message = listed(&file, &[]).unwrap_err().to_string();
            assert!(message.contains(words) && message.contains("BENCH.toml, line"), "{message}");
        }
    }
}
