//! What a caller meets: the wait for the last words, the engine's ends of turns, and word latency.

use asrmark_journal::*;
use asrmark_summary::{DecidedBy, Live, Spread, Summary, Thresholds, TimesFrom, compare};
use asrmark_types::{Segment, Word};

use crate::journal::*;

const SAID: &str = "open the old gate";

/// Recordings of four seconds, whose speech ends after two.
fn live(references: &[&str], endpointing: Endpointing) -> Journal {
    let mut journal = Journal::of(references);
    for recording in &mut journal.recordings {
        (recording.duration_s, recording.speech_end_s) = (4.0, Some(2.0));
    }
    journal.run.conditions.live = Some(LiveConditions {
        chunk_ms: 100,
        calls: 1,
        find_capacity: false,
        budget_ms: Some(500.0),
        first_text_budget_ms: None,
        endpointing,
    });
    journal
}

fn conditions(journal: &mut Journal) -> &mut LiveConditions {
    journal.run.conditions.live.as_mut().unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Says {
    Partial,
    Final,
    /// A final text that ends the turn.
    End,
}
use Says::*;

/// A turn whose audio starts at 0, with each message's time in ms. It is over 10 ms after the audio.
fn play<'a>(
    journal: &'a mut Journal,
    engine: &str,
    recording: usize,
    script: &[(u64, Says, &str)],
) -> &'a mut Attempt {
    let (mut finals, mut ends) = (Vec::new(), Vec::new());
    for &(at_ms, says, text) in script {
        let (segment, at_ns) = (finals.len() as u32, at_ms * MS);
        let update =
            Update { segment, text: text.into(), is_final: says != Partial, audio_s: None };
        let updates = vec![update];
        journal.records.push(Record::Event(Event { at_ns, updates, ..Event::default() }));
        finals.extend((says != Partial).then_some(text));
        ends.extend((says == End).then_some(TurnEnd { at_ns, segment }));
    }
    let endpointed = (conditions(journal).endpointing == Endpointing::Server)
        .then_some(Endpointed { ends, ..Endpointed::default() });
    let attempt = journal.call(engine, recording, Some(finals.join(" ").trim()), 0);
    attempt.clock.received_ns = 4010 * MS;
    attempt.live = Some(Turn { audio_end_ns: 4000 * MS, endpointed, ..Turn::default() });
    attempt
}

fn figures<'a>(summary: &'a Summary, name: &str) -> &'a Live {
    engine(summary, name).live.as_ref().unwrap()
}

fn median(spread: Option<Spread>) -> f64 {
    spread.unwrap().median_ms
}

fn wait_ms(reference: &str, script: &[(u64, Says, &str)]) -> f64 {
    let mut journal = live(&[reference], Endpointing::Client);
    play(&mut journal, "e", 0, script);
    median(figures(&journal.summary(), "e").load.final_from_speech_end)
}

#[test]
fn the_callers_wait_ranks_and_cutting_the_caller_off_is_not_fast() {
    let mut journal = live(&[SAID], Endpointing::Client);
    play(&mut journal, "cuts", 0, &[(1200, Final, SAID), (4001, Final, "")]);
    play(&mut journal, "late", 0, &[(4002, Final, SAID)]);
    play(&mut journal, "prompt", 0, &[(2350, Final, SAID), (4009, Final, "")]);
    let summary = journal.summary();
    assert_eq!(ranks(&summary), [("prompt", Some(1)), ("late", Some(2)), ("cuts", Some(3))]);
    let wait = |name| median(figures(&summary, name).load.final_from_speech_end);
    assert_eq!(["prompt", "late", "cuts"].map(wait), [350.0, 2002.0, 2010.0]);
    assert_eq!(summary.verdict.fastest.as_deref(), Some("prompt"));
    assert_noted(&summary, "cuts cut its caller off in 1 of 1 turn");
}

