//! Recordings that nobody has transcribed.

use asrmark_summary::{Error, Thresholds, compare};

use crate::journal::*;

const SAID: [&str; 3] = ["open the gate", "shut the door now", "go"];

/// The engine that writes nothing would win if the recordings at `blank` were silence.
fn without_references(blank: &[usize]) -> Journal {
    let mut journal = Journal::of(&SAID);
    blank.iter().for_each(|&at| journal.recordings[at].text = None);
    journal.answers("hears", &SAID, 10).answers("mute", &["", "", ""], 5)
}

#[test]
fn with_no_reference_there_is_speed_and_disagreement_but_no_winner() {
    let looping = "shut the door door door door door door";
    let journal = without_references(&[0, 1, 2]).answers("loops", &[SAID[0], looping, "go"], 20);
    let summary = journal.summary();
    assert!(summary.is_good() && summary.winner.is_none() && summary.pairs.is_empty());
    assert_eq!((summary.corpus.recordings, summary.corpus.untranscribed), (3, 3));
    for engine in &summary.engines {
        assert!(engine.rank.is_none() && engine.wer.is_none() && engine.timing.is_some());
        assert_eq!((engine.covered, engine.invented.recordings), (3, 0));
        assert_eq!(engine.loops.recordings, usize::from(engine.name == "loops"));
    }
    // 8 words against none, and 5 edits against 12 words.
    assert_near(engine(&summary, "hears").disagreement.unwrap(), 13.0 / 12.0);
}

#[test]
fn the_transcribed_are_scored_and_a_gap_in_the_others_still_counts() {
    let mut journal = without_references(&[0, 1]);
    let summary = journal.summary();
    assert_eq!(summary.winner.as_deref(), Some("hears"));
    assert_eq!(engine(&summary, "mute").wer.unwrap().reference, 1);
    assert_noted(&summary, "1 of 3 recordings");

    journal.call("gaps", 2, Some("no"), 1);
    let summary = journal.summary();
    let gaps = engine(&summary, "gaps");
    assert_eq!((gaps.rank, gaps.covered, gaps.missing.len()), (None, 1, 2));
}

#[test]
fn the_gate_never_passes_on_errors_that_it_could_not_count() {
    let gate = |blank: &[usize], max_slowdown| {
        let [base, new] = [0, 1].map(|_| without_references(blank).measured());
        let thresholds = Thresholds { max_slowdown, ..Thresholds::default() };
        compare(base, new, &rules(), thresholds, &Default::default())
    };
    assert!(matches!(gate(&[0, 1, 2], None), Err(Error::NothingToGate)));
    assert!(gate(&[0, 1, 2], Some(1.2)).unwrap().passed);
    assert!(gate(&[0], None).unwrap().notes[0].contains("2 of 3 recordings"));
}
