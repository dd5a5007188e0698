//! Model files from the Hugging Face hub, through the cache that its other clients use.
//!
//! The cache is asked first. A model that was fetched once therefore loads with no network,
//! and keeps its revision from one run to the next.
//!
//! This client is written here because every download must be cancellable, checked against its
//! SHA-256 and pinned to one commit for all of a model's files, and every failure must say what to
//! do next. Mirrors that describe a file only in answer to `HEAD` work too.
//!
//! ```
//! use asrmark_hub::Repo;
//!
//! // Neither call uses the network; `Repo::fetch` would.
//! let repo = Repo::new("openai/whisper-tiny@main")?;
//! assert_eq!(repo.cached("no-such-file.json"), None);
//! assert!(Repo::new("../outside").is_err());
//! # Ok::<(), asrmark_hub::Error>(())
//! ```

mod cache;
mod client;
mod dataset;
mod download;
mod error;
mod name;
mod retry;
mod settings;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use cache::Cache;
use client::Client;
pub use dataset::Dataset;
pub use error::{Cause, Error};
use name::RepoName;
use settings::Settings;

/// Told the bytes done and the total (0 if unknown) during a download; `false` cancels it.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) -> bool + Sync);

/// A file of a model, on disk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fetched {
    pub path: PathBuf,
    /// The commit that the file belongs to.
    pub revision: String,
}

/// Gets one file of `owner/name` or `owner/name@revision`.
pub fn fetch(repo: &str, file: &str, progress: Progress) -> Result<Fetched, Error> {
    Repo::new(repo)?.fetch(file, progress)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Model,
    Dataset,
}

/// A model on the hub. All its files come from one commit.
pub struct Repo {
    kind: Kind,
    name: RepoName,
    cache: Cache,
    client: Client,
    settings: Settings,
}

impl Repo {
    /// Takes `owner/name` or `owner/name@revision`, and the `HF_*` variables.
    pub fn new(name: &str) -> Result<Self, Error> {
        Self::with_settings(name, Settings::from_environment())
    }

    fn with_settings(name: &str, settings: Settings) -> Result<Self, Error> {
        let name = RepoName::parse(name).ok_or_else(|| Error::BadName(name.to_owned()))?;
        let cache = Cache::new(&settings.cache, Kind::Model, &name);
        Ok(Self { kind: Kind::Model, name, cache, client: Client::new(&settings), settings })
    }

    /// The file, if it is in the cache already.
    pub fn cached(&self, file: &str) -> Option<Fetched> {
        let revision = self.cache.commit()?;
        let path = self.cache.snapshot_file(&revision, file);
        (name::is_inner_file(file) && path.is_file()).then_some(Fetched { path, revision })
    }

    /// The file, downloaded if need be.
    pub fn fetch(&self, file: &str, progress: Progress) -> Result<Fetched, Error> {
        match self.cached(file) {
            Some(fetched) => Ok(fetched),
            None => self.download(file, progress).map_err(|cause| self.error(file, cause)),
        }
    }

    /// A file that the model may lack. An absence that the hub states is remembered.
    pub fn fetch_optional(&self, file: &str, progress: Progress) -> Result<Option<Fetched>, Error> {
        if self.cached(file).is_none() && self.cache.is_known_absent(file) {
            return Ok(None);
        }
        match self.fetch(file, progress) {
            Err(Error::Unavailable { cause: Cause::NotFound { absent_from }, .. }) => {
                absent_from.inspect(|commit| self.cache.remember_absent(commit, file));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn download(&self, file: &str, progress: Progress) -> Result<Fetched, Cause> {
        if !name::is_inner_file(file) {
            return Err(Cause::BadFileName);
        }
        if self.settings.offline {
            return Err(Cause::Offline);
        }
        let revision = self.cache.commit().unwrap_or_else(|| self.name.revision.clone());
        let remote = download::open(self, &revision, file, progress)?;
        let unwritable = |source| Cause::Unwritable { cache: self.cache.folder.clone(), source };
        let mut partial = self.cache.partial_blob().map_err(unwritable)?;
        remote.copy_to(partial.as_file_mut(), progress, unwritable)?;
        let path =
            self.cache.store(partial, &remote.etag, &remote.commit, file).map_err(unwritable)?;
        Ok(Fetched { path, revision: remote.commit })
    }

    fn url_of(&self, revision: &str, file: &str) -> Result<url::Url, Cause> {
        let kind = (self.kind == Kind::Dataset).then_some("datasets");
        let repo = kind.into_iter().chain(self.name.id.split('/'));
        client::url_of(&self.settings, repo.chain(["resolve", revision]).chain(file.split('/')))
    }

    fn error(&self, file: &str, cause: Cause) -> Error {
        Error::Unavailable { repo: self.name.to_string(), file: file.to_owned(), cause }
    }
}