#[test]
fn the_wait_ends_with_the_final_text_that_holds_the_last_words() {
    let parts = [(900, Final, "open the"), (2100, Partial, "old gate"), (2400, Final, "old gate")];
    assert_eq!(wait_ms(SAID, &parts), 400.0);
    assert_eq!(wait_ms(SAID, &[(2300, Final, "open the old date")]), 300.0);
    assert_eq!(wait_ms(SAID, &[(2300, Final, SAID), (3900, Final, "thank you")]), 300.0);
    assert_eq!(wait_ms(SAID, &[(2300, Final, SAID), (3900, Final, ".")]), 300.0);
    assert_eq!(wait_ms("今天下雨", &[(2300, Final, "今天下雨。"), (3900, Final, "谢谢")]), 300.0);
    for said in [SAID, "open the old date"] {
        assert_eq!(wait_ms(SAID, &[(2300, Final, said), (3900, Final, "[BLANK_AUDIO]")]), 300.0);
    }
    // The last words never come.
    assert_eq!(wait_ms(SAID, &[(2050, Final, "open the")]), 2010.0);
    assert_eq!(wait_ms(SAID, &[(2050, Final, "")]), 2010.0);
}

#[test]
fn a_final_text_that_comes_again_is_not_waited_for_unless_it_was_said_again() {
    for again in [SAID, "Old gate."] {
        assert_eq!(wait_ms(SAID, &[(2300, Final, SAID), (3900, Final, again)]), 300.0);
    }
    assert_eq!(wait_ms("no no", &[(2100, Final, "no"), (2600, Final, "no")]), 600.0);

    let mut journal = live(&[SAID], Endpointing::Server);
    play(&mut journal, "e", 0, &[(2300, End, SAID), (2900, End, SAID)]);
    let summary = journal.summary();
    let counts = figures(&summary, "e").load.endpointing.as_ref().unwrap().counts;
    assert_eq!((median(counts.delay), counts.cut_offs), (300.0, 0));
}

#[test]
fn no_way_of_leaving_words_out_is_fast() {
    let scripts: [&[_]; 6] = [
        &[(2010, End, "open the")],
        &[(2010, End, "")],
        &[(2010, End, "[BLANK_AUDIO]")],
        &[(1200, Final, "open the"), (2010, End, "")],
        &[(1200, Final, "open the"), (2010, End, "open the")],
        &[(1200, End, SAID), (2010, End, SAID)],
    ];
    for endpointing in [Endpointing::Client, Endpointing::Server] {
        for (number, script) in scripts.iter().enumerate() {
            let mut journal = live(&[SAID], endpointing);
            play(&mut journal, "quick", 0, script);
            play(&mut journal, "whole", 0, &[(4300, End, SAID)]).clock.received_ns = 4300 * MS;
            let summary = journal.summary();
            assert_eq!(summary.verdict.fastest.as_deref(), Some("whole"), "script {number}");
            assert_noted(&summary, "1 of 1 turn, so it is not called the fastest");
        }
    }
}

#[test]
fn a_last_word_that_is_missed_now_and_then_costs_no_title_but_a_failure_under_load_does() {
    let mut journal = live(&[SAID], Endpointing::Client);
    conditions(&mut journal).calls = 2;
    for text in [SAID, SAID, SAID, SAID, "open the old"] {
        play(&mut journal, "quick", 0, &[(2100, Final, text)]);
        play(&mut journal, "slow", 0, &[(2900, Final, SAID)]);
    }
    let summary = journal.summary();
    assert_eq!(figures(&summary, "quick").load.lost_last_words, 1);
    assert_eq!(summary.verdict.fastest.as_deref(), Some("quick"));
    play(&mut journal, "quick", 0, &[]).ok = false;
    assert_eq!(journal.summary().verdict.fastest.as_deref(), Some("slow"));
}

fn endpointed() -> Summary {
    endpointed_journal().summary()
}

