//! A file's place, in a form that finds the file again and names no folder.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fingerprint;

/// A path as a hash of each name in it. Listing each folder on the way finds the next name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    /// Keeps one name from having the same hash in every journal.
    salt: String,
    /// From the root down.
    names: Vec<String>,
    /// How many of them also lead to the run folder.
    shared: usize,
    /// How far the run folder lies below those.
    depth: usize,
}

impl Place {
    /// Both paths must exist.
    pub fn of(path: &Path, run_folder: &Path, salt: &str) -> Option<Self> {
        let [path, run_folder] = [path, run_folder].map(|path| path.canonicalize().ok());
        let (path, run_folder) = (path?, run_folder?);
        let shared = names(&path).zip(names(&run_folder)).take_while(|(a, b)| a == b).count();
        Some(Self {
            salt: salt.to_owned(),
            names: names(&path).map(|name| hash(name, salt)).collect(),
            shared,
            depth: names(&run_folder).count() - shared,
        })
    }

    /// Looks from the run folder, in case both have moved, and then from the root.
    pub fn find(&self, run_folder: &Path) -> Option<PathBuf> {
        let descend = |from: &Path, hashes: &[String]| {
            hashes.iter().try_fold(from.to_owned(), |folder, wanted| {
                let mut entries = folder.read_dir().ok()?.flatten();
                Some(entries.find(|entry| hash(&entry.file_name(), &self.salt) == *wanted)?.path())
            })
        };
        let run_folder = dunce::canonicalize(run_folder).ok()?;
        let moved =
            || descend(run_folder.ancestors().nth(self.depth)?, self.names.get(self.shared..)?);
        // The names do not say on which of Windows' drives they begin.
        let drives = ('C'..='Z').filter(|_| cfg!(windows)).map(|it| format!("{it}:\\").into());
        let mut roots = run_folder.ancestors().last().map(PathBuf::from).into_iter().chain(drives);
        moved().or_else(|| roots.find_map(|root| descend(&root, &self.names)))
    }
}

fn names(path: &Path) -> impl Iterator<Item = &OsStr> {
    path.components().filter(|part| matches!(part, Component::Normal(_))).map(Component::as_os_str)
}

fn hash(name: &OsStr, salt: &str) -> String {
    fingerprint(&[salt.as_bytes(), name.as_encoded_bytes()].concat())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_place_is_found_after_the_run_or_the_whole_project_has_moved() {
        let scratch = tempfile::tempdir().unwrap();
        let at = |path: &str| dunce::canonicalize(scratch.path()).unwrap().join(path);
        ["a/data/calls", "a/runs/1"].iter().for_each(|path| fs::create_dir_all(at(path)).unwrap());
        let place = Place::of(&at("a/data/calls"), &at("a/runs/1"), "salt").unwrap();
        assert!(!format!("{place:?}").contains("calls"));
        assert_eq!(place.find(scratch.path()), Some(at("a/data/calls")));
        fs::rename(at("a"), at("b")).unwrap();
        assert_eq!(place.find(&at("b/runs/1")), Some(at("b/data/calls")));
    }
}
