//! Finding the audio that a table or list names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use asrmark_formats::file_names::{AUDIO_EXTENSIONS, is_audio, without_gz};
use unicode_normalization::UnicodeNormalization;

use super::ImportOptions;
use crate::error::{Error, Result};

/// Where data sets keep audio beside their table: Common Voice has `clips`.
const USUAL_FOLDERS: &[&str] = &["clips", "wavs", "audio"];
const NAMES_TRIED: usize = 50;

/// `a` for `in/a.csv` and `in/a.csv.gz`.
pub(super) fn stem(path: &Path) -> String {
    without_gz(path).file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The file, or its gzip if only that is there.
pub(super) fn or_gz(path: PathBuf) -> PathBuf {
    Some(path.with_added_extension("gz"))
        .filter(|packed| !path.exists() && packed.exists())
        .unwrap_or(path)
}

/// A name as Windows and macOS compare it: case and the encoding of accents do not count.
pub(super) fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// The folder that the `names` in `source` start from, and the path of each from there. A file that
/// is not there is left for decoding to name.
pub(super) fn locate(
    source: &Path,
    beside: &Path,
    names: &[&str],
    options: &ImportOptions,
) -> Result<(PathBuf, Vec<PathBuf>)> {
    let root = AudioRoot::find(beside, names, options);
    let paths =
        Vec::from_iter(names.iter().map(|name| root.existing(name).unwrap_or_else(|| name.into())));
    let mut seen = HashMap::new();
    for (name, path) in names.iter().zip(&paths).take_while(|_| root.names_only) {
        if let Some(other) = seen.insert(path, name).filter(|other| *other != name) {
            let message = format!(
                "{other} and {name} would both be one file of --audio-dir; keep their last folders in it"
            );
            return Err(Error::in_file(source, message));
        }
    }
    Ok((root.folder, paths))
}

/// A folder's entries by their folded names. `None` where two have the same.
type Entries = HashMap<String, Option<OsString>>;

/// One folder that all of a source's paths start from, so that no two rows are read differently.
struct AudioRoot {
    folder: PathBuf,
    /// The user named the folder, and the source's own folders are from another machine.
    names_only: bool,
    listed: RefCell<HashMap<PathBuf, Entries>>,
}

impl AudioRoot {
    /// The first likely folder that holds any of the first `names`.
    fn find(beside: &Path, names: &[&str], options: &ImportOptions) -> Self {
        let root = |folder: &Path, names_only| Self {
            folder: folder.to_owned(),
            names_only,
            listed: RefCell::default(),
        };
        let mut candidates = match &options.audio_dir {
            Some(folder) => vec![root(folder, false), root(folder, true)],
            None => {
                let inside = USUAL_FOLDERS.iter().map(|name| beside.join(name));
                // Kaldi's and NeMo's scripts write paths from the folder in which they were run.
                let above = [PathBuf::new(), beside.join(".."), beside.join("../..")];
                [beside.to_owned()]
                    .into_iter()
                    .chain(inside)
                    .chain(above)
                    .map(|folder| root(&folder, false))
                    .collect()
            }
        };
        let holds_any =
            |root: &Self| names.iter().take(NAMES_TRIED).any(|name| root.existing(name).is_some());
        candidates.swap_remove(candidates.iter().position(holds_any).unwrap_or(0))
    }

    /// The name may be written with Windows's backslashes, or without its extension.
    fn existing(&self, name: &str) -> Option<PathBuf> {
        let forward = name.replace('\\', "/");
        let after_each_slash = forward.match_indices('/').map(|(at, _)| &forward[at + 1..]);
        let mut endings = [&*forward].into_iter().chain(after_each_slash);
        match self.names_only {
            true => endings.filter(|name| !name.starts_with('/')).find_map(|name| self.file(name)),
            false => self.file(endings.next()?),
        }
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        let extensions = if is_audio(Path::new(name)) { &["gz"] } else { AUDIO_EXTENSIONS };
        let extended = extensions.iter().map(|extension| format!("{name}.{extension}"));
        let paths = [name.to_owned()].into_iter().chain(extended).map(PathBuf::from);
        let is_file = |path: &PathBuf| self.folder.join(path).is_file();
        paths
            .clone()
            .find(is_file)
            .or_else(|| paths.filter_map(|path| self.as_on_disk(&path)).find(is_file))
    }

    /// The one path that differs from this only as [`folded`] allows.
    fn as_on_disk(&self, path: &Path) -> Option<PathBuf> {
        let mut listed = self.listed.borrow_mut();
        path.components().try_fold(PathBuf::new(), |found, part| {
            let Component::Normal(name) = part else { return Some(found.join(part)) };
            let folder = Path::new(".").join(&self.folder).join(&found);
            match listed
                .entry(folder)
                .or_insert_with_key(|it| entries(it))
                .get(&folded(name.to_str()?))?
            {
                Some(spelt) => Some(found.join(spelt)),
                None => Some(found.join(name)),
            }
        })
    }
}

fn entries(folder: &Path) -> Entries {
    let mut entries = Entries::new();
    for name in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()) {
        entries
            .entry(folded(&name.to_string_lossy()))
            .and_modify(|it| *it = None)
            .or_insert(Some(name));
    }
    entries
}
