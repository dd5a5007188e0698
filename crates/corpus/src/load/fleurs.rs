//! FLEURS as its makers publish it: `LANGUAGE/test.tsv`, with `audio/test/` or `audio/test.tar.gz`.

use std::path::{Path, PathBuf};

use asrmark_formats::Table;
use asrmark_formats::file_names::extension;
use asrmark_types::Language;

use super::paths::stem;
use super::table::{self, Audio};
use super::{ImportOptions, archive, folder_of};
use crate::error::Result;
use crate::{Corpus, Recording};

/// Its own TSV, or the hub's Parquet copy of that.
pub(super) fn is_table(table: &Table) -> bool {
    ["path", "raw_transcription", "num_samples"].iter().all(|name| table.column(&[name]).is_some())
}

fn audio_folder(table: &Path) -> PathBuf {
    folder_of(table).join("audio").join(stem(table))
}

pub(super) fn archives_of(table: &Path) -> [PathBuf; 2] {
    ["tar.gz", "tar"].map(|ending| audio_folder(table).with_added_extension(ending))
}

/// Whether a file is a TSV with audio where FLEURS keeps it.
pub(super) fn has_audio(table: &Path) -> bool {
    extension(table) == "tsv"
        && (audio_folder(table).is_dir() || archives_of(table).iter().any(|it| it.is_file()))
}

pub(super) fn read(path: &Path, rows: &Table, options: &ImportOptions) -> Result<Corpus> {
    let (beside, unpacked) = (folder_of(path), audio_folder(path));
    let is_elsewhere = options.audio_dir.as_deref().is_some_and(|folder| folder != beside);
    let packed = archives_of(path)
        .into_iter()
        .find(|it| it.is_file() && !unpacked.is_dir() && !is_elsewhere);
    // The archive unpacks as `test/`, wherever that is done.
    let folders = [unpacked, beside.join(stem(path)), beside.to_owned()];
    let audio = match packed {
        None => Audio::Beside(folders.iter().find(|folder| folder.is_dir()).unwrap_or(&folders[2])),
        Some(packed) => {
            let column = rows.require(&["path"], "add it")?;
            let names = Vec::from_iter(rows.rows().map(|row| row.get(column).unwrap_or_default()));
            let recording = |(name, embedded)| Recording {
                id: stem(Path::new(name)),
                audio: packed.clone(),
                embedded: Some(embedded),
                ..Recording::default()
            };
            Audio::Embedded(
                names.iter().zip(archive::members(&packed, &names)).map(recording).collect(),
            )
        }
    };
    let mut corpus = table::describe(path, rows, audio, options)?;
    corpus.language = corpus.language.or_else(|| language_of_folder(path));
    Ok(corpus)
}

/// Of a folder such as `fa_ir`; a shorter name may be a language's code by chance.
fn language_of_folder(table: &Path) -> Option<String> {
    let whole = std::path::absolute(table).ok()?;
    let name = whole.parent()?.file_name()?.to_str()?;
    name.rsplit_once('_').filter(|(_, region)| region.len() == 2 || *region == "419")?;
    Some(name.split('_').next()?.parse::<Language>().ok()?.to_string())
}
