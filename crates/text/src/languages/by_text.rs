//! The rules for each text of a set, which may mix languages.

use asrmark_types::Language;

use crate::rules::Rules;

/// One rule set, in each text's language.
#[derive(Clone, Debug)]
pub struct RulesByText {
    /// One for each language, that of most texts first.
    distinct: Vec<Rules>,
    /// Empty where all texts share one language.
    of_text: Vec<u16>,
}

impl RulesByText {
    /// Where `rules` have a language, it is that of every text. Otherwise each takes its own.
    pub fn new(rules: &Rules, languages: impl Iterator<Item = Option<Language>>) -> Self {
        let (mut counts, mut of_text) = (Vec::<(Option<Language>, usize)>::new(), Vec::new());
        for language in languages.take_while(|_| rules.language().is_none()) {
            let number = counts.iter().position(|(seen, _)| *seen == language);
            let number = number.unwrap_or_else(|| {
                counts.push((language, 0));
                counts.len() - 1
            });
            counts[number].1 += 1;
            of_text.push(number as u16);
        }
        let Some(main) = (0..counts.len()).rev().max_by_key(|&number| counts[number].1) else {
            return rules.clone().into();
        };
        counts.swap(0, main);
        of_text.retain(|_| counts.len() > 1);
        for number in of_text.iter_mut().filter(|number| [0, main].contains(&usize::from(**number)))
        {
            *number = main as u16 - *number;
        }
        let distinct = counts.iter().map(|&(language, _)| rules.with_language(language)).collect();
        Self { distinct, of_text }
    }

    pub fn of(&self, text: usize) -> &Rules {
        &self.distinct[self.number_of(text)]
    }

    /// The place of a text's rules among [`Self::distinct`].
    pub fn number_of(&self, text: usize) -> usize {
        self.of_text.get(text).map_or(0, |&number| number.into())
    }

    pub fn distinct(&self) -> &[Rules] {
        &self.distinct
    }

    /// The rules of most texts.
    pub fn main(&self) -> &Rules {
        &self.distinct[0]
    }

    pub fn map(&self, change: impl Fn(&Rules) -> Rules) -> Self {
        Self { distinct: self.distinct.iter().map(change).collect(), of_text: self.of_text.clone() }
    }

    /// The languages in alphabetical order, as `en,ru`.
    pub fn languages(&self) -> Option<String> {
        let mut codes: Vec<_> = self.distinct.iter().filter_map(Rules::language).collect();
        codes.sort_unstable();
        codes.dedup();
        (!codes.is_empty()).then(|| codes.join(","))
    }

    /// As [`Rules::label`], with every language: `lenient/en,ru@3`.
    pub fn label(&self) -> String {
        let label = self.main().label();
        match (self.languages(), label.split_once('@')) {
            (Some(languages), Some((_, version))) if self.main().rule_set().uses_language() => {
                format!("{}/{languages}@{version}", self.main().rule_set())
            }
            _ => label,
        }
    }
}

impl From<Rules> for RulesByText {
    fn from(rules: Rules) -> Self {
        Self { distinct: vec![rules], of_text: Vec::new() }
    }
}
