//! A ranking of several systems.

use asrmark_summary::{self as summary, Item, Report, System, Transcripts};
use asrmark_text::languages::LANGUAGE_TAG;
use asrmark_text::rules::Rules;
use asrmark_types::{Language, Term};
use foldhash::HashSet;

use super::{check_count, check_sizes};
use crate::{Error, Result};

pub struct References<'a> {
    pub texts: &'a [&'a str],
    /// Without them, a text's id is its position.
    pub ids: Option<&'a [String]>,
    /// Empty, or one for each text.
    pub languages: &'a [Option<Language>],
    /// The speaker or other group of each text.
    pub groups: Option<&'a [String]>,
    /// The ids that the user left out, which are not among these.
    pub excluded: &'a [String],
}

/// One system's text for each reference; `None` where it has no result.
pub type Hypotheses<'a> = [Option<&'a str>];

/// Ranks named systems, with every pair tested.
pub fn rank(
    references: &References,
    systems: &[(&str, &Hypotheses)],
    terms: Vec<Term>,
    rules: &Rules,
    options: &summary::Options,
) -> Result<Report> {
    references.check()?;
    if systems.is_empty() {
        return Err(Error::usage("there are no systems to rank"));
    }
    let mut names = HashSet::default();
    if let Some((name, _)) = systems.iter().find(|(name, _)| name.is_empty() || !names.insert(name))
    {
        return Err(Error::usage(format!(
            "a system is named {name:?}; give each a name of its own"
        )));
    }
    let system = |&(name, texts): &(&str, &Hypotheses)| {
        references.check_system(&format!("hypotheses of {name:?}"), texts)?;
        let texts = texts.iter().map(|text| text.map(str::to_owned)).collect();
        Ok(System { name: name.to_owned(), texts, ..System::default() })
    };
    let systems = systems.iter().map(system).collect::<Result<_>>()?;
    let item = |(at, &text): (usize, &&str)| Item {
        id: references.ids.map_or_else(|| at.to_string(), |ids| ids[at].clone()),
        text: text.to_owned(),
        tags: (references.languages.get(at).into_iter().flatten())
            .map(|language| (LANGUAGE_TAG.into(), language.to_string().into()))
            .collect(),
        group: references.groups.map(|groups| groups[at].clone()),
        ..Item::default()
    };
    let items = references.texts.iter().enumerate().map(item).collect();
    let transcripts = Transcripts {
        name: "transcripts".into(),
        items,
        systems,
        terms,
        excluded: references.excluded.into(),
        ..Transcripts::default()
    };
    summary::from_transcripts(transcripts, rules, options).map_err(Error::usage)
}

impl References<'_> {
    fn check(&self) -> Result<()> {
        let count = self.texts.len();
        check_sizes("references", self.texts.iter().copied().enumerate())?;
        self.ids.map_or(Ok(()), |ids| check_count(count, "ids", ids.len()))?;
        self.groups.map_or(Ok(()), |groups| check_count(count, "groups", groups.len()))
    }

    fn check_system(&self, what: &str, texts: &Hypotheses) -> Result<()> {
        check_count(self.texts.len(), what, texts.len())?;
        check_sizes(what, texts.iter().map(|text| text.unwrap_or_default()).enumerate())
    }
}
