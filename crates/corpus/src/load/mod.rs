//! Reading any source as a corpus, without decoding its audio.

mod archive;
mod channels;
mod dataset;
mod fleurs;
mod folder;
mod kaldi;
mod layout;
mod lhotse;
mod lists;
mod manifest;
mod mixdown;
mod options;
mod paths;
mod private;
mod speakers;
mod splits;
mod table;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use asrmark_formats::excerpt;
use asrmark_types::message::short_list;
use asrmark_types::placeholder::is_not_transcribed;

pub use channels::ChannelChoice;
pub use dataset::hub::is_on_hub;
pub use options::ImportOptions;

use crate::error::{Error, Result};
use crate::sample::keep_sample;
use crate::{Corpus, Progress, Recording};

impl Corpus {
    /// Reads a file or folder in any known layout, or `hf:OWNER/NAME` from the hub.
    pub fn load(path: &Path, options: &ImportOptions) -> Result<Self> {
        Self::load_with(path, options, &|_, _| true)
    }

    /// As [`Self::load`]. `downloaded` is told the bytes fetched, of how many (0 if unknown).
    pub fn load_with(path: &Path, options: &ImportOptions, downloaded: Progress) -> Result<Self> {
        let mut corpus = if is_on_hub(path) {
            dataset::hub::read(path, options, downloaded)?
        } else if path.is_dir() {
            layout::read_folder(path, options)?
        } else {
            layout::read_file(path, options)?
        };
        private::hide_paths(&mut corpus, options);
        for recording in &mut corpus.recordings {
            recording.text.take_if(|text| is_not_transcribed(text));
        }
        if corpus.recordings.is_empty() {
            return Err(Error::in_file(
                path,
                "it lists no recordings; check that it is the right one",
            ));
        }
        // A sample is of whole calls.
        if options.channel == ChannelChoice::Merge {
            mixdown::merge(&mut corpus);
        }
        keep_sample(&mut corpus, options);
        let (count, seed) = (corpus.recordings.len(), options.sample_seed);
        corpus.notes.extend(
            corpus
                .sampled_from
                .map(|all| format!("a sample of {count} of the {all} recordings, by seed {seed}")),
        );
        options.channel.apply(&mut corpus);
        corpus.release_audio();
        refuse_bad_recordings(path, &corpus.recordings)?;
        speakers::complete(path, &mut corpus.recordings)?;
        private::require_tags(path, &corpus, options)?;
        corpus.warnings.extend(empty_references(&corpus.recordings));

        if corpus.name.is_empty() {
            corpus.name = default_name(path);
        }
        Ok(corpus)
    }

    /// A warning of the recordings that have no reference.
    pub fn untranscribed(&self) -> Option<String> {
        // Turns without words are a reference for DER.
        let is_bare = |each: &&Recording| each.text.is_none() && each.segments.is_empty();
        let ids = Vec::from_iter(self.recordings.iter().filter(is_bare).map(|each| &each.id));
        let (bare, all, some) = (ids.len(), self.recordings.len(), short_list(&ids));
        (bare > 0).then(|| {
            format!("{bare} of {all} recordings are not transcribed, and so not scored: {some}")
        })
    }

    /// Takes the language that all its recordings have, if they do.
    fn name_shared_language(&mut self) {
        let first = self.recordings.first().and_then(|first| first.language.clone());
        self.language = first
            .filter(|code| self.recordings.iter().all(|each| each.language.as_ref() == Some(code)));
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The source's name, or its folder's where its own says nothing.
fn default_name(path: &Path) -> String {
    let full = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let stem = paths::stem(&full);
    let name = match stem.to_lowercase().as_str() {
        _ if full.is_dir() => full.file_name(),
        "corpus" | "manifest" | "metadata" | "wav" | "text" | "segments" => {
            folder_of(&full).file_name()
        }
        _ => Some(stem.as_ref()),
    };
    name.unwrap_or(OsStr::new("corpus")).to_string_lossy().into_owned()
}

/// An empty text may also be one that nobody has filled in yet.
fn empty_references(recordings: &[Recording]) -> Option<String> {
    let unexplained = |recording: &&Recording| {
        recording.text.as_ref().is_some_and(|text| text.trim().is_empty())
            && !recording.tags.contains_key("no_speech")
    };
    let ids: Vec<_> =
        recordings.iter().filter(unexplained).map(|recording| &recording.id).collect();
    (!ids.is_empty()).then(|| {
        format!(
            "the reference is empty, so any word heard is an error, in: {}. \
             Tag them `no_speech` if that is meant",
            short_list(&ids)
        )
    })
}

fn refuse_bad_recordings(path: &Path, recordings: &[Recording]) -> Result<()> {
    let mut numbers = HashMap::with_capacity(recordings.len());
    for (number, recording) in (1..).zip(recordings) {
        let refuse = |cause: String| {
            Err(Error::in_file(
                path,
                format!("recording {number}, {}: {cause}", excerpt(&recording.id)),
            ))
        };
        if recording.id.trim().is_empty() {
            return refuse("its id is empty; give it one".into());
        }
        if let Some(first) = numbers.insert(&recording.id, number) {
            return refuse(format!(
                "the id is repeated from recording {first}; give each an id of its own"
            ));
        }
        if let Err(error) = recording.part().validate() {
            return refuse(format!("its audio {error}"));
        }
    }
    Ok(())
}
