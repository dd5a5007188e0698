//! A model's files, in the layout that `transformers` saves.

mod config;
mod weights;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use asrmark_hub::{Progress, Repo};
use asrmark_types::Language;
pub(crate) use config::{Config, Suppression};
use serde::Deserialize;
use serde::de::DeserializeOwned;
pub(crate) use weights::{Tensors, WeightFiles};

use crate::Error;
use crate::vocabulary::{Token, Vocabulary};

const WEIGHTS: &str = "model.safetensors";
const SHARD_INDEX: &str = "model.safetensors.index.json";
const TOKENIZER: &str = "tokenizer.json";
const VOCABULARY: &str = "vocab.json";
/// They end every Whisper's vocabulary: 0 to 30 s, in steps of 20 ms.
const TIMESTAMP_TOKENS: usize = 1501;

/// A model whose files are all on disk. Finding it may download; loading it never does.
pub struct ModelFiles {
    pub(crate) revision: String,
    pub(crate) config: Config,
    pub(crate) suppression: Suppression,
    pub(crate) vocabulary: Arc<Vocabulary>,
    pub(crate) weights: Vec<PathBuf>,
}

impl ModelFiles {
    /// Takes a folder, `owner/name` or `owner/name@revision`. A folder of that name wins.
    pub fn locate(target: &str, progress: Progress) -> Result<Self, Error> {
        Self::locate_with_tokenizer(target, None, progress)
    }

    /// As [`Self::locate`], with the tokenizer files of another model if one is named.
    pub fn locate_with_tokenizer(
        target: &str,
        tokenizer: Option<&str>,
        progress: Progress,
    ) -> Result<Self, Error> {
        let source = Source::new(target, progress)?;
        let config_file = source.require("config.json").map_err(|error| match error {
            Error::Hub(error) if !error.is_cancelled() => Error::Nowhere(error),
            other => other,
        })?;
        let config = Config::read(&config_file)?;
        let generation_file = source.generation_config()?;
        let suppression = read_json(generation_file.as_ref().unwrap_or(&config_file))?;
        let vocabulary = Arc::new(vocabulary(target, tokenizer, config.vocab_size, progress)?);
        let weights = source.weight_files()?;
        let stored = WeightFiles::open(&weights)?;
        // A file that was cut short is found out now, before any engine is called.
        stored.tensors()?;
        let revision = match source.repo.and_then(|repo| repo.cached("config.json")) {
            Some(fetched) => fetched.revision,
            None => format!("sha256:{}", stored.sha256()),
        };
        Ok(Self { revision, config, suppression, vocabulary, weights })
    }

    /// Refuses a language that the model cannot be asked for.
    pub fn check_language(&self, language: Language) -> Result<(), Error> {
        self.vocabulary.language(language).map(drop)
    }

    /// The hub commit, or for a folder the hash of its weights.
    pub fn revision(&self) -> &str {
        &self.revision
    }
}

fn vocabulary(
    target: &str,
    tokenizer: Option<&str>,
    size: usize,
    progress: Progress,
) -> Result<Vocabulary, Error> {
    let suited = match size {
        51_864 => "openai/whisper-tiny.en",
        51_866 => "openai/whisper-large-v3",
        _ => "openai/whisper-tiny",
    };
    let model = tokenizer.unwrap_or(target).to_owned();
    let (path, ids) = match Source::new(&model, progress)?.token_ids() {
        Err(Error::MissingFile { .. }) => return Err(Error::NoTokenizer { model, suited }),
        found => found?,
    };
    let vocabulary = Vocabulary::new(&path, ids, size)?;
    // large-v3 has one language more, which moves every control token after it.
    if tokenizer.is_some() && vocabulary.no_timestamps + 1 + TIMESTAMP_TOKENS != size {
        return Err(Error::OtherTokenizer { tokenizer: model, suited });
    }
    Ok(vocabulary)
}

/// A hub repository, or else the folder that the target names.
struct Source<'a> {
    target: &'a str,
    repo: Option<Repo>,
    progress: Progress<'a>,
}

