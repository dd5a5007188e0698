//! A row for each recording: NeMo manifests, CSV, TSV, spreadsheets and Parquet.

mod columns;
mod ids;
mod parts;
mod segments;
mod time_names;
mod turns;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use asrmark_formats::column_names::TEXT;
use asrmark_formats::{Cause, Row, Table, TableOptions, excerpt, same_name};
use asrmark_text::languages::forget_misnamed;
use asrmark_types::message::count;
use asrmark_types::placeholder::is_not_transcribed;
use asrmark_types::{CALL_TAG, Language, Term};
use serde_json::Value;

use super::channels::side_of;
use super::splits::SPLIT_TAG;
use super::{ImportOptions, paths};
use crate::error::Result;
use crate::model::Tags;
use crate::{Corpus, Recording};
use columns::Columns;
pub(super) use parts::drop_ranges_of_cut_clips;

pub(super) fn read(path: &Path, options: &ImportOptions) -> Result<Table> {
    let known = columns::known_names(options);
    let table_options = TableOptions {
        encoding: options.encoding.as_deref(),
        known: &known,
        unnamed: &["audio", "text"],
        ..TableOptions::default()
    };
    Table::read(path, &table_options).map_err(|mut error| {
        if error.cause == Cause::NoHeader {
            error.message += ". For other names, use --audio-column and --text-column";
        }
        error.into()
    })
}

/// Where a table's audio is.
pub(super) enum Audio<'a> {
    /// In the files that its rows name, from this folder or one near it.
    Beside(&'a Path),
    /// In these, one for each row. Their ids stand unless a column gives others.
    Embedded(Vec<Recording>),
}

/// The recordings of a table's rows. `path` names the table in messages.
pub(super) fn describe(
    path: &Path,
    table: &Table,
    audio: Audio,
    options: &ImportOptions,
) -> Result<Corpus> {
    let columns = Columns::find(table, options)?;
    let calls = table.calls(matches!(audio, Audio::Beside(_)).then_some(columns.audio));
    let (root, mut recordings) = match audio {
        Audio::Embedded(recordings) => (PathBuf::new(), recordings),
        Audio::Beside(folder) => {
            let names = table
                .rows()
                .map(|row| audio_name(&row, columns.audio))
                .collect::<Result<Vec<_>>>()?;
            let (root, files) = paths::locate(
                path,
                folder,
                &Vec::from_iter(names.iter().map(String::as_str)),
                options,
            )?;
            (
                root,
                files
                    .into_iter()
                    .map(|audio| Recording { audio, ..Recording::default() })
                    .collect(),
            )
        }
    };
    let part_columns = parts::fill(table, &mut recordings)?;
    ids::fill(table, columns.id, &mut recordings)?;
    refuse_repeated_ids(table, &recordings)?;

    let (tag_columns, left_out) = columns.tags(table, &part_columns, options)?;
    if columns.texts.is_empty() && columns.segments.is_none() && !left_out.is_empty() {
        let way_out = "name the right one with --text-column or, if nothing is transcribed, add \
                       an empty column `text`";
        table.require(TEXT, way_out)?;
    }
    let has_text = table.rows().any(|row| columns.texts.iter().any(|&it| row.filled(it).is_some()));
    let mut described = Vec::with_capacity(recordings.len());
    for (at, (row, mut recording)) in table.rows().zip(recordings).enumerate() {
        recording.segments = segments::of_row(&row, columns.segments)?;
        recording.tags = tags(table, &row, &tag_columns, columns.speaker);
        recording.tags.extend(calls.as_ref().map(|calls| (CALL_TAG.into(), calls[at].into())));
        if let Some(column) = columns.language {
            recording.language =
                row.filled(column).and_then(Language::of_label).map(|it| it.to_string());
            recording
                .tags
                .retain(|tag, _| recording.language.is_none() || *tag != table.columns()[column]);
        }
        if let Some(split) = columns.split.and_then(|column| row.filled(column)) {
            recording.tags.insert(SPLIT_TAG.into(), split.into());
        }
        recording.terms = columns.terms.map_or(Ok(Vec::new()), |column| terms(&row, column))?;
        match columns.texts[..] {
            [] => described.push(recording),
            [column] => described.push(with_text(recording, table, &row, column, has_text)?),
            _ if options.channel != super::ChannelChoice::Split => {
                let side = |&column: &usize| {
                    let text = with_text(Recording::default(), table, &row, column, has_text)?.text;
                    Ok((table.columns()[column].clone(), text))
                };
                let sides = columns.texts.iter().map(side).collect::<Result<_>>()?;
                described.push(super::mixdown::of_columns(recording, sides));
            }
            _ => {
                for (channel, &column) in (0..).zip(&columns.texts) {
                    let side = side_of(&recording, channel);
                    described.push(with_text(side, table, &row, column, has_text)?);
                }
            }
        }
    }
    let mut corpus = Corpus::new("", described);
    if calls.is_some() {
        turns::join(&mut corpus, table.call_column().is_some());
    }
    forget_misnamed_languages(&mut corpus);
    corpus.name_shared_language();
    (corpus.root, corpus.left_out) = (root, left_out);
    drop_ranges_of_cut_clips(&mut corpus);
    corpus.warnings.extend(parts::unused_start_warning(table, &part_columns));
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
                "the id {id} is repeated from line {first}; remove one row, give each its own `id`, or name another column with --id-column"
            );
            return Err(row.error(message).into());
        }
    }
    Ok(())
}

/// An engine that is told the wrong language translates, or writes nonsense.
fn forget_misnamed_languages(corpus: &mut Corpus) {
    let texts = corpus.recordings.iter().map(|each| each.text.as_deref());
    let texts = texts.map(|text| text.filter(|it| !is_not_transcribed(it)).unwrap_or_default());
    let mut named = Vec::from_iter(corpus.recordings.iter().map(Recording::named_language));
    let misnamed = forget_misnamed(&Vec::from_iter(texts), &mut named);
    for (recording, language) in corpus.recordings.iter_mut().zip(named) {
        recording.language.take_if(|_| language.is_none());
    }
    corpus.warnings.extend((misnamed > 0).then(|| {
        let rows = count(misnamed, "row");
        format!("the named language was set aside in {rows}, where the text is in another script")
    }));
}
