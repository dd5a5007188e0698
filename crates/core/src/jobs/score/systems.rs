//! The systems that are compared: their names, their files and their texts.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use asrmark_formats::{self as formats, Format, Source, Wording, excerpt};
use asrmark_summary::{Item, System};
use asrmark_text::rules::Rules;

use super::ScoreSettings;
use super::readings::{self, MAX_HYPOTHESIS_READINGS};
use crate::{Error, Observer, Result};

/// How many ids a warning names; the summary has them all.
const IDS_NAMED: usize = 10;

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
    let format = |path| settings.hypothesis_format.or(settings.format_for(path));
    let own_table = [Hypotheses { name: None, path: settings.reference.path.clone() }];
    let files = match (
        &settings.hypotheses[..],
        settings.reference.format.or(settings.format).or(Format::of(&own_table[0].path)),
    ) {
        ([], Some(Format::Table(_))) => &own_table,
        ([], _) => {
            return Err(Error::usage(
                "there are no hypotheses; add --hyp FILE, or give --ref a table that holds both texts",
            ));
        }
        (files, _) => files,
    };
    let columns: Vec<_> = settings.hypothesis_columns.iter().cloned().map(Some).collect();
    let mut systems: Vec<(String, Source)> = Vec::new();
    for file in files {
        for column in if columns.is_empty() { &[None] } else { &columns[..] } {
            let name = match column.as_ref().filter(|_| columns.len() > 1) {
                Some(column) if files.len() == 1 => column.clone(),
                Some(column) => format!("{}:{column}", name_of(file, files)),
                None => name_of(file, files),
            };
            if systems.iter().any(|(other, _)| *other == name) {
                return Err(Error::usage(format!(
                    "two systems are named {}; tell them apart with --hyp NAME=FILE",
                    excerpt(&name)
                )));
            }
            let format = format(&file.path)
                .or(settings.reference.format.filter(|_| settings.hypotheses.is_empty()));
            systems
                .push((name, Source { path: file.path.clone(), format, column: column.clone() }));
        }
    }
    Ok(systems)
}

/// The name given, else the file's, else its whole path where another file has that name too.
fn name_of(file: &Hypotheses, all: &[Hypotheses]) -> String {
    let short = |path: &Path| {
        if path.is_dir() { path.file_name() } else { path.file_stem() }.map(ToOwned::to_owned)
    };
    let is_shared = all
        .iter()
        .filter(|other| other.name.is_none() && short(&other.path) == short(&file.path))
        .count()
        > 1;
    let own = short(&file.path).filter(|_| !is_shared).unwrap_or_else(|| file.path.clone().into());
    file.name.clone().unwrap_or_else(|| own.to_string_lossy().into_owned())
}

/// A system's text for each item, with a warning of whatever is amiss.
pub(super) fn gather(
    name: String,
    read: formats::System,
    items: &[Item],
    rules: &Rules,
    observer: &dyn Observer,
) -> Result<System> {
    if read.hypotheses.iter().any(|wording| matches!(wording, Some(Wording::Choices(_)))) {
        observer.warn(&format!(
            "{name} offers alternatives in its hypotheses; as in sclite, the closest is scored"
        ));
    }
    let text = |(wording, item): (Option<Wording>, &Item)| {
        match wording {
        None => Ok(None),
        Some(Wording::Plain(text)) => Ok(Some(text)),
        Some(Wording::Choices(stretches)) => readings::closest(&stretches, item.reference(), rules).map(Some).ok_or_else(|| {
            Error::input(format!("{name}'s hypothesis for {} is over the limit of {MAX_HYPOTHESIS_READINGS} alternatives; \
                 score it against shorter segments", excerpt(&item.id)))
        }),
    }
    };
    let texts: Vec<_> = read.hypotheses.into_iter().zip(items).map(text).collect::<Result<_>>()?;

    let missing: Vec<_> = items
        .iter()
        .zip(&texts)
        .filter(|(_, text)| text.is_none())
        .map(|(item, _)| &item.id)
        .collect();
    if !missing.is_empty() {
        let (count, ids) = (missing.len(), some_of(&missing));
        observer.warn(&format!(
            "{name} is missing {count} of {} hypotheses, whose words count as deleted: {ids}",
            items.len()
        ));
    }
    if !read.extra.is_empty() {
        let (count, ids) = (read.extra.len(), some_of(&read.extra));
        observer
            .warn(&format!("{name} has {count} extra, with no reference, and not scored: {ids}"));
    }
    if items.len() > IDS_NAMED
        && items.iter().zip(&texts).all(|(item, text)| text.as_ref() == Some(&item.text))
    {
        observer.warn(&format!(
            "{name} is a copy of the references; check --hyp and, in a table, --hyp-column"
        ));
    }
    Ok(System { name, texts, extra: read.extra })
}

fn some_of(ids: &[impl AsRef<str>]) -> String {
    let named = ids.iter().take(IDS_NAMED).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match ids.len().saturating_sub(IDS_NAMED) {
        0 => named,
        more => format!("{named} and {more} more (--json lists all)"),
    }
}
