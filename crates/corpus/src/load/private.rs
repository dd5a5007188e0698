//! What a corpus keeps of its source, whatever the source's layout.

use std::path::Path;

use asrmark_formats::{column_names, excerpt, same_name};
use asrmark_types::private;

use super::ImportOptions;
use crate::Corpus;
use crate::error::{Error, Result};

/// Ids and tags go into journals and reports, which must not name the user's folders.
pub(super) fn hide_paths(corpus: &mut Corpus, options: &ImportOptions) {
    let ids = Vec::from_iter(corpus.recordings.iter().map(|recording| recording.id.as_str()));
    let short = private::short_names(&ids).filter(|_| !options.whole_ids);
    for (recording, id) in corpus.recordings.iter_mut().zip(short.into_iter().flatten()) {
        recording.id = id;
    }
    let tags = corpus.recordings.iter_mut().flat_map(|recording| recording.tags.values_mut());
    tags.for_each(|value| private::each_string(value, &private::mark));
    private::hide_in_argument(&mut corpus.name);
}

pub(super) fn require_tags(path: &Path, corpus: &Corpus, options: &ImportOptions) -> Result<()> {
    // Whatever a language column is called, its tag is `language`.
    let is_language = |name: &str| column_names::LANGUAGE.iter().any(|it| same_name(it, name));
    match options.tag.iter().find(|name| !corpus.has_tag(name) && !is_language(name)) {
        Some(name) => Err(Error::in_file(
            path,
            format!("no recording has a value for --tag {}; leave the flag out", excerpt(name)),
        )),
        None => Ok(()),
    }
}

impl Corpus {
    /// Case, spaces and punctuation in the name do not count.
    pub fn has_tag(&self, name: &str) -> bool {
        let is_language = same_name(name, "language");
        self.recordings.iter().any(|each| {
            (is_language && (each.language.is_some() || self.language.is_some()))
                || each.tags.keys().any(|tag| same_name(tag, name))
        })
    }
}
