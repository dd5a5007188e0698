use asrmark_summary::*;
use asrmark_text::compare::Piece;
use asrmark_types::{Term, Word};
use serde_json::json;

use crate::journal::{Journal, assert_near, rules};

fn transcripts(references: &[&str], systems: &[(&str, &[&str])]) -> Transcripts {
    let item = |(id, text): (usize, &&str)| Item {
        id: id.to_string(),
        text: (*text).into(),
        ..Item::default()
    };
    let system = |(name, texts): &(&str, &[&str])| System {
        name: (*name).into(),
        texts: texts.iter().map(|text| Some((*text).into())).collect(),
        ..System::default()
    };
    Transcripts {
        items: references.iter().enumerate().map(item).collect(),
        systems: systems.iter().map(system).collect(),
        ..Transcripts::default()
    }
}

fn summary(transcripts: Transcripts) -> Summary {
    from_transcripts(transcripts, &rules(), &Options::default()).unwrap().summary
}

#[test]
fn totals_are_pooled_and_never_a_mean_of_rates() {
    let nine = "a b c d e f g h i";
    let summary = summary(transcripts(&["yes", nine], &[("e", &["no", nine])]));
    assert_near(summary.engines[0].wer.unwrap().rate.unwrap(), 0.1);
    let confusion = Confusion { reference: "yes".into(), hypothesis: "no".into(), count: 1 };
    assert_eq!(summary.engines[0].confusions, [confusion]);
}

#[test]
fn invented_text_and_loops_are_counted_and_flagged() {
    let heard = ["go home", "thank you", "stop stop stop stop stop stop"];
    let engine = summary(transcripts(&["go home", "", "stop"], &[("e", &heard)])).engines.remove(0);
    let wer = engine.wer.unwrap();
    assert_eq!((wer.insertions, wer.reference), (7, 3));
    assert_eq!((engine.invented.ids, engine.invented.words), (vec!["1".into()], Some(2)));
    assert_eq!(engine.loops.ids, ["2"]);
}

#[test]
fn over_silence_alone_there_is_no_rate_and_the_quieter_engine_wins() {
    let summary = summary(transcripts(&[""], &[("a", &["thank you"]), ("b", &[""])]));
    assert_eq!(
        (summary.winner.as_deref(), summary.engines[1].wer.unwrap().rate),
        (Some("b"), None)
    );
}

#[test]
fn a_term_is_scored_where_it_is_listed_and_is_a_false_alarm_anywhere() {
    let references = ["открой JSON", "закрой JSON", "JSON готов", "всё"];
    let mut texts =
        transcripts(&references, &[("e", &["открой json", "закрой джейсон", "сон", "JSON"])]);
    for item in &mut texts.items[..2] {
        item.terms = vec![Term { written: "JSON".into(), spoken: vec!["джейсон".into()] }];
    }
    let report = from_transcripts(texts, &rules(), &Options::default()).unwrap();
    let expected = Terms { exact: 1, spoken: 1, missed: 0, total: 2, false_alarms: 1 };
    assert_eq!(report.summary.engines[0].terms, Some(expected));
    assert_eq!(report.details.terms[0].results[0].wrote, [("джейсон".into(), 1)]);
}

#[test]
fn speakers_are_the_groups_and_too_few_give_no_interval() {
    let mut texts = transcripts(&["a b"; 12], &[("good", &["a b"; 12]), ("bad", &["a c"; 12])]);
    let by_recording = summary(texts.clone());
    assert_eq!(by_recording.engines[1].versus_winner.unwrap().significant, Some(true));
    for (number, item) in texts.items.iter_mut().enumerate() {
        item.tags = FromIterator::from_iter([
            ("speaker".into(), json!(number % 4)),
            ("phrase".into(), json!(number)),
        ]);
    }
    let by_speaker = summary(texts);
    assert_eq!((by_speaker.statistics.groups, &*by_speaker.statistics.grouped_by), (4, "speaker"));
    assert_eq!((by_speaker.engines[1].wer.unwrap().ci95, by_speaker.pairs[0].test.p), (None, None));
}

