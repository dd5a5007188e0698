//! What a run settles from its metrics before it calls an engine.

use super::*;

/// One call with two speakers, and this text.
fn call(text: Option<&str>, is_timed: bool) -> Scratch {
    let scratch = scratch_with(&[1000]);
    let segment = |speaker, start_s: f64, word| {
        let [start_s, end_s] = [start_s, start_s + 0.4].map(|time| is_timed.then_some(time));
        let word = text.map_or("", |_| word);
        json!({"speaker": speaker, "start_s": start_s, "end_s": end_s, "text": word})
    };
    let segments = [segment("a", 0.0, "open"), segment("b", 0.5, "the gate")];
    let recording = json!({"id": "r0", "audio": "r0.wav", "text": text, "segments": segments});
    scratch.write("c/corpus.json", json!({"recordings": [recording]}).to_string());
    scratch
}

#[test]
fn a_vendor_is_asked_for_speakers_where_their_metric_is_named_or_ranks() {
    let cases = [
        (Some(TEXT), "--metrics wer,cpwer", "", true),
        (Some(TEXT), "--metrics cpwer", ",diarize=false", false),
        (Some(TEXT), "--metrics wer", "", false),
        (Some(TEXT), "", "", false),
        (None, "", "", true),
    ];
    for (text, metrics, options, is_asked) in cases {
        let (scratch, service) = (call(text, true), Worker::right());
        let engine = format!("a=elevenlabs:http://{}{options}", service.address);
        let finished = run(&scratch, &format!("--warmup 0 --engine {engine} {metrics}"));
        assert_eq!(service.calls(), 1, "{}", finished.stderr);
        let form = String::from_utf8_lossy(&service.bodies()[0]).into_owned();
        assert_eq!(form.contains("name=\"diarize\"\r\n\r\ntrue"), is_asked, "{text:?} {metrics}");
    }
}

#[test]
fn a_ranking_that_the_references_cannot_support_is_refused_before_any_call() {
    let worker = Worker::right();
    for metric in ["tcpwer", "der", "times", "numbers", "punctuation", "case"] {
        let flags = format!("--metrics {metric}{}", worker.flag("a"));
        run(&call(Some(TEXT), false), &flags).refused(&[&format!("ranked by {metric}")]);
    }
    assert_eq!(worker.calls(), 0);
    for (text, metric) in
        [("Open gate 12.", "numbers"), ("Open the gate.", "case"), (TEXT, "tcpwer")]
    {
        let flags = format!("--dry-run --language en --metrics {metric}{}", worker.flag("a"));
        run(&call(Some(text), true), &flags).exits(0);
    }
}
