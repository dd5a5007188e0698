//! Seeded random texts against the oracle. Their letters are few, so that near misses abound.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::oracle::Oracle;
use crate::compare::flexible::{self, Forgiven};
use crate::compare::{
    BothRules, Comparer, Counts, EditKind, Metrics, Piece, Prepared, Reference, Scorer, diff,
    score_pairs,
};
use crate::languages::RulesByText;
use crate::rules::{HALF_SPACE, RuleSet, Rules};

const PARTS: [&str; 8] = ["b", "c", "bc", "cb", "d", "bb", "dcb", "f"];

fn part(random: &mut ChaCha8Rng) -> String {
    let rare =
        if random.random_bool(0.2) { random.random_range('h'..'z').into() } else { String::new() };
    rare + PARTS.choose(random).unwrap()
}

/// Up to `most` words, of which about `flexible` have half-spaces.
fn text(random: &mut ChaCha8Rng, most: usize, flexible: f64) -> String {
    let count = random.random_range(0..=most);
    let word = |_| {
        let parts = if random.random_bool(flexible) { random.random_range(2..=4) } else { 1 };
        (0..parts).map(|_| part(random)).collect::<Vec<_>>().join("\u{200C}")
    };
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

/// Some reading of the reference, with other spacing here and there, and errors at this rate.
fn misheard(random: &mut ChaCha8Rng, reference: &[Piece], rate: f64) -> String {
    let readings: Vec<&str> =
        reference.iter().map(|p| p.readings().choose(random).unwrap().as_str()).collect();
    let mut heard = String::new();
    let mut run = 0;
    for part in readings.join(" ").split_inclusive([' ', HALF_SPACE]) {
        let letters = part.trim_end_matches([' ', HALF_SPACE]);
        heard += &if random.random_bool(rate) { text(random, 2, 0.0) } else { letters.to_owned() };
        let respaced = part.ends_with(HALF_SPACE) || random.random_bool(0.1);
        let gap =
            if respaced && run < 5 { *["", " ", "\u{200C}"].choose(random).unwrap() } else { " " };
        run = if gap == " " { 0 } else { run + 1 };
        heard += gap;
    }
    heard
}

fn pieces(random: &mut ChaCha8Rng, count: usize) -> Vec<Piece> {
    let piece = |index| match index % 2 {
        0 => Piece::Text(text(random, 7, 0.25)),
        _ => Piece::Either(vec![text(random, 2, 0.2), text(random, 3, 0.2), "g".into()]),
    };
    (0..count).map(piece).collect()
}

fn check(set: RuleSet, pieces: &[Piece], hypothesis: &str) {
    let (rules, reference) = (Rules::new(set, "fa".parse().ok()), Reference::Pieces(pieces));
    let hypothesis = &rules.normalize(hypothesis);
    let scored = score_pairs(&rules, &[reference], &[hypothesis], Metrics::BOTH)[0];
    let expected = Oracle::new(hypothesis, rules.joins_compounds()).errors(pieces);
    assert_eq!(scored.words.unwrap().errors(), expected, "{set}: {pieces:?} | {hypothesis:?}");

    let letters = |text: &str| text.replace([' ', HALF_SPACE], "");
    let (mut counts, mut said, mut heard) = (Counts::default(), Vec::new(), String::new());
    for edit in diff(&rules, reference, hypothesis) {
        counts.record(edit.kind);
        assert_eq!(edit.reference.is_empty(), edit.kind == EditKind::Insert);
        assert!(edit.kind != EditKind::Substitute || edit.reference != edit.hypothesis);
        heard += &letters(&edit.hypothesis);
        said.extend((edit.kind != EditKind::Insert).then_some(edit.reference));
    }
    assert_eq!((Some(counts), &heard), (scored.words, &letters(hypothesis)));
    assert!(is_reading(pieces, &said));

    if pieces.len() < 10 {
        let spaced = |text: &str| text.chars().flat_map(|letter| [letter, ' ']).collect::<String>();
        let said = letters(&said.concat());
        let expected = Oracle::new(&spaced(&heard), false).errors(&[Piece::Text(spaced(&said))]);
        let chars = scored.chars.unwrap();
        assert_eq!((chars.errors(), chars.reference), (expected, said.len() as u64));
    }
}

fn is_reading(pieces: &[Piece], words: &[String]) -> bool {
    let mut ends = std::collections::BTreeSet::from([0]);
    for piece in pieces {
        let after = |start: usize, reading: &String| {
            let end = start + reading.split_whitespace().count();
            (words.get(start..end)?.join(" ") == *reading).then_some(end)
        };
        ends = ends
            .iter()
            .flat_map(|&start| piece.readings().iter().filter_map(move |r| after(start, r)))
            .collect();
    }
    ends.contains(&words.len())
}

#[test]
fn utterances_have_the_fewest_errors_of_any_reading() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for case in 0..6000 {
        let pieces = pieces(&mut random, [1, 1, 4][case % 3]);
        let hypothesis = misheard(&mut random, &pieces, [0.0, 0.1, 0.3, 0.6, 1.0][case % 5]);
        check([RuleSet::Standard, RuleSet::Lenient][case % 2], &pieces, &hypothesis);
    }
}

