//! Data sets as the Hugging Face hub keeps them: Parquet shards in configs and splits.

mod card;
pub(super) mod hub;
mod shards;

use std::collections::BTreeMap;
use std::path::Path;

use asrmark_formats::{ParquetFile, TableKind};
use asrmark_types::message::short_list;
use rayon::prelude::*;

use self::card::{CARD, Card};
use self::shards::Shard;
use super::{ImportOptions, folder_of, splits};
use crate::Corpus;
use crate::error::Result;

pub(super) const ARROW: &str = "Arrow files are not read; open the data set with `datasets.load_from_disk`, \
    and give it to asrmark.run in Python or save it with `to_parquet`";

/// Whether a file only describes its data set, so that `datasets` takes it for no data.
pub(super) fn is_description(path: impl AsRef<Path>) -> bool {
    let names = [
        "config.json",
        "dataset_info.json",
        "dataset_infos.json",
        "dataset_dict.json",
        "state.json",
    ];
    names.iter().any(|name| path.as_ref().ends_with(name))
}

pub(super) fn is_parquet(path: impl AsRef<Path>) -> bool {
    TableKind::of(path.as_ref()) == Some(TableKind::Parquet)
}

pub(super) fn read_file(path: &Path, options: &ImportOptions) -> Result<Corpus> {
    let shard = Shard { file: ParquetFile::open(path)?.into(), split: None };
    // The sample is drawn from the split, which only the rows can tell.
    let sample = options.sample.filter(|_| options.split.is_none());
    let options = &ImportOptions { sample, ..options.clone() };
    shards::read(path, Some(folder_of(path)), &[shard], options, &|_, _| true)
}

/// One split of the Parquet `files` in a folder.
pub(super) fn read_folder(
    folder: &Path,
    files: &[String],
    options: &ImportOptions,
) -> Result<Corpus> {
    let (card, asked) = (folder.join(CARD), options.split.as_deref());
    let card = if card.is_file() { Card::read(&card)? } else { Card::default() };
    let mut found = match card.has_configs() {
        true => card.splits(folder, None, files)?,
        false => Default::default(),
    };
    // A download may hold only some of the splits that its card names.
    found.retain(|_, files| !files.is_empty());
    if found.is_empty() {
        found = splits::of_own_files(files, asked);
    }
    let chosen = splits::choose(folder, found, asked)?;
    let listed = Vec::from_iter(chosen.items());
    let open = |&(split, file): &(_, &String)| {
        Ok(Shard { file: ParquetFile::open(&folder.join(file))?.into(), split })
    };
    let shards = listed.par_iter().map(open).collect::<Result<Vec<_>>>()?;
    let mut corpus = shards::read(folder, Some(folder), &shards, options, &|_, _| true)?;
    corpus.warnings.extend(missing_shards(listed.iter().map(|(_, file)| file.as_str())));
    corpus.warnings.extend(chosen.warning.clone());
    let configs = Vec::from_iter(splits::configs_of(listed.iter().map(|(_, file)| *file)));
    corpus.warnings.extend((configs.len() > 1).then(|| {
        let names = short_list(&configs);
        format!(
            "the folders {names} are read as one corpus; give each a --corpus to keep them apart"
        )
    }));
    Ok(corpus)
}

/// A shard's name says how many there should be.
fn missing_shards<'a>(files: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut present = BTreeMap::new();
    for (start, _, count) in files.filter_map(splits::of_shard) {
        *present.entry((start, count)).or_insert(0) += 1;
    }
    let short = present.into_iter().filter(|((_, count), present)| present < count);
    let warning = |((start, count), present)| {
        format!("only {present} of the {count} shards of {start} are here; download the others")
    };
    short.map(warning).collect()
}
