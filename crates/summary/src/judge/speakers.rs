//! Speakers' labels leave the texts, and become the speakers of their words.

use asrmark_text::compare::Piece;
use asrmark_text::rules::Speakers;
use asrmark_types::Transcript;

use crate::{Transcripts, WordsByItem};

pub(super) fn assign(transcripts: &mut Transcripts) {
    assign_labels(transcripts);
    super::spoken_names::restore(transcripts);
}

fn assign_labels(transcripts: &mut Transcripts) {
    let references = transcripts.items.iter().map(|item| &*item.text);
    let pairs = transcripts.systems.iter().map(|system| {
        let pairs = references.clone().zip(&system.texts);
        pairs.filter_map(|(reference, text)| Some((reference, text.as_deref()?)))
    });
    let (in_references, in_systems) =
        Speakers::of_sides(references.clone(), &Vec::from_iter(pairs));
    for (at, item) in transcripts.items.iter_mut().enumerate() {
        let length = item.text.len();
        assign_one(&in_references, &mut item.text, &mut transcripts.reference_words, at);
        if item.text.len() != length {
            // Their places in the text no longer hold.
            item.entities = Box::default();
        }
        for piece in item.pieces.iter_mut().flatten() {
            if let Piece::Text(text) = piece {
                *text = in_references.remove(text).into_owned();
            }
        }
    }
    for (system, speakers) in transcripts.systems.iter_mut().zip(in_systems) {
        for (at, text) in system.texts.iter_mut().enumerate() {
            text.iter_mut().for_each(|text| assign_one(&speakers, text, &mut system.words, at));
        }
    }
}

fn assign_one(speakers: &Speakers, text: &mut String, words: &mut WordsByItem, at: usize) {
    if !speakers.is_empty() {
        let mut transcript =
            Transcript { text: std::mem::take(text), words: words.of(at).to_vec() };
        speakers.assign(&mut transcript);
        *text = words.keep(at, transcript);
    }
}

#[cfg(test)]
mod tests {
    use asrmark_text::rules::{RuleSet, Rules};

    use crate::{Item, Options, System, Transcripts, from_transcripts};

    #[test]
    fn labels_are_speakers_and_no_words_unless_the_rules_are_none() {
        let item =
            |(id, text): (&str, &str)| Item { id: id.into(), text: text.into(), ..Item::default() };
        let items = [("1", "Agent: hello Customer: hi"), ("2", "Anna: yes")].map(item).into();
        let texts = ["hello hi", "Speaker 1: yes"].map(|text| Some(text.into())).into();
        let systems = vec![System { name: "a".into(), texts, ..System::default() }];
        let transcripts = Transcripts { items, systems, ..Transcripts::default() };
        for (set, counts, speakers) in [
            (RuleSet::Standard, (0, 3), &["Agent", "Customer"][..]),
            (RuleSet::Lenient, (0, 3), &["Agent", "Customer"]),
            (RuleSet::None, (4, 6), &[]),
        ] {
            let report =
                from_transcripts(transcripts.clone(), &Rules::new(set, None), &Options::default())
                    .unwrap();
            let scores = report.details.scores[0].iter().filter_map(|score| score.words);
            let words: asrmark_text::compare::Counts = scores.sum();
            assert_eq!((words.errors(), words.reference), counts);
            let turns = report.details.transcripts.reference_words.of(0).iter();
            assert_eq!(Vec::from_iter(turns.filter_map(|turn| turn.speaker.as_deref())), speakers);
        }
    }
}
