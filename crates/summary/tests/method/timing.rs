use asrmark_journal::{Boundary, Record};

use crate::journal::*;

#[test]
fn both_aggregates_come_from_the_journal() {
    let mut journal = Journal::of(&["a", "b"]);
    journal.recordings[0].duration_s = 10.0;
    journal.recordings[1].duration_s = 100.0;
    journal.call("e", 0, Some("a"), 2_000);
    journal.call("e", 1, Some("b"), 90_000);
    let summary = journal.summary();
    let times = summary.engines[0].times(Boundary::Request).unwrap();
    assert_near(times.speed.rtf_total.0, 92.0 / 110.0);
    assert_near(times.speed.rtf_mean.0, 0.55);
    assert_eq!((times.spread.max_ms, times.spread.p95_ms), (90_000.0, None));
    assert_eq!(summary.corpus.audio_s, Some(110.0));
}

#[test]
fn each_boundary_has_its_own_time_and_the_parts_add_up() {
    let mut journal = Journal::of(&["a"]);
    let attempt = journal.call("e", 0, Some("a"), 100);
    (attempt.clock.prepare_ns, attempt.clock.encode_ns) = (5 * MS, 2 * MS);
    attempt.clock.sent_ns += 30 * MS;
    (attempt.reported.decode_ms, attempt.reported.queue_ms) = (Some(50.0), Some(15.0));
    let engine = journal.summary().engines.remove(0);
    let boundaries = [Boundary::Decode, Boundary::Request, Boundary::EndToEnd];
    assert_eq!(boundaries.map(|at| engine.median_ms(at).unwrap()), [50.0, 70.0, 107.0]);
    let parts = engine.time_parts.unwrap();
    assert_eq!((parts.client_ms, parts.remainder_ms), (30.0, Some(5.0)));
}

#[test]
fn an_impossible_or_missing_decode_time_is_no_figure() {
    for decode_ms in [Some(0.0), Some(-3.0), None] {
        let mut journal = Journal::of(&["a", "b"]);
        journal.call("e", 0, Some("a"), 10).reported.decode_ms = Some(5.0);
        journal.call("e", 1, Some("b"), 10).reported.decode_ms = decode_ms;
        assert!(journal.summary().engines[0].times(Boundary::Decode).is_none());
    }
}

#[test]
fn a_warm_up_is_the_cold_time_and_no_attempt() {
    let mut journal = Journal::of(&["a"]);
    let warmup = journal.call("e", 0, Some("other words"), 900).clone();
    journal.records = vec![Record::Warmup(warmup.into())];
    let engine = journal.answers("e", &["a"], 100).summary().engines.remove(0);
    assert_eq!((engine.cold.unwrap().first_ms, engine.attempts), (Some(900.0), Some(1)));
    assert_eq!((engine.median_ms(Boundary::Request), engine.wer.unwrap().errors), (Some(100.0), 0));
}

#[test]
fn throughput_leaves_out_the_other_engines_turns() {
    let mut journal = Journal::of(&["a", "b"]);
    for number in 0..2 {
        journal.call("quick", number, Some("a"), 100);
        journal.call("slow", number, Some("a"), 5_000);
    }
    assert_near(engine(&journal.summary(), "quick").throughput.unwrap().requests_per_s, 10.0);
}

#[test]
fn cost_follows_the_audio_that_was_sent() {
    let mut journal = Journal::of(&["a"]);
    journal.recordings[0].duration_s = 1800.0;
    let mut journal = journal.answers("e", &["a"], 1);
    journal.start.engines[0].price_per_hour = Some(0.36);
    let cost = journal.summary().engines[0].cost.unwrap();
    assert_near(cost.run, 0.18);
    assert_near(cost.per_1000_hours, 360.0);
}
