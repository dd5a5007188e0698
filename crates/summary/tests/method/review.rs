//! A person checks items of a run, and the report uses the decisions.

use std::fs;

use asrmark_journal::Writer;
use asrmark_summary::review::{Answer, Clip, Review};
use asrmark_summary::{Error, Measured, Options, RunReader, Summary, Thresholds, compare};
use asrmark_types::Word;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::journal::*;

struct Run(tempfile::TempDir);

impl Run {
    fn of(journal: &Journal) -> Self {
        let run = Self(tempfile::tempdir().unwrap());
        run.write(journal);
        run
    }

    fn write(&self, journal: &Journal) {
        _ = fs::remove_file(self.0.path().join("raw.jsonl"));
        Writer::open(self.0.path(), drop).unwrap().append_all(&journal.lines()).unwrap();
    }

    fn log(&self) -> std::path::PathBuf {
        self.0.path().join("review.jsonl")
    }

    fn measured(&self) -> Measured {
        RunReader::open(self.0.path()).unwrap().into_measured()
    }

    fn review(&self, seed: u64) -> Review {
        Review::open(self.measured(), &rules(), seed).unwrap()
    }

    fn summary(&self) -> Summary {
        self.measured().judge(&rules(), &Options::default()).unwrap().summary
    }
}

fn said(recording: usize) -> String {
    Vec::from_iter((0..10).map(|word| format!("w{recording}x{word}"))).join(" ")
}

/// What an engine hears that gets this share of the words wrong. Those of one seed err alike.
fn heard(count: usize, wrong: f64, seed: u64) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut hear = |word: &str| {
        if random.random::<f64>() < wrong { format!("{word}e{seed}") } else { word.into() }
    };
    (0..count).map(|at| Vec::from_iter(said(at).split(' ').map(&mut hear)).join(" ")).collect()
}

fn share_wrong(texts: &[String]) -> f64 {
    texts.iter().map(|text| text.matches('e').count()).sum::<usize>() as f64
        / (10 * texts.len()) as f64
}

fn with_engine(journal: Journal, name: &str, wrong: f64, seed: u64) -> Journal {
    let texts = heard(journal.recordings.len(), wrong, seed);
    journal.answers(name, &Vec::from_iter(texts.iter().map(String::as_str)), 1)
}

fn untranscribed(count: usize) -> Journal {
    let mut journal = Journal::of(&vec![""; count]);
    journal.recordings.iter_mut().for_each(|recording| recording.text = None);
    journal
}

/// Two related engines outvote the best.
fn outvoted() -> Journal {
    let journal = with_engine(untranscribed(300), "best", 0.05, 1);
    with_engine(with_engine(journal, "big", 0.2, 2), "small", 0.25, 2)
}

fn truly(clip: &Clip) -> (String, Answer) {
    (clip.id.clone(), Answer::Text(said(clip.recording[1..].parse().unwrap())))
}

fn answer_next(review: &mut Review, count: usize) {
    let answers = Vec::from_iter(review.next(count).unwrap().iter().map(truly));
    review.decide(&answers).unwrap();
}

#[track_caller]
fn assert_covers(summary: &Summary, name: &str, rate: f64) {
    let [low, high] = engine(summary, name).wer.unwrap().ci95.unwrap();
    assert!(low < rate && rate < high, "{name}: {low} to {high}");
}

#[test]
fn listening_overturns_the_consensus_and_a_later_engine_is_scored_on_the_same_decisions() {
    let run = Run::of(&outvoted());
    let mut review = run.review(1);
    assert!(run.summary().review.is_none());
    answer_next(&mut review, 3);
    let summary = run.summary();
    assert!(summary.winner.is_none() && summary.is_good() && !summary.review.unwrap().decided);
    while !review.progress().unwrap().decided {
        answer_next(&mut review, 1);
    }
    let (summary, progress) = (run.summary(), review.progress().unwrap());
    let done = summary.review.as_ref().unwrap();
    assert_eq!((summary.winner.as_deref(), done.decided), (Some("best"), true));
    assert!(done.items < 100 && done.words == 10 * done.items as u64);
    assert_eq!(summary.engines[0].wer.unwrap().rate, progress.engines[0].rate);
    assert_eq!(summary.pairs[0].test.wer_difference_ci95, progress.gap_ci95);
    assert_covers(&summary, "big", share_wrong(&heard(300, 0.2, 2)));

    run.write(&with_engine(outvoted(), "later", 0.4, 3));
    let later = run.summary();
    assert_eq!(later.review.as_ref().unwrap().items, done.items);
    assert_covers(&later, "later", 0.4);
    assert!(later.engines[0].cer.unwrap().ci95.is_some());
}

