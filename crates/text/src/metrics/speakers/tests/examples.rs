use super::*;
use crate::compare::Piece;

/// A word every half second.
fn one_by_one(speaker: &str, start_s: f64, text: &str) -> Vec<Word> {
    let word = |(at, text)| {
        let start_s = start_s + 0.5 * at as f64;
        Word { is_segment: false, ..segment(speaker, start_s, start_s + 0.25, text) }
    };
    text.split(' ').enumerate().map(word).collect()
}

#[test]
fn the_rules_read_across_single_words() {
    let said = [segment("A", 0.0, 3.0, "It's $25, uh, on-line.")];
    let heard = one_by_one("1", 0.0, "it's twenty five dollars online");
    let [untimed, timed] = both(&rules(RuleSet::Lenient, "en"), Unit::Word, &said, &heard, 2.0);
    assert_eq!((untimed[0], timed), (0, untimed));
}

#[test]
fn numbers_of_two_turns_stay_apart() {
    let turns = |first, last| {
        [segment("A", 0.0, 1.0, first), segment("B", 1.0, 3.0, "and"), segment("A", 3.0, 4.0, last)]
    };
    let (said, heard) = (turns("twenty", "five"), turns("20", "5"));
    assert_eq!(both(&rules(RuleSet::Lenient, "en"), Unit::Word, &said, &heard, 1.0), [[0, 3]; 2]);
}

#[test]
fn a_persian_half_space_matches_a_space_or_nothing() {
    let said = [segment("A", 0.0, 2.0, "کتاب\u{200C}ها را می\u{200C}خوانم")];
    for text in ["کتاب ها را می خوانم", "کتابها را میخوانم"] {
        let heard = [segment("1", 0.0, 2.0, text)];
        let found = both(&rules(RuleSet::Standard, "fa"), Unit::Word, &said, &heard, 0.5);
        assert_eq!(found, [[0, 3]; 2], "{text}");
    }
}

#[test]
fn an_unspaced_script_is_counted_in_characters() {
    let said = [segment("A", 0.0, 2.0, "สวัสดี"), segment("B", 2.0, 4.0, "ครับ")];
    let heard = [segment("2", 0.0, 2.0, "สวัส ดี"), segment("1", 20.0, 22.0, "ครับ")];
    let found = both(&rules(RuleSet::Standard, "th"), Unit::Character, &said, &heard, 5.0);
    assert_eq!(found, [[0, 10], [8, 10]]);
}

#[test]
fn alternatives_and_unintelligible_speech_cost_nothing() {
    let rules = rules(RuleSet::Standard, "en");
    let said =
        [segment("A", 0.0, 2.0, "in 2020 uh"), segment("B", 2.0, 4.0, "so [inaudible] then")];
    let either = |readings: [&str; 2]| Piece::Either(readings.map(Into::into).into());
    let pieces = [
        Piece::Text("in".into()),
        either(["2020", "twenty twenty"]),
        either(["uh", ""]),
        Piece::Text("so [inaudible] then".into()),
    ];
    let heard =
        [segment("1", 0.0, 2.0, "in twenty twenty"), segment("2", 2.0, 4.0, "so be it then")];
    let said = Streams::timed(&rules, &said, Some(&pieces));
    let heard = Streams::timed(&rules, &heard, None);
    let timed = tcpwer(&rules, Unit::Word, &said, &heard, 1.0);
    for found in [cpwer(&rules, Unit::Word, &said, &heard), timed] {
        assert_eq!((found.counts.errors(), found.counts.reference), (0, 5));
    }
}

#[test]
fn a_word_without_times_lies_between_its_neighbours() {
    let said = [segment("A", 100.0, 102.0, "room 12 please")];
    let mut heard = one_by_one("1", 100.0, "room 12 please");
    (heard[1].start_s, heard[1].end_s) = (None, None);
    assert_eq!(both(&rules(RuleSet::None, "en"), Unit::Word, &said, &heard, 1.0), [[0, 3]; 2]);
}

#[test]
fn a_speaker_who_overlaps_themselves_counts_once() {
    let twice = [segment("A", 0.0, 7.0, ""), segment("A", 4.0, 10.0, "")];
    let once = [segment("1", 0.0, 10.0, "")];
    assert_eq!(der_s(&twice, &once, 0.0, None), [0.0, 0.0, 0.0, 10.0]);
    assert_eq!(der_s(&once, &twice, 0.25, None), [0.0, 0.0, 0.0, 9.5]);
}

#[test]
fn short_pauses_between_single_words_are_speech() {
    let heard = [one_by_one("1", 0.0, "a b c"), one_by_one("1", 3.0, "d")].concat();
    assert_eq!(Turns::of(&heard).times_s, [[[0.0, 1.25], [3.0, 3.25]]]);
}
