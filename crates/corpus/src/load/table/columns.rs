//! Which column holds what.

use asrmark_formats::column_names::{AUDIO, ID, LANGUAGE, REFERENCE, SPEAKER, TEXT};
use asrmark_formats::{Table, same_name};

use crate::error::Result;
use crate::load::{ChannelChoice, ImportOptions, fleurs};

pub(super) struct Columns {
    pub audio: usize,
    /// None, one, or one for each channel.
    pub texts: Vec<usize>,
    pub id: Option<usize>,
    pub speaker: Option<usize>,
    pub terms: Option<usize>,
    pub language: Option<usize>,
    pub segments: Option<usize>,
    /// Read only if `--split` is given.
    pub split: Option<usize>,
}

/// The names by which the header row is found.
pub(super) fn known_names(options: &ImportOptions) -> Vec<&str> {
    let given = [&options.audio_column, &options.id_column, &options.speaker_column];
    let mut names = [AUDIO, TEXT, REFERENCE, ID, SPEAKER].concat();
    names.extend(given.into_iter().flatten().map(String::as_str).chain(text_names(options)));
    names.extend(options.text_column.as_deref());
    names
}

fn text_names(options: &ImportOptions) -> impl Iterator<Item = &str> {
    let has_sides = !matches!(options.channel, ChannelChoice::One(_));
    let names = options.text_column.iter();
    names.flat_map(move |names| names.split(move |letter| has_sides && letter == ','))
}

/// As in `score`, a column named as the reference wins over a `text`, which may then be an engine's.
/// In a corpus, though, a `target` may be a translation, and a `ref` a call's number.
fn reference_column(table: &Table) -> Option<usize> {
    let is_word =
        |word: &str| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    let holds_words = |&column: &usize| {
        let cells = table.rows().filter_map(|row| row.filled(column));
        2 * cells.clone().filter(|cell| cell.split(' ').any(is_word)).count() > cells.count()
    };
    let named = table.column(REFERENCE);
    let Some(text) = table.column(TEXT) else { return named };
    named.filter(|_| named != table.column(&["target"])).filter(holds_words).or(Some(text))
}

impl Columns {
    pub fn find(table: &Table, options: &ImportOptions) -> Result<Self> {
        let named = |name: &str| table.require(&[name], "check the name");
        let optional = |name: &Option<String>, usual| {
            name.as_deref().map(named).transpose().map(|found| found.or(table.column(usual)))
        };
        let audio = match &options.audio_column {
            Some(name) => named(name)?,
            None => table.require(AUDIO, "name the right one with --audio-column")?,
        };
        // A column's own name may hold a comma.
        let mut texts = match options.text_column.as_ref().and_then(|name| table.column(&[name])) {
            Some(column) => vec![column],
            None => text_names(options).map(named).collect::<std::result::Result<_, _>>()?,
        };
        if texts.is_empty() {
            texts.extend(reference_column(table));
        }
        Ok(Self {
            audio,
            texts,
            // In FLEURS, `id` numbers the sentence, which several people read.
            id: optional(&options.id_column, if fleurs::is_table(table) { &[] } else { ID })?,
            speaker: optional(&options.speaker_column, SPEAKER)?,
            split: table.column(&["split", "subset"]).filter(|_| options.split.is_some()),
            terms: table.column(&["terms"]),
            language: table.column(LANGUAGE),
            segments: super::segments::column(table),
        })
    }

    /// The columns that become tags, and the names of those that are left out: a table may hold
    /// customers' names, so only what the user named is kept.
    pub fn tags(
        &self,
        table: &Table,
        also_used: &[usize],
        options: &ImportOptions,
    ) -> Result<(Vec<usize>, Vec<String>)> {
        let mut kept =
            Vec::from_iter(self.language.into_iter().chain(table.column(&["no_speech"])));
        for name in &options.tag {
            let always_kept = [("speaker", self.speaker), ("language", self.language)];
            if !always_kept.iter().any(|(tag, column)| column.is_some() && same_name(tag, name)) {
                kept.push(table.require(&[name], "give --tag one of them")?);
            }
        }
        kept.extend(options.wanted_tags.iter().filter_map(|name| table.column(&[name])));
        let mut used = [&[self.audio], &self.texts[..], also_used, &kept].concat();
        used.extend(
            [self.id, self.speaker, self.terms, self.segments, self.split].into_iter().flatten(),
        );
        let unused = table.columns().iter().enumerate().filter(|(at, _)| !used.contains(at));
        Ok((kept, unused.map(|(_, name)| name.clone()).filter(|name| !name.is_empty()).collect()))
    }
}