#[test]
fn once_all_is_checked_the_figures_are_those_of_references() {
    let journal = with_engine(with_engine(untranscribed(12), "a", 0.1, 1), "b", 0.5, 2);
    let (run, mut transcribed) = (Run::of(&journal), journal.clone());
    (0..12).for_each(|at| transcribed.recordings[at].text = Some(said(at)));
    let mut review = run.review(1);
    answer_next(&mut review, 50);
    assert!(review.next(1).unwrap().is_empty() && review.checked().unwrap().len() == 12);
    let summary = run.summary();
    assert_eq!(summary.engines[1].wer, transcribed.summary().engines[1].wer);
    assert!(summary.review.is_some_and(|review| review.decided && !review.is_estimate));
}

#[test]
fn the_references_that_exist_count_in_full() {
    let mut journal = with_engine(untranscribed(100), "a", 0.1, 1);
    (0..50).for_each(|at| journal.recordings[at].text = Some("other words ".repeat(5)));
    let run = Run::of(&journal);
    answer_next(&mut run.review(1), 20);
    assert_covers(&run.summary(), "a", 0.55);
}

#[test]
fn what_cannot_be_told_does_not_side_with_the_consensus() {
    let mut rates = Vec::new();
    for seed in 0..8 {
        let run = Run::of(&outvoted());
        let mut review = run.review(seed);
        let answer = |clip: &Clip| match clip.recording.ends_with(['0', '1', '2', '3']) {
            true => (clip.id.clone(), Answer::Text("[unintelligible]".into())),
            false => truly(clip),
        };
        let answers = Vec::from_iter(review.next(120).unwrap().iter().map(answer));
        review.decide(&answers).unwrap();
        let progress = review.progress().unwrap();
        assert!(progress.cannot_tell > 20);
        rates.push(progress.gap.unwrap());
    }
    // With the draft in their place, the gap would be near 0.02.
    assert!((rates.iter().sum::<f64>() / 8.0 - 0.15).abs() < 0.03, "{rates:?}");
}

#[test]
fn equal_engines_get_no_winner_however_long_the_person_listens() {
    let decides = |seed: u64| {
        let journal = with_engine(untranscribed(120), "a", 0.1, 2 * seed);
        let run = Run::of(&with_engine(journal, "b", 0.1, 2 * seed + 1));
        let mut review = run.review(seed);
        (0..11).any(|_| {
            answer_next(&mut review, 10);
            review.progress().unwrap().decided
        })
    };
    let decided = Vec::from_iter((0..200).filter(|&seed| decides(seed)));
    assert!(decided.len() <= 10, "{decided:?}");
}

#[test]
fn intervals_allow_for_items_on_which_all_engines_are_wrong_alike() {
    let (mut journal, shared) = (untranscribed(200), heard(200, 0.6, 9));
    let mut truth = Vec::new();
    for (name, seed) in [("a", 1), ("b", 2), ("c", 3)] {
        let mut texts = heard(200, 0.04, seed);
        (0..200).step_by(10).for_each(|at| texts[at].clone_from(&shared[at]));
        journal = journal.answers(name, &Vec::from_iter(texts.iter().map(String::as_str)), 1);
        truth.push(share_wrong(&texts));
    }
    let covers = |&seed: &u64| {
        let run = Run::of(&journal);
        let mut review = run.review(seed);
        answer_next(&mut review, 40);
        let engines = review.progress().unwrap().engines;
        let [low, high] = engines.iter().find(|it| it.name == "a").unwrap().ci95.unwrap();
        (low..high).contains(&truth[0])
    };
    let covered = (0..40).filter(covers).count();
    assert!(covered >= 37, "{covered} of 40");
}

