//! Scoring transcripts that already exist.

mod lists;
mod readings;
mod systems;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use asrmark_formats::{self as formats, Format, ReadOptions, Source, Utterance};
use asrmark_summary::{self as summary, Item, Report, Transcripts, WordsByItem};

pub use self::systems::Hypotheses;
use crate::outputs::Outputs;
use crate::text_settings::TextSettings;
use crate::{Error, Observer, Result};

#[derive(Debug, Clone, Default)]
pub struct ScoreSettings {
    pub reference: Source,
    /// If there are none, the references' own table holds the hypotheses.
    pub hypotheses: Vec<Hypotheses>,
    pub hypothesis_format: Option<Format>,
    /// The format of each side that has none of its own.
    pub format: Option<Format>,
    /// In a table, each of these columns is a system.
    pub hypothesis_columns: Vec<String>,
    pub reading: ReadOptions,
    /// A term a line.
    pub terms: Option<PathBuf>,
    /// `id group` lines.
    pub groups: Option<PathBuf>,
    pub text: TextSettings,
    pub options: summary::Options,
    pub outputs: Outputs,
}

pub fn score(settings: &ScoreSettings, observer: &dyn Observer) -> Result<Report> {
    let (names, sources): (Vec<_>, Vec<_>) = systems::list(settings)?.into_iter().unzip();
    let lists =
        [&settings.terms, &settings.groups, &settings.text.rules_file].into_iter().flatten();
    let inputs =
        sources.iter().chain([&settings.reference]).map(|source| &source.path).chain(lists);
    settings.outputs.check(&inputs.cloned().collect::<Vec<_>>())?;

    let reference = settings.reference_source();
    let joined =
        formats::read_pairs(&reference, &sources, &settings.reading).map_err(Error::input)?;
    joined.notes.iter().for_each(|note| observer.note(note));

    let encoding = settings.reading.encoding.as_deref();
    let mut reference_words = WordsByItem::default();
    let item = |(index, utterance)| item(index, utterance, &mut reference_words);
    let mut items: Vec<_> = joined.references.into_iter().enumerate().map(item).collect();
    if let Some(path) = &settings.groups {
        lists::assign_groups(path, encoding, &mut items).map_err(Error::input)?;
    }
    let terms = settings
        .terms
        .as_ref()
        .map(|path| lists::read_terms(path, encoding))
        .transpose()
        .map_err(Error::input)?
        .unwrap_or_default();
    let rules = settings.text.rules(items.iter().map(|item| item.text.as_str()), observer)?;
    let gather = |(name, system)| systems::gather(name, system, &items, &rules, observer);
    let systems = names.into_iter().zip(joined.systems).map(gather).collect();

    let (name, options) = (reference.path.display().to_string(), settings.options_for(&items));
    let transcripts = Transcripts { name, items, reference_words, systems, terms };
    let report = summary::from_transcripts(transcripts, &rules, &options).map_err(Error::usage)?;
    settings.outputs.write(&report, observer)?;
    Ok(report)
}

impl ScoreSettings {
    /// What `--format` says of one file. Where some files' extensions name no format, it is meant
    /// for those alone; `kaldi` is for files rather than folders; and since stm and ctm go
    /// together, either name stands for both.
    fn format_for(&self, path: &Path) -> Option<Format> {
        let mut paths = self.hypotheses.iter().map(|file| &file.path).chain([&self.reference.path]);
        match (self.format, Format::of(path)) {
            (Some(Format::Kaldi), _)
                if path.is_dir() && paths.clone().any(|path| !path.is_dir()) =>
            {
                None
            }
            (Some(Format::Stm | Format::Ctm), own @ Some(Format::Stm | Format::Ctm)) => own,
            (_, own @ Some(_)) if paths.any(|path| Format::of(path).is_none()) => own,
            (named, own) => named.or(own),
        }
    }

    fn reference_source(&self) -> Source {
        let format = self.reference.format.or(self.format_for(&self.reference.path));
        Source { format, ..self.reference.clone() }
    }

    /// The options, with the tags to group by spelt as the table's header spells them.
    fn options_for(&self, items: &[Item]) -> summary::Options {
        let as_written = |asked: &String| {
            let mut tags = items.iter().flat_map(|item| item.tags.keys());
            tags.find(|tag| formats::same_name(tag, asked)).unwrap_or(asked).clone()
        };
        summary::Options {
            group_by: self.options.group_by.iter().map(as_written).collect(),
            ..self.options.clone()
        }
    }
}

fn item(index: usize, utterance: Utterance, words: &mut WordsByItem) -> Item {
    let content = utterance.content.unwrap_or_default();
    let pieces = readings::pieces(&content);
    let text = words.keep(index, content.into_transcript(&[]));
    let speaker = utterance.speaker.map(|speaker| ("speaker".to_owned(), speaker.into()));
    let tags = utterance.tags.into_iter().chain(speaker).collect();
    Item { id: utterance.id, text, pieces, tags, ..Item::default() }
}
