//! What must reach no output: the folders of an absolute path, keys, and the login in a URL.

mod keys;
mod logins;
mod paths;
mod place;

use std::borrow::Cow;

pub use logins::{HIDDEN, hide_logins, names_a_secret, passwords_in};
pub use paths::{hide_own_paths, hide_paths, is_absolute, last_name, mark_paths, short_names};
pub use place::Place;

/// What an engine said of a failure, or any other free text, as it may be stored.
pub fn hide(text: &mut String) {
    rewrite(text, hide_logins);
    rewrite(text, keys::hide_keys);
    rewrite(text, hide_paths);
}

/// An engine's target or model as it may be stored. Two that differ in a path still differ.
pub fn mark(text: &mut String) {
    rewrite(text, hide_logins);
    rewrite(text, mark_paths);
}

/// An argument of the command on record.
pub fn hide_in_argument(word: &mut String) {
    match is_absolute(word) {
        true => *word = format!("{}/{}", paths::FOLDERS, last_name(word.as_ref())),
        false => mark(word),
    }
}

/// As [`mark`], for the value of an engine's option.
pub fn mark_option(name: &str, value: &mut String) {
    // One working folder is one engine, however its path is written.
    let whole = (name == "cwd").then(|| dunce::canonicalize(&value).ok()).flatten();
    let mut both = format!("{name}={}", whole.as_deref().unwrap_or(value.as_ref()).display());
    mark(&mut both);
    if let Some(marked) = both.strip_prefix(name).and_then(|rest| rest.strip_prefix('=')) {
        *value = marked.to_owned();
    }
}

/// Applies `change` to every string in `value`.
pub fn each_string(value: &mut serde_json::Value, change: &impl Fn(&mut String)) {
    use serde_json::Value::{Array, Object, String};
    match value {
        String(text) => change(text),
        Array(items) => items.iter_mut().for_each(|item| each_string(item, change)),
        Object(fields) => fields.values_mut().for_each(|field| each_string(field, change)),
        _ => {}
    }
}

pub fn rewrite(text: &mut String, change: impl Fn(&str) -> Cow<'_, str>) {
    if let Cow::Owned(changed) = change(text) {
        *text = changed;
    }
}

fn fingerprint(bytes: &[u8]) -> String {
    use sha2::Digest;
    hex::encode(&sha2::Sha256::digest(bytes)[..4])
}