#[test]
fn a_lead_of_one_word_is_too_close_to_call() {
    let mut nearly = ["a b"; 12];
    nearly[0] = "a c";
    let summary =
        summary(transcripts(&["a b"; 12], &[("second", &nearly), ("first", &["a b"; 12])]));
    assert_eq!(summary.winner.as_deref(), Some("first"));
    assert_eq!(summary.verdict.too_close_to_call, Some(vec!["second".into()]));
}

#[test]
fn rates_by_tag_run_from_the_worst_noise_to_clean() {
    let mut texts = transcripts(&["a"; 4], &[("e", &["a", "a", "b", "a"])]);
    for (item, snr) in texts.items.iter_mut().zip([json!(null), json!(12), json!(6), json!(6.0)]) {
        item.tags.insert("snr_db".into(), snr);
    }
    let table = summary(texts).by_tag.remove(0);
    let rows: Vec<_> = table
        .values
        .iter()
        .map(|row| (row.value.as_f64(), row.engines[0].wer.unwrap().rate))
        .collect();
    assert_eq!(rows, [(Some(6.0), Some(0.5)), (Some(12.0), Some(0.0)), (None, Some(0.0))]);
}

#[test]
fn the_order_as_written_is_given_where_it_differs() {
    let under = |rules: &asrmark_text::rules::Rules| {
        let systems = [("no-yo", &["еще все так"][..]), ("deaf", &["ещё всё там"])];
        let texts = transcripts(&["ещё всё так"], &systems);
        from_transcripts(texts, rules, &Options::default()).unwrap().summary
    };
    let written = under(&rules());
    assert_eq!((written.winner.as_deref(), written.verdict.order_as_written), (Some("deaf"), None));
    let heard = under(&rules().with_rule_set(asrmark_text::rules::RuleSet::Lenient));
    assert_eq!(heard.winner.as_deref(), Some("no-yo"));
    assert_eq!(heard.verdict.order_as_written.unwrap(), ["deaf", "no-yo"]);
    assert_eq!(heard.engines[0].as_written.unwrap().wer, written.engines[1].wer);
}

#[test]
fn a_term_in_the_alternative_that_was_scored_is_no_false_alarm() {
    let mut texts = transcripts(&["open jason"], &[("e", &["open JSON"])]);
    let either = Piece::Either(vec!["jason".into(), "json".into()]);
    texts.items[0].pieces = Some(vec![Piece::Text("open".into()), either]);
    texts.terms = vec![Term { written: "JSON".into(), spoken: Vec::new() }];
    let expected = Terms { exact: 1, total: 1, ..Terms::default() };
    assert_eq!(summary(texts).engines[0].terms, Some(expected));
}

#[test]
fn a_difference_in_cer_never_stands_in_for_one_in_wer() {
    let texts = transcripts(&["ab cd"; 6], &[("good", &["ab cd"; 6]), ("bad", &["ab ce"; 6])]);
    let options =
        Options { choice: vec![asrmark_summary::Metric::Cer].into(), ..Options::default() };
    let test = from_transcripts(texts, &rules(), &options).unwrap().summary.pairs[0].test;
    assert_eq!((test.wer_difference, test.wer_difference_ci95), (None, None));
    assert_eq!((test.cer_difference, test.significant), (Some(0.25), Some(true)));
}

#[test]
fn an_engines_words_come_from_the_journal_to_the_scorer() {
    let word = Word { text: "gate".into(), start_s: Some(0.5), ..Word::default() };
    let mut journal = Journal::of(&["open", "gate"]);
    journal.call("e", 0, Some("open"), 10);
    journal.call("e", 1, Some("gate"), 10).words = vec![word.clone()];
    let report = journal.measured().judge(&rules(), &Options::default()).unwrap();
    let words = &report.details.transcripts.systems[0].words;
    assert_eq!([words.of(0), words.of(1)], [&[][..], &[word]]);
}
