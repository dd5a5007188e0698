//! Recordings that the user leaves out.

use std::path::PathBuf;

use asrmark_summary::Measured;
use asrmark_types::message::{count, short_list};
use asrmark_types::private::short_names;
use foldhash::{HashMap, HashSet};

use crate::{Error, Observer, Result};

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Exclusion {
    /// Ids of recordings to leave out, one a line; the report says how many
    #[arg(long, value_name = "FILE")]
    pub exclude: Option<PathBuf>,
}

impl Exclusion {
    /// Those of `ids` that the file names. An id that it names in vain is pointed out.
    pub fn among<'a>(
        &self,
        ids: impl Iterator<Item = &'a str>,
        encoding: Option<&str>,
        observer: &dyn Observer,
    ) -> Result<HashSet<String>> {
        let Some(path) = &self.exclude else { return Ok(HashSet::default()) };
        let ids = Vec::from_iter(ids.collect::<HashSet<_>>());
        // A report shortens ids that are absolute paths, and either form names the recording.
        let short = short_names(&ids).unwrap_or_default();
        let shown = || short.iter().map(String::as_str);
        let by_name: HashMap<_, _> =
            ids.iter().copied().zip(&ids).chain(shown().zip(&ids)).collect();
        let listed = asrmark_formats::read_ids(path, encoding, |id| by_name.contains_key(id))
            .map_err(Error::input)?;
        let (known, unknown): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|id| by_name.contains_key(id.as_str()));
        if !unknown.is_empty() {
            let message = format!(
                "{} names {} that no recording has: {}. Write ids as the report does, such as {}",
                path.display(),
                count(unknown.len(), "id"),
                short_list(&unknown),
                shown().min().or(ids.iter().copied().min()).unwrap_or_default()
            );
            // One list may serve several corpora, but one that fits nothing is a mistake.
            if known.is_empty() {
                return Err(Error::input(message));
            }
            observer.warn(&message);
        }
        let known = HashSet::from_iter(known.iter().map(|name| by_name[name.as_str()].to_string()));
        if known.len() == ids.len() {
            let path = path.display();
            return Err(Error::input(format!("{path} leaves out every recording; keep some")));
        }
        Ok(known)
    }

    pub(super) fn apply(&self, runs: &mut [Measured], observer: &dyn Observer) -> Result<()> {
        let ids = runs.iter().flat_map(|run| &run.recordings).map(|each| each.id.as_str());
        let named = self.among(ids, None, observer)?;
        runs.iter_mut().for_each(|run| run.exclude(|id| named.contains(id)));
        Ok(())
    }
}