impl<'a> Source<'a> {
    fn new(target: &'a str, progress: Progress<'a>) -> Result<Self, Error> {
        let repo = (!Path::new(target).is_dir())
            .then(|| Repo::new(target).map_err(|_| Error::NoSuchModel(target.to_owned())));
        Ok(Self { target, repo: repo.transpose()?, progress })
    }

    fn on_disk(&self, file: &str) -> Option<PathBuf> {
        match &self.repo {
            Some(repo) => repo.cached(file).map(|fetched| fetched.path),
            None => Some(Path::new(self.target).join(file)).filter(|path| path.is_file()),
        }
    }

    fn find(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        match &self.repo {
            Some(repo) => Ok(repo.fetch_optional(file, self.progress)?.map(|fetched| fetched.path)),
            None => Ok(self.on_disk(file)),
        }
    }

    /// Many models have none, so one whose weights are in the cache loads without it offline.
    fn generation_config(&self) -> Result<Option<PathBuf>, Error> {
        let has_weights = [WEIGHTS, SHARD_INDEX].iter().any(|name| self.on_disk(name).is_some());
        match self.find("generation_config.json") {
            Err(Error::Hub(error)) if error.is_offline() && has_weights => Ok(None),
            found => found,
        }
    }

    fn require(&self, file: &str) -> Result<PathBuf, Error> {
        match &self.repo {
            Some(repo) => Ok(repo.fetch(file, self.progress)?.path),
            None => self.on_disk(file).ok_or_else(|| self.missing(file)),
        }
    }

    /// One of two forms of the same thing, without a download if either is here.
    fn either(&self, names: [&'static str; 2]) -> Result<(&'static str, PathBuf), Error> {
        if let Some(found) = names.iter().find_map(|&name| Some((name, self.on_disk(name)?))) {
            return Ok(found);
        }
        for name in names {
            if let Some(path) = self.find(name)? {
                return Ok((name, path));
            }
        }
        Err(self.missing(names[0]))
    }

    /// Each token's id, and the file that names the control tokens.
    fn token_ids(&self) -> Result<(PathBuf, HashMap<String, Token>), Error> {
        #[derive(Deserialize)]
        struct Tokenizer {
            model: Model,
            added_tokens: Vec<Added>,
        }
        #[derive(Deserialize)]
        struct Model {
            vocab: HashMap<String, Token>,
        }
        #[derive(Deserialize)]
        struct Added {
            content: String,
            id: Token,
        }
        let (name, path) = self.either([TOKENIZER, VOCABULARY])?;
        if name == TOKENIZER {
            let Tokenizer { model: Model { mut vocab }, added_tokens } = read_json(&path)?;
            vocab.extend(added_tokens.into_iter().map(|added| (added.content, added.id)));
            return Ok((path, vocab));
        }
        // The older pair of files, which is all that many fine-tuned models have.
        let added = self.find("added_tokens.json")?.ok_or_else(|| self.missing(TOKENIZER))?;
        let mut ids: HashMap<String, Token> = read_json(&path)?;
        ids.extend(read_json::<HashMap<String, Token>>(&added)?);
        Ok((added, ids))
    }

    fn weight_files(&self) -> Result<Vec<PathBuf>, Error> {
        #[derive(Deserialize)]
        struct Index {
            weight_map: HashMap<String, String>,
        }
        match self.either([WEIGHTS, SHARD_INDEX])? {
            (WEIGHTS, path) => Ok(vec![path]),
            (_, index) => {
                let shards: BTreeSet<_> =
                    read_json::<Index>(&index)?.weight_map.into_values().collect();
                if shards.is_empty() {
                    return Err(Error::bad_file(&index, "it lists no weights"));
                }
                shards.iter().map(|shard| self.require(shard)).collect()
            }
        }
    }

    fn missing(&self, file: &str) -> Error {
        Error::MissingFile { model: self.target.to_owned(), file: file.to_owned() }
    }
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = fs::read_to_string(path).map_err(|error| Error::bad_file(path, error))?;
    serde_json::from_str(&text).map_err(|error| Error::bad_file(path, error))
}
