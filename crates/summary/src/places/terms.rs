//! The places of one recording's terms.

use asrmark_text::compare::{Edit, EditKind, diff};
use asrmark_text::rules::Rules;

use super::words::Words;
use super::{Kind, Place};
use crate::Item;
use crate::judge::terms::{TermTally, Vocabulary};

/// Terms are counted by how often each text has them, wherever that is. So the counts decide how
/// many places there are of each kind, and the alignment decides which those are.
pub fn find(
    vocabulary: &Vocabulary,
    rules: &Rules,
    (index, item): (usize, &Item),
    text: &str,
    shown: &[Edit],
) -> Vec<Place> {
    let edits = diff(rules, item.reference(), text);
    let (said, mut tally) = (Words::said(&edits), TermTally::default());
    let reference = match item.pieces {
        Some(_) => {
            let words = edits.iter().map(|edit| &*edit.reference).filter(|word| !word.is_empty());
            Vec::from_iter(words).join(" ")
        }
        None => rules.normalize(&item.text),
    };
    vocabulary.judge(index, &reference, &rules.normalize(text), || edits.clone(), &mut tally);
    let mut counted = tally.each().peekable();
    if counted.peek().is_none() {
        return Vec::new();
    }

    let set = vocabulary.set_of(index);
    let (said_at, wrote_at) = (set.places(&edits, |it| &it.reference), set.written_as(&edits));
    let heard_at = set.places(&edits, |it| &it.hypothesis);
    let said = said.onto(Words::said(shown));
    let heard = Words::heard(&edits).onto(Words::heard(shown));
    let mut places = Vec::new();
    for (number, counts, spellings) in counted {
        let term = vocabulary.term(number);
        let place =
            |kind, edits| Place { said: Some(term.written.clone()), ..Place::new(kind, edits) };
        let exact = rules.normalize(&term.written);
        let spoken = Vec::from_iter(term.spoken.iter().map(|form| rules.normalize(form)));

        let own = said_at.get(&number).into_iter().flatten();
        let mut own = Vec::from_iter(own.zip(wrote_at.get(&number).into_iter().flatten()));
        own.sort_by_key(|(_, wrote)| {
            (!wrote.contains(&exact), !spoken.iter().any(|form| wrote.contains(form)))
        });
        let kinds = [
            (Kind::TermExact, counts.exact),
            (Kind::TermSpoken, counts.spoken),
            (Kind::TermMissed, counts.missed),
        ];
        let kinds = kinds.into_iter().flat_map(|(kind, count)| (0..count).map(move |_| kind));
        places.extend(kinds.enumerate().map(|(nth, kind)| match own.get(nth) {
            Some(&(at, wrote)) => Place {
                wrote: spellings.contains_key(wrote).then(|| wrote.clone()),
                ..place(kind, said.range(at.clone()))
            },
            None => place(kind, 0..shown.len()),
        }));

        let mut own = heard_at.get(&number).cloned().unwrap_or_default();
        own.sort_by_key(|at| edits[at.clone()].iter().all(|edit| edit.kind == EditKind::Equal));
        let at = |nth| own.get(nth).cloned().map_or(0..shown.len(), |at| heard.range(at));
        places.extend((0..counts.false_alarms as usize).map(|nth| place(Kind::TermFalse, at(nth))));
    }
    places
}