#[test]
fn an_item_that_is_passed_over_holds_up_the_winner() {
    let run = Run::of(&outvoted());
    let mut review = run.review(1);
    let clips = review.next(100).unwrap();
    review.decide(&Vec::from_iter(clips[1..].iter().map(truly))).unwrap();
    let summary = run.summary();
    assert!(summary.winner.is_none());
    assert_noted(&summary, "waits for 1 item");
    assert_covers(&summary, "big", share_wrong(&heard(300, 0.2, 2)));
    assert_eq!(review.next(1).unwrap(), clips[..1]);
    answer_next(&mut review, 1);
    assert_eq!(run.summary().winner.as_deref(), Some("best"));
}

#[test]
fn a_few_references_decide_nothing_while_the_first_items_are_blank() {
    let (mut journal, mut a, mut b) = (untranscribed(120), heard(120, 0.3, 1), heard(120, 0.05, 2));
    for at in 0..12 {
        journal.recordings[at].text = Some(said(at));
        std::mem::swap(&mut a[at], &mut b[at]);
    }
    for (name, texts) in [("a", &a), ("b", &b)] {
        journal = journal.answers(name, &Vec::from_iter(texts.iter().map(String::as_str)), 1);
    }
    let run = Run::of(&journal);
    assert_eq!(run.summary().winner.as_deref(), Some("a"));
    let mut review = run.review(1);
    let clips = review.next(108).unwrap();
    let mut answer_from = |first: usize| {
        review.decide(&Vec::from_iter(clips[first..].iter().map(truly))).unwrap();
        let summary = run.summary();
        assert!(summary.winner.is_none() && !summary.review.as_ref().unwrap().decided);
        summary
    };
    let wer = engine(&answer_from(90), "b").wer.unwrap();
    assert!(wer.rate.is_some() && wer.ci95.is_none());
    let summary = answer_from(40);
    assert_covers(&summary, "a", share_wrong(&a));
    assert_covers(&summary, "b", share_wrong(&b));
}

/// One call of 1,000 words, two a second, as `timed` hears it with times that are late by `late_s`.
/// The person answers for all items but one, and `other` has every word right.
fn review_of_a_call(is_heard: impl Fn(u32) -> bool, late_s: f64) -> Summary {
    let truth = heard(100, 0.0, 1).join(" ");
    let all = Vec::from_iter(truth.split(' ').zip(0_u32..));
    let word = |&(text, at): &(&str, u32)| {
        let [start_s, end_s] = [0.0, 0.4].map(|part| Some(f64::from(at) / 2.0 + part + late_s));
        Word { text: text.into(), start_s, end_s, ..Word::default() }
    };
    let words = Vec::from_iter(all.iter().filter(|it| is_heard(it.1)).map(word));
    let mut journal = untranscribed(1);
    journal.recordings[0].duration_s = 505.0;
    journal.call("other", 0, Some(&truth), 1);
    let text = Vec::from_iter(words.iter().map(|it| &*it.text)).join(" ");
    journal.call("timed", 0, Some(&text), 1).words = words;
    let spoken = |clip: &Clip| {
        let is_in = |at: u32| (clip.start_s..clip.end_s).contains(&(f64::from(at) / 2.0 + 0.2));
        let within = all.iter().filter(|it| is_in(it.1)).map(|it| it.0);
        (clip.id.clone(), Answer::Text(Vec::from_iter(within).join(" ")))
    };
    let run = Run::of(&journal);
    let mut review = run.review(1);
    let clips = review.next(1000).unwrap();
    review.decide(&Vec::from_iter(clips[..clips.len() - 1].iter().map(spoken))).unwrap();
    run.summary()
}

#[test]
fn word_times_that_are_off_are_no_errors() {
    for late_s in [-1.0, 0.5, 1.0] {
        let summary = review_of_a_call(|_| true, late_s);
        assert!(summary.review.as_ref().unwrap().is_estimate);
        assert_near(engine(&summary, "other").wer.unwrap().rate.unwrap(), 0.0);
    }
}

#[test]
fn a_passage_that_the_timed_engine_dropped_is_no_error_of_the_others() {
    let summary = review_of_a_call(|at| !(100..250).contains(&(at % 500)), 0.0);
    let rate = |name| engine(&summary, name).wer.unwrap().rate.unwrap();
    assert!(rate("other") < 0.005 && (rate("timed") - 0.3).abs() < 0.02, "{}", rate("other"));
}

