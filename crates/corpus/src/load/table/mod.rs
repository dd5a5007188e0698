//! A row for each recording: NeMo manifests, CSV, TSV and spreadsheets.

mod columns;
mod ids;
mod parts;
mod segments;

use std::collections::HashMap;
use std::path::Path;

use asrmark_formats::column_names::TEXT;
use asrmark_formats::{Cause, Row, Table, TableOptions, excerpt, same_name};
use asrmark_types::{Language, Term};
use serde_json::Value;

use super::channels::side_of;
use super::paths::AudioRoot;
use super::{ImportOptions, folder_of};
use crate::error::Result;
use crate::model::Tags;
use crate::{Corpus, Recording};
use columns::Columns;

pub(super) fn read(path: &Path, options: &ImportOptions) -> Result<Corpus> {
    let known = columns::known_names(options);
    let table_options = TableOptions {
        encoding: options.encoding.as_deref(),
        known: &known,
        unnamed: &["audio", "text"],
        ..TableOptions::default()
    };
    let table = Table::read(path, &table_options).map_err(|mut error| {
        if error.cause == Cause::NoHeader {
            error.message += ". For other names, use --audio-column and --text-column";
        }
        error
    })?;
    let columns = Columns::find(&table, options)?;
    let names =
        table.rows().map(|row| audio_name(&row, columns.audio)).collect::<Result<Vec<_>>>()?;
    let root = AudioRoot::find(folder_of(path), names.iter().map(String::as_str), options);
    let mut recordings: Vec<_> = names
        .iter()
        .map(|name| Recording { audio: root.locate(name), ..Recording::default() })
        .collect();
    if let Some([one, other]) = root.confused(&names, recordings.iter().map(|each| &each.audio)) {
        let message = format!(
            "{one} and {other} would both be one file of --audio-dir; keep their last folders in it"
        );
        return Err(crate::Error::in_file(path, message));
    }
    let part_columns = parts::fill(&table, &mut recordings)?;
    ids::fill(&table, columns.id, &mut recordings)?;
    refuse_repeated_ids(&table, &recordings)?;

    let (tag_columns, left_out) = columns.tags(&table, &part_columns, options)?;
    if columns.texts.is_empty() && !left_out.is_empty() {
        let way_out = "name the right one with --text-column or, if nothing is transcribed, add \
                       an empty column `text`";
        table.require(TEXT, way_out)?;
    }
    let has_text = table.rows().any(|row| columns.texts.iter().any(|&it| row.filled(it).is_some()));
    let mut described = Vec::with_capacity(recordings.len());
    for (row, mut recording) in table.rows().zip(recordings) {
        recording.segments = segments::of_row(&row, columns.segments)?;
        recording.tags = tags(&table, &row, &tag_columns, columns.speaker);
        if let Some(column) = columns.language {
            recording.language = row
                .filled(column)
                .and_then(|cell| Some(cell.parse::<Language>().ok()?.to_string()));
            recording
                .tags
                .retain(|tag, _| recording.language.is_none() || *tag != table.columns()[column]);
        }
        recording.terms = columns.terms.map_or(Ok(Vec::new()), |column| terms(&row, column))?;
        match columns.texts[..] {
            [] => described.push(recording),
            [column] => described.push(with_text(recording, &table, &row, column, has_text)?),
            _ => {
                for (channel, &column) in (0..).zip(&columns.texts) {
                    let side = side_of(&recording, channel);
                    described.push(with_text(side, &table, &row, column, has_text)?);
                }
            }
        }
    }
    let mut corpus = Corpus::new("", described);
    let first = corpus.recordings.first().and_then(|first| first.language.clone());
    corpus.language = first
        .filter(|code| corpus.recordings.iter().all(|each| each.language.as_ref() == Some(code)));
    (corpus.root, corpus.left_out) = (root.folder, left_out);
    corpus.warnings.extend(parts::unused_start_warning(&table, &part_columns));
    Ok(corpus)
}

/// Hugging Face exports hold `{"path": ...}` in place of a path.
fn audio_name(row: &Row, column: usize) -> Result<String> {
    let name = match row.is_nested(column) {
        true => row.value(column).and_then(|value| Some(value.get("path")?.as_str()?.to_owned())),
        false => row.filled(column).map(str::to_owned),
    };
    Ok(name.ok_or_else(|| row.error("it names no audio file; fill it in or remove the row"))?)
}

/// A manifest in which every text is `""` was written for transcribing, and is not all silence.
fn with_text(
    mut recording: Recording,
    table: &Table,
    row: &Row,
    column: usize,
    has_text: bool,
) -> Result<Recording> {
    if row.is_nested(column) {
        let name = excerpt(&table.columns()[column]);
        return Err(row.error(format!("{name} is not text; write it as a string")).into());
    }
    let is_no = |cell: &str| ["0", "false", "no"].iter().any(|no| same_name(no, cell));
    let no_speech = table.column(&["no_speech"]).and_then(|column| row.filled(column));
    let is_silence = no_speech.is_some_and(|cell| !is_no(cell));
    let text = row.reference(column).filter(|_| has_text).or(is_silence.then_some(""));
    if text == Some("") && (is_silence || row.filled(column).is_some()) {
        recording.tags.entry("no_speech".into()).or_insert(true.into());
    }
    Ok(Recording { text: text.map(Into::into), ..recording })
}

fn tags(table: &Table, row: &Row, columns: &[usize], speaker: Option<usize>) -> Tags {
    let plain = columns.iter().filter(|&&column| !row.is_nested(column));
    let mut tags: Tags = plain
        .filter_map(|&column| Some((table.columns()[column].clone(), row.value(column)?)))
        .collect();
    tags.extend(speaker.and_then(|column| Some(("speaker".into(), row.filled(column)?.into()))));
    tags
}

/// A JSON list as in `corpus.json`, or written forms with `;` or `,` between them.
fn terms(row: &Row, column: usize) -> Result<Vec<Term>> {
    let list = match row.value(column) {
        Some(Value::String(cell)) => {
            cell.split([';', ',']).map(str::trim).filter(|term| !term.is_empty()).collect()
        }
        Some(list) => list,
        None => return Ok(Vec::new()),
    };
    Ok(serde_json::from_value(list)
        .map_err(|error| row.error(format!("its terms cannot be read: {error}")))?)
}

fn refuse_repeated_ids(table: &Table, recordings: &[Recording]) -> Result<()> {
    let mut lines = HashMap::with_capacity(recordings.len());
    for (row, recording) in table.rows().zip(recordings) {
        if let Some(first) = lines.insert(&recording.id, row.line) {
            let id = excerpt(&recording.id);
            let message = format!(
                "the id {id} is repeated from line {first}; remove one row, or give each its own `id`"
            );
            return Err(row.error(message).into());
        }
    }
    Ok(())
}
