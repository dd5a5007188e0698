//! The systems that are compared: their names, their files and their texts.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use asrmark_formats::{self as formats, Content, Format, Source, excerpt};
use asrmark_summary::{Item, System, WordsByItem};
use asrmark_text::rules::Rules;
use asrmark_types::message::short_list;
use asrmark_types::private::short_names;

use super::ScoreSettings;
use super::readings;
use crate::{Error, Observer, Result};

/// Past this many recordings, a system without one error is more likely the wrong file.
const MOST_PLAUSIBLY_PERFECT: usize = 10;

/// One system's file or folder.
#[derive(Debug, Clone)]
pub struct Hypotheses {
    pub name: Option<String>,
    pub path: PathBuf,
}

impl FromStr for Hypotheses {
    type Err = Infallible;

    /// `[NAME=]FILE`. A path that exists, such as `lr=0.1/text`, is taken whole.
    fn from_str(written: &str) -> Result<Self, Infallible> {
        Ok(match written.split_once('=') {
            Some((name, path)) if !name.is_empty() && !Path::new(written).exists() => {
                Self { name: Some(name.to_owned()), path: path.into() }
            }
            _ => Self { name: None, path: written.into() },
        })
    }
}

/// Each system's name and source.
pub(super) fn list(settings: &ScoreSettings) -> Result<Vec<(String, Source)>> {
    let files = files(settings)?;
    let columns = &settings.reading.hyp_column;
    let mut systems: Vec<(String, Source)> = Vec::new();
    for file in &files {
        let format = settings.reading.hyp_format.or(settings.format_for(&file.path));
        for column in columns.iter().map(Some).chain(columns.is_empty().then_some(None)) {
            let name = match column.filter(|_| columns.len() > 1) {
                Some(column) if files.len() == 1 => column.clone(),
                Some(column) => format!("{}:{column}", name_of(file, &files)),
                None => name_of(file, &files),
            };
            if systems.iter().any(|(other, _)| *other == name) {
                return Err(Error::usage(format!(
                    "two systems are named {}; tell them apart with --hyp NAME=FILE",
                    excerpt(&name)
                )));
            }
            systems
                .push((name, Source { path: file.path.clone(), format, column: column.cloned() }));
        }
    }
    Ok(systems)
}

fn files(settings: &ScoreSettings) -> Result<Vec<Hypotheses>> {
    match settings.reference_source() {
        _ if !settings.hypotheses.is_empty() => Ok(settings.hypotheses.clone()),
        Source { path, format: Some(Format::Table(_)), .. } => {
            Ok(vec![Hypotheses { name: None, path }])
        }
        _ => Err(Error::usage(
            "there are no hypotheses; add --hyp FILE, or give --ref a table that holds both texts",
        )),
    }
}

/// The name given, else the file's, else as much of its path as tells it from the others.
fn name_of(file: &Hypotheses, all: &[Hypotheses]) -> String {
    let short = |path: &Path| {
        if path.is_dir() { path.file_name() } else { path.file_stem() }.map(ToOwned::to_owned)
    };
    let is_shared = all
        .iter()
        .filter(|other| other.name.is_none() && short(&other.path) == short(&file.path))
        .count()
        > 1;
    let distinct = || {
        let paths =
            Vec::from_iter([file].into_iter().chain(all).map(|it| it.path.to_string_lossy()));
        let short = short_names(&Vec::from_iter(paths.iter().map(AsRef::as_ref)));
        short.map_or(paths[0].to_string(), |short| short[0].clone())
    };
    let own =
        short(&file.path).filter(|_| !is_shared).map(|own| own.to_string_lossy().into_owned());
    file.name.clone().or(own).unwrap_or_else(distinct)
}

/// Names the recordings that only one side has. `paths` are the references' and the system's.
pub(super) fn warn_of_one_sided(
    name: &str,
    paths: [&Path; 2],
    references: &[formats::Utterance],
    read: &formats::System,
    observer: &dyn Observer,
) {
    let place = |path: &Path, line: u32| match path.is_dir() {
        true => format!("see {}", path.display()),
        false => format!("see {}, line {line}", path.display()),
    };
    // The cautions name the recordings, but no report names the user's files.
    let tell = |warning: String, first: &str, at: String| match observer.prints_cautions() {
        Some(_) => {
            observer.note(&format!("where to find the first recording that {name} {first}: {at}"))
        }
        None => observer.warn(&format!("{warning} ({at})")),
    };
    let pairs = references.iter().zip(&read.hypotheses);
    let missing = Vec::from_iter(pairs.filter(|(_, heard)| heard.is_none()).map(|(said, _)| said));
    if let Some(first) = missing.first() {
        let (count, ids) = (missing.len(), Vec::from_iter(missing.iter().map(|said| &said.id)));
        let cost =
            if read.is_wordless { "speech counts as missed" } else { "words count as deleted" };
        let (all, ids) = (references.len(), short_list(&ids));
        let warning = format!("{name} is missing {count} of {all} hypotheses, whose {cost}: {ids}");
        tell(warning, "lacks", place(paths[0], first.line));
    }
    if let Some(line) = read.extra_line {
        let (count, ids) = (read.extra.len(), short_list(&read.extra));
        let warning = format!("{name} has {count} extra, with no reference, and not scored: {ids}");
        tell(warning, "adds", place(paths[1], line));
    }
}

/// A system's text for each item.
pub(super) fn gather(
    name: String,
    read: formats::System,
    items: &[Item],
    rules: &Rules,
    observer: &dyn Observer,
) -> System {
    if read.hypotheses.iter().flatten().any(|content| !content.stretches().is_empty()) {
        observer.warn(&format!(
            "{name} offers alternatives in its hypotheses; as in sclite, the closest is scored"
        ));
    }
    let mut words = WordsByItem::default();
    let text = |(index, content): (usize, Option<Content>)| {
        Some(words.keep(index, readings::closest(content?, items[index].reference(), rules)))
    };
    let texts: Vec<_> = read.hypotheses.into_iter().enumerate().map(text).collect();

    // A system that only labels speakers may well be given the references' words, or have none.
    let labels_speakers = words.of(0).iter().any(|word| word.speaker.is_some());
    if items.len() > MOST_PLAUSIBLY_PERFECT
        && !labels_speakers
        && items.iter().zip(&texts).all(|(item, text)| text.as_ref() == Some(&item.text))
    {
        observer.warn(&format!(
            "{name} is a copy of the references; check --hyp and, in a table, --hyp-column"
        ));
    }
    System { name, texts, words, extra: read.extra }
}
