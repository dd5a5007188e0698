use asrmark_journal::Boundary;
use asrmark_summary::DecidedBy;
use asrmark_types::Model;

use crate::journal::*;

#[test]
fn wer_decides_then_cer_then_time() {
    let summary = Journal::of(&["open the gate"])
        .answers("two-words", &["open a date"], 1)
        .answers("far", &["open the door"], 1)
        .answers("near-slow", &["open the late"], 20)
        .answers("near-quick", &["open the date"], 10)
        .summary();
    let order: Vec<_> = ranks(&summary).into_iter().map(|(name, _)| name).collect();
    assert_eq!(order, ["near-quick", "near-slow", "far", "two-words"]);
    assert_eq!(summary.winner.as_deref(), Some("near-quick"));
    assert_eq!(summary.verdict.decided_by, Some(DecidedBy::Time));
    assert_eq!(summary.verdict.pareto_front, ["far"]);
}

#[test]
fn no_time_at_the_declared_boundary_loses_the_tie() {
    let mut journal = Journal::of(&["go"]).answers("a-quick", &["go"], 1);
    journal.run.conditions.boundary = Boundary::Decode;
    journal.call("b-slow", 0, Some("go"), 500).reported.decode_ms = Some(400.0);
    let summary = journal.summary();
    assert_eq!(ranks(&summary), [("b-slow", Some(1)), ("a-quick", Some(2))]);
    assert!(engine(&summary, "a-quick").times(Boundary::Decode).is_none());
}

#[test]
fn a_gap_is_deletions_and_unranks_and_brings_a_second_table() {
    let mut journal =
        Journal::of(&["red fox", "old grey owl"]).answers("whole", &["red box", "a b c"], 1);
    journal.call("gappy", 0, Some("red fox"), 1);
    journal.call("gappy", 1, None, 1);
    let summary = journal.summary();
    assert_eq!(ranks(&summary), [("whole", Some(1)), ("gappy", None)]);
    let gappy = engine(&summary, "gappy");
    let wer = gappy.wer.unwrap();
    assert_eq!(
        (wer.deletions, wer.reference, gappy.covered, gappy.failed_attempts),
        (3, 5, 1, Some(1))
    );
    assert!(gappy.unranked_because.as_ref().unwrap().to_string().contains("r1"));
    let common = summary.common.unwrap();
    assert_eq!((common.recordings, &*common.engines[0].name), (1, "gappy"));
}

#[test]
fn with_no_complete_engine_there_is_no_winner() {
    let mut journal = Journal::of(&["go"]);
    journal.call("dead", 0, None, 1);
    let summary = journal.summary();
    assert!(summary.winner.is_none() && !summary.is_good());
}

#[test]
fn the_first_success_gives_the_text_and_the_time() {
    let mut journal = Journal::of(&["go home"]);
    journal.call("e", 0, None, 900);
    journal.call("e", 0, Some("no home"), 300);
    journal.call("e", 0, Some("go home"), 2).repeat = 1;
    let summary = journal.summary();
    let engine = engine(&summary, "e");
    assert_eq!((engine.wer.unwrap().errors, engine.median_ms(Boundary::Request)), (1, Some(300.0)));
    let repeats = engine.repeats.unwrap();
    assert_eq!((repeats.calls, repeats.text_changed, engine.attempts), (1, 1, Some(3)));
}

#[test]
fn the_best_of_several_model_calls_is_not_ranked() {
    let mut journal = Journal::of(&["go"]);
    journal.call("greedy", 0, Some("go"), 1).model_calls = Some(3);
    assert_eq!(ranks(&journal.summary()), [("greedy", None)]);
}

#[test]
fn a_model_swapped_within_a_run_is_not_ranked() {
    let mut journal = Journal::of(&["go", "stop"]);
    for (number, version) in ["1", "2"].into_iter().enumerate() {
        let model = Model { version: Some(version.into()), ..Model::default() };
        journal.call("e", number, Some("go"), 1).model = Some(model);
    }
    assert!(
        journal.summary().engines[0]
            .unranked_because
            .as_ref()
            .unwrap()
            .to_string()
            .contains("two models")
    );
}

#[test]
fn identical_transcripts_are_pointed_out() {
    let summary = Journal::of(&["go"]).answers("a", &["no"], 1).answers("b", &["no"], 2).summary();
    assert_noted(&summary, "a and b gave identical transcripts");
}
