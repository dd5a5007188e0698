//! lhotse's cuts, and its supervisions with their recordings, rewritten as a plain table.

use std::collections::HashMap;
use std::path::Path;

use asrmark_formats::{Row, Table, TableKind, TableOptions, excerpt};
use asrmark_types::message::short_list;
use asrmark_types::{Segment, append_words};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::table::{self, Audio};
use super::{ImportOptions, folder_of};
use crate::Corpus;
use crate::error::{Error, Result};

/// Times are rounded to samples, or coarser.
const SLACK_S: f64 = 0.001;
/// A supervision that reaches further out of its cut has words that the audio lacks.
const OVERHANG_S: f64 = 0.2;
const SAVE_FIRST: &str = "write its audio out with lhotse's `save_audios` first";

#[derive(Deserialize)]
struct Cut {
    id: String,
    start: f64,
    duration: f64,
    channel: Channels,
    supervisions: Vec<Supervision>,
    recording: Option<Recording>,
    custom: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
struct Supervision {
    id: String,
    recording_id: String,
    /// In a cut, from the cut's start.
    start: f64,
    duration: f64,
    #[serde(default)]
    channel: Option<Channels>,
    text: Option<String>,
    speaker: Option<Value>,
    language: Option<String>,
    gender: Option<String>,
    custom: Option<Map<String, Value>>,
}

#[derive(Clone, Deserialize)]
struct Recording {
    id: String,
    sources: Vec<Source>,
    duration: f64,
    transforms: Option<Vec<Value>>,
}

#[derive(Clone, Deserialize)]
struct Source {
    r#type: String,
    channels: Vec<u16>,
    source: String,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Channels {
    One(u16),
    Several(Vec<u16>),
}

pub(super) fn is_manifest(table: &Table) -> bool {
    let has = |names: &[&str]| names.iter().all(|name| table.columns().iter().any(|it| it == name));
    let names_audio = table.column(asrmark_formats::column_names::AUDIO).is_some();
    has(&["supervisions"])
        || has(&["id", "tracks"])
        || has(&["sources", "sampling_rate"])
        || (has(&["recording_id", "start", "duration"]) && !names_audio)
}

pub(super) fn read(path: &Path, manifest: &Table, options: &ImportOptions) -> Result<Corpus> {
    let cuts: Vec<(Row, Cut)> = if manifest.column(&["supervisions", "tracks"]).is_some() {
        manifest.rows().map(|row| Ok((row, cut(manifest, row)?))).collect::<Result<_>>()?
    } else if manifest.column(&["sources"]).is_some() {
        let message = "it lists lhotse's recordings, which have no text; give the supervisions beside it, or the cuts";
        return Err(Error::in_file(path, message));
    } else {
        let recordings = recordings_beside(path, options)?;
        let cut = |row| Ok((row, supervised(parsed(manifest, row)?, &recordings, row)?));
        manifest.rows().map(cut).collect::<Result<_>>()?
    };
    let (mut table, mut overhanging) = (Table::with_fields(path), Vec::new());
    for (row, mut cut) in cuts {
        cut.supervisions.sort_by(|a, b| a.start.total_cmp(&b.start));
        let overhangs = |it: &Supervision| {
            it.start < -OVERHANG_S || it.start + it.duration > cut.duration + OVERHANG_S
        };
        overhanging.extend(cut.supervisions.iter().any(overhangs).then(|| cut.id.clone()));
        let fields =
            cut.fields().map_err(|cause| row.error(format!("{} {cause}", excerpt(&cut.id))))?;
        table.push_fields(row.line, fields)?;
    }
    let mut corpus = table::describe(path, &table, Audio::Beside(folder_of(path)), options)?;
    corpus.warnings.extend((!overhanging.is_empty()).then(|| {
        format!(
            "a supervision reaches outside its cut, so some of its words cannot be heard, in: {}. \
             Use lhotse's `trim_to_supervisions`",
            short_list(&overhanging)
        )
    }));
    Ok(corpus)
}

fn parsed<T: DeserializeOwned>(table: &Table, row: Row) -> Result<T> {
    let field = |(column, name): (usize, &String)| {
        Some((name.clone(), row.value(column).or(row.get(column).map(Into::into))?))
    };
    let object = table.columns().iter().enumerate().filter_map(field).collect();
    Ok(serde_json::from_value(object)
        .map_err(|error| row.error(format!("this is not as lhotse writes it: {error}")))?)
}

fn cut(table: &Table, row: Row) -> Result<Cut> {
    match table.column(&["type"]).and_then(|column| row.filled(column)) {
        Some(kind @ ("MixedCut" | "PaddingCut")) => {
            Err(row.error(format!("a {kind} is in no file; {SAVE_FIRST}")).into())
        }
        _ => parsed(table, row),
    }
}

fn recordings_beside(
    supervisions: &Path,
    options: &ImportOptions,
) -> Result<HashMap<String, Recording>> {
    let name = supervisions.file_name().unwrap_or_default().to_string_lossy();
    let path = supervisions.with_file_name(name.replace("supervisions", "recordings"));
    if path == supervisions || !path.is_file() {
        let message = "lhotse's supervisions name no audio; put their recordings beside them, \
                       named alike with `recordings` for `supervisions`, or give the cuts";
        return Err(Error::in_file(supervisions, message));
    }
    let (encoding, kind) = (options.encoding.as_deref(), Some(TableKind::Json));
    let table = Table::read(&path, &TableOptions { encoding, kind, ..TableOptions::default() })?;
    table.rows().map(|row| parsed(&table, row).map(|it: Recording| (it.id.clone(), it))).collect()
}

/// The cut that is just this supervision.
fn supervised(
    supervision: Supervision,
    recordings: &HashMap<String, Recording>,
    row: Row,
) -> Result<Cut> {
    let recording = recordings.get(&supervision.recording_id).ok_or_else(|| {
        row.error(format!(
            "{} is not among the recordings; add it there",
            excerpt(&supervision.recording_id)
        ))
    })?;
    Ok(Cut {
        id: supervision.id.clone(),
        start: supervision.start,
        duration: supervision.duration,
        channel: supervision.channel.clone().unwrap_or(Channels::One(0)),
        recording: Some(recording.clone()),
        custom: None,
        supervisions: vec![Supervision { start: 0.0, ..supervision }],
    })
}

impl Cut {
    fn fields(&self) -> std::result::Result<Map<String, Value>, String> {
        let recording = self
            .recording
            .as_ref()
            .ok_or("has features and no recording; use cuts that keep their recordings")?;
        let (file, channel) = recording.locate(&self.channel)?;
        let is_whole = self.start == 0.0 && (self.duration - recording.duration).abs() < SLACK_S;
        let texts =
            Option::<Vec<_>>::from_iter(self.supervisions.iter().map(|it| it.text.as_deref()));
        let text = texts.filter(|texts| !texts.is_empty()).map(|texts| {
            let mut whole = String::new();
            texts.iter().for_each(|text| append_words(&mut whole, text.trim()));
            whole
        });
        let segment = |it: &Supervision| Segment {
            text: it.text.as_deref().unwrap_or_default().trim().into(),
            start_s: Some(it.start.clamp(0.0, self.duration.max(0.0))),
            end_s: Some((it.start + it.duration).min(self.duration).max(0.0)),
            speaker: it
                .speaker
                .as_ref()
                .map(|name| name.as_str().map_or(name.to_string(), Into::into)),
        };
        let segments = text.as_ref().map(|_| Vec::from_iter(self.supervisions.iter().map(segment)));
        let own = [
            ("id", json!(self.id)),
            ("audio_filepath", json!(file)),
            ("text", json!(text)),
            ("segments", json!(segments)),
            ("start_s", json!((!is_whole).then_some(self.start))),
            ("end_s", json!((!is_whole).then_some(self.start + self.duration))),
            ("speaker", self.shared(|it| json!(it.speaker))),
            ("language", self.shared(|it| json!(it.language))),
        ];
        let mut fields = Map::from_iter(own.map(|(name, value)| (name.into(), value)));
        fields.extend(channel.map(|channel| ("channel".into(), channel.into())));
        let gender = self.shared(|it| json!(it.gender));
        fields.extend((!gender.is_null()).then(|| ("gender".into(), gender)));
        let shared = self.shared(|it| json!(it.custom));
        for (name, value) in self.custom.iter().chain(shared.as_object()).flatten() {
            fields.entry(name).or_insert_with(|| value.clone());
        }
        Ok(fields)
    }