fn endpointed_journal() -> Journal {
    let mut journal = live(&[SAID, SAID, ""], Endpointing::Server);
    for (recording, pause_s) in journal.recordings.iter_mut().zip([0.9, 0.3]) {
        recording.tags.insert("pause_s".into(), pause_s.into());
    }
    let in_parts = [(600, End, "open"), (1200, End, "the old"), (2200, End, "gate")];
    play(&mut journal, "eager", 0, &in_parts);
    play(&mut journal, "eager", 1, &[(2200, End, SAID)]);
    // Its first end is that of a pause, though it comes after the speech.
    play(&mut journal, "behind", 0, &[(2100, End, "open the"), (3000, End, "old gate")]);
    play(&mut journal, "behind", 1, &[(3000, End, SAID)]);
    for recording in 0..2 {
        play(&mut journal, "patient", recording, &[(2450, Final, SAID), (2480, End, "")]);
        play(&mut journal, "never", recording, &[(2100, Final, SAID)]);
    }
    for name in ["eager", "behind", "patient", "never"] {
        play(&mut journal, name, 2, &[]);
    }
    journal
}

#[test]
fn each_miss_and_cut_off_is_kept_with_its_recording() {
    let report = endpointed_journal().measured().judge(&rules(), &Default::default()).unwrap();
    let own = |name: &str| {
        let own = report.details.incidents.iter().filter(|it| it.engine == name);
        Vec::from_iter(own.map(|it| (it.recording.as_str(), format!("{:?}", it.kind))))
    };
    let [first, second] = [0, 1].map(|at| report.details.transcripts.items[at].id.as_str());
    assert_eq!(own("eager"), [(first, "CutOff".into()), (first, "CutOff".into())]);
    assert_eq!(own("never"), [(first, "MissedTurn".into()), (second, "MissedTurn".into())]);
    assert_eq!(own("patient"), []);
}

#[test]
fn ends_of_turns_give_delays_misses_and_cut_offs() {
    let summary = endpointed();
    let ends = |name| figures(&summary, name).load.endpointing.as_ref().unwrap();
    let counts = |name| {
        let counts = ends(name).counts;
        (counts.delay.map(|delay| delay.median_ms), counts.missed, counts.cut_offs, counts.turns)
    };
    assert_eq!(counts("eager"), (Some(200.0), 0, 2, 2));
    assert_eq!(counts("behind"), (Some(1000.0), 0, 1, 2));
    assert_eq!(counts("patient"), (Some(480.0), 0, 0, 2));
    assert_eq!(counts("never"), (None, 2, 0, 2));
    let by_pause = ends("eager").by_pause.iter().map(|at| (at.pause_s, at.counts.cut_offs));
    assert_eq!(Vec::from_iter(by_pause), [(0.3, 0), (0.9, 2)]);
}

#[test]
fn an_engine_that_cuts_off_or_misses_is_never_the_fastest() {
    let verdict = endpointed().verdict;
    assert_eq!(verdict.fastest.as_deref(), Some("patient"));
    assert_eq!(verdict.pareto_front, ["patient"]);
    assert_eq!(verdict.decided_by, Some(DecidedBy::CutOffs));
}

#[test]
fn the_budget_is_for_the_end_of_the_turn_and_its_text() {
    let summary = endpointed();
    let within = |name| figures(&summary, name).load.within_budget.unwrap();
    assert_eq!(["patient", "behind", "never"].map(within), [1.0, 1.0 / 3.0, 1.0 / 3.0]);

    let mut journal = live(&[SAID], Endpointing::Server);
    let turn = play(&mut journal, "e", 0, &[(3500, End, SAID)]).live.as_mut().unwrap();
    turn.endpointed.as_mut().unwrap().ends[0].at_ns = 2300 * MS;
    assert_eq!(figures(&journal.summary(), "e").load.within_budget, Some(0.0));
}

/// The words of `text`, which end half a second apart.
fn timed(text: &str) -> impl Iterator<Item = Segment> {
    text.split(' ').zip(1..).map(|(word, number)| Segment {
        text: word.into(),
        start_s: Some(0.5 * f64::from(number) - 0.4),
        end_s: Some(0.5 * f64::from(number)),
        speaker: None,
    })
}

