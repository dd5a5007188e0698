use asrmark_journal::{Codec, Phase};
use asrmark_summary::{Comparison, Error, Thresholds, compare};
use asrmark_types::Term;

use crate::journal::*;

const RIGHT: &str = "a b c d e";

/// Twenty recordings, of which the first `wrong` have one error each.
fn run(wrong: usize, ms: u64) -> Journal {
    let mut texts = [RIGHT; 20];
    texts[..wrong].fill("a b c d x");
    Journal::of(&[RIGHT; 20]).answers("e", &texts, ms)
}

fn gate(base: &Journal, new: &Journal, thresholds: Thresholds) -> Result<Comparison, Error> {
    compare(base.measured(), new.measured(), &rules(), thresholds)
}

fn passes(base: &Journal, new: &Journal, thresholds: Thresholds) -> bool {
    gate(base, new, thresholds).unwrap().passed
}

#[test]
fn without_thresholds_only_a_significant_rise_fails() {
    let none = Thresholds::default();
    assert!(passes(&run(0, 10), &run(1, 900), none));
    assert!(passes(&run(15, 10), &run(0, 10), none));
    let change = gate(&run(0, 10), &run(15, 10), none).unwrap().engines.remove(0);
    assert_near(change.wer_change.unwrap(), 0.15);
    assert_eq!((change.regressions.len(), &*change.changed[0].id), (1, "r0"));
}

#[test]
fn a_threshold_is_failed_only_when_it_is_passed() {
    let thresholds = Thresholds { max_wer_increase: Some(0.02), max_slowdown: Some(1.5) };
    assert!(passes(&run(5, 10), &run(7, 15), thresholds));
    assert!(!passes(&run(5, 10), &run(8, 10), thresholds));
    assert!(!passes(&run(5, 10), &run(5, 16), thresholds));
}

#[test]
fn lost_coverage_or_a_lost_engine_fails_whatever_the_thresholds() {
    let loose = Thresholds { max_wer_increase: Some(1.0), max_slowdown: None };
    let mut gappy = run(0, 10);
    gappy.records.pop();
    let two = run(0, 10).answers("other", &[RIGHT; 20], 10);
    assert!(!passes(&run(0, 10), &gappy, loose));
    assert!(!passes(&two, &run(0, 10), loose));
    assert!(passes(&run(0, 10), &two, loose));
}

#[test]
fn a_gap_in_the_base_run_hides_no_rise() {
    let mut base = run(0, 10);
    base.records.truncate(15);
    assert!(!passes(&base, &run(10, 10), Thresholds::default()));
}

#[test]
fn the_change_in_terms_has_an_interval() {
    let mut new = run(10, 10);
    for recording in &mut new.recordings {
        recording.terms = vec![Term { written: "e".into(), spoken: Vec::new() }];
    }
    let change = gate(&run(0, 10), &new, Thresholds::default()).unwrap().engines.remove(0);
    let [low, high] = change.exact_terms_change_ci95.unwrap();
    assert_near(change.exact_terms_change.unwrap(), -0.5);
    assert!(low < -0.5 && -0.5 < high && high < 0.0);
}

#[test]
fn other_conditions_do_not_compare() {
    let mut opus = run(0, 10);
    opus.run.conditions.codec = Codec::Opus;
    assert!(matches!(
        gate(&run(0, 10), &opus, Thresholds::default()),
        Err(Error::NotComparable(_))
    ));
}

#[test]
fn a_base_with_no_result_is_no_gate() {
    let mut dead = Journal::of(&[RIGHT; 20]);
    dead.call("e", 0, None, 1);
    assert!(matches!(
        gate(&dead, &run(20, 10), Thresholds::default()),
        Err(Error::NoBaseResults(_))
    ));
}

#[test]
fn a_new_mismatch_fails_even_where_the_base_was_not_ranked() {
    let (mut base, mut new) = (run(0, 10), run(0, 10));
    base.records.pop();
    new.call("e", 0, Some(RIGHT), 10).input_sha256 = Some("other".into());
    assert!(!passes(&base, &new, Thresholds::default()));

    let (mut base, mut new) = (run(0, 10), run(0, 10));
    (base.run.conditions.phase, new.run.conditions.phase) =
        (Phase::Preliminary, Phase::Preliminary);
    assert!(passes(&base, &new, Thresholds::default()));
    new.call("e", 0, Some(RIGHT), 10).model_calls = Some(2);
    assert!(!passes(&base, &new, Thresholds::default()));
}
