//! Which reader a file or a folder needs.

use std::path::{Path, PathBuf};

use asrmark_formats::TableKind;
use asrmark_formats::file_names::{extension, is_audio, list_files, without_gz};
use asrmark_types::message::short_list;

use super::dataset::{self, is_parquet};
use super::lists::{self, slashed};
use super::{ImportOptions, fleurs, folder, folder_of, kaldi, lhotse, manifest, splits, table};
use crate::error::{Error, Result};
use crate::{Corpus, MANIFEST_NAME};

pub(super) const DEEPEST: usize = 32;

pub(super) fn read_file(path: &Path, options: &ImportOptions) -> Result<Corpus> {
    let mut corpus = read_whole_file(path, options)?;
    splits::keep_asked(path, &mut corpus, options)?;
    Ok(corpus)
}

fn read_whole_file(path: &Path, options: &ImportOptions) -> Result<Corpus> {
    if kaldi::FILES.iter().any(|name| without_gz(path).ends_with(name)) {
        return kaldi::read(folder_of(path), options);
    }
    if is_parquet(path) {
        return dataset::read_file(path, options);
    }
    if extension(path) == "arrow" {
        return Err(Error::in_file(path, dataset::ARROW));
    }
    if is_audio(path) || folder::is_timed_transcript(path) || folder::is_list(path) {
        return folder::read_single(path, options);
    }
    if extension(path) == "json" {
        let text = options.read_text(path)?;
        if without_gz(path).ends_with(MANIFEST_NAME) || manifest::is_one(&text) {
            return manifest::parse(path, &text, options);
        }
    }
    let rows = table::read(path, options)?;
    if lhotse::is_manifest(&rows) {
        lhotse::read(path, &rows, options)
    } else if fleurs::is_table(&rows) {
        fleurs::read(path, &rows, options)
    } else {
        table::describe(path, &rows, table::Audio::Beside(folder_of(path)), options)
    }
}

pub(super) fn read_folder(folder: &Path, options: &ImportOptions) -> Result<Corpus> {
    let mut indexes =
        [MANIFEST_NAME, "wav.scp"].into_iter().map(|name| super::paths::or_gz(folder.join(name)));
    if let Some(index) = indexes.find(|path| path.exists()) {
        return read_file(&index, options);
    }
    let is_table = |path: &PathBuf| TableKind::of(path).is_some() && !dataset::is_description(path);
    let tables = Vec::from_iter(list_files(folder, 1)?.into_iter().filter(is_table));
    if let [table] = Vec::from_iter(tables.iter().filter(|path| lists::is_usual(path)))[..] {
        let mut corpus = read_file(&folder.join(table), options)?;
        if options.split.is_none() {
            corpus.warnings.extend(lists::unlisted_audio(folder, &corpus));
        }
        return Ok(corpus);
    }
    let files = list_files(folder, DEEPEST)?;
    let mut beside = folder::read(folder, &files, options)?;
    if !beside.recordings.iter().any(|each| each.text.is_some())
        && let Some(corpus) = read_tables(folder, &tables, &files, options)?
    {
        return Ok(corpus);
    }
    if beside.recordings.is_empty() {
        let message = match files.iter().any(|path| extension(path) == "arrow") {
            true => dataset::ARROW,
            false => {
                "no corpus is here: no corpus.json, manifest, table, Parquet file, wav.scp or audio"
            }
        };
        return Err(Error::in_file(folder, message));
    }
    splits::keep_asked(folder, &mut beside, options)?;
    Ok(beside)
}

/// `tables` are those at the top of the folder, and `files` are all that it holds.
fn read_tables(
    folder: &Path,
    tables: &[PathBuf],
    files: &[PathBuf],
    options: &ImportOptions,
) -> Result<Option<Corpus>> {
    let shards = files.iter().filter(|path| is_parquet(path) && !lists::is_usual(path));
    let shards = Vec::from_iter(shards.map(|path| slashed(path)));
    if let ([table], []) = (tables, &shards[..]) {
        return read_file(&folder.join(table), options).map(Some);
    }
    let (mut found, asked) = (lists::find(folder, files), options.split.as_deref());
    let names = Vec::from_iter(tables.iter().map(|path| slashed(path)));
    if found.is_empty() && !shards.is_empty() {
        return dataset::read_folder(folder, &shards, options).map(Some);
    }
    if found.is_empty() && asked.is_some() {
        found.clone_from(&names);
    }
    if !found.is_empty() {
        let chosen = splits::choose(folder, splits::of_own_files(&found, asked), asked)?;
        let mut corpus = lists::read(folder, &chosen, |_| options.clone())?;
        if chosen.items().all(|(_, list)| lists::is_usual(list)) {
            corpus.warnings.extend(lists::unlisted_audio(folder, &corpus));
        }
        corpus.warnings.extend(chosen.warning);
        return Ok(Some(corpus));
    }
    if tables.is_empty() {
        return Ok(None);
    }
    let message = format!("it holds several tables ({}); give the path of one", short_list(&names));
    Err(Error::in_file(folder, message))
}
