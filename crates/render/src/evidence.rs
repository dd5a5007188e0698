//! Where on the page a count's recordings are. `assets/address.js` reads these addresses.

use asrmark_summary::Summary;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::document::Entry;

/// What stands as it is in an address, and in a folder's name there.
pub const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// The part of the page's address after `#`.
#[derive(Clone)]
pub struct Evidence(String);

impl Evidence {
    /// An engine's places of one kind, which is a key of `FINDINGS` in `assets/findings.js`.
    pub fn find(kind: &str, engine: &str) -> Self {
        Self::all("find", kind).with("engine", engine)
    }

    /// The recordings, or the places of all engines, that one setting selects.
    pub fn all(name: &str, value: &str) -> Self {
        Self(String::new()).with(name, value)
    }

    /// The recordings of a tag's row, which has none that are not transcribed.
    pub fn tag(summary: &Summary, tag: &str, value: &Value) -> Self {
        let all = Self::all(&format!("tag.{tag}"), &tag_key(value));
        if summary.corpus.untranscribed > 0 { all.with("show", "transcribed") } else { all }
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        let [name, value] = [name, value].map(|text| utf8_percent_encode(text, ESCAPED));
        self.0 += &format!("{}{name}={value}", if self.0.is_empty() { "" } else { "&" });
        self
    }

    /// A count that leads here, unless there is nothing to see.
    pub fn count(self, count: u64) -> Entry {
        Entry { evidence: (count > 0).then_some(self), ..Entry::new(count.to_string(), "") }
    }

    pub fn address(&self) -> &str {
        &self.0
    }
}

/// A tag's value in an address. It is empty where a recording has none.
pub fn tag_key(value: &Value) -> String {
    if value.is_null() { String::new() } else { crate::figures::value(value) }
}