#[test]
fn two_writers_share_the_file_and_a_torn_line_is_dropped() {
    let run = Run::of(&outvoted());
    let (mut one, mut other) = (run.review(1), run.review(2));
    let clips = one.next(2).unwrap();
    assert_eq!(other.next(2).unwrap()[1].id, clips[1].id);
    one.decide(&[truly(&clips[0])]).unwrap();
    let whole = fs::read_to_string(run.log()).unwrap();
    fs::write(run.log(), format!("{whole}{{\"type\":\"decision\",\"it")).unwrap();
    assert_eq!(run.summary().review.unwrap().items, 1);

    let unknown = [truly(&clips[1]), ("i7-none".into(), Answer::CannotTell)];
    assert!(matches!(other.decide(&unknown), Err(Error::UnknownItem(id)) if id == "i7-none"));
    other.decide(&[truly(&clips[0]), truly(&clips[1])]).unwrap();
    assert_eq!(fs::read_to_string(run.log()).unwrap().lines().count(), whole.lines().count() + 1);
    assert_eq!(one.undo().unwrap().unwrap().id, clips[1].id);
    assert_eq!(other.next(1).unwrap()[0].id, clips[1].id);

    std::thread::scope(|scope| {
        for review in [&mut one, &mut other] {
            scope.spawn(|| (0..10).for_each(|_| answer_next(review, 1)));
        }
    });
    assert!((11..=21).contains(&run.summary().review.unwrap().items));

    fs::write(run.log(), format!("{whole}nonsense\n")).unwrap();
    let error = RunReader::open(run.0.path()).err().unwrap().to_string();
    assert!(error.contains("review.jsonl, line 5"), "{error}");
}

#[test]
fn a_long_recording_is_split_where_engines_agree_and_keeps_its_items() {
    let mut journal = untranscribed(1);
    journal.recordings[0].duration_s = 150.0;
    let [truth, other] = [0.0, 0.15].map(|wrong| heard(30, wrong, 1).join(" "));
    journal.call("untimed", 0, Some(&other), 1);
    let word = |(text, at): (&str, u32)| {
        let [start_s, end_s] = [0.0, 0.4].map(|part| Some(f64::from(at) / 2.0 + part));
        Word { text: text.into(), start_s, end_s, ..Word::default() }
    };
    let words = Vec::from_iter(truth.split(' ').zip(0..).map(word));
    journal.call("timed", 0, Some(&truth), 1).words = words.clone();
    let spoken = |clip: &Clip| {
        let within =
            words.iter().filter(|it| (clip.start_s..clip.end_s).contains(&it.start_s.unwrap()));
        (clip.id.clone(), Answer::Text(Vec::from_iter(within.map(|it| &*it.text)).join(" ")))
    };
    let run = Run::of(&journal);
    let mut review = run.review(1);
    let clips = review.next(100).unwrap();
    assert!(clips.len() > 8 && clips.iter().all(|clip| clip.end_s - clip.start_s <= 30.0));
    assert_near(clips.iter().map(|clip| clip.end_s - clip.start_s).sum(), 150.0);
    assert!(clips.iter().all(|clip| clip.start_s == 0.0 || clip.parts[0].readings.len() == 1));
    review.decide(&Vec::from_iter(clips[..6].iter().map(spoken))).unwrap();
    assert!(review.checked().unwrap().iter().all(|checked| checked.range_s.is_some()));

    journal.call("later", 0, Some(&truth.replace("x3 ", "x3 extra ")), 1);
    run.write(&journal);
    let summary = run.summary();
    assert_eq!(summary.engines[0].name, "timed");
    assert_covers(&summary, "later", 0.1);
    let mut review = run.review(1);
    review.decide(&Vec::from_iter(clips[6..].iter().map(spoken))).unwrap();
    assert_eq!(review.checked().unwrap()[0].text, truth);
    assert_near(engine(&run.summary(), "later").wer.unwrap().rate.unwrap(), 0.1);
}

