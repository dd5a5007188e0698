//! Parquet shards as one table, whose audio is read only when it is decoded.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use asrmark_audio::AudioFile;
use asrmark_formats::column_names::AUDIO;
use asrmark_formats::file_names::AUDIO_EXTENSIONS;
use asrmark_formats::{EmbeddedColumn, ParquetFile, Table, excerpt, same_name};
use bytes::Bytes;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::load::ImportOptions;
use crate::load::paths::stem;
use crate::load::splits::SPLIT_TAG;
use crate::load::table::{self, Audio};
use crate::sample::draw;
use crate::{Corpus, EmbeddedAudio, Progress, Recording};

pub(super) struct Shard<'a> {
    pub file: Arc<ParquetFile>,
    /// Set where several splits are read.
    pub split: Option<&'a str>,
}

#[derive(Debug)]
struct Cell {
    column: Arc<EmbeddedColumn>,
    row: u64,
    /// A row may name a file in place of holding it.
    named: Option<PathBuf>,
}

impl EmbeddedAudio for Cell {
    fn bytes(&self) -> io::Result<Bytes> {
        let found = self.column.get(self.row).map_err(|error| {
            io::Error::other(error.message.trim_start_matches("cannot be read: "))
        });
        match (found?, self.named.as_ref().filter(|path| path.is_file())) {
            (Some(bytes), _) => Ok(bytes),
            (None, Some(path)) => std::fs::read(path).map(Into::into),
            (None, None) => {
                Err(io::Error::other(format!("row {} holds no audio; remove it", self.row + 1)))
            }
        }
    }

    fn release(&self) {
        self.column.release();
    }
}

/// Reads only the row groups that a sample falls in. Paths start from `beside`, which a data set
/// that is not on this machine lacks.
pub(super) fn read(
    source: &Path,
    beside: Option<&Path>,
    shards: &[Shard],
    options: &ImportOptions,
    progress: Progress,
) -> Result<Corpus> {
    let total = shards.iter().map(|shard| shard.file.row_count()).sum();
    let Some(first) = shards.iter().find(|shard| shard.file.row_count() > 0) else {
        return Ok(Corpus::new("", Vec::new()));
    };
    let drawn = options.sample.map(|size| draw(total, size, options.sample_seed));
    let embedded = embedded_column(&first.file, options)?;
    let (mut table, mut recordings) = (Table::with_fields(source), Vec::new());
    let (mut start, mut names, in_use) = (0, Vec::new(), Arc::default());
    for Shard { file, split } in shards.iter().filter(|shard| shard.file.row_count() > 0) {
        if !progress(start, total) {
            return Err(Error::Cancelled);
        }
        let rows = start..start + file.row_count();
        let wanted = drawn.as_ref().map(|drawn| {
            let [from, to] =
                [rows.start, rows.end].map(|edge| drawn.partition_point(|&row| row < edge));
            Vec::from_iter(drawn[from..to].iter().map(|row| row - start))
        });
        let column = embedded.map(|name| {
            EmbeddedColumn::new(file, name, &in_use).map(Arc::new).ok_or_else(|| {
                let message =
                    format!("it lacks the other shards' audio in {}; move it away", excerpt(name));
                Error::in_file(file.path(), message)
            })
        });
        let column = column.transpose()?;
        file.each_row(wanted.as_deref(), |row, mut fields| {
            fields.extend(split.map(|split| (SPLIT_TAG.into(), split.into())));
            if let Some((name, column)) = embedded.zip(column.clone()) {
                let mut named = [name].into_iter().chain(AUDIO.iter().copied());
                let path =
                    named.find_map(|it| fields.get(it)?.as_str().filter(|it| !it.is_empty()));
                let named = beside.zip(path).map(|(folder, path)| folder.join(path));
                names.push(path.map(|path| stem(Path::new(&path.replace('\\', "/")))));
                recordings.push(Recording {
                    id: (start + row).to_string(),
                    audio: file.path().into(),
                    embedded: Some(Arc::new(Cell { column, row, named })),
                    ..Recording::default()
                });
                fields.entry(name).or_insert(Value::Null);
            }
            table.push_fields((start + row + 1) as u32, fields)
        })?;
        start = rows.end;
    }
    // Files' names make better ids than rows' numbers, if each has its own.
    if names.iter().flatten().collect::<HashSet<_>>().len() == names.len() {
        recordings
            .iter_mut()
            .zip(names.into_iter().flatten())
            .for_each(|(each, name)| each.id = name);
    }
    let audio_column = embedded.map(Into::into).or(options.audio_column.clone());
    let audio = match embedded {
        Some(_) => Audio::Embedded(recordings),
        None => Audio::Beside(beside.unwrap_or(source)),
    };
    let mut options = ImportOptions { audio_column, ..options.clone() };
    options.wanted_tags.extend(first.split.map(|_| SPLIT_TAG.into()));
    let mut corpus = table::describe(source, &table, audio, &options)?;
    corpus.sampled_from = options.sample.filter(|&size| size < total).map(|_| total);
    Ok(corpus)
}

/// The column that holds the audio itself, or `None` where the rows only name files.
fn embedded_column<'a>(
    file: &'a Arc<ParquetFile>,
    options: &ImportOptions,
) -> Result<Option<&'a str>> {
    let given = options.audio_column.as_deref();
    let usual = [AUDIO, &["speech"], AUDIO_EXTENSIONS].concat();
    let names = given.as_ref().map_or(&usual[..], std::slice::from_ref);
    let among = |columns: &[&'a str]| {
        names.iter().find_map(|name| columns.iter().copied().find(|it| same_name(it, name)))
    };
    let (embedded, all) = (file.embedded_columns(), Vec::from_iter(file.columns()));
    let column = |name| EmbeddedColumn::new(file, name, &Arc::default());
    // A column of another name may as well hold pictures.
    let starts_with_audio = |name: &&'a str| {
        let first = column(name).and_then(|column| column.get(0).ok()?);
        first.is_some_and(|bytes| AudioFile::from_bytes(bytes).is_ok())
    };
    let unusual = || embedded.iter().copied().filter(|_| given.is_none()).find(starts_with_audio);
    if let Some(name) = among(&embedded).or_else(unusual) {
        return Ok(column(name).filter(|column| !column.is_all_null()).map(|_| name));
    }
    let message = match among(&file.columns_of_number_lists()) {
        None if among(&all).is_some() => return Ok(None),
        None => format!(
            "it has no audio column{}: its columns are {}; name the right one with --audio-column",
            given.map(|name| format!(" {}", excerpt(name))).unwrap_or_default(),
            excerpt(&all.join(", "))
        ),
        Some(name) => format!(
            "{} holds samples as numbers, not audio files; load it with `datasets` and give that \
             to asrmark.run in Python",
            excerpt(name)
        ),
    };
    Err(Error::in_file(file.path(), message))
}
