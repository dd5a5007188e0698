//! Train, validation and test: telling them by names, as `datasets` does, and taking one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use asrmark_formats::excerpt;

use super::ImportOptions;
use crate::error::{Error, Result};
use crate::{Corpus, Recording};

pub(super) const ALL_SPLITS: &str = "all";
pub(super) const SPLIT_TAG: &str = "split";
/// The name of the only split, and of what no name places.
const UNNAMED: &str = "train";
const UNPLACED: &str = "other";
const KEYWORDS: [(&str, &[&str]); 3] = [
    ("train", &["train", "training"]),
    ("validation", &["validation", "valid", "dev", "val"]),
    ("test", &["test", "testing", "eval", "evaluation"]),
];

/// What each split holds, by its name.
pub(super) type Splits<T> = BTreeMap<String, Vec<T>>;

/// The split that a word in a name stands for, as in `dev-clean`.
fn named_in(name: &str) -> Option<&'static str> {
    let mut words =
        name.split(|letter: char| "-._ /\\".contains(letter) || letter.is_ascii_digit());
    words.find_map(of_keyword)
}

fn of_keyword(word: &str) -> Option<&'static str> {
    let has = |(_, words): &&(_, &[&str])| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    KEYWORDS.iter().find(has).map(|(split, _)| *split)
}

fn of_folders(path: &Path) -> Option<&'static str> {
    named_in(&path.parent()?.to_string_lossy())
}

/// `test` for `test-00000-of-00002.parquet`, with the two numbers.
pub(super) fn of_shard(name: &str) -> Option<(&str, usize, usize)> {
    let (start, rest) = name.rsplit_once("-of-")?;
    let (split, number) = start.rsplit_once('-').filter(|(_, number)| number.len() == 5)?;
    Some((split, number.parse().ok()?, rest.get(..5)?.parse().ok()?))
}

/// `test.clean` for `all/test.clean/0000.parquet`, as the hub names the files that it converts.
fn of_converted(file: &str) -> Option<&str> {
    let mut names = file.strip_suffix(".parquet")?.rsplit('/');
    names.next().filter(|name| name.len() == 4 && name.parse::<u32>().is_ok()).and(names.next())
}

/// The folders that hold a split each, as `en` does in `en/test/0000.parquet` and `en/test.tsv`.
pub(super) fn configs_of<'a>(files: impl Iterator<Item = &'a String>) -> BTreeSet<&'a str> {
    let config = |file: &'a String| {
        let names = Vec::from_iter(file.split('/'));
        let split = names.iter().rposition(|name| named_in(name).is_some())?;
        names[..split].iter().rfind(|name| **name != "data" && named_in(name).is_none()).copied()
    };
    files.filter_map(config).collect()
}

/// By the first of these that places any file: shards' names, folders' names, files' names. Files
/// that it does not place are left out, as in `datasets`.
pub(super) fn of_files(files: &[String]) -> Splits<String> {
    let shard = |name: &str| Some(of_shard(name).filter(|_| !name.contains('/'))?.0.to_owned());
    let are_all_shards = files.iter().all(|file| shard(file).is_some());
    let are_converted = files.iter().all(|file| of_converted(file).is_some())
        && files.iter().any(|file| of_converted(file).and_then(named_in).is_some());
    type Rule<'a> = &'a dyn Fn(&str) -> Option<String>;
    let rules: [Rule; 6] = [
        &|file| of_converted(file).filter(|_| are_converted).map(Into::into),
        &|file| shard(file.strip_prefix("data/")?),
        &|file| shard(file).filter(|_| are_all_shards),
        &|file| of_folders(Path::new(file)).map(Into::into),
        &|file| named_in(file.rsplit('/').next()?).map(Into::into),
        &|_| Some(UNNAMED.into()),
    ];
    let mut tried = rules
        .iter()
        .map(|rule| grouped(files.iter().filter_map(|file| Some((rule(file)?, file.clone())))));
    tried.find(|splits| !splits.is_empty()).unwrap_or_default()
}

/// As [`of_files`] for a folder of the user's own, of which no file is left out unnamed. One name
/// such as `test_call` among others makes no splits.
pub(super) fn of_own_files(files: &[String], asked: Option<&str>) -> Splits<String> {
    let mut splits = of_files(files);
    if splits.len() == 1 && asked.is_none() {
        splits.values_mut().for_each(|all| *all = files.to_vec());
    }
    let placed: std::collections::HashSet<_> = splits.values().flatten().cloned().collect();
    for file in files.iter().filter(|file| !placed.contains(*file)) {
        splits.entry(UNPLACED.into()).or_default().push(file.clone());
    }
    splits
}

