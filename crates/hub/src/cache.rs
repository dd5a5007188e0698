//! One repository's folder in the hub cache: `refs/REVISION` names a commit, and
//! `snapshots/COMMIT/FILE` links to `blobs/ETAG`, or on Windows is the file itself.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Kind;
use crate::name::{RepoName, is_commit};

pub struct Cache {
    pub folder: PathBuf,
    revision: String,
}

impl Cache {
    pub fn new(root: &Path, kind: Kind, name: &RepoName) -> Self {
        let kind = if kind == Kind::Model { "models" } else { "datasets" };
        let folder = root.join(format!("{kind}--{}", name.id.replace('/', "--")));
        Self { folder, revision: name.revision.clone() }
    }

    /// The commit that the revision stood for when it was fetched.
    pub fn commit(&self) -> Option<String> {
        if is_commit(&self.revision) {
            return Some(self.revision.clone());
        }
        let commit = fs::read_to_string(self.ref_file()).ok()?.trim().to_owned();
        is_commit(&commit).then_some(commit)
    }

    pub fn snapshot_file(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit).join(file)
    }

    pub fn is_known_absent(&self, file: &str) -> bool {
        self.commit().is_some_and(|commit| self.absence_marker(&commit, file).is_file())
    }

    /// Other clients believe the mark for good, so only the hub's own word may set it.
    pub fn remember_absent(&self, commit: &str, file: &str) {
        // A read-only cache only costs another request next time.
        let _ = write_whole(&self.absence_marker(commit, file), b"");
    }

    /// A file to download into, which vanishes unless it is stored.
    pub fn partial_blob(&self) -> io::Result<NamedTempFile> {
        temporary_in(&self.folder.join("blobs"))
    }

    /// Makes a finished download visible to every client of the cache.
    pub fn store(
        &self,
        blob: NamedTempFile,
        etag: &str,
        commit: &str,
        file: &str,
    ) -> io::Result<PathBuf> {
        let path = self.snapshot_file(commit, file);
        fs::create_dir_all(parent(&path))?;
        blob.as_file().sync_all()?;
        blob.persist(self.folder.join("blobs").join(etag))?;
        let target = format!("{}blobs/{etag}", "../".repeat(2 + file.matches('/').count()));
        // Renaming a fresh link replaces a dangling one, and is safe beside another download.
        tempfile::Builder::new()
            .make_in(parent(&path), |link| asrmark_os::link_or_move(target.as_ref(), link))?
            .persist(&path)?;
        if self.commit().is_none() {
            self.remember_commit(commit)?;
        }
        Ok(path)
    }

    pub fn remember_commit(&self, commit: &str) -> io::Result<()> {
        // Other clients take a folder with no `snapshots` for damaged.
        fs::create_dir_all(self.folder.join("snapshots").join(commit))?;
        write_whole(&self.ref_file(), commit.as_bytes())
    }

    fn ref_file(&self) -> PathBuf {
        self.folder.join("refs").join(&self.revision)
    }

    fn absence_marker(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join(".no_exist").join(commit).join(file)
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    // Ordinary permissions, since a cache is often shared between the users of a cluster.
    tempfile::Builder::new()
        .suffix(".incomplete")
        .make_in(folder, |path| fs::File::create_new(path))
}

pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = temporary_in(parent(path))?;
    file.write_all(contents)?;
    file.persist(path)?;
    Ok(())
}
