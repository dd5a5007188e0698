//! Reading any source as a corpus, without decoding its audio.

mod channels;
mod folder;
mod kaldi;
mod manifest;
mod paths;
mod private;
mod speakers;
mod table;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use asrmark_formats::file_names::{extension, is_audio};
use asrmark_formats::{TableKind, excerpt, read_text};
use asrmark_types::message::short_list;

pub use channels::ChannelChoice;

use crate::error::{Error, Result};
use crate::{Corpus, MANIFEST_NAME, Recording};

/// How to read a source that is not `corpus.json`. The default suits most.
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Reading the corpus")]
#[serde(default)]
pub struct ImportOptions {
    /// The table's column of audio files
    #[arg(long, value_name = "NAME")]
    pub audio_column: Option<String>,
    /// The table's column of references; with --channel split, one for each channel (agent,customer)
    #[arg(long, value_name = "NAME")]
    pub text_column: Option<String>,
    /// The table's column of ids [default: id, or else the file names]
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// The table's column of speakers
    #[arg(long, value_name = "NAME")]
    pub speaker_column: Option<String>,
    /// Keep this column as a tag (repeatable); columns that nothing names are left out
    #[arg(long, value_name = "COLUMN")]
    #[serde(skip)]
    pub tag: Vec<String>,
    /// Columns to keep too, if the source has them.
    #[arg(skip)]
    #[serde(skip)]
    pub wanted_tags: Vec<String>,
    /// Leaves ids that are absolute paths whole, as a format 1 journal has them.
    #[arg(skip)]
    #[serde(skip)]
    pub whole_ids: bool,
    /// The folder that holds the audio [default: the source's]
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    pub audio_dir: Option<PathBuf>,
    /// The encoding of text files, such as windows-1251 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Mix the channels, take one, or make a recording of each
    #[arg(long, value_name = "mix|0|1|split", default_value = "mix")]
    pub channel: ChannelChoice,
}

impl ImportOptions {
    fn read_text(&self, path: &Path) -> Result<String> {
        Ok(read_text(path, self.encoding.as_deref())?)
    }
}

impl Corpus {
    /// Reads `corpus.json`, a NeMo manifest, a table, or a folder: of one of those, Kaldi's,
    /// LibriSpeech's, or audio with `.txt` files beside it.
    pub fn load(path: &Path, options: &ImportOptions) -> Result<Self> {
        let mut corpus =
            if path.is_dir() { read_folder(path, options) } else { read_file(path, options) }?;
        options.channel.apply(&mut corpus);
        private::hide_paths(&mut corpus, options);
        if corpus.recordings.is_empty() {
            return Err(Error::in_file(
                path,
                "it lists no recordings; check that it is the right one",
            ));
        }
        refuse_bad_recordings(path, &corpus.recordings)?;
        speakers::complete(path, &mut corpus.recordings)?;
        private::require_tags(path, &corpus, options)?;
        corpus.warnings.extend(empty_references(&corpus.recordings));
        corpus.warnings.extend(untranscribed(&corpus.recordings));
        if corpus.name.is_empty() {
            corpus.name = default_name(path);
        }
        Ok(corpus)
    }
}

fn read_file(path: &Path, options: &ImportOptions) -> Result<Corpus> {
    if path.file_name().is_some_and(|name| kaldi::FILES.iter().any(|known| name == *known)) {
        return kaldi::read(folder_of(path), options);
    }
    if is_audio(path) {
        return folder::read_single(path, options);
    }
    if extension(path) == "json" {
        let text = options.read_text(path)?;
        if path.ends_with(MANIFEST_NAME) || manifest::is_one(&text) {
            return manifest::parse(path, &text, options);
        }
    }
    table::read(path, options)
}

fn read_folder(folder: &Path, options: &ImportOptions) -> Result<Corpus> {
    if let Some(index) =
        [MANIFEST_NAME, "wav.scp"].map(|name| folder.join(name)).iter().find(|path| path.exists())
    {
        return read_file(index, options);
    }
    let tables: Vec<_> =
        folder::list(folder, 1)?.into_iter().filter(|path| TableKind::of(path).is_some()).collect();
    let usual: Vec<_> = tables
        .iter()
        .filter(|path| matches!(paths::stem(path).to_lowercase().as_str(), "manifest" | "metadata"))
        .collect();
    if let [table] = usual[..] {
        return read_file(&folder.join(table), options);
    }
    let is_transcribed = |corpus: &Corpus| corpus.recordings.iter().any(|each| each.text.is_some());
    let beside = folder::read(folder, options)?;
    if let Some(corpus) = beside.filter(|corpus| tables.is_empty() || is_transcribed(corpus)) {
        return Ok(corpus);
    }
    let message = match &tables[..] {
        [table] => return read_file(&folder.join(table), options),
        [] => "no corpus is here: no corpus.json, manifest, table, wav.scp or audio".to_owned(),
        _ => {
            let names: Vec<_> = tables.iter().map(|path| path.to_string_lossy()).collect();
            format!("it holds several tables ({}); give the path of one", short_list(&names))
        }
    };
    Err(Error::in_file(folder, message))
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
        _ => full.file_stem(),
    };
    name.unwrap_or(OsStr::new("corpus")).to_string_lossy().into_owned()
}

fn untranscribed(recordings: &[Recording]) -> Option<String> {
    let ids = recordings.iter().filter(|each| each.text.is_none()).map(|each| &each.id);
    let (ids, all) = (Vec::from_iter(ids), recordings.len());
    (!ids.is_empty()).then(|| {
        format!(
            "not transcribed, and so not scored, are {} of {all}: {}",
            ids.len(),
            short_list(&ids)
        )
    })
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
