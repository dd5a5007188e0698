//! Which column holds what.

use asrmark_formats::Table;
use asrmark_formats::column_names::{AUDIO, HYPOTHESIS, ID, LANGUAGE, REFERENCE, SPEAKER, TEXT};

use crate::error::Result;
use crate::load::{ChannelChoice, ImportOptions};

pub(super) struct Columns {
    pub audio: usize,
    /// One, or one for each channel.
    pub texts: Vec<usize>,
    pub id: Option<usize>,
    pub speaker: Option<usize>,
    pub terms: Option<usize>,
    pub language: Option<usize>,
}

/// The names by which the header row is found.
pub(super) fn known_names(options: &ImportOptions) -> Vec<&str> {
    let given = [&options.audio_column, &options.id_column, &options.speaker_column];
    let mut names = [AUDIO, TEXT, REFERENCE, ID, SPEAKER].concat();
    names.extend(given.into_iter().flatten().map(String::as_str).chain(text_names(options)));
    names
}

fn text_names(options: &ImportOptions) -> impl Iterator<Item = &str> {
    let is_split = options.channel == ChannelChoice::Split;
    options
        .text_column
        .iter()
        .flat_map(move |names| names.split(move |letter| is_split && letter == ','))
}

impl Columns {
    pub fn find(table: &Table, options: &ImportOptions) -> Result<Self> {
        let named = |name: &str| table.require(&[name], "check the name");
        let optional = |name: &Option<String>, usual| {
            name.as_deref().map(named).transpose().map(|found| found.or(table.column(usual)))
        };
        let audio = match &options.audio_column {
            Some(name) => named(name)?,
            None => {
                table.require(AUDIO, "name the right one with `corpus import --audio-column`")?
            }
        };
        let mut texts =
            text_names(options).map(named).collect::<std::result::Result<Vec<_>, _>>()?;
        if texts.is_empty() {
            let way_out = "name the right one with `corpus import --text-column`";
            texts.push(table.require(&[TEXT, REFERENCE].concat(), way_out)?);
        }
        Ok(Self {
            audio,
            texts,
            id: optional(&options.id_column, ID)?,
            speaker: optional(&options.speaker_column, SPEAKER)?,
            terms: table.column(&["terms"]),
            language: table.column(LANGUAGE),
        })
    }

    /// The named columns that are used for nothing else, and so become tags.
    pub fn left_over(&self, table: &Table, also_used: &[usize]) -> Vec<usize> {
        let mut used = [&[self.audio], &self.texts[..], also_used].concat();
        used.extend([self.id, self.speaker, self.terms].into_iter().flatten());
        // Other transcripts, such as a system's output, are no labels of the recording.
        let transcripts = [TEXT, HYPOTHESIS, &["reference"]].concat();
        used.extend(transcripts.iter().filter_map(|name| table.column(&[name])));
        (0..table.columns().len())
            .filter(|column| !used.contains(column) && !table.columns()[*column].is_empty())
            .collect()
    }
}
