//! What only English does with its number words.

use super::{Meaning, Number, Reader};

impl Reader<'_> {
    /// "Some one" and "first hand" stay words, so that they still match their joined spellings.
    pub(super) fn is_in_compound(&self, at: usize) -> bool {
        let text = |at: usize| self.words.get(at).map(|word| word.text);
        match (at.checked_sub(1).and_then(text), self.words[at].text, text(at + 1)) {
            (Some("some" | "any" | "every" | "no"), "one", _) => self
                .meaning(at + 1)
                .is_none_or(|next| matches!(next, Meaning::And | Meaning::Article)),
            (_, "first" | "second", Some("hand")) | (_, "one", Some("self")) => true,
            _ => false,
        }
    }

    /// A year from 1701 to 2029 read as a pair, with no other count beside it.
    pub(super) fn year(&self, at: usize) -> Option<Number> {
        let century = self.value(at, 17..21)?.cardinal()?;
        let rest = match self.meaning(at + 1)? {
            Meaning::Oh => self.value(at + 2, 1..10),
            _ => self.below_hundred(at + 1).filter(|rest| rest.digits >= 10),
        };
        let year = Number { digits: century.digits * 100, ..century }.plus(rest?.cardinal()?);
        let follows_count = at > 0 && self.counts(at - 1);
        (year.digits < 2030 && !follows_count && !self.counts(year.end)).then_some(year)
    }

    fn counts(&self, at: usize) -> bool {
        use Meaning::{Currency, Hundred, Percent, Scale, Value};
        self.entry(at).is_some_and(|entry| {
            !entry.is_ordinal
                && matches!(entry.meaning, Value(_) | Hundred | Scale(_) | Percent | Currency(_))
        })
    }
}