#[test]
fn a_doubted_reference_is_listed_offered_and_corrected() {
    let right = ["open the gate now", "shut the door", "we sail at dawn"];
    let mut journal = Journal::of(&["open the gate now", "shut a door", "We sail at purple."]);
    journal = journal.answers("a", &right, 1).answers("b", &right, 1);
    assert!(journal.summary().suspect_references.is_none());
    let run = Run::of(&journal.answers("c", &["open the gait now", right[1], right[2]], 1));
    let suspects = run.summary().suspect_references.unwrap();
    let suspects = suspects.iter().map(|it| [&*it.recording, &it.reference, &it.heard]);
    assert_eq!(Vec::from_iter(suspects), [["r2", "purple", "dawn"], ["r1", "a", "the"]]);

    let mut review = run.review(1);
    let clips = review.next(5).unwrap();
    assert!(clips[0].suspect && clips[0].draft == "We sail at purple.");
    let answer = |at: usize, text: &str| (clips[at].id.clone(), Answer::Text(text.into()));
    review.decide(&[answer(0, "We sail at dawn."), answer(1, "shut a door")]).unwrap();
    assert!(review.next(1).unwrap().is_empty());
    let summary = run.summary();
    assert_eq!(engine(&summary, "a").wer.unwrap().errors, 1);
    assert_eq!(summary.suspect_references, Some(Vec::new()));
    assert_eq!(summary.review.unwrap().corrected, 1);
    assert_eq!(review.checked().unwrap()[2].text, "We sail at dawn.");
}

#[test]
fn the_gate_uses_the_review_of_either_run() {
    let run = |wrong, seed| Run::of(&with_engine(untranscribed(200), "a", wrong, seed));
    let (good, same, bad) = (run(0.05, 1), run(0.05, 1), run(0.3, 2));
    answer_next(&mut good.review(1), 40);
    let gate = |base: &Run, new: &Run| {
        compare(
            base.measured(),
            new.measured(),
            &rules(),
            Thresholds::default(),
            &Default::default(),
        )
    };
    let worse = gate(&good, &bad).unwrap();
    let [low, high] = worse.engines[0].wer_change_ci95.unwrap();
    assert!(!worse.passed && 0.0 < low && low < 0.25 && 0.25 < high, "{low} to {high}");
    assert!(gate(&bad, &good).unwrap().passed && gate(&good, &same).unwrap().passed);
    assert!(matches!(gate(&same, &bad), Err(Error::NothingToGate)));
}

#[test]
fn a_review_is_not_decided_while_the_best_engine_cannot_be_ranked() {
    let mut journal = untranscribed(100);
    for (name, wrong, seed) in [("good", 0.05, 1), ("bad", 0.5, 2)] {
        for (at, text) in heard(100, wrong, seed).iter().enumerate() {
            journal.call(name, at, (at != seed as usize).then_some(text), 1);
        }
    }
    let run = Run::of(&journal);
    let mut review = run.review(1);
    answer_next(&mut review, 40);
    let (progress, summary) = (review.progress().unwrap(), run.summary());
    assert_eq!((progress.decided, progress.gaps_of_best), (false, 1));
    assert_eq!((summary.winner, summary.review.unwrap().decided), (None, false));
}

#[test]
fn a_reviewed_run_has_not_changed_from_itself() {
    // One error from the first ending to the second, and two the other way.
    let endings = [" می کار رود", " می\u{200C}رود", ""];
    let mut journal = untranscribed(200);
    for (seed, ending) in (1..).zip(endings) {
        let texts = Vec::from_iter(heard(200, 0.1, seed).into_iter().map(|text| text + ending));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        journal = journal.answers(&format!("e{seed}"), &texts, 1);
    }
    let run = Run::of(&journal);
    answer_next(&mut run.review(1), 40);
    let (base, new) = (run.measured(), run.measured());
    let same = compare(base, new, &rules(), Thresholds::default(), &Default::default()).unwrap();
    assert!(same.passed);
    for engine in same.engines {
        assert_eq!((engine.wer_change, engine.p), (Some(0.0), Some(1.0)), "{}", engine.name);
    }
}

#[test]
fn one_more_error_on_the_transcribed_part_is_no_significant_rise() {
    let run = |first: &str| {
        let (mut journal, mut texts) = (untranscribed(100), heard(100, 0.1, 1));
        (journal.recordings[0].text, texts[0]) = (Some("go home".into()), first.into());
        Run::of(&journal.answers("a", &Vec::from_iter(texts.iter().map(String::as_str)), 1))
    };
    let (base, new) = (run("go home"), run("go on"));
    answer_next(&mut base.review(1), 20);
    let (thresholds, choice) = Default::default();
    let gate = compare(base.measured(), new.measured(), &rules(), thresholds, &choice).unwrap();
    assert!(gate.engines[0].wer_change.unwrap() > 0.0);
    assert_eq!((gate.passed, gate.engines[0].significant), (true, Some(false)));
}
