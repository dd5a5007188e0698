//! A data set at one commit: the list of its files, and each of them whole or in part.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::Deserialize;
use url::Url;

use crate::cache::{Cache, write_whole};
use crate::client::{Client, url_of};
use crate::name::{RepoName, is_commit, is_inner_file};
use crate::settings::Settings;
use crate::{Cause, Error, Kind, Progress, Repo};

/// At the hub's 1,000 entries a page.
const MOST_PAGES: usize = 2000;
const LISTING: &str = "files.json";

pub struct Dataset {
    /// Its revision is the commit.
    repo: Repo,
    /// Sizes in bytes, by path.
    files: BTreeMap<String, u64>,
    /// Where the hub last sent us for each file. It limits how often it may be asked that.
    storage: Mutex<HashMap<String, Url>>,
}

#[derive(Deserialize)]
struct Revision {
    sha: String,
}

#[derive(Deserialize)]
struct Entry {
    r#type: String,
    path: String,
    #[serde(default)]
    size: u64,
}

impl Dataset {
    /// Takes `owner/name` or `owner/name@revision`, and the `HF_*` variables. The hub is asked what
    /// a branch stands for now; where it cannot be, or with `cache_only`, the cache is.
    pub fn open(name: &str, cache_only: bool, progress: Progress) -> Result<Self, Error> {
        let mut settings = Settings::from_environment();
        settings.offline |= cache_only;
        let asked = RepoName::parse(name).ok_or_else(|| Error::BadName(name.to_owned()))?;
        let unavailable = |cause| Error::Unavailable {
            repo: format!("the data set {asked}"),
            file: "the files".into(),
            cause,
        };
        let client = Client::new(&settings);
        let revision = find_commit(&client, &settings, &asked, progress).map_err(unavailable)?;
        let name = RepoName { id: asked.id.clone(), revision };
        let cache = Cache::new(&settings.cache, Kind::Dataset, &name);
        let repo = Repo { kind: Kind::Dataset, name, cache, client, settings };
        let mut dataset = Self { repo, files: BTreeMap::new(), storage: Mutex::default() };
        dataset.files = dataset.list(progress).map_err(unavailable)?;
        Ok(dataset)
    }

    pub fn commit(&self) -> &str {
        &self.repo.name.revision
    }

    /// Each file's size in bytes, by its path.
    pub fn files(&self) -> &BTreeMap<String, u64> {
        &self.files
    }

    /// Where the file is, or will be once it is fetched.
    pub fn path(&self, file: &str) -> PathBuf {
        self.repo.cache.snapshot_file(self.commit(), file)
    }

    /// The whole file, downloaded if need be.
    pub fn fetch(&self, file: &str, progress: Progress) -> Result<PathBuf, Error> {
        Ok(self.repo.fetch(file, progress)?.path)
    }

    /// A part of a file, which is cached too. `None` if the server sends only whole files.
    pub fn fetch_part(&self, file: &str, range: Range<u64>) -> Result<Option<Vec<u8>>, Error> {
        let kept = self.own_file(&format!("parts/{file}/{}-{}", range.start, range.end));
        if let Ok(bytes) = fs::read(&kept) {
            return Ok(Some(bytes));
        }
        let bytes =
            self.download_part(file, range).map_err(|cause| self.repo.error(file, cause))?;
        // A read-only cache only costs another request next time.
        let _ = bytes.as_ref().map(|bytes| write_whole(&kept, bytes));
        Ok(bytes)
    }

    fn download_part(&self, file: &str, range: Range<u64>) -> Result<Option<Vec<u8>>, Cause> {
        if self.repo.settings.offline {
            return Err(Cause::Offline);
        }
        let storage = || self.storage.lock().expect("no holder panics");
        let known = storage().get(file).cloned();
        // A signed address expires, and then the hub gives another.
        let (url, bytes) = match known.map(|url| self.repo.client.part(&url, &range)) {
            Some(Ok(found)) => found,
            _ => self.repo.client.part(&self.repo.url_of(self.commit(), file)?, &range)?,
        };
        storage().insert(file.to_owned(), url);
        Ok(bytes)
    }

    /// Beside what other clients keep of the data set, so that it is deleted with that.
    fn own_file(&self, name: &str) -> PathBuf {
        self.repo.cache.folder.join(".asrmark").join(self.commit()).join(name)
    }

    fn list(&self, progress: Progress) -> Result<BTreeMap<String, u64>, Cause> {
        let kept = self.own_file(LISTING);
        if let Some(files) = fs::read(&kept).ok().and_then(|it| serde_json::from_slice(&it).ok()) {
            return Ok(files);
        }
        let mut url = api_url(&self.repo.settings, &self.repo.name, "tree")?;
        url.set_query(Some("recursive=true&expand=false"));
        let mut files = BTreeMap::new();
        for _ in 0..MOST_PAGES {
            let (entries, next): (Vec<Entry>, _) = self.repo.client.json(&url, progress)?;
            let entries = entries.into_iter().filter(|entry| entry.r#type == "file");
            files.extend(entries.map(|entry| (entry.path, entry.size)));
            let Some(next) = next else {
                if !files.keys().all(|file| is_inner_file(file)) {
                    return Err(Cause::BadFileName);
                }
                let _ = serde_json::to_vec(&files).map(|json| write_whole(&kept, &json));
                return Ok(files);
            };
            url = next;
        }
        Err(Cause::TooManyFiles)
    }
}

fn api_url(settings: &Settings, name: &RepoName, route: &str) -> Result<Url, Cause> {
    if settings.offline {
        return Err(Cause::Offline);
    }
    url_of(
        settings,
        ["api", "datasets"].into_iter().chain(name.id.split('/')).chain([route, &name.revision]),
    )
}

fn find_commit(
    client: &Client,
    settings: &Settings,
    name: &RepoName,
    progress: Progress,
) -> Result<String, Cause> {
    if is_commit(&name.revision) {
        return Ok(name.revision.clone());
    }
    let cache = Cache::new(&settings.cache, Kind::Dataset, name);
    match api_url(settings, name, "revision").and_then(|url| client.json(&url, progress)) {
        Ok((Revision { sha }, _)) if is_commit(&sha) => {
            let _ = cache.remember_commit(&sha);
            Ok(sha)
        }
        Ok(_) => Err(Cause::NotAHub("it names no commit")),
        Err(cause @ (Cause::Offline | Cause::Network(_))) => cache.commit().ok_or(cause),
        Err(cause) => Err(cause),
    }
}