#[test]
fn plain_utterances_have_the_fewest_errors() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..6000 {
        let (start, end) = (text(&mut random, 9, 0.0), text(&mut random, 9, 0.0));
        let mut sentence = || {
            let gap = ["", " "].choose(&mut random).unwrap();
            [start.as_str(), &text(&mut random, 2, 0.0), &end].join(gap)
        };
        let reference = Rules::new(RuleSet::None, None).normalize(&sentence());
        check(RuleSet::Standard, &[Piece::Text(reference)], &sentence());
    }
}

#[test]
fn long_texts_have_the_fewest_errors_across_limits_and_checkpoints() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for case in 0..60 {
        let pieces = pieces(&mut random, 70 + 2 * case);
        let mut hypothesis = misheard(&mut random, &pieces, [0.02, 0.1, 0.3, 0.6, 1.0][case % 5]);
        match case % 4 {
            1 => hypothesis.truncate(hypothesis.floor_char_boundary(hypothesis.len() / 3)),
            2 => hypothesis.insert_str(0, &"b\u{200C}c d ".repeat(200)),
            _ => {}
        }
        check(
            if case % 3 > 0 { RuleSet::Standard } else { RuleSet::Lenient },
            &pieces,
            &hypothesis,
        );
    }
}

#[test]
fn half_spaces_never_cost_a_hypothesis_more_than_spaces_or_nothing() {
    let (mut random, rules) =
        (ChaCha8Rng::seed_from_u64(4), Rules::new(RuleSet::Standard, "fa".parse().ok()));
    for _ in 0..3000 {
        let (reference, written) = (text(&mut random, 6, 0.3), text(&mut random, 6, 0.3));
        let errors = |text: &str| {
            let scored =
                score_pairs(&rules, &[Reference::Plain(&reference)], &[text], Metrics::WER);
            scored[0].words.unwrap().errors()
        };
        for habit in [" ", ""] {
            assert!(errors(&written) <= errors(&written.replace(HALF_SPACE, habit)));
            assert_eq!(errors(&reference.replace(HALF_SPACE, habit)), 0);
        }
    }
}

#[test]
fn the_counts_as_written_are_those_that_standard_gives_alone() {
    let (mut random, lenient) =
        (ChaCha8Rng::seed_from_u64(5), Rules::new(RuleSet::Lenient, "fa".parse().ok()));
    let both = BothRules::from(RulesByText::from(lenient.clone()));
    let mut scorer = Scorer::new(&both);
    for case in 0..2000 {
        let pieces = pieces(&mut random, [1, 1, 4][case % 3]);
        let heard = misheard(&mut random, &pieces, [0.0, 0.1, 0.3, 0.6, 1.0][case % 5]);
        let alone = [&lenient, &lenient.for_spelling()].map(|rules| {
            score_pairs(rules, &[Reference::Pieces(&pieces)], &[&heard], Metrics::BOTH)[0]
        });
        let reference = scorer.prepare(0, Reference::Pieces(&pieces));
        assert_eq!(scorer.count(0, &reference, &heard, Metrics::BOTH), alone, "{pieces:?} {heard}");
    }
}

#[test]
fn cutting_a_long_pair_loses_no_alignment() {
    let (mut random, rules) =
        (ChaCha8Rng::seed_from_u64(6), Rules::new(RuleSet::Lenient, "fa".parse().ok()));
    for case in 0..8 {
        let mut pieces = pieces(&mut random, 601);
        let heard =
            rules.normalize(&misheard(&mut random, &pieces, [0.0, 0.05, 0.1, 0.2][case % 4]));
        pieces[301] = Piece::Unintelligible;
        let reference = Prepared::new(&rules, Reference::Pieces(&pieces));
        assert!(crate::compare::cuts::is_long(reference.text(), &heard));
        let readings = reference.pieces.iter().map(|it| it.readings().iter().map(String::as_str));
        let (forgiven, mut errors) = (Forgiven { half_spaces: true, compounds: true }, 0);
        flexible::align(readings, &heard, forgiven, &mut Default::default(), |kind, _, _| {
            errors += u64::from(kind != EditKind::Equal);
        });
        let cut = Comparer::new(&rules).count(&reference, &heard, Metrics::WER);
        assert_eq!(cut.words.unwrap().errors(), errors, "case {case}");
    }
}

#[test]
fn a_long_text_that_differs_only_in_its_spacing_has_no_errors() {
    let (mut random, rules) =
        (ChaCha8Rng::seed_from_u64(7), Rules::new(RuleSet::Standard, "fa".parse().ok()));
    let varied: Vec<_> =
        (0..3000).map(|_| [0, 1].map(|_| part(&mut random)).join("\u{200C}")).collect();
    for reference in [varied.join(" "), "b\u{200C}c ".repeat(3000)] {
        for habit in [" ", ""] {
            let heard = reference.replace(HALF_SPACE, habit);
            let scored =
                score_pairs(&rules, &[Reference::Plain(&reference)], &[&heard], Metrics::WER);
            assert_eq!(scored[0].words, Some(Counts { reference: 3000, ..Counts::default() }));
        }
    }
}
