//! Where in a diff the counted terms, numbers, loops and dropped passages stand.
//!
//! Scoring keeps only counts. The page asks for the places, which the same judges find again.

mod paragraphs;
mod terms;
mod words;

use std::ops::Range;

use asrmark_text::compare::{BothRules, Edit, EditKind, Prepared};
use asrmark_text::flags::loop_in;
use asrmark_text::languages::RulesByText;
use asrmark_text::metrics::{Aligned, numbers};
use asrmark_text::rules::RuleSet;
use serde::Serialize;

pub use self::paragraphs::{Cuts, Paragraph, Paragraphs};
use self::words::Words;
use crate::judge::dropped;
use crate::judge::terms::Vocabulary;
use crate::{Details, Metric};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    TermExact,
    TermSpoken,
    TermMissed,
    TermFalse,
    NumberRight,
    NumberWrong,
    NumberMissing,
    NumberInvented,
    Loop,
    Dropped,
    /// An entity that the reference tags, with an error in it.
    Entity,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub kind: Kind,
    pub edits: Range<usize>,
    /// A term as it is listed, an entity's class, or a number that was not heard right.
    pub said: Option<String>,
    /// What the report's tables say was written in its place.
    pub wrote: Option<String>,
}

impl Place {
    fn new(kind: Kind, edits: Range<usize>) -> Self {
        Self { kind, edits, said: None, wrote: None }
    }
}

pub struct Finder<'a> {
    details: &'a Details,
    spelling: &'a RulesByText,
    lenient: RulesByText,
    vocabulary: Option<Vocabulary<'a>>,
}

impl<'a> Finder<'a> {
    /// `rules` are made from those of the details.
    pub fn new(details: &'a Details, rules: &'a BothRules) -> Self {
        Self {
            details,
            spelling: &rules.spelling,
            lenient: rules.ranking.map(|rules| rules.with_rule_set(RuleSet::Lenient)),
            vocabulary: Vocabulary::of(&details.transcripts, &rules.spelling),
        }
    }

    /// The diff and the places in it. Where nothing is transcribed there is no diff, but a loop
    /// needs words to stand in, so the engine's are given as if they were right.
    pub fn find(&self, engine: usize, recording: usize) -> (Vec<Edit>, Vec<Place>) {
        let Details { transcripts, scores, rules, .. } = self.details;
        let (item, score) = (&transcripts.items[recording], &scores[engine][recording]);
        let text = transcripts.systems[engine].texts[recording].as_deref().unwrap_or_default();
        let (mut edits, mut places) = (self.details.diff(engine, recording), Vec::new());
        if score.looped {
            let heard = rules.of(recording).normalize(text);
            if item.untranscribed {
                edits.extend(heard.split(' ').map(|word| Edit {
                    kind: EditKind::Equal,
                    reference: word.into(),
                    hypothesis: word.into(),
                }));
            }
            let shown = Words::of_text(&heard).onto(Words::heard(&edits));
            places.push(Place::new(Kind::Loop, shown.range(loop_in(&heard))));
        }
        if score.dropped.words > 0 {
            places.extend(
                dropped::places(&edits).into_iter().map(|it| Place::new(Kind::Dropped, it)),
            );
        }
        if let Some(vocabulary) = self.vocabulary.as_ref().filter(|_| !item.untranscribed) {
            let rules = self.spelling.of(recording);
            places.extend(terms::find(vocabulary, rules, (recording, item), text, &edits));
        }
        if !item.entities.is_empty() {
            places.extend(self.entities(recording, &edits));
        }
        let numbers = self.details.further(Metric::Numbers, engine, recording);
        if numbers.is_some_and(|counts| counts.reference + counts.insertions > 0) {
            places.extend(self.numbers(recording, text, &edits));
        }
        places.sort_by_key(|place| place.edits.start);
        (edits, places)
    }

    fn entities(&self, recording: usize, edits: &[Edit]) -> Vec<Place> {
        let item = &self.details.transcripts.items[recording];
        let normalized = self.details.rules.of(recording).normalize_with_spans(&item.text);
        let said = Words::of_normalized(&normalized, &item.text).onto(Words::said(edits));
        let place = |entity: &asrmark_types::Entity| {
            let own = said.start(entity.bytes.start)..said.range(entity.bytes.clone()).end;
            let is_wrong = edits.get(own.clone())?.iter().any(|edit| edit.kind != EditKind::Equal);
            is_wrong.then(|| Place {
                said: Some(entity.class.clone()),
                ..Place::new(Kind::Entity, own)
            })
        };
        item.entities.iter().filter_map(place).collect()
    }

    fn numbers(&self, recording: usize, text: &str, edits: &[Edit]) -> Vec<Place> {
        let (item, rules) =
            (&self.details.transcripts.items[recording], self.lenient.of(recording));
        let (reference, heard) = Prepared::with_hypothesis(rules, item.reference(), text);
        let pair = Aligned::of_normalized(rules, [&item.text, text], &reference, heard);
        let ([said, heard], misses) = (numbers::texts(&pair), numbers::judge(&pair).misses);
        let said = Words::of_text(said).onto(Words::said(edits));
        let heard = Words::of_text(heard).onto(Words::heard(edits));

        let missed = misses.iter().filter(|miss| miss.kind != EditKind::Insert);
        let missed = Vec::from_iter(missed.map(|miss| miss.bytes.start));
        let right = numbers::said(&pair).filter(|it| missed.binary_search(&it.start).is_err());
        let right = right.map(|bytes| Place::new(Kind::NumberRight, said.range(bytes)));
        let wrong = misses.into_iter().map(|miss| {
            let (kind, edits) = match miss.kind {
                EditKind::Insert => (Kind::NumberInvented, heard.range(miss.bytes)),
                EditKind::Delete => (Kind::NumberMissing, said.range(miss.bytes)),
                _ => (Kind::NumberWrong, said.range(miss.bytes)),
            };
            Place { kind, edits, said: Some(miss.said), wrote: Some(miss.written) }
        });
        right.chain(wrong).collect()
    }
}
