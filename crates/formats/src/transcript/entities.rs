//! The classes of words that an nlp file tags, as `['12:YEAR']` or as a bare `['12']`.

use std::path::Path;

use asrmark_types::Entity;
use foldhash::HashMap;
use serde::Deserialize;

use crate::{Error, Result, read_text};

/// A `wer_tag.json`: the class of each bare id.
#[derive(Default, Deserialize)]
pub(super) struct Classes(HashMap<String, Class>);

#[derive(Deserialize)]
struct Class {
    entity_type: String,
}

impl Classes {
    /// From `NAME.wer_tag.json` beside the nlp file, or in the folder where Rev keeps it.
    pub(super) fn of(nlp: &Path, encoding: Option<&str>) -> Result<Self> {
        let folders = nlp.parent().into_iter().flat_map(|it| [it.into(), it.join("../wer_tags")]);
        let mut found = folders.filter_map(|it| super::nlp::companion(nlp, &it, "wer_tag.json"));
        let Some(path) = found.next() else { return Ok(Self::default()) };
        serde_json::from_str(&read_text(&path, encoding)?).map_err(|error| {
            let message = format!("this is not Rev's wer_tag.json: {error}; mend it, or remove it");
            Error::at_line(&path, error.line().max(1) as u32, message)
        })
    }
}

/// Entities, gathered token by token.
#[derive(Default)]
pub(super) struct Entities<'a> {
    pub found: Vec<Entity>,
    places: HashMap<&'a str, usize>,
    /// Where the token before and the latest one start.
    starts: [usize; 2],
}

impl<'a> Entities<'a> {
    /// Adds the token at `bytes` to each entity in its list of `tags`.
    pub(super) fn add(&mut self, tags: &'a str, bytes: std::ops::Range<usize>, classes: &Classes) {
        if bytes.start != self.starts[1] {
            self.starts = [self.starts[1], bytes.start];
        }
        let tags = tags.split(',').map(|tag| tag.trim_matches(['[', ']', '\'', '"', ' ']));
        for tag in tags.filter(|tag| !tag.is_empty()) {
            let (id, class) = match tag.split_once(':') {
                Some((id, class)) => (id, Some(class)),
                None => (tag, classes.0.get(tag).map(|it| it.entity_type.as_str())),
            };
            // Rev's two columns of tags give some ids to unrelated entities, far apart.
            let goes_on = |place: &&usize| self.found[**place].bytes.end > self.starts[0];
            if let Some(&place) = self.places.get(id).filter(goes_on) {
                self.found[place].bytes.end = bytes.end;
            } else if let Some(class) = class {
                self.places.insert(id, self.found.len());
                self.found.push(Entity { class: class.to_owned(), bytes: bytes.clone() });
            }
        }
    }
}
