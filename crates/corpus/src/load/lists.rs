//! A folder with a list of recordings for each split: an audiofolder, FLEURS, lhotse or Kaldi.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use asrmark_formats::TableKind;
use asrmark_formats::file_names::{is_audio, list_files};
use asrmark_types::message::short_list;

use super::layout::read_file;
use super::paths::stem;
use super::splits::{Chosen, SPLIT_TAG};
use super::{ImportOptions, fleurs};
use crate::Corpus;
use crate::error::Result;

/// Whether a table has one of the names that say that it lists its folder's recordings.
pub(super) fn is_usual(file: impl AsRef<Path>) -> bool {
    let file = file.as_ref();
    TableKind::of(file).is_some()
        && matches!(stem(file).to_lowercase().as_str(), "manifest" | "metadata")
}

/// With `/` between its names on every system.
pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The lists among a folder's `files`, of the first layout that it has.
pub(super) fn find(folder: &Path, files: &[PathBuf]) -> Vec<String> {
    let is_lhotse = |file: &Path, kind: &str| {
        TableKind::of(file) == Some(TableKind::Json)
            && stem(file).split(['_', '-', '.']).any(|word| word == kind)
    };
    let layouts: [&dyn Fn(&Path) -> bool; 5] = [
        &|file| is_usual(file),
        &|file| fleurs::has_audio(&folder.join(file)),
        &|file| is_lhotse(file, "cuts") || is_lhotse(file, "cutset"),
        &|file| is_lhotse(file, "supervisions"),
        &|file| file.ends_with("wav.scp"),
    ];
    let of_layout = |is_list: &&dyn Fn(&Path) -> bool| {
        Vec::from_iter(files.iter().filter(|file| is_list(file)).map(|file| slashed(file)))
    };
    layouts.iter().map(of_layout).find(|lists| !lists.is_empty()).unwrap_or_default()
}

/// The recordings of the `chosen` lists in `folder`, each read with the options given for its path.
pub(super) fn read(
    folder: &Path,
    chosen: &Chosen<String>,
    options_for: impl Fn(&Path) -> ImportOptions,
) -> Result<Corpus> {
    let (mut whole, mut lists) = (Corpus::new("", Vec::new()), Vec::new());
    for (split, file) in chosen.items() {
        let path = folder.join(file);
        let options = ImportOptions { split: None, sample: None, ..options_for(&path) };
        let Corpus { recordings, root, warnings, notes, left_out, language, .. } =
            read_file(&path, &options)?;
        for mut recording in recordings {
            recording.audio = root.join(&recording.audio);
            recording.language = recording.language.or(language.clone());
            recording.tags.extend(split.map(|split| (SPLIT_TAG.into(), split.into())));
            whole.recordings.push(recording);
            lists.push(Path::new(file));
        }
        whole.warnings.extend(warnings);
        whole.notes.extend(notes);
        whole
            .left_out
            .extend(Vec::from_iter(left_out.into_iter().filter(|it| !whole.left_out.contains(it))));
    }
    let mut ids = HashSet::new();
    if !whole.recordings.iter().all(|recording| ids.insert(&recording.id)) {
        for (recording, list) in whole.recordings.iter_mut().zip(lists) {
            let place = if is_usual(list) {
                list.with_file_name("")
            } else {
                list.with_file_name(stem(list))
            };
            recording.id = slashed(&place.join(&recording.id));
        }
    }
    whole.name_shared_language();
    Ok(whole)
}

/// Names the audio in `folder` that lies among the corpus's own, but has no row. A file that is
/// listed in another form, as `a.mp3` is by `a.wav`, has one.
pub(super) fn unlisted_audio(folder: &Path, corpus: &Corpus) -> Option<String> {
    let named = corpus.recordings.iter().filter(|each| each.embedded.is_none());
    let listed =
        HashSet::<_>::from_iter(named.map(|each| corpus.audio_path(each).with_extension("")));
    let folders = BTreeSet::from_iter(listed.iter().filter_map(|path| path.parent()));
    let mut unlisted = Vec::new();
    for place in folders.into_iter().filter(|_| corpus.sampled_from.is_none()) {
        let Ok(inside) = place.strip_prefix(folder) else { continue };
        let has_no_row = |name: &PathBuf| {
            is_audio(name) && !listed.contains(&place.join(name).with_extension(""))
        };
        let names = list_files(place, 1).unwrap_or_default().into_iter().filter(has_no_row);
        unlisted.extend(names.map(|name| slashed(&inside.join(name))));
    }
    (!unlisted.is_empty()).then(|| {
        format!("not read, since the table has no row for them: {}", short_list(&unlisted))
    })
}
