//! Finding the audio that a table or list names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use asrmark_formats::file_names::{AUDIO_EXTENSIONS, is_audio};

use super::ImportOptions;

/// Where data sets keep audio beside their table: Common Voice has `clips`.
const USUAL_FOLDERS: &[&str] = &["clips", "wavs", "audio"];
const NAMES_TRIED: usize = 50;

pub(super) fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

/// One folder that all of a source's paths start from, so that no two rows are read differently.
pub(super) struct AudioRoot {
    pub folder: PathBuf,
    /// The user named the folder, and the source's own folders are from another machine.
    names_only: bool,
}

impl AudioRoot {
    /// The first likely folder that holds any of the first `names`.
    pub fn find<'a>(
        beside: &Path,
        names: impl Iterator<Item = &'a str> + Clone,
        options: &ImportOptions,
    ) -> Self {
        let root = |folder: &Path, names_only| Self { folder: folder.to_owned(), names_only };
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
            |root: &Self| names.clone().take(NAMES_TRIED).any(|name| root.existing(name).is_some());
        candidates.swap_remove(candidates.iter().position(holds_any).unwrap_or(0))
    }

    /// The path of `name` from the folder. A file that is not there is left for decoding to name.
    pub fn locate(&self, name: &str) -> PathBuf {
        self.existing(name).unwrap_or_else(|| name.into())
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
        let extensions = if is_audio(Path::new(name)) { &[] } else { AUDIO_EXTENSIONS };
        let extended = extensions.iter().map(|extension| format!("{name}.{extension}"));
        [name.to_owned()]
            .into_iter()
            .chain(extended)
            .map(PathBuf::from)
            .find(|path| self.folder.join(path).is_file())
    }

    /// Two of `names` that were cut down to one of the `found` files.
    pub fn confused<'a>(
        &self,
        names: &'a [String],
        found: impl Iterator<Item = &'a PathBuf>,
    ) -> Option<[&'a String; 2]> {
        let mut seen = std::collections::HashMap::new();
        let mut pairs = names.iter().zip(found).take_while(|_| self.names_only);
        pairs.find_map(|(name, file)| {
            Some([seen.insert(file, name).filter(|it| *it != name)?, name])
        })
    }
}
