mod flags;
mod languages;
mod metrics;
mod outputs;
mod published;
mod sclite;
mod speakers;
mod traps;

use serde_json::Value;

use crate::support::{Finished, Scratch};

/// Writes the files, and runs `score` with `flags`, which are split at spaces.
fn score(files: &[(&str, &str)], flags: &str) -> Finished {
    let scratch = Scratch::new();
    for (name, contents) in files {
        scratch.write(name, contents);
    }
    scratch.run(["score"].into_iter().chain(flags.split_whitespace()))
}

/// Substitutions, deletions, insertions and the reference's length.
fn counts(errors: &Value) -> [u64; 4] {
    ["substitutions", "deletions", "insertions", "reference"]
        .map(|name| errors[name].as_u64().unwrap())
}

fn engine<'a>(summary: &'a Value, name: &str) -> &'a Value {
    summary["engines"].as_array().unwrap().iter().find(|engine| engine["name"] == name).unwrap()
}
