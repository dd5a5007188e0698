use asrmark_journal::{Codec, Phase};
use asrmark_summary::{Comparison, Error, Lack, Metric, Thresholds, compare};
use asrmark_types::Term;
use serde_json::json;

use crate::journal::*;

const RIGHT: &str = "a b c d e";

/// Twenty recordings, of which the first `wrong` have one error each.
fn run(wrong: usize, ms: u64) -> Journal {
    let mut texts = [RIGHT; 20];
    texts[..wrong].fill("a b c d x");
    Journal::of(&[RIGHT; 20]).answers("e", &texts, ms)
}

fn gate(base: &Journal, new: &Journal, thresholds: Thresholds) -> Result<Comparison, Error> {
    compare(base.measured(), new.measured(), &rules(), thresholds, &Default::default())
}

fn passes(base: &Journal, new: &Journal, thresholds: Thresholds) -> bool {
    gate(base, new, thresholds).unwrap().passed
}

#[test]
fn without_thresholds_one_point_passes_and_a_significant_rise_fails() {
    let none = Thresholds::default();
    assert!(passes(&run(0, 10), &run(1, 900), none));
    assert!(passes(&run(15, 10), &run(0, 10), none));
    let change = gate(&run(0, 10), &run(15, 10), none).unwrap().engines.remove(0);
    assert_near(change.wer_change.unwrap(), 0.15);
    assert_eq!((change.regressions.len(), &*change.changed[0].id), (1, "r0"));
}

#[test]
fn a_threshold_is_failed_only_when_it_is_passed() {
    let thresholds =
        Thresholds { max_wer_increase: Some(0.02), max_slowdown: Some(1.5), ..Default::default() };
    assert!(passes(&run(5, 10), &run(7, 15), thresholds));
    assert!(!passes(&run(5, 10), &run(8, 10), thresholds));
    assert!(!passes(&run(5, 10), &run(5, 16), thresholds));
}

