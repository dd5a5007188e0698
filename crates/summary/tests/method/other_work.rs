use asrmark_journal::{Boundary, OtherWork, Record};
use asrmark_summary::{DecidedBy, Error, Thresholds, compare};

use crate::journal::*;

const TEXTS: [&str; 4] = ["a b c"; 4];

fn run(ms: u64) -> Journal {
    Journal::of(&TEXTS).answers("e", &TEXTS, ms)
}

/// Engine `e` loses this share of a span.
fn losing(mut journal: Journal, lost: f64, from_ms: u64, until_ms: u64) -> Journal {
    let (engine, from_ns, until_ns) = ("e".into(), from_ms * MS, until_ms * MS);
    let span = OtherWork { engine, from_ns, until_ns, lost, cores: 2.0 };
    journal.records.push(Record::OtherWork(span));
    journal
}

fn disturbed(ms: u64) -> Journal {
    losing(run(ms), 0.5, 0, 4 * ms)
}

#[test]
fn a_small_loss_or_a_few_calls_among_many_leave_no_mark() {
    let is_marked = |journal: Journal| journal.summary().engines[0].is_disturbed();
    assert!(is_marked(losing(run(100), 0.5, 0, 30)));
    assert!(!is_marked(losing(run(100), 0.5, 0, 10)));
    assert!(!is_marked(losing(run(100), 0.09, 0, 400)));
    let many = Journal::of(&["a"; 40]).answers("e", &["a"; 40], 100);
    assert!(!is_marked(losing(many, 0.5, 0, 100)));
}

#[test]
fn a_system_that_cannot_measure_other_work_is_not_taken_for_idle() {
    let mut journal = run(100);
    journal.start.other_work_unmeasured = true;
    assert_noted(&journal.summary(), "was not measured");
}

#[test]
fn disturbed_times_name_no_fastest_and_break_no_tie() {
    let idle = run(600).answers("f", &TEXTS, 200).summary();
    assert_eq!([idle.verdict.fastest, idle.winner], [Some("f".into()), Some("f".into())]);

    let busy = disturbed(600).answers("f", &TEXTS, 200).summary();
    assert_eq!((&busy.verdict.fastest, busy.verdict.decided_by), (&None, Some(DecidedBy::Tie)));
    assert!(busy.verdict.pareto_front.is_empty() && !engine(&busy, "f").is_disturbed());
    assert_noted(&busy, "2.0 cores busy while e was timed");
}

#[test]
fn the_first_undisturbed_call_gives_the_time_and_never_the_text() {
    let mut journal = disturbed(600);
    for ms in [500, 100, 50] {
        for number in 0..4 {
            let again = journal.call("e", number, Some("x"), ms).clone();
            *journal.records.last_mut().unwrap() = Record::Retimed(again.into());
        }
    }
    let summary = losing(journal, 0.5, 2400, 4400).summary();
    let engine = engine(&summary, "e");
    assert_eq!((engine.median_ms(Boundary::Request), engine.is_disturbed()), (Some(100.0), false));
    assert_eq!((engine.wer.unwrap().errors, engine.attempts), (0, Some(4)));
    assert!(engine.repeats.is_none());
    assert_noted(&summary, "disturbed 4 calls of e");
}

#[test]
fn the_gate_neither_fails_nor_passes_by_a_disturbance() {
    let passed = |base: Journal, new: Journal| {
        let thresholds = Thresholds { max_slowdown: Some(1.2), ..Thresholds::default() };
        compare(base.measured(), new.measured(), &rules(), thresholds, &Default::default())
            .map(|it| it.passed)
    };
    assert!(matches!(passed(run(100), disturbed(600)), Err(Error::Disturbed { run: "new", .. })));
    assert!(matches!(passed(disturbed(600), run(300)), Err(Error::Disturbed { run: "base", .. })));
    assert!(passed(run(100), disturbed(110)).unwrap());
    assert!(!passed(disturbed(100), run(300)).unwrap());
    let worse = losing(Journal::of(&TEXTS).answers("e", &["x"; 4], 600), 0.5, 0, 2400);
    assert!(!passed(run(100), worse).unwrap());
}
