use asrmark_journal::{Boundary, Event, Level, LiveConditions, OtherWork, Record, Turn, Update};
use asrmark_summary::{Capacity, Engine, Load};

use crate::journal::*;

const SAID: &str = "open the old gate";

fn live(find_capacity: bool, duration_s: f64) -> Journal {
    let mut journal = Journal::of(&[SAID]);
    journal.recordings[0].duration_s = duration_s;
    journal.run.conditions.live = Some(LiveConditions {
        chunk_ms: 100,
        calls: 1,
        find_capacity,
        budget_ms: Some(500.0),
        endpointing: Default::default(),
        first_text_budget_ms: None,
    });
    journal
}

#[derive(Clone, Copy)]
struct Played {
    text: Option<&'static str>,
    final_ms: u64,
    lateness_ms: u64,
}

const GOOD: Played = Played { text: Some(SAID), final_ms: 200, lateness_ms: 1 };

/// A turn whose audio starts at 0.
fn turn(journal: &mut Journal, level: u32, played: Played) {
    let audio_end_ns = (journal.recordings[0].duration_s * 1e9) as u64;
    let attempt = journal.call("e", 0, played.text, 0);
    attempt.clock.received_ns = audio_end_ns + played.final_ms * MS;
    let lateness_ns = vec![(played.lateness_ms * MS) as u32; 10];
    attempt.live = Some(Turn { level, audio_end_ns, lateness_ns, ..Turn::default() });
}

fn says(journal: &mut Journal, at_ms: u64, text: &str, is_final: bool, audio_s: Option<f64>) {
    let updates = vec![Update { segment: 0, text: text.into(), is_final, audio_s }];
    journal.records.push(Record::Event(Event { at_ns: at_ms * MS, updates, ..Event::default() }));
}

fn load(journal: &Journal) -> Load {
    journal.summary().engines.remove(0).live.unwrap().load
}

fn capacity(levels: &[(u32, usize, Played)]) -> Capacity {
    searched(levels).live.unwrap().capacity.unwrap()
}

/// Each level is its calls, its turns and how they went.
fn searched(levels: &[(u32, usize, Played)]) -> Engine {
    let mut journal = live(true, 1.0);
    for (level, &(calls, turns, played)) in (0..).zip(levels) {
        (0..turns).for_each(|_| turn(&mut journal, level, played));
        let (engine, full_until_ns) = ("e".into(), u64::MAX);
        journal.records.push(Record::Level(Level {
            engine,
            level,
            calls,
            full_until_ns,
            ..Level::default()
        }));
    }
    journal.summary().engines.remove(0)
}

#[test]
fn waits_count_from_when_the_audio_was_due() {
    let mut journal = live(false, 2.0);
    journal.recordings[0].speech_end_s = Some(1.5);
    says(&mut journal, 100, " ", false, None);
    says(&mut journal, 700, "open", false, Some(0.5));
    says(&mut journal, 1200, "Open a", false, Some(1.0));
    says(&mut journal, 2200, SAID, true, Some(2.0));
    turn(&mut journal, 0, GOOD);
    let load = load(&journal);
    let spreads =
        [load.first_text, load.final_text, load.final_from_speech_end, load.lag, load.update_gap];
    assert_eq!(
        spreads.map(|spread| spread.unwrap().median_ms),
        [700.0, 200.0, 700.0, 200.0, 750.0]
    );
    assert_eq!(load.revision_rate, Some(0.5));
}

#[test]
fn a_turn_never_finished_is_a_failure_and_no_latency() {
    let mut journal = live(false, 1.0);
    turn(&mut journal, 0, Played { text: None, ..GOOD });
    let load = load(&journal);
    assert_eq!((load.failed_turns, load.final_text, load.wer.unwrap().deletions), (1, None, 4));
}

#[test]
fn saving_a_long_recording_for_the_hang_up_shows_at_its_pauses() {
    let worst_wait = |finals_ms: &[u64]| {
        let mut journal = live(false, 90.0);
        journal.recordings[0].pauses_s = vec![30.0, 60.0];
        finals_ms.iter().for_each(|&at_ms| says(&mut journal, at_ms, SAID, true, None));
        turn(&mut journal, 0, GOOD);
        load(&journal).final_text.unwrap().max_ms
    };
    assert_eq!(worst_wait(&[30_400, 60_300, 90_200]), 400.0);
    assert_eq!(worst_wait(&[90_200]), 60_200.0);
}