fn grouped<T>(items: impl Iterator<Item = (String, T)>) -> Splits<T> {
    let mut splits = Splits::new();
    items.for_each(|(split, item)| splits.entry(split).or_default().push(item));
    splits
}

/// The split that was taken, or all of them.
pub(super) struct Chosen<T> {
    pub splits: Splits<T>,
    /// Set where nobody asked for this one.
    pub warning: Option<String>,
}

impl<T> Chosen<T> {
    /// Each item, with its split's name where there are several.
    pub fn items(&self) -> impl Iterator<Item = (Option<&str>, &T)> + Clone {
        let are_several = self.splits.len() > 1;
        self.splits.iter().flat_map(move |(name, items)| {
            items.iter().map(move |item| (are_several.then_some(name.as_str()), item))
        })
    }
}

/// The split that was `asked` for, or else the only one, or else the only one for testing.
pub(super) fn choose<T>(
    source: &Path,
    mut splits: Splits<T>,
    asked: Option<&str>,
) -> Result<Chosen<T>> {
    if asked == Some(ALL_SPLITS) || (asked.is_none() && splits.len() == 1) {
        return Ok(Chosen { splits, warning: None });
    }
    let wanted = asked.unwrap_or("test");
    let is_alike = |name: &&String| of_keyword(wanted).is_some_and(|it| named_in(name) == Some(it));
    let alike = Vec::from_iter(splits.keys().filter(is_alike));
    let spelt = splits.keys().find(|name| name.eq_ignore_ascii_case(wanted));
    let names = Vec::from_iter(splits.keys().map(String::as_str)).join(", ");
    let Some(name) = spelt.or(alike.first().copied().filter(|_| alike.len() == 1)).cloned() else {
        let fault = asked.map_or("it has several splits".into(), |it| {
            format!("it has no split {}", excerpt(it))
        });
        return Err(Error::in_file(
            source,
            format!("{fault}; give --split one of: {names}, {ALL_SPLITS}"),
        ));
    };
    splits.retain(|split, _| *split == name);
    let warning = asked.is_none().then(|| {
        format!(
            "of the splits {names}, only {name} is read; --split names another, or {ALL_SPLITS}"
        )
    });
    Ok(Chosen { splits, warning })
}

/// Narrows a source that was read whole to the split that `--split` names. Recordings are placed
/// by their `split` tag, or else by a folder such as `test-clean`, or else by the source's name.
pub(super) fn keep_asked(
    source: &Path,
    corpus: &mut Corpus,
    options: &ImportOptions,
) -> Result<()> {
    let own_name = source.file_name().and_then(|name| named_in(name.to_str()?)).unwrap_or(UNPLACED);
    let split_of = |each: &Recording| {
        let tagged = each.tags.get(SPLIT_TAG).and_then(|tag| tag.as_str());
        let folders =
            each.audio.parent().filter(|path| path.is_relative() && each.embedded.is_none());
        let mut folders = folders.into_iter().flatten().filter_map(|name| name.to_str());
        tagged
            .or_else(|| folders.find(|name| named_in(name).is_some()))
            .unwrap_or(own_name)
            .to_owned()
    };
    let names = Vec::from_iter(corpus.recordings.iter().map(split_of));
    let splits = grouped(names.iter().map(|name| (name.clone(), ())));
    let asked = options.split.as_deref();
    if asked.is_none() {
        let kinds = BTreeSet::from_iter(splits.keys().filter_map(|name| named_in(name)));
        if !source.is_dir() || kinds.len() < 2 {
            return Ok(());
        }
        let names = Vec::from_iter(splits.keys().map(String::as_str)).join(", ");
        corpus
            .warnings
            .push(format!("the folder's splits {names} are all read; --split takes one"));
    }
    let chosen = choose(source, splits, asked.or(Some(ALL_SPLITS)))?.splits;
    for (mut recording, name) in std::mem::take(&mut corpus.recordings).into_iter().zip(names) {
        if chosen.contains_key(&name) {
            recording.tags.extend((chosen.len() > 1).then(|| (SPLIT_TAG.into(), name.into())));
            corpus.recordings.push(recording);
        }
    }
    Ok(())
}