const REVISED: [(u64, Says, &str); 5] = [
    (600, Partial, "open"),
    (1200, Partial, "opal the"),
    (1300, Partial, "Open, the"),
    (1900, Partial, "open the cold ga"),
    (2600, Final, "open the cold gate"),
];

#[test]
fn a_word_counts_from_when_it_stands_right_and_unchanged() {
    let mut journal = live(&[SAID], Endpointing::Client);
    journal.recordings[0].segments = timed(SAID).collect();
    play(&mut journal, "e", 0, &REVISED);
    let summary = journal.summary();
    let Live { load, word_times, .. } = figures(&summary, "e");
    assert_eq!(word_times.as_ref().unwrap().from, TimesFrom::Reference);
    // "open" waited 800 ms, "the" 200 and "gate" 600.
    assert_eq!((median(load.word_latency), load.word_latency.unwrap().max_ms), (600.0, 800.0));
    let words = load.words.unwrap();
    assert_eq!([words.timed, words.misheard, words.untimed], [3, 1, 0]);
    // "open", then "opal the". A last word that only grows is not taken back.
    assert_eq!(load.upwr, Some(3.0 / 4.0));
}

#[test]
fn words_that_move_to_the_next_segment_are_not_taken_back() {
    let mut journal = live(&[SAID], Endpointing::Client);
    journal.recordings[0].segments = timed(SAID).collect();
    let script = [(2000, Partial, SAID), (2500, Final, "open the"), (2900, Final, "old gate")];
    play(&mut journal, "e", 0, &script);
    let summary = journal.summary();
    let load = &figures(&summary, "e").load;
    assert_eq!((load.upwr, median(load.word_latency)), (Some(0.0), 750.0));
}

#[test]
fn without_times_in_the_reference_one_engines_serve_for_all() {
    let mut journal = live(&[SAID], Endpointing::Client);
    play(&mut journal, "plain", 0, &[(2500, Final, SAID)]);
    assert!(figures(&journal.summary(), "plain").load.word_latency.is_none());
    let heard = "open the cold gate";
    play(&mut journal, "timed", 0, &REVISED).words = timed(heard).map(Word::from).collect();
    let late = |word: Segment| Word::from(Segment { end_s: word.end_s.map(|s| s + 0.4), ..word });
    play(&mut journal, "few", 0, &[(2500, Final, "open")]).words =
        timed("open").map(late).collect();

    let summary = journal.summary();
    let Live { load, word_times, .. } = figures(&summary, "plain");
    assert_eq!(word_times.as_ref().unwrap().engine.as_deref(), Some("timed"));
    assert_eq!((median(load.word_latency), load.words.unwrap().untimed), (1500.0, 1));
    assert_eq!(median(figures(&summary, "few").load.word_latency), 2000.0);

    let chosen = |name: &str| {
        let mut measured = journal.measured();
        measured.word_times = Some(name.into());
        measured.judge(&rules(), &Default::default()).map(|report| report.summary)
    };
    assert_eq!(median(figures(&chosen("few").unwrap(), "plain").load.word_latency), 1600.0);
    assert!(chosen("nobody").is_err());
}

/// Two calls, whose first turn is right and prompt.
fn loaded(second: (u64, Says, &str)) -> Journal {
    let mut journal = live(&[SAID], Endpointing::Client);
    (conditions(&mut journal).calls, conditions(&mut journal).budget_ms) = (2, None);
    play(&mut journal, "e", 0, &[(500, Partial, "open"), (2200, Final, SAID)]);
    play(&mut journal, "e", 0, &[(500, Partial, "open"), second]);
    journal
}

#[test]
fn under_load_all_turns_rank() {
    let mut journal = loaded((2200, Final, "gate"));
    for _ in 0..3 {
        play(&mut journal, "steady", 0, &[(2200, Final, "open the cold gate")]);
    }
    let rates = |summary: &Summary| ["e", "steady"].map(|it| engine(summary, it).wer.unwrap().rate);
    let summary = journal.summary();
    assert_eq!(summary.winner.as_deref(), Some("steady"));
    assert_eq!(rates(&summary), [Some(3.0 / 8.0), Some(0.25)]);

    play(&mut journal, "steady", 0, &[]).ok = false;
    let summary = journal.summary();
    assert_eq!(rates(&summary)[1], Some(7.0 / 16.0));
    assert_noted(&summary, "steady does not hold 2 calls: 1 of 4 turns failed");
}