#[test]
fn lost_coverage_or_a_lost_engine_fails_whatever_the_thresholds() {
    let loose = Thresholds { max_wer_increase: Some(1.0), ..Default::default() };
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
fn a_further_metric_is_tested_and_gates_only_when_it_is_named_without_wer() {
    let run = |text| Journal::of(&["Yes, pay 15 now."; 20]).answers("e", &[text; 20], 10);
    let (base, wrong, bare) =
        (run("Yes, pay 15 now."), run("Yes pay 15 now."), run("yes pay 15 now"));
    let by = |new: &Journal, metrics: &[Metric]| {
        let choice = metrics.to_vec().into();
        compare(base.measured(), new.measured(), &rules(), Thresholds::default(), &choice).unwrap()
    };
    let shown = by(&wrong, &[]);
    let change = shown.engines[0].of(Metric::Punctuation).unwrap();
    assert_eq!((shown.passed, change.change, change.significant), (true, Some(0.5), Some(true)));
    let shown = by(&bare, &[]);
    assert_eq!(shown.engines[0].of(Metric::Case).unwrap().new_lacks, Some(Lack::Absent));
    assert!(by(&wrong, &[Metric::Numbers]).passed);
    assert!(by(&wrong, &[Metric::Wer, Metric::Punctuation]).passed);
    let both = [Metric::Numbers, Metric::Punctuation];
    assert_eq!([&base, &wrong, &bare].map(|new| by(new, &both).passed), [true, false, false]);
    assert!(
        !by(&wrong, &[Metric::Punctuation]).passed && !by(&bare, &[Metric::Punctuation]).passed
    );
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

/// One engine's run on `(reference, its text)` pairs, each from a speaker of its own.
fn run_on(pairs: &[(&str, &str)]) -> Journal {
    let (references, texts): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    Journal::of(&references).answers("e", &texts, 10)
}

fn reasons(base: &Journal, new: &Journal, max_wer_increase: Option<f64>) -> String {
    let thresholds = Thresholds { max_wer_increase, ..Default::default() };
    gate(base, new, thresholds).unwrap().engines[0].regressions.join(" ")
}

#[test]
fn a_large_rise_fails_where_it_cannot_be_tested_or_is_not_significant() {
    let (right, wrong) = ((RIGHT, RIGHT), (RIGHT, "v w x y z"));
    assert!(reasons(&run_on(&[right; 4]), &run_on(&[wrong; 4]), None).contains("100.00 points"));

    let (mut base, mut new) = ([right; 7], [right; 7]);
    base[6].1 = "a b c d x";
    new[..3].fill(wrong);
    let comparison = gate(&run_on(&base), &run_on(&new), Thresholds::default()).unwrap();
    assert_eq!((comparison.engines[0].significant, comparison.passed), (Some(false), false));
}

#[test]
fn a_small_significant_rise_fails_unless_it_is_allowed() {
    let text: String = (0..200).map(|word| format!("w{word} ")).collect();
    let base = run_on(&[(&*text, &*text); 10]);
    let new = run_on(&[(&*text, &text[3..]); 10]);
    assert!(reasons(&base, &new, None).contains("0.50 points, which is significant"));
    assert_eq!(reasons(&base, &new, Some(0.01)), "");
}

#[test]
fn a_thai_engine_gone_mute_fails_though_its_wer_falls() {
    let said = "วันนี้อากาศดีมาก";
    let (base, new) = (run_on(&[(said, "วัน นี้ อากาศ ดี มาก"); 6]), run_on(&[(said, ""); 6]));
    assert!(reasons(&base, &new, None).starts_with("CER rose by 100"));
    assert!(reasons(&base, &new, Some(0.5)).starts_with("CER rose by 100"));
}

/// Eighteen recordings in Russian with `errors[0]` wrong, then two in Persian with `errors[1]`.
fn two_languages(errors: [usize; 2]) -> Journal {
    let mut pairs = [(RIGHT, RIGHT); 20];
    pairs[..errors[0]].fill((RIGHT, "a b c d x"));
    pairs[18..18 + errors[1]].fill((RIGHT, "a b c d x"));
    let mut run = run_on(&pairs);
    for (number, recording) in run.recordings.iter_mut().enumerate() {
        recording.tags.insert("language".into(), json!(if number < 18 { "ru" } else { "fa" }));
    }
    run
}

#[test]
fn a_gain_in_one_language_hides_no_rise_in_another() {
    let (base, new) = (two_languages([9, 0]), two_languages([0, 2]));
    for allowed in [None, Some(0.1)] {
        assert!(reasons(&base, &new, allowed).starts_with("In fa, WER rose by 20.00 points"));
    }
    assert_eq!(reasons(&base, &new, Some(0.2)), "");
}

#[test]
fn what_the_base_run_mostly_lacks_cannot_pass() {
    let mut base = run(0, 10);
    base.records.truncate(2);
    assert!(reasons(&base, &run(0, 10), None).contains("only 2 of 20"));

    let mut base = two_languages([0, 0]);
    base.records.truncate(18);
    assert!(reasons(&base, &two_languages([0, 2]), None).contains("cannot be gated in fa"));
    assert_eq!(reasons(&base, &base, None), "");

    let mut base = run(0, 10);
    base.call("dead", 0, None, 1);
    assert!(!passes(&base, &run(0, 10).answers("dead", &[""; 20], 1), Thresholds::default()));
}

#[test]
fn a_renamed_engine_fails_and_is_named() {
    let renamed = Journal::of(&[RIGHT; 20]).answers("e-v2", &[RIGHT; 20], 10);
    assert!(reasons(&run(0, 10), &renamed, None).contains("It has e-v2"));
}

#[test]
fn more_invented_text_fails_on_a_corpus_of_silence() {
    let (quiet, talkative) = (run_on(&[("", ""); 6]), run_on(&[("", "thank you"); 6]));
    assert!(reasons(&quiet, &talkative, None).contains("from 0 to 12"));
    assert_eq!(reasons(&talkative, &quiet, None), "");
}
