//! Ranking transcripts that have speakers or times, joined by their recordings' ids.

use asrmark_summary::{self as summary, Item, Report, System, Transcripts, WordsByItem};
use asrmark_types::{Term, Transcript, Word};
use foldhash::HashMap;

use crate::jobs::exclude::Exclusion;
use crate::jobs::regions::read_regions;
use crate::text_settings::TextSettings;
use crate::{Error, Observer, Result};

/// Each recording's id, and its segments or words.
pub type Recordings = Vec<(String, Vec<Word>)>;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct SegmentSettings {
    #[command(flatten)]
    pub exclusion: Exclusion,

    #[command(flatten)]
    pub text: TextSettings,

    #[command(flatten)]
    pub options: summary::Options,
}

/// `groups` has each recording's group, by its id.
pub fn rank_segments(
    references: Recordings,
    systems: Vec<(String, Recordings)>,
    groups: Option<Vec<(String, String)>>,
    terms: Vec<Term>,
    settings: &SegmentSettings,
    observer: &dyn Observer,
) -> Result<Report> {
    super::check_count(references.len(), "references", references.len())?;
    let ids = references.iter().map(|(id, _)| id.as_str());
    let left_out = settings.exclusion.among(ids, None, observer)?;
    let groups = groups.map(HashMap::from_iter);
    let mut all = Transcripts { name: "transcripts".into(), terms, ..Transcripts::default() };
    for (id, words) in references {
        if left_out.contains(&id) {
            all.excluded.push(id);
            continue;
        }
        let no_group = || Error::input(format!("the recording {id:?} has no group; give each one"));
        let group = groups.as_ref().map(|all| all.get(&id).cloned().ok_or_else(no_group));
        let group = group.transpose()?;
        let text = all.reference_words.keep(all.items.len(), Transcript::of_segments(words));
        all.items.push(Item { id, text, group, ..Item::default() });
    }
    let places = HashMap::from_iter(all.items.iter().zip(0..).map(|(item, at)| (&*item.id, at)));
    for (name, recordings) in systems {
        let (mut texts, mut words) = (vec![None; all.items.len()], WordsByItem::default());
        let mut extra = Vec::new();
        for (id, heard) in recordings.into_iter().filter(|(id, _)| !left_out.contains(id)) {
            match places.get(&*id) {
                Some(&at) => texts[at] = Some(words.keep(at, Transcript::of_segments(heard))),
                None => extra.push(id),
            }
        }
        if !extra.is_empty() && texts.iter().all(Option::is_none) {
            return Err(Error::input(format!("the references and {name} have no id in common")));
        }
        all.systems.push(System { name, texts, words, extra });
    }
    let rules = settings.text.rules(all.items.iter().map(|item| item.text.as_str()), observer)?;
    let ids = all.items.iter().map(|item| item.id.as_str());
    let choice = read_regions(&settings.options.choice, ids, observer)?;
    let options = summary::Options { choice, ..settings.options.clone() };
    summary::from_transcripts(all, &rules, &options).map_err(Error::usage)
}
