use std::ops::Range;

use asrmark_summary::Engine;

use crate::journal::*;

/// These words of one long text, in which every third word is "the".
fn words(places: Range<usize>) -> String {
    places.map(|at| if at % 3 == 0 { "the ".into() } else { format!("w{at} ") }).collect()
}

fn judged(pairs: &[(String, String)]) -> Engine {
    let (references, texts): (Vec<_>, Vec<_>) = pairs.iter().map(|(a, b)| (&**a, &**b)).unzip();
    Journal::of(&references).answers("e", &texts, 1).summary().engines.remove(0)
}

#[test]
fn each_long_gap_is_counted_and_is_no_cut() {
    let heard = words(0..100) + &words(249..300) + &words(330..400) + &words(410..450);
    let engine = judged(&[(words(0..450), heard), (words(0..15), String::new())]);
    assert_eq!((engine.dropped.ids, engine.dropped.words), (vec!["r0".into()], Some(149 + 30)));
    assert!(engine.cut_ends.is_none());
}

#[test]
fn scattered_deletions_a_missing_result_and_missing_spaces_are_no_passage() {
    let two_in_three = words(0..600).replace("the ", "");
    assert_eq!(judged(&[(words(0..600), two_in_three)]).dropped.recordings, 0);
    assert_eq!(judged(&[(words(0..90), words(0..90).replace(' ', ""))]).dropped.recordings, 0);
    let mut journal = Journal::of(&[&words(0..90)]);
    journal.call("e", 0, None, 1);
    assert_eq!(journal.summary().engines[0].dropped.recordings, 0);
}

#[test]
fn an_engine_that_loses_the_ends_of_long_recordings_cuts_them() {
    let mut pairs = vec![(words(0..30), words(0..30)); 20];
    pairs.extend([200, 300].map(|length| (words(0..length), words(0..length / 2) + "the end")));
    let cut = judged(&pairs).cut_ends.unwrap();
    assert_eq!(cut.ids, ["r20", "r21"]);
    assert!((240..=250).contains(&cut.words.unwrap()), "{cut:?}");
}

#[test]
fn a_cut_is_found_where_characters_rank() {
    use asrmark_summary::{Item, Metric, Options, System, Transcripts, from_transcripts};
    use asrmark_text::rules::{RuleSet, Rules};

    let thai = |places: Range<u32>| -> String {
        places
            .filter_map(|at| char::from_u32(0xE01 + at.wrapping_mul(at * 7919) % 1009 % 46))
            .collect()
    };
    for (text, heard, metrics, lost) in [
        (thai(0..400), thai(0..200), vec![Metric::Wer, Metric::Cer], Some(200)),
        (thai(0..400), thai(0..360), vec![Metric::Wer, Metric::Cer], None),
        (words(0..100), words(0..50), vec![Metric::Cer], Some(50)),
    ] {
        let items = vec![Item { id: "a".into(), text, ..Item::default() }];
        let systems =
            vec![System { name: "e".into(), texts: vec![Some(heard)], ..System::default() }];
        let transcripts = Transcripts { items, systems, ..Transcripts::default() };
        let (rules, options) = (
            Rules::new(RuleSet::Lenient, None),
            Options { choice: metrics.into(), ..Options::default() },
        );
        let engine =
            from_transcripts(transcripts, &rules, &options).unwrap().summary.engines.remove(0);
        assert_eq!(engine.dropped.words, lost.or(Some(0)));
        assert_eq!(engine.cut_ends.and_then(|cut| cut.words), lost);
    }
}

#[test]
fn one_lost_end_among_many_and_a_mute_engine_are_not_cutting() {
    let mut pairs = vec![(words(0..300), words(0..300)); 5];
    pairs[0].1 = words(0..200);
    let engine = judged(&pairs);
    assert_eq!((engine.dropped.words, engine.cut_ends.is_some()), (Some(100), false));
    assert!(judged(&vec![(words(0..300), String::new()); 5]).cut_ends.is_none());
}
