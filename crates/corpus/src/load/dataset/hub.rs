//! `hf:OWNER/NAME[/CONFIG][:SPLIT][@REVISION]`: a data set on the hub, at one commit.

use std::io;
use std::ops::Range;
use std::path::{Component, Path};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use asrmark_formats::{ByteSource, LocalFile, ParquetFile, TableKind};
use asrmark_hub::Dataset;
use bytes::Bytes;
use rayon::prelude::*;
use serde_json::json;

use super::card::{CARD, Card};
use super::shards::{self, Shard};
use super::{is_description, is_parquet};
use crate::error::{Error, Result};
use crate::load::splits::{self, Chosen};
use crate::load::{ImportOptions, lists, table};
use crate::sample::keep_sample;
use crate::{Corpus, Progress};

const PREFIX: &str = "hf:";

/// Whether a corpus is named by its address on the hub, and not by a path.
pub fn is_on_hub(corpus: &Path) -> bool {
    corpus.to_str().is_some_and(|text| text.starts_with(PREFIX))
}

#[derive(Debug, PartialEq)]
struct Address<'a> {
    repo: &'a str,
    config: Option<&'a str>,
    split: Option<&'a str>,
    revision: Option<&'a str>,
}

impl<'a> Address<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let cut =
            |text: &'a str, sign| text.split_once(sign).map_or((text, None), |(a, b)| (a, Some(b)));
        let (rest, revision) =
            cut(text.strip_prefix(PREFIX)?.trim_start_matches("//datasets/"), '@');
        let (name, split) = cut(rest, ':');
        let (repo, config) = match name.match_indices('/').nth(1) {
            Some((at, _)) => (&name[..at], Some(&name[at + 1..])),
            None => (name, None),
        };
        let is_whole = repo.split('/').filter(|part| !part.is_empty()).count() == 2
            && ![config, split, revision].contains(&Some(""))
            && !revision.is_some_and(|revision| revision.contains(':'));
        is_whole.then_some(Self { repo, config, split, revision })
    }

    /// The repository and the revision, as they were asked for.
    fn asked(&self) -> String {
        self.revision.map_or(self.repo.into(), |revision| format!("{}@{revision}", self.repo))
    }
}

pub(in crate::load) fn read(
    source: &Path,
    options: &ImportOptions,
    progress: Progress,
) -> Result<Corpus> {
    let address = source.to_str().and_then(Address::parse).ok_or_else(|| {
        Error::in_file(source, "write a data set as hf:OWNER/NAME[/CONFIG][:SPLIT][@REVISION]")
    })?;
    let dataset = Arc::new(Dataset::open(&address.asked(), options.cache_only, progress)?);
    let chosen = choose(source, &address, &dataset, options, progress)?;
    let remote = Remote { source, repo: address.repo, dataset: &dataset, progress };
    let is_shard = |file: &String| is_parquet(file) && !lists::is_usual(file);
    let mut corpus = match chosen.items().any(|(_, file)| is_shard(file)) {
        true => remote
            .read_shards(&Vec::from_iter(chosen.items().filter(|it| is_shard(it.1))), options)?,
        false => remote.read_lists(&chosen, options)?,
    };
    keep_sample(&mut corpus, options);
    if options.audio_dir.is_none() && !options.cache_only {
        remote.fetch_named_audio(&corpus)?;
    }
    table::drop_ranges_of_cut_clips(&mut corpus);
    progress(1, 1);
    let split = match Vec::from_iter(chosen.splits.keys())[..] {
        [only] => only,
        _ => splits::ALL_SPLITS,
    };
    corpus.warnings.extend(split.starts_with("partial-").then(|| {
        format!("{split} is only the start of its split: the hub has not converted the rest")
    }));
    let config = address.config.map(|config| format!("/{config}")).unwrap_or_default();
    corpus.name = format!("{}{config}:{split}", address.repo);
    corpus.provenance = json!({"source": format!("{PREFIX}{}@{}", corpus.name, dataset.commit())});
    let unpinned = source.to_str().and_then(|text| text.split('@').next()).unwrap_or_default();
    corpus.hub_address = Some(format!("{unpinned}@{}", dataset.commit()));
    corpus.warnings.extend(chosen.warning);
    Ok(corpus)
}

