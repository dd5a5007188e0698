//! `corpus.json`.

use std::path::Path;

use serde::Deserialize;

use super::{ImportOptions, folder_of};
use crate::error::{Error, Result};
use crate::{Corpus, FORMAT};

/// Tells `corpus.json` under another name from a NeMo manifest, which may also end in `.json`.
pub(super) fn is_one(text: &str) -> bool {
    text.split("\"recordings\"").skip(1).any(|rest| rest.trim_start().starts_with(':'))
}

pub(super) fn parse(path: &Path, text: &str, options: &ImportOptions) -> Result<Corpus> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    // Asked first, since a newer format's fields would only look misspelt.
    if let Ok(Version { format }) = serde_json::from_str(text)
        && !(1..=u64::from(FORMAT)).contains(&format)
    {
        let way_out = if format == 0 { "correct it" } else { "install a newer asrmark" };
        let message =
            format!("it is in format {format}, and this asrmark reads up to {FORMAT}; {way_out}");
        return Err(Error::in_file(path, message));
    }
    let mut corpus: Corpus = serde_json::from_str(text)
        .map_err(|error| Error::at_line(path, error.line() as u32, explain(&error)))?;
    corpus.root = options.audio_dir.as_deref().unwrap_or(folder_of(path)).to_owned();
    Ok(corpus)
}

fn explain(error: &serde_json::Error) -> String {
    let whole = error.to_string();
    let cause = whole.rsplit_once(" at line ").map_or(whole.as_str(), |(cause, _)| cause);
    if !error.is_data() {
        return format!(
            "this is not valid JSON: {cause} at column {}; correct it there",
            error.column()
        );
    }
    if cause.starts_with("missing field") {
        return format!("{cause}; a corpus needs `recordings`, and each of those `id` and `audio`");
    }
    let mut names = cause.split('`').skip(1).step_by(2);
    let Some(unknown) = names.next().filter(|_| cause.starts_with("unknown field")) else {
        return format!("{cause} at column {}", error.column());
    };
    match asrmark_types::message::closest_name(unknown, names) {
        Some(name) => format!("unknown field `{unknown}`; did you mean `{name}`?"),
        None => format!("{cause}; labels of your own go in a recording's `tags`"),
    }
}
