//! Reading an engine from a flag or from a table.

use std::str::FromStr;

pub(crate) use asrmark_answers::json::as_text;
use asrmark_types::message::closest_name;
use serde_json::Value;

use super::{EngineSpec, SpecError};
use crate::protocol::Target;
use crate::{Protocol, protocols};

const SHAPE: &str = "write NAME=KIND:TARGET[,key=value...], as in tiny=whisper:openai/whisper-tiny; \
                     `asrmark engines` lists the kinds";

impl FromStr for EngineSpec {
    type Err = SpecError;

    /// Without `NAME=`, the engine is named after its kind.
    fn from_str(text: &str) -> Result<Self, SpecError> {
        // The text may hold a key, so no error repeats more than the part before the colon.
        let Some((head, rest)) = text.split_once(':') else {
            return Err(SpecError(format!("an engine has no KIND:TARGET; {SHAPE}")));
        };
        let (name, kind) = head.split_once('=').unwrap_or((head, head));
        let name = name.trim().to_owned();
        if rest.starts_with("//") {
            return Err(SpecError(format!(
                "engine {name}: a kind must stand before the URL; {SHAPE}"
            )));
        }
        let kind = kind_named(&name, kind)?;
        let (target, mut rest) = split_item(rest, kind.target == Target::CommandLine);
        let mut options = Vec::new();
        while let Some((key, tail)) = rest.and_then(|rest| rest.split_once('=')) {
            let (value, tail) = split_quoted(tail).unwrap_or_else(|| split_item(tail, false));
            options.push((key.trim().to_owned(), value.to_owned()));
            rest = tail;
        }
        EngineSpec { name, kind, target: target.trim().to_owned(), options }.checked()
    }
}

/// Splits at the first comma that starts a `key=`. Other commas belong to the value, as do those
/// inside a command's quotes.
fn split_item(text: &str, honour_quotes: bool) -> (&str, Option<&str>) {
    let mut quote = None;
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\\', None | Some('"')) if honour_quotes => {
                characters.next_if(|&(_, next)| asrmark_os::backslash_escapes(next));
            }
            ('"' | '\'', None) if honour_quotes => quote = Some(character),
            (',', None) if starts_with_key(&text[at + 1..]) => {
                return (&text[..at], Some(&text[at + 1..]));
            }
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    (text, None)
}

/// Splits off a value that stands wholly in quotes, and so may hold any comma.
fn split_quoted(text: &str) -> Option<(&str, Option<&str>)> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    match text[1..].split_once(quote)? {
        (value, "") => Some((value, None)),
        (value, tail) => {
            Some((value, Some(tail.strip_prefix(',').filter(|t| starts_with_key(t))?)))
        }
    }
}

fn starts_with_key(text: &str) -> bool {
    let text = text.trim_start();
    let tail = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-.[]".contains(c));
    tail.len() < text.len() && tail.starts_with('=')
}

fn kind_named(engine: &str, name: &str) -> Result<&'static Protocol, SpecError> {
    let name = name.trim().to_lowercase();
    protocols::ALL.iter().copied().find(|kind| kind.name == name).ok_or_else(|| {
        let names = Vec::from_iter(protocols::ALL.iter().map(|kind| kind.name));
        let hint = match closest_name(&name, names.iter().copied()) {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("the kinds are {}", names.join(", ")),
        };
        SpecError(format!("engine {engine}: unknown kind {name:?}; {hint}"))
    })
}

impl EngineSpec {
    /// Reads `[engines.NAME]`, or the same as a dictionary. A command may be a list of words.
    pub fn from_table(name: &str, table: &Value) -> Result<Self, SpecError> {
        let error = |problem: &str| SpecError(format!("engine {name}: {problem}"));
        let field = |key: &str| {
            table.get(key).ok_or_else(|| {
                error(&format!("`{key}` is missing; an engine needs `kind` and `target`"))
            })
        };
        let kind = field("kind")?.as_str().ok_or_else(|| error("`kind` must be a string"))?;
        let kind = kind_named(name, kind)?;
        let target = match field("target")? {
            Value::String(target) => target.trim().to_owned(),
            Value::Array(words) if kind.target == Target::CommandLine => {
                let words: Vec<String> = words.iter().map(as_text).collect();
                join_words(words.iter().map(String::as_str))
            }
            _ => return Err(error("`target` must be a string, or a list for a command")),
        };
        let mut options = Vec::new();
        for (key, value) in table.as_object().into_iter().flatten() {
            match key.as_str() {
                "kind" | "target" => {}
                "headers" => flatten("header", value, &mut options),
                _ => flatten(key, value, &mut options),
            }
        }
        EngineSpec { name: name.to_owned(), kind, target, options }.checked()
    }
}

/// Joins words so that splitting gives them back, quoting only where that needs it.
pub(super) fn join_words<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let quoted = words.map(|word| {
        if word.is_empty() || word.contains(|c: char| c.is_whitespace() || "'\"\\#|<>&".contains(c))
        {
            format!("'{}'", word.replace('\'', r"'\''"))
        } else {
            word.to_owned()
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

fn flatten(key: &str, value: &Value, options: &mut Vec<(String, String)>) {
    match value {
        Value::Object(table) => {
            table
                .iter()
                .for_each(|(inner, value)| flatten(&format!("{key}.{inner}"), value, options));
        }
        _ => options.push((key.to_owned(), as_text(value))),
    }
}