    /// The value that all its supervisions have, or `null`.
    fn shared(&self, field: impl Fn(&Supervision) -> Value) -> Value {
        let mut values = self.supervisions.iter().map(field);
        values.next().filter(|first| values.all(|other| other == *first)).unwrap_or_default()
    }
}

impl Recording {
    /// The file that holds these channels, and the one to take from it unless they are all of its own.
    fn locate(&self, channels: &Channels) -> std::result::Result<(&str, Option<usize>), String> {
        let changes = self.transforms.iter().flatten().filter_map(|it| it["name"].as_str());
        if let Some(name) = changes.into_iter().find(|name| *name != "Resample") {
            return Err(format!("is changed by {} as it is loaded; {SAVE_FIRST}", excerpt(name)));
        }
        let wanted = match channels {
            Channels::One(one) => std::slice::from_ref(one),
            Channels::Several(all) => all,
        };
        let holds = |it: &&Source| wanted.iter().all(|channel| it.channels.contains(channel));
        match (self.sources.iter().find(holds), wanted) {
            (Some(source), _) if source.r#type != "file" => Err(format!(
                "has a source of type {}, and only files are read; {SAVE_FIRST}",
                excerpt(&source.r#type)
            )),
            (Some(source), _) if source.channels.len() == wanted.len() => {
                Ok((&source.source, None))
            }
            (Some(source), [one]) => {
                Ok((&source.source, source.channels.iter().position(|it| it == one)))
            }
            _ => Err(format!("has channels that are neither one nor a whole file; {SAVE_FIRST}")),
        }
    }
}
