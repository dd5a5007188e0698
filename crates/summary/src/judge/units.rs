//! Whether words or characters rank.

use asrmark_text::compare::{Metrics, Scored};
use asrmark_text::languages::is_unspaced;

use crate::{Item, Metric};

/// Characters rank where most references are of an unspaced script. Where only some are, words
/// rank, and each character of those references counts as a word.
pub struct Units {
    pub ranked_by: Metric,
    /// How many references are unspaced.
    pub unspaced: usize,
    pub is_mostly_unspaced: bool,
    shown: Metrics,
}

impl Units {
    pub fn of<'a>(references: impl Iterator<Item = &'a str>, asked: Metrics) -> Self {
        let (mut unspaced, mut all) = (0, 0);
        for text in references.filter(|text| text.contains(char::is_alphabetic)) {
            unspaced += usize::from(is_unspaced(text));
            all += 1;
        }
        let is_mostly_unspaced = 2 * unspaced > all;
        Self {
            ranked_by: if is_mostly_unspaced || asked == Metrics::CER {
                Metric::Cer
            } else {
                Metric::Wer
            },
            unspaced,
            is_mostly_unspaced,
            shown: Metrics { cer: asked.cer || is_mostly_unspaced, ..asked },
        }
    }

    /// In a suite, words rank if they would in any one corpus, so that each keeps its own unit.
    pub fn of_items(items: &[Item], asked: Metrics) -> Self {
        let all = Self::of(items.iter().map(|item| item.text.as_str()), asked);
        if !all.is_mostly_unspaced {
            return all;
        }
        let has_letters = |text: &&str| text.contains(char::is_alphabetic);
        let of_corpus = |indices: Vec<usize>| {
            let texts = indices.iter().map(|&item| items[item].text.as_str());
            texts.clone().find(has_letters).map(|_| Self::of(texts, asked))
        };
        let mut corpora = super::tags::by_corpus(items).into_iter().filter_map(of_corpus);
        let spaced = corpora.find(|corpus| !corpus.is_mostly_unspaced);
        spaced.map(|spaced| Self { unspaced: all.unspaced, ..spaced }).unwrap_or(all)
    }

    /// Whether characters stand in for the words of some references.
    pub fn are_mixed(&self) -> bool {
        self.ranked_by == Metric::Wer && self.unspaced > 0
    }

    fn replaces_words(&self, reference: &str) -> bool {
        self.are_mixed() && is_unspaced(reference)
    }

    /// The unit of the counts that rank on this reference.
    pub(crate) fn unit_of(&self, reference: &str) -> Metric {
        if self.replaces_words(reference) { Metric::Cer } else { self.ranked_by }
    }

    /// What must be counted for this reference.
    pub fn to_count(&self, reference: &str) -> Metrics {
        Metrics { cer: self.shown.cer || self.replaces_words(reference), ..self.shown }
    }

    /// What is shown of those counts.
    pub fn shown(&self, reference: &str, counted: Scored) -> Scored {
        let words = if self.replaces_words(reference) { counted.chars } else { counted.words };
        Scored {
            words: words.filter(|_| self.shown.wer),
            chars: counted.chars.filter(|_| self.shown.cer),
        }
    }
}