#[test]
fn capacity_is_the_last_level_before_any_rule_is_broken() {
    let slow = Played { final_ms: 600, ..GOOD };
    let (terse, failing) =
        (Played { text: Some("open the"), ..GOOD }, Played { text: None, ..GOOD });
    for broken in [slow, terse, failing] {
        let found = capacity(&[(1, 5, GOOD), (4, 60, GOOD), (5, 60, broken)]);
        assert_eq!((found.calls, found.at_least), (Some(4), false));
    }
    assert_eq!(capacity(&[(1, 5, slow)]).calls, Some(0));
}

#[test]
fn one_turn_in_twenty_may_be_late() {
    let slow = Played { final_ms: 600, ..GOOD };
    assert_eq!(capacity(&[(1, 57, GOOD), (1, 3, slow)]).calls, Some(1));
    assert_eq!(capacity(&[(1, 56, GOOD), (1, 4, slow)]).calls, Some(0));
}

#[test]
fn a_narrow_miss_on_few_turns_is_no_verdict_yet() {
    let (slow, terse) = (Played { final_ms: 600, ..GOOD }, Played { text: Some("open"), ..GOOD });
    let failing = Played { text: None, ..GOOD };
    for (count, miss, calls) in [(3, slow, None), (4, slow, Some(0)), (1, failing, Some(0))] {
        assert_eq!(capacity(&[(1, 10, GOOD), (1, count, miss)]).calls, calls);
    }
    for (count, is_open) in [(1, true), (2, false)] {
        let found = capacity(&[(1, 60, GOOD), (2, 10, GOOD), (2, count, terse)]);
        assert_eq!((found.calls, found.at_least), (Some(1), is_open));
    }
}

#[test]
fn a_capacity_rests_on_sixty_turns_and_is_a_floor_if_nothing_failed() {
    assert_eq!(capacity(&[(1, 5, GOOD), (8, 59, GOOD)]).calls, None);
    let found = capacity(&[(1, 5, GOOD), (8, 60, GOOD)]);
    assert_eq!((found.calls, found.at_least), (Some(8), true));
}

#[test]
fn no_capacity_is_named_where_the_harness_was_the_limit() {
    let off_pace = Played { lateness_ms: 80, ..GOOD };
    let late_by_our_fault = Played { final_ms: 510, lateness_ms: 20, ..GOOD };
    for late in [off_pace, late_by_our_fault] {
        let found = capacity(&[(1, 60, GOOD), (2, 60, late)]);
        assert!(found.calls.is_none() && found.unnamed_because.unwrap().contains("harness"));
    }
}

#[test]
fn a_search_cut_short_between_two_levels_names_only_a_floor() {
    let found = capacity(&[(1, 5, GOOD), (8, 60, GOOD), (16, 60, Played { text: None, ..GOOD })]);
    assert_eq!((found.calls, found.at_least), (Some(8), true));
}

#[test]
fn in_a_search_speed_is_compared_at_one_call() {
    let engine = searched(&[(1, 5, GOOD), (8, 60, Played { final_ms: 450, ..GOOD })]);
    assert_eq!(engine.slowness(Boundary::Request), Some(200.0));
    assert_eq!(engine.live.unwrap().load.final_text.unwrap().median_ms, 450.0);
}

#[test]
fn a_recording_that_was_never_played_is_a_gap() {
    let mut journal = live(false, 1.0);
    journal.recordings.push(Journal::of(&["", "red fox"]).recordings.remove(1));
    turn(&mut journal, 0, GOOD);
    let engine = journal.summary().engines.remove(0);
    assert_eq!((engine.rank, engine.wer.unwrap().rate), (None, Some(2.0 / 6.0)));
}

#[test]
fn a_budget_that_a_disturbed_run_misses_is_no_regression() {
    let run = |final_ms, lost| {
        let mut journal = live(false, 1.0);
        turn(&mut journal, 0, Played { final_ms, ..GOOD });
        let span = OtherWork { engine: "e".into(), until_ns: u64::MAX, lost, ..Default::default() };
        journal.records.push(Record::OtherWork(span));
        journal.measured()
    };
    let passed = |new| {
        let (thresholds, choice) = Default::default();
        asrmark_summary::compare(run(200, 0.0), new, &rules(), thresholds, &choice)
            .map(|it| it.passed)
    };
    assert!(!passed(run(900, 0.0)).unwrap());
    assert!(passed(run(900, 0.5)).unwrap_err().to_string().contains("disturbed e's times"));
}