fn choose(
    source: &Path,
    address: &Address,
    dataset: &Dataset,
    options: &ImportOptions,
    progress: Progress,
) -> Result<Chosen<String>> {
    let card = match dataset.files().contains_key(CARD) {
        true => Card::read(&dataset.fetch(CARD, progress)?)?,
        false => Card::default(),
    };
    let is_data = |file: &&String| {
        let is_hidden =
            |name: &str| name.starts_with('.') || name.starts_with("__") || is_description(name);
        !file.split('/').any(is_hidden) && TableKind::of(Path::new(file)).is_some()
    };
    let files = Vec::from_iter(dataset.files().keys().filter(is_data).cloned());
    let found = card.splits(source, address.config, &files)?;
    let asked = address.split.or(options.split.as_deref());
    let chosen = (!found.is_empty()).then(|| splits::choose(source, found, asked)).transpose()?;
    chosen.filter(|chosen| chosen.items().next().is_some()).ok_or_else(|| {
        let message = "it has no Parquet files, and no table of audio files; try \
                       @refs/convert/parquet, or download it and give its folder";
        Error::in_file(source, message)
    })
}

struct Remote<'a> {
    source: &'a Path,
    repo: &'a str,
    dataset: &'a Arc<Dataset>,
    progress: Progress<'a>,
}

