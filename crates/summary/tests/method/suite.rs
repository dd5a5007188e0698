use asrmark_journal::{Member, Phase};
use asrmark_summary::{Metric, Standing, Suite, compare};
use serde_json::json;

use crate::journal::*;

/// By the number of errors.
const HEARD: [&str; 4] = ["a b c d e", "a b c d x", "a b c x x", "a b x x x"];

/// Each corpus has a name, a size, a reference, and what engines `a` and `b` hear, if anything.
fn suite(corpora: &[(&str, usize, &str, [Option<&str>; 2])]) -> Journal {
    let all = corpora.iter().flat_map(|corpus| (0..corpus.1).map(move |own| (corpus, own)));
    let mut journal = Journal::of(&Vec::from_iter(all.clone().map(|(corpus, _)| corpus.2)));
    journal.start.suite = vec![Member::default(); corpora.len()];
    for (number, ((name, _, _, heard), own)) in all.enumerate() {
        journal.recordings[number].id = format!("{name}/r{own}");
        journal.recordings[number].tags.insert("corpus".into(), json!(name));
        journal.call("a", number, heard[0], 1);
        journal.call("b", number, heard[1], 1);
    }
    journal
}

fn errors(name: &str, size: usize, errors: [usize; 2]) -> (&str, usize, &str, [Option<&str>; 2]) {
    (name, size, HEARD[0], errors.map(|errors| Some(HEARD[errors])))
}

fn judged(journal: &Journal) -> Suite {
    journal.summary().suite.unwrap()
}

fn verdict(standing: &Standing) -> (Option<&str>, Option<bool>) {
    (standing.winner.as_deref(), standing.significant)
}

fn rate(standing: &Standing, name: &str) -> f64 {
    standing.engines.iter().find(|engine| engine.name == name).unwrap().rate.unwrap()
}

#[test]
fn the_mean_and_the_pooled_rate_can_have_different_winners() {
    let mut journal = suite(&[errors("large", 60, [0, 1]), errors("small", 6, [3, 0])]);
    let suite = judged(&journal);
    assert_eq!(verdict(&suite.corpora[0].standing), (Some("a"), Some(true)));
    assert_eq!(verdict(&suite.corpora[1].standing), (Some("b"), Some(true)));
    assert_eq!(verdict(&suite.pooled), (Some("a"), Some(true)));
    assert_eq!(verdict(&suite.mean), (Some("b"), Some(true)));
    assert!(suite.winners_differ);
    assert_near(rate(&suite.mean, "a"), 0.3);
    assert_near(rate(&suite.pooled, "a"), 18.0 / 330.0);
    assert_near(suite.mean.pairs[0].test.gap().unwrap(), 0.2);

    journal.run.conditions.phase = Phase::Preliminary;
    let suite = judged(&journal);
    assert_eq!((verdict(&suite.mean), suite.winners_differ), ((None, None), false));
    journal.start.suite.clear();
    assert!(journal.summary().suite.is_none());
}

#[test]
fn the_mean_is_untested_if_any_corpus_is() {
    let suite = judged(&suite(&[errors("large", 60, [0, 1]), errors("small", 4, [0, 1])]));
    assert_eq!((verdict(&suite.mean), suite.mean.engines[0].ci95), ((Some("a"), None), None));
}

#[test]
fn each_corpus_keeps_its_unit_whichever_is_larger() {
    let chinese = ("zh", 20, "今天天气很好我们出门", [Some("今天天气很好我们出去"); 2]);
    let suite = judged(&suite(&[
        ("en", 6, "open the garden gate", [Some("open the garden gates"); 2]),
        chinese,
    ]));
    assert_eq!([0, 1].map(|at| suite.corpora[at].ranked_by), [Metric::Wer, Metric::Cer]);
    assert_near(rate(&suite.mean, "a"), (0.25 + 0.1) / 2.0);
}

#[test]
fn an_engine_that_fails_one_corpus_can_win_only_the_others() {
    let failed = ("two", 6, HEARD[0], [None, Some(HEARD[0])]);
    let suite = judged(&suite(&[errors("one", 6, [0, 2]), failed]));
    assert_eq!(verdict(&suite.corpora[0].standing), (Some("a"), Some(true)));
    assert_eq!(verdict(&suite.corpora[1].standing), (Some("b"), None));
    assert_eq!((verdict(&suite.mean), suite.mean.engines[1].missing), ((Some("b"), None), 6));
}

#[test]
fn corpora_of_silence_or_with_no_references_stay_out_of_the_mean() {
    let silence = ("quiet", 6, "", [Some("thanks"), Some("")]);
    let mut journal = suite(&[errors("new", 6, [0, 0]), errors("old", 6, [1, 2]), silence]);
    journal.recordings[..6].iter_mut().for_each(|each| each.text = None);
    let suite = judged(&journal);
    let listed = suite.corpora.iter().map(|it| (&*it.name, it.untranscribed, it.in_mean));
    assert_eq!(Vec::from_iter(listed), [("old", 0, true), ("quiet", 0, false), ("new", 6, false)]);
    assert_near(rate(&suite.mean, "b"), 0.4);
}

#[test]
fn shared_names_make_no_group_but_shared_recordings_do() {
    let mut journal = suite(&[errors("one", 6, [0, 1]), errors("two", 6, [0, 1])]);
    for (number, recording) in journal.recordings.iter_mut().enumerate() {
        recording.tags.insert("speaker".into(), json!(number % 3));
    }
    assert_eq!(journal.summary().statistics.groups, 6);

    let mut twice = journal.clone();
    twice.recordings[6].pcm_sha256 = "pcm0".into();
    assert_eq!(twice.summary().statistics.groups, 5);

    for (number, copy) in journal.recordings[6..].iter_mut().enumerate() {
        let tags = json!({"source": format!("r{number}"), "noise": "pink", "snr_db": 5});
        copy.tags.extend(tags.as_object().unwrap().clone());
    }
    assert_eq!(journal.summary().statistics.groups, 3);
}

#[test]
fn the_gate_fails_where_one_corpus_is_worse_though_the_pooled_rate_is_better() {
    let run =
        |large, small| suite(&[errors("large", 60, [large, 0]), errors("small", 5, [small, 0])]);
    let (base, new) = (run(1, 0).measured(), run(0, 3).measured());
    let gate = compare(base, new, &rules(), Default::default(), &Default::default()).unwrap();
    let change = gate.engines.iter().find(|change| change.name == "a").unwrap();
    assert!(!gate.passed && change.wer_change.unwrap() < 0.0);
    assert_near(change.by_corpus[1].part.change.unwrap(), 0.6);
    assert!(matches!(&change.regressions[..], [only] if only.starts_with("In small, WER rose")));
}
