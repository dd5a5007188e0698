//! Counting errors against a text other than the corpus's reference: another engine's, a draft, or
//! what a person has just checked.

use asrmark_text::compare::{Comparer, Metrics, Prepared, Reference, Scored};
use asrmark_text::languages::RulesByText;
use asrmark_text::rules::Rules;

use super::units::Units;
use super::{languages, speakers};
use crate::{Metric, Options, Transcripts};

/// The rules and the unit of each recording, transcribed or not.
pub struct Counter {
    pub rules: RulesByText,
    pub units: Units,
}

impl Counter {
    /// Where there is no reference, the answer of middle length tells the language and the script.
    /// Also takes speakers' labels out of the texts, and tags the languages.
    pub fn settle(transcripts: &mut Transcripts, rules: &Rules, options: &Options) -> Self {
        if rules.drops_markers() {
            speakers::assign(transcripts);
        }
        let Transcripts { items, systems, .. } = &mut *transcripts;
        for (at, item) in items.iter_mut().enumerate().filter(|(_, item)| item.untranscribed) {
            let mut answers = Vec::from_iter(systems.iter().flat_map(|system| &system.texts[at]));
            answers.sort_by_key(|text| text.len());
            item.text = answers.get(answers.len() / 2).map_or_else(String::new, |&it| it.clone());
        }
        let rules = languages::settle(transcripts, rules, &options.group_by).0.ranking;
        let units = Units::of_items(&transcripts.items, options.choice.to_count());
        for item in transcripts.items.iter_mut().filter(|item| item.untranscribed) {
            item.text = String::new();
        }
        Self { rules, units }
    }

    pub fn comparer(&self) -> Comparer {
        Comparer::new(self.rules.main())
    }

    /// The counts of each raw text of `heard` against the raw text `said`.
    pub fn count(
        &self,
        comparer: &mut Comparer,
        recording: usize,
        said: &str,
        heard: impl Iterator<Item = impl AsRef<str>>,
    ) -> Vec<Scored> {
        let rules = self.rules.of(recording);
        let reference = Prepared::new(rules, Reference::Plain(said));
        let metrics = self.units.to_count(said);
        let heard =
            heard.map(|text| rules.normalize_beside([said, reference.text()], text.as_ref()));
        heard
            .map(|text| comparer.count(&reference, &text, metrics))
            .map(|counted| self.units.shown(said, counted))
            .collect()
    }

    /// The errors that rank between two normalised texts, and the length of the first.
    pub fn distance(&self, comparer: &mut Comparer, one: &str, other: &str) -> (u64, u64) {
        self.distance_in(self.units.ranked_by, comparer, one, other)
    }

    /// The same in words or in characters.
    pub fn distance_in(
        &self,
        metric: Metric,
        comparer: &mut Comparer,
        one: &str,
        other: &str,
    ) -> (u64, u64) {
        let ranking = self.units.unit_of(if one.is_empty() { other } else { one });
        let unit = if metric == self.units.ranked_by { ranking } else { metric };
        let counted = comparer.count(
            &Prepared::plain(one.into()),
            other,
            unit.pick(Metrics::WER, Metrics::CER),
        );
        let counts = unit.pick(counted.words, counted.chars).unwrap_or_default();
        (counts.errors(), counts.reference)
    }
}
