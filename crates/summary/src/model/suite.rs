//! A run of several corpora: each by itself, their plain mean, and all pooled.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Metric, Pair};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Suite {
    /// In the order of the tag `corpus` in `by_tag`; those with no reference come last.
    pub corpora: Vec<SuiteCorpus>,
    /// Of the corpora that have a rate, each counting alike, as on leaderboards.
    pub mean: Standing,
    /// Each word counts alike. This is what ranks.
    pub pooled: Standing,
    /// The mean and the pooled rate both name a winner, and not the same.
    pub winners_differ: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SuiteCorpus {
    pub name: String,
    /// Those that have a reference.
    pub recordings: usize,
    pub untranscribed: usize,
    pub groups: usize,
    /// What its rates are: CER where its script does not mark words with spaces.
    pub ranked_by: Metric,
    /// It has a rate, and so counts towards the mean.
    pub in_mean: bool,
    #[serde(flatten)]
    pub standing: Standing,
}

/// How the engines stand by one figure.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    /// In the order of the summary's engines.
    pub engines: Vec<SuiteRate>,
    pub winner: Option<String>,
    /// Whether paired tests tell the winner from every other contender. `null` where there are too
    /// few groups, or no other contender.
    pub significant: Option<bool>,
    /// Every pair of the engines that may win here, the one with fewer errors first.
    pub pairs: Vec<Pair>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SuiteRate {
    pub name: String,
    pub rate: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    /// The recordings with a reference and no result, whose words count as deleted.
    pub missing: usize,
}

impl Suite {
    pub(crate) fn withhold_winners(&mut self) {
        let corpora = self.corpora.iter_mut().map(|corpus| &mut corpus.standing);
        for standing in corpora.chain([&mut self.mean, &mut self.pooled]) {
            (standing.winner, standing.significant) = (None, None);
        }
        self.winners_differ = false;
    }
}