fn regressions(base: &Journal, new: &Journal, thresholds: Thresholds) -> String {
    let comparison =
        compare(base.measured(), new.measured(), &rules(), thresholds, &Default::default())
            .unwrap();
    comparison.engines[0].regressions.join(" ")
}

#[test]
fn the_gate_sees_every_turns_wait_and_errors() {
    let limit = Thresholds { max_slowdown: Some(1.5), ..Thresholds::default() };
    let from_prompt = |second| regressions(&loaded((2200, Final, SAID)), &loaded(second), limit);
    assert_eq!(from_prompt((2400, Final, SAID)), "");
    assert!(from_prompt((2600, Final, SAID)).contains("2.00 times as long"));
    assert!(from_prompt((2200, Final, "gate")).contains("WER rose"));
    assert!(from_prompt((1900, Final, SAID)).contains("cuts its caller off in 50.0%"));
}

#[test]
fn the_gate_sees_a_later_end_of_the_turn_and_a_budget_that_is_lost() {
    let ended = |script: &[_]| {
        let mut journal = live(&[SAID], Endpointing::Server);
        play(&mut journal, "e", 0, script);
        journal
    };
    let at = |at_ms| ended(&[(2100, Final, SAID), (at_ms, End, "")]);
    let limit = Thresholds { max_slowdown: Some(1.5), ..Thresholds::default() };
    assert!(regressions(&at(2200), &at(2400), limit).contains("end of a turn takes 2.00 times"));
    assert_eq!(regressions(&at(2200), &at(2400), Thresholds::default()), "");
    assert!(regressions(&at(2200), &at(2600), Thresholds::default()).contains("within the budget"));
    assert!(regressions(&at(2200), &ended(&[(2100, Final, SAID)]), limit).contains("never ends"));
}

#[test]
fn the_gate_fails_on_a_fall_in_capacity() {
    let holding = |most: u32| {
        let mut journal = live(&[SAID], Endpointing::Server);
        conditions(&mut journal).find_capacity = true;
        for (level, (calls, at_ms)) in (0..).zip([(1, 2200), (most, 2200), (most + 1, 3000)]) {
            for _ in 0..60 {
                play(&mut journal, "e", 0, &[(at_ms, End, SAID)]).live.as_mut().unwrap().level =
                    level;
            }
            let (engine, full_until_ns) = ("e".into(), u64::MAX);
            let level = Level { engine, level, calls, full_until_ns, ..Level::default() };
            journal.records.push(Record::Level(level));
        }
        journal
    };
    let from_twenty = |calls, max_capacity_drop| {
        let thresholds = Thresholds { max_capacity_drop, ..Thresholds::default() };
        regressions(&holding(20), &holding(calls), thresholds)
    };
    assert_eq!([from_twenty(18, None), from_twenty(10, Some(0.5))], ["", ""]);
    assert!(from_twenty(17, None).contains("fell from 20 calls to 17"));
    assert!(from_twenty(19, Some(0.0)).contains("fell"));
}

#[test]
fn a_budget_that_is_held_passes_though_the_base_was_disturbed() {
    let [mut base, mut new] = [(); 2].map(|()| live(&[SAID], Endpointing::Client));
    play(&mut base, "e", 0, &[(2200, Final, SAID)]);
    play(&mut new, "e", 0, &[(2200, Final, SAID)]);
    let span =
        OtherWork { engine: "e".into(), from_ns: 0, until_ns: 5000 * MS, lost: 0.5, cores: 2.0 };
    base.records.push(Record::OtherWork(span));
    assert!(engine(&base.summary(), "e").is_disturbed());
    assert_eq!(regressions(&base, &new, Thresholds::default()), "");
}
