use asrmark_types::Word;

use super::*;
use crate::Silent;

fn scored(files: [(&str, &str); 2]) -> Transcripts {
    let folder = tempfile::tempdir().unwrap();
    let [reference, hypothesis] = files.map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let settings = ScoreSettings {
        reference,
        hypotheses: vec![Hypotheses { name: None, path: hypothesis }],
        ..ScoreSettings::default()
    };
    score(&settings, &Silent).unwrap().details.transcripts
}

fn timed(text: &str, start_s: f64, end_s: f64) -> Word {
    Word { text: text.into(), start_s: Some(start_s), end_s: Some(end_s), ..Word::default() }
}

#[test]
fn times_speakers_and_confidences_reach_the_scorer() {
    let stm = "f a ann 0 1 hello\nf a bob 1 4 it is late\n";
    let ctm = "f a 0 1 hello\nf a * * <ALT_BEGIN>\nf a 1 2 its\nf a * * <ALT>\nf a 1 1 it\n\
        f a 2 1 is\nf a * * <ALT_END>\nf a 3 0.5 late 0.75\n";
    let Transcripts { reference_words, systems, .. } = scored([("r.stm", stm), ("h.ctm", ctm)]);
    let said =
        Word { speaker: Some("bob".into()), is_segment: true, ..timed("it is late", 1.0, 4.0) };
    assert_eq!(reference_words.of(1), [said]);
    let late = Word { confidence: Some(0.75), ..timed("late", 3.0, 3.5) };
    assert_eq!(systems[0].words.of(1), [timed("it is", 1.0, 3.0), late]);
    assert_eq!(systems[0].texts[1].as_deref(), Some("it is late"));
}

#[test]
fn words_stay_with_their_recording_when_ids_come_in_another_order() {
    let files = [("r.kaldi", "u1 a\nu2 b\nu3 c\n"), ("h.ctm", "u3 1 2 1 c\nu1 1 0 1 a\n")];
    let Transcripts { reference_words, systems, .. } = scored(files);
    let heard = [0, 1, 2].map(|item| systems[0].words.of(item));
    assert_eq!(heard, [&[timed("a", 0.0, 1.0)][..], &[], &[timed("c", 2.0, 3.0)]]);
    assert!(reference_words.of(0).is_empty());
}
