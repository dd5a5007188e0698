use asrmark_journal::Phase;
use asrmark_summary::{Summary, TagRow};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::journal::*;

/// By the number of errors.
const HEARD: [&str; 4] = ["a b c d e", "a b c d x", "a b c x x", "a b x x x"];

/// Engines `a` and `b` on recordings that go round `languages`, with these errors in each.
fn run(languages: &[&str], count: usize, mut errors: impl FnMut(usize) -> [usize; 2]) -> Journal {
    let mut journal = Journal::of(&vec![HEARD[0]; count]);
    for number in 0..count {
        let language = json!(languages[number % languages.len()]);
        journal.recordings[number].tags.insert("language".into(), language);
        for (name, errors) in ["a", "b"].into_iter().zip(errors(number)) {
            journal.call(name, number, Some(HEARD[errors]), 1);
        }
    }
    journal
}

fn rows(summary: &Summary) -> Vec<(Option<&str>, Option<bool>)> {
    fn verdict(row: &TagRow) -> (Option<&str>, Option<bool>) {
        (row.winner.as_deref(), row.significant)
    }
    summary.by_tag[0].values.iter().map(verdict).collect()
}

fn opposed() -> Journal {
    run(&["ru", "fa"], 20, |number| [[0, 3], [2, 0]][number % 2])
}

#[test]
fn each_language_has_its_winner_test_and_intervals() {
    let summary = opposed().summary();
    assert_eq!(rows(&summary), [(Some("b"), Some(true)), (Some("a"), Some(true))]);
    let [low, high] = summary.by_tag[0].values[0].engines[0].wer.unwrap().ci95.unwrap();
    assert!(low < 0.4 && 0.4 < high);
    let winners = json!([{"language": "fa", "winner": "b"}, {"language": "ru", "winner": "a"}]);
    assert_eq!(json!(summary.verdict.winners_by_language), winners);
}

#[test]
fn a_part_counts_its_own_speakers() {
    let mut journal = opposed();
    for (number, recording) in journal.recordings.iter_mut().enumerate() {
        recording.tags.insert("speaker".into(), json!(number % 8));
    }
    let summary = journal.summary();
    assert_eq!(rows(&summary), [(Some("b"), None), (Some("a"), None)]);
    let row = &summary.by_tag[0].values[0];
    assert_eq!((row.groups, row.engines[0].wer.unwrap().ci95), (4, None));
    assert!(summary.verdict.winners_by_language.is_empty());
}

#[test]
fn equal_engines_seldom_seem_to_differ_by_language() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let languages = ["de", "en", "es", "fa", "fr", "it", "nl", "ru"];
    let alarms = (0..60).filter(|_| {
        let journal = run(&languages, 64, |_| [(); 2].map(|()| rng.random_range(0..4)));
        !journal.summary().verdict.winners_by_language.is_empty()
    });
    assert!(alarms.count() <= 3);
}

#[test]
fn languages_are_shown_however_many_and_a_preliminary_run_names_no_winner() {
    let mut journal = run(&["ru", "fa"], 2, |_| [0, 1]);
    journal.run.conditions.phase = Phase::Preliminary;
    assert_eq!(rows(&journal.summary()), [(None, None); 2]);
}

#[test]
fn too_close_to_call_says_how_many_groups_would_do() {
    let needed = |count, errors: fn(usize) -> [usize; 2]| {
        let verdict = run(&["en"], count, errors).summary().verdict;
        (verdict.too_close_to_call.unwrap().len(), verdict.groups_needed)
    };
    let close = |number: usize| [[0, 1], [0, 1], [1, 0], [0, 0]][number % 4];
    let (rivals, groups) = needed(12, close);
    assert!(rivals == 1 && (80..200).contains(&groups.unwrap()), "{groups:?}");
    assert_eq!(needed(groups.unwrap(), close), (0, None));
    assert_eq!(needed(12, |number| [[0, 1], [1, 0]][number % 2]), (1, None));
}

#[test]
fn a_gap_crowns_no_worse_engine() {
    let mut journal = Journal::of(&["go on"; 1000]).answers("mute", &[""; 1000], 1).answers(
        "good",
        &["go on"; 999],
        1,
    );
    let summary = journal.summary();
    assert_eq!(summary.verdict.better_despite_gaps.as_deref(), Some("good"));
    assert!(summary.winner.is_none() && !summary.is_good());

    // An engine that saw other audio proves nothing.
    journal.call("good", 0, Some("go on"), 1).input_sha256 = Some("other".into());
    assert_eq!(journal.summary().winner.as_deref(), Some("mute"));
}

#[test]
fn a_dead_engine_takes_the_win_from_nobody() {
    let mut journal = Journal::of(&["go"]).answers("wordy", &["no no no"], 1);
    journal.call("dead", 0, None, 1);
    assert_eq!(journal.summary().winner.as_deref(), Some("wordy"));
}
