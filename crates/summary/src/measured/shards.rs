//! Which shares of a sharded run are here.

use std::collections::BTreeSet;

use asrmark_journal::Shard;

use super::Measured;
use crate::Shards;

impl Measured {
    /// The first folder's split, where every folder is a shard. A shard is missing if it has a
    /// recording that no folder tried, so another split may cover it.
    pub(super) fn split(&self) -> Option<Shards> {
        let here: Vec<Shard> = self.shards.iter().copied().collect::<Option<_>>()?;
        let count = here.first()?.count;
        let mut tried = vec![false; self.recordings.len()];
        for (recording, _) in self.engines.iter().flat_map(|log| log.attempts(false)) {
            tried[recording] = true;
        }
        let untried = self.recordings.iter().zip(tried).filter(|(_, tried)| !tried);
        let mut missing: BTreeSet<_> = untried.filter_map(|(each, _)| each.shard).collect();
        missing.retain(|&index| !here.contains(&Shard { index, count }));
        Some(Shards { count, missing: missing.into_iter().collect() })
    }

    /// A lone shard is judged on its share, though its journal lists every recording.
    pub(super) fn narrow_to_share(&mut self) {
        let lone = self.shards[0].filter(|first| self.shards.iter().all(|s| *s == Some(*first)));
        let Some(Shard { index, .. }) = lone else { return };
        self.narrow(|each| each.shard == Some(index));
    }
}