impl Remote<'_> {
    /// A sample fetches only footers, and the pages that it falls in.
    fn read_shards(
        &self,
        listed: &[(Option<&str>, &String)],
        options: &ImportOptions,
    ) -> Result<Corpus> {
        let open = |&(split, file): &(_, &String)| {
            let bytes = RemoteFile { dataset: self.dataset.clone(), file: file.clone() };
            let shown = format!("{PREFIX}{}/{file}", self.repo);
            Ok(Shard {
                file: ParquetFile::from_source(shown.as_ref(), Arc::new(bytes))?.into(),
                split,
            })
        };
        if options.sample.is_none() {
            // One row shows a missing column before gigabytes are downloaded.
            let one_row = ImportOptions { sample: Some(1), ..options.clone() };
            let is_here = self.dataset.path(listed[0].1).is_file();
            if !is_here {
                shards::read(self.source, None, &[open(&listed[0])?], &one_row, &|_, _| true)?;
            }
            self.fetch_whole(&Vec::from_iter(listed.iter().map(|(_, file)| file.as_str())))?;
        }
        let shards = listed.par_iter().map(open).collect::<Result<Vec<_>>>()?;
        let audio_dir = options.audio_dir.clone().or(Some(self.dataset.path("")));
        let go_on = |_, _| (self.progress)(0, 0);
        let options = &ImportOptions { audio_dir, ..options.clone() };
        let corpus = shards::read(self.source, None, &shards, options, &go_on)?;
        if !options.cache_only && listed.iter().any(|(_, file)| !self.dataset.path(file).is_file())
        {
            self.fetch_embedded(&corpus)?;
        }
        Ok(corpus)
    }

    /// Now, so that no download is counted as a recording's time to prepare.
    fn fetch_embedded(&self, corpus: &Corpus) -> Result<()> {
        let done = AtomicU64::new(0);
        let cells = Vec::from_iter(
            corpus.recordings.iter().filter_map(|it| Some((it, it.embedded.as_ref()?))),
        );
        let fetched = cells.par_iter().try_for_each(|(recording, cell)| {
            let size =
                cell.bytes().map_err(|error| Error::in_file(&recording.audio, error))?.len() as u64;
            let go_on = (self.progress)(done.fetch_add(size, Ordering::Relaxed) + size, 0);
            go_on.then_some(()).ok_or(Error::Cancelled)
        });
        corpus.release_audio();
        fetched
    }

    /// An audiofolder, or FLEURS's own layout.
    fn read_lists(&self, chosen: &Chosen<String>, options: &ImportOptions) -> Result<Corpus> {
        let tables = chosen.items().map(|(_, file)| file.clone());
        let archives =
            tables.clone().flat_map(|file| crate::load::fleurs::archives_of(Path::new(&file)));
        let archives = archives.map(|path| lists::slashed(&path));
        let wanted = Vec::from_iter(
            tables.chain(archives).filter(|it| self.dataset.files().contains_key(it)),
        );
        self.fetch_whole(&Vec::from_iter(wanted.iter().map(String::as_str)))?;
        let root = self.dataset.path("");
        lists::read(&root, chosen, |path| {
            let audio_dir = options.audio_dir.clone().or(path.parent().map(Into::into));
            ImportOptions { audio_dir, ..options.clone() }
        })
    }

    /// The files that rows name must be the data set's own.
    fn fetch_named_audio(&self, corpus: &Corpus) -> Result<()> {
        let root = self.dataset.path("");
        let mut files = Vec::new();
        for recording in corpus.recordings.iter().filter(|each| each.embedded.is_none()) {
            let path = corpus.audio_path(recording);
            let inside = path.strip_prefix(&root).unwrap_or(&path).components();
            let file = lists::slashed(
                &inside.filter(|part| *part != Component::CurDir).collect::<std::path::PathBuf>(),
            );
            let Some((file, _)) = self.dataset.files().get_key_value(&file) else {
                let message = format!(
                    "it names the audio {file} and does not hold it; give --audio-dir a folder that does"
                );
                return Err(Error::in_file(self.source, message));
            };
            files.push(file.as_str());
        }
        files.sort_unstable();
        files.dedup();
        self.fetch_whole(&files)
    }

    fn fetch_whole(&self, files: &[&str]) -> Result<()> {
        let missing =
            Vec::from_iter(files.iter().filter(|file| !self.dataset.path(file).is_file()));
        let total = missing.iter().map(|file| self.dataset.files()[**file]).sum();
        let done = AtomicU64::new(0);
        missing.par_iter().try_for_each(|file| {
            let own = AtomicU64::new(0);
            let progress = |bytes: u64, _| {
                let more = bytes.saturating_sub(own.fetch_max(bytes, Ordering::Relaxed));
                (self.progress)(done.fetch_add(more, Ordering::Relaxed) + more, total)
            };
            Ok(self.dataset.fetch(file, &progress).map(drop)?)
        })
    }
}

/// Read from the cache where that has it whole, and otherwise by ranges.
struct RemoteFile {
    dataset: Arc<Dataset>,
    file: String,
}

impl std::fmt::Debug for RemoteFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.file)
    }
}

impl ByteSource for RemoteFile {
    fn size(&self) -> u64 {
        self.dataset.files()[&self.file]
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let path = self.dataset.path(&self.file);
        if !path.is_file() {
            match self.dataset.fetch_part(&self.file, range.clone()).map_err(io::Error::other)? {
                Some(bytes) => return Ok(bytes.into()),
                None => self.dataset.fetch(&self.file, &|_, _| true).map_err(io::Error::other)?,
            };
        }
        LocalFile { path, size: self.size() }.read(range)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_up_to_five_parts() {
        let (config, split, revision) = (Some("fa_ir"), Some("test.clean"), Some("refs/pr/1"));
        let whole = Address { repo: "me/set", config, split, revision };
        assert_eq!(Address::parse("hf:me/set/fa_ir:test.clean@refs/pr/1"), Some(whole));
        for text in ["hf:", "hf:set", "hf:me/", "hf:me/set:", "hf:me/set@v1:test"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
