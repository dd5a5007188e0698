//! Lets `--anonymise` take names after a space, without taking a run folder for one.

use std::ffi::OsString;
use std::path::Path;

use asrmark_core::journal::locate;

/// Rewrites `--anonymise a b RUN` as `--anonymise=a,b RUN`.
pub fn join_names(args: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let args = Vec::from_iter(args);
    let takes_runs =
        args.iter().skip(1).find(|word| !is_flag(word)).is_some_and(|it| it == "report");
    let is_positional = |path: &Path| match takes_runs {
        true => locate(path).is_file(),
        false => {
            path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
        }
    };
    let (mut words, mut joined) = (args.into_iter().peekable(), Vec::<OsString>::new());
    while let Some(mut word) = words.next() {
        if word == "--anonymise" || word == "--anonymize" {
            word.push("=");
            // An engine may have the name of a run folder that is given before it.
            let is_name = |next: &OsString| {
                !is_flag(next) && (joined.contains(next) || !is_positional(next.as_ref()))
            };
            let names = Vec::from_iter(std::iter::from_fn(|| words.next_if(is_name)));
            word.push(names.join(",".as_ref()));
        }
        joined.push(word);
    }
    joined
}

fn is_flag(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}
