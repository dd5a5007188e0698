use asrmark_journal::{Codec, Phase, Shard};

use crate::journal::*;

const TEXTS: [&str; 3] = ["one", "two", "three"];

fn run_of(engine: &str) -> Journal {
    Journal::of(&TEXTS).answers(engine, &["one", "two", engine], 1)
}

fn shard(index: u32) -> Journal {
    let mut journal = Journal::of(&TEXTS);
    journal.run.shard = Some(Shard { index, count: 3 });
    for (share, recording) in (0..).zip(&mut journal.recordings) {
        recording.shard = Some(share);
    }
    journal.call("e", index as usize, Some("two"), 1);
    journal
}

#[test]
fn runs_under_the_same_conditions_share_a_ranking() {
    let mut reordered = Journal::of(&TEXTS).answers("b", &TEXTS, 1);
    reordered.recordings.reverse();
    let summaries = merged(&[&run_of("a"), &reordered]);
    assert_eq!(ranks(&summaries[0]), [("b", Some(1)), ("a", Some(2))]);
    assert_eq!((summaries.len(), summaries[0].engines[0].wer.unwrap().errors), (1, 0));
}

#[test]
fn other_conditions_stand_apart_with_the_difference_named() {
    let (mut opus, mut other_audio) = (run_of("b"), run_of("c"));
    opus.run.conditions.codec = Codec::Opus;
    other_audio.recordings[0].pcm_sha256 = "changed".into();
    let summaries = merged(&[&run_of("a"), &opus, &other_audio]);
    assert_eq!(ranks(&summaries[0]), [("a", Some(1))]);
    assert!(summaries[1].apart_because.as_ref().unwrap().contains("codec is opus, not pcm"));
    assert!(summaries[2].apart_because.as_ref().unwrap().contains("corpus audio"));
}

#[test]
fn a_preliminary_run_is_never_ranked_even_when_it_comes_first() {
    let mut trial = run_of("trial");
    trial.run.conditions.phase = Phase::Preliminary;
    let summaries = merged(&[&trial, &run_of("a")]);
    assert_eq!(
        (ranks(&summaries[0]), ranks(&summaries[1])),
        (vec![("a", Some(1))], vec![("trial", None)])
    );
    assert!(trial.summary().is_good());
}

#[test]
fn one_name_is_never_pooled_across_options() {
    let mut tuned = run_of("a");
    tuned.start.engines[0].options.insert("beam".into(), 5.into());
    let summary = merged(&[&run_of("a"), &tuned]).remove(0);
    assert_eq!(ranks(&summary), [("a", Some(1)), ("a#2", Some(2))]);
    assert_noted(&summary, "beam is 5, not unset");
}

#[test]
fn shards_add_up_to_one_run_and_nothing_counts_twice() {
    let summary = merged(&[&shard(2), &shard(0), &shard(1), &shard(0)]).remove(0);
    let whole = Journal::of(&TEXTS).answers("e", &["two"; 3], 1).summary();
    assert_eq!(summary.corpus.sha256, whole.corpus.sha256);
    let (merged, whole) = (&summary.engines[0], &whole.engines[0]);
    assert_eq!((merged.wer, merged.attempts, merged.rank), (whole.wer, Some(3), Some(1)));
}

#[test]
fn a_shard_is_judged_on_its_share_and_a_missing_one_is_named() {
    let alone = shard(1).summary();
    assert!(alone.is_good() && alone.corpus.recordings == 1);
    let two = merged(&[&shard(0), &shard(2)]).remove(0);
    assert!(!two.is_good());
    assert_noted(&two, "missing: shard 1/3");
}

#[test]
fn unlike_hardware_is_announced() {
    let mut other = shard(1);
    other.start.hardware.cpu = "another".into();
    assert_noted(&merged(&[&shard(0), &other, &shard(2)])[0], "unlike hardware");
}

#[test]
fn a_folder_named_twice_is_no_second_measurement() {
    assert!(merged(&[&run_of("a"), &run_of("a")])[0].notes == run_of("a").summary().notes);
    let again = Journal::of(&TEXTS).answers("a", &TEXTS, 2);
    assert_noted(&merged(&[&run_of("a"), &again])[0], "measured a again");
}

#[test]
fn shards_may_each_have_their_own_server_but_not_another_route_or_program() {
    let engines = |targets: [&str; 3]| {
        let mut shards = [0, 1, 2].map(shard);
        for (shard, target) in shards.iter_mut().zip(targets) {
            shard.start.engines[0].target = target.into();
        }
        merged(&shards.each_ref()).remove(0)
    };
    let pooled = engines(["http://a:1/v1", "http://b:1/v1/", "http://a:2/v1"]);
    assert_eq!(ranks(&pooled), [("e", Some(1))]);
    assert_noted(&pooled, "more than one address");
    assert_eq!(engines(["http://a/tiny", "http://a/base", "http://b/base"]).engines.len(), 2);
    assert_eq!(engines(["x http://a", "y http://a", "y http://b"]).engines.len(), 3);
}

#[test]
fn only_a_shard_with_untried_recordings_is_missing() {
    let mut first = shard(0);
    first.run.shard = Some(Shard { index: 0, count: u32::MAX });
    let missing =
        |journals: &[&Journal]| merged(journals).remove(0).run.unwrap().shards.unwrap().missing;
    assert_eq!(missing(&[&first]), [1, 2]);
    assert_eq!(missing(&[&first, &shard(1)]), [2]);
}

#[test]
fn an_empty_share_names_no_winner() {
    let mut empty = shard(0);
    empty.run.shard = Some(Shard { index: 3, count: 4 });
    assert_eq!(empty.summary().winner, None);
}
