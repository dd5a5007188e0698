//! A recording's tags.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use foldhash::HashSet;
use serde_json::Value;

type Map = BTreeMap<String, Value>;

/// A map whose clones share it until one is changed. A map of one tag takes more room than a short
/// recording's texts, and many recordings have the same tags.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Tags(Option<Arc<Map>>);

/// Makes equal tags share one map.
#[derive(Default)]
pub struct TagPool(HashSet<Tags>);

impl TagPool {
    pub fn share(&mut self, tags: Tags) -> Tags {
        match self.0.get(&tags) {
            Some(equal) => equal.clone(),
            None => {
                self.0.insert(tags.clone());
                tags
            }
        }
    }
}

impl Deref for Tags {
    type Target = Map;

    fn deref(&self) -> &Map {
        static NONE: Map = Map::new();
        self.0.as_deref().unwrap_or(&NONE)
    }
}

impl DerefMut for Tags {
    fn deref_mut(&mut self) -> &mut Map {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

impl From<Map> for Tags {
    fn from(map: Map) -> Self {
        Self((!map.is_empty()).then(|| map.into()))
    }
}

impl FromIterator<(String, Value)> for Tags {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(tags: I) -> Self {
        Map::from_iter(tags).into()
    }
}

impl<'a> IntoIterator for &'a Tags {
    type Item = (&'a String, &'a Value);
    type IntoIter = std::collections::btree_map::Iter<'a, String, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
