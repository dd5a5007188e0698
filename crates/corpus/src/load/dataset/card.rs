//! The `configs` in a data set's card, `README.md`, which say what files each split has.

use std::path::Path;

use asrmark_formats::{excerpt, read_text};
use glob::{MatchOptions, Pattern};
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

use crate::error::{Error, Result};
use crate::load::splits::{self, Splits};

pub(super) const CARD: &str = "README.md";
/// Each alias copies what it names, so many could fill the memory.
const MOST_ALIASES: usize = 12;
const DEEPEST: usize = 32;

#[derive(Default)]
pub(super) struct Card {
    configs: Vec<Yaml>,
}

impl Card {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, None)?;
        let mut lines = text.trim_start().lines().map(str::trim_end);
        let has_yaml = lines.next() == Some("---");
        let mut lines = lines.take_while(|line| has_yaml && *line != "---");
        let Some(first) = lines.find(|line| line.starts_with("configs:")) else {
            return Ok(Self::default());
        };
        let rest = lines.take_while(|line| !line.starts_with(char::is_alphanumeric));
        let yaml = Vec::from_iter([first].into_iter().chain(rest)).join("\n");
        let bad = |cause: &dyn std::fmt::Display| {
            Error::in_file(path, format!("its `configs` cannot be read: {cause}; correct them"))
        };
        if is_too_intricate(&yaml) {
            return Err(bad(&"they have too many aliases or levels"));
        }
        let documents = YamlLoader::load_from_str(&yaml).map_err(|error| bad(&error))?;
        let configs = documents.first().and_then(|it| it["configs"].as_vec()).cloned();
        Ok(Self { configs: configs.unwrap_or_default() })
    }

    pub fn has_configs(&self) -> bool {
        !self.configs.is_empty()
    }

    /// The `files` of a config, or of the default one, by split. Where the card names no configs,
    /// a config is a folder.
    pub fn splits(
        &self,
        source: &Path,
        config: Option<&str>,
        files: &[String],
    ) -> Result<Splits<String>> {
        if !self.has_configs() {
            return by_folder(source, config, files);
        }
        let config = self.choose(source, config)?;
        let folder = text(&config["data_dir"]).unwrap_or_default();
        let matching = |patterns| matching(&folder, patterns, files);
        Ok(match &config["data_files"] {
            Yaml::BadValue | Yaml::Null => by_names(&folder, files),
            Yaml::Array(entries) if entries.iter().any(Yaml::is_hash) => {
                let split = |entry| Some((text(&Yaml::clone(entry)["split"])?, entry));
                entries
                    .iter()
                    .filter_map(split)
                    .map(|(name, it)| (name, matching(&it["path"])))
                    .collect()
            }
            patterns => [("train".to_owned(), matching(patterns))].into(),
        })
    }

    fn choose(&self, source: &Path, asked: Option<&str>) -> Result<&Yaml> {
        let name = |config: &Yaml| text(&config["config_name"]).unwrap_or_default();
        let is_it = |config: &&Yaml| match asked {
            Some(asked) => name(config) == asked,
            None => {
                self.configs.len() == 1
                    || name(config) == "default"
                    || config["default"].as_bool() == Some(true)
            }
        };
        let names = || Vec::from_iter(self.configs.iter().map(name)).join(", ");
        self.configs.iter().find(is_it).ok_or_else(|| no_config(source, asked, &names()))
    }
}

/// Several configs are never read as one, since they are often as many languages.
fn by_folder(source: &Path, asked: Option<&str>, files: &[String]) -> Result<Splits<String>> {
    let config = asked.unwrap_or("default");
    let folders = [config.to_owned(), format!("data/{config}")];
    let mut found = folders.iter().map(|folder| by_names(folder, files));
    let whole = splits::of_files(files);
    let configs = Vec::from_iter(splits::configs_of(whole.values().flatten()));
    match found.find(|splits| !splits.is_empty()) {
        Some(splits) => Ok(splits),
        None if config == "default" && configs.len() < 2 => Ok(whole),
        None if configs.is_empty() => Err(Error::in_file(
            source,
            format!("it has no config {}; leave that out", excerpt(config)),
        )),
        None => Err(no_config(source, asked, &configs.join(", "))),
    }
}

fn no_config(source: &Path, asked: Option<&str>, names: &str) -> Error {
    let fault = asked
        .map_or("it has several configs".into(), |it| format!("it has no config {}", excerpt(it)));
    let place = match source.is_dir() {
        true => "give the folder of one",
        false => "write hf:OWNER/NAME/CONFIG with one",
    };
    Error::in_file(source, format!("{fault}; {place} of: {names}"))
}

fn is_too_intricate(yaml: &str) -> bool {
    use TokenType::*;
    let (mut aliases, mut depth) = (0, 0_usize);
    Scanner::new(yaml.chars()).any(|token| {
        match token.1 {
            Alias(_) => aliases += 1,
            BlockSequenceStart | BlockMappingStart | FlowSequenceStart | FlowMappingStart => {
                depth += 1
            }
            BlockEnd | FlowSequenceEnd | FlowMappingEnd => depth = depth.saturating_sub(1),
            _ => {}
        }
        aliases > MOST_ALIASES || depth > DEEPEST
    })
}

/// A name such as `2020` or `1.0` is a number to YAML.
fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        other => other.as_i64().map(|number| number.to_string()),
    }
}

/// `folder/`, or nothing for the top.
fn prefix(folder: &str) -> String {
    folder
        .split('/')
        .filter(|name| !matches!(*name, "" | "."))
        .flat_map(|name| [name, "/"])
        .collect()
}

fn by_names(folder: &str, files: &[String]) -> Splits<String> {
    let prefix = prefix(folder);
    let inside = files.iter().filter_map(|file| file.strip_prefix(&prefix).map(str::to_owned));
    let mut splits = splits::of_files(&Vec::from_iter(inside));
    splits.values_mut().flatten().for_each(|file| file.insert_str(0, &prefix));
    splits
}

/// The files of one pattern or a list of them, pattern by pattern.
fn matching(folder: &str, patterns: &Yaml, files: &[String]) -> Vec<String> {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let patterns = patterns.as_vec().map_or(std::slice::from_ref(patterns), Vec::as_slice);
    let mut found = Vec::new();
    for pattern in patterns.iter().filter_map(text) {
        let whole = Pattern::escape(&prefix(folder)) + pattern.trim_start_matches("./");
        // Older cards write `**.parquet` for `**/*.parquet`.
        let pattern =
            Pattern::new(&whole).or_else(|_| Pattern::new(&whole.replace("**.", "**/*.")));
        let fits = |file: &&String| pattern.as_ref().is_ok_and(|it| it.matches_with(file, options));
        found.extend(files.iter().filter(fits).cloned());
    }
    found
}
