//! What the user says of how to read a corpus.

use std::path::{Path, PathBuf};

use asrmark_formats::read_text;

use super::ChannelChoice;
use crate::error::Result;

/// How to read a source. The default suits most.
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Reading the corpus")]
#[serde(default)]
pub struct ImportOptions {
    /// Take N recordings, drawn at random by --seed
    #[arg(long, value_name = "N", value_parser = sample_size)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<u64>,
    /// The command's `--seed`.
    #[arg(skip)]
    pub sample_seed: u64,
    /// The split to take, such as test, or `all`
    #[arg(long, value_name = "NAME")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<String>,
    /// Takes a data set on the hub from the cache, with no network.
    #[arg(skip)]
    #[serde(skip)]
    pub cache_only: bool,
    /// The table's column of audio files
    #[arg(long, value_name = "NAME")]
    pub audio_column: Option<String>,
    /// The table's column of references; one for each side of a call (agent,customer)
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
    /// Mix the channels, take one, make a recording of each, or merge their transcripts as speakers
    #[arg(long, value_name = "mix|0|1|split|merge", default_value = "mix")]
    pub channel: ChannelChoice,
}

fn sample_size(text: &str) -> std::result::Result<u64, &'static str> {
    text.trim().parse().ok().filter(|&size| size > 0).ok_or("give a whole number from 1")
}

impl ImportOptions {
    pub(super) fn read_text(&self, path: &Path) -> Result<String> {
        Ok(read_text(path, self.encoding.as_deref())?)
    }
}
