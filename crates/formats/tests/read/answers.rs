//! Engines' own JSON, as each of them saves it.

use serde_json::{Value, json};

use crate::support::{Folder, heard, join, refused, shown};

/// The words of an answer in which "Hi, Ann." is said, whether it is indented or not.
#[track_caller]
fn words(answer: Value) -> String {
    let (text, words) = heard("a.json", &answer.to_string());
    assert_eq!(text, "Hi, Ann.");
    assert_eq!(heard("a.txt", &format!("{answer:#}")), (text, words.clone()));
    words.join(" | ")
}

const TWO_SPEAKERS: &str = "Hi, 0-0.5 1 | Ann. 1-2 2";

#[test]
fn whisper_has_segments_or_words() {
    let segment = json!({"id": 0, "start": 0, "end": 2, "text": " Hi, Ann.", "tokens": [1]});
    assert_eq!(words(json!({"text": " Hi, Ann.", "segments": [segment]})), "[Hi, Ann. 0-2 _]");
    assert_eq!(words(json!([segment])), "[Hi, Ann. 0-2 _]");
    // WhisperX has no text of the whole, and no times for a word that it could not align.
    let listed =
        json!([{"word": "Hi,", "start": 0, "end": 0.5, "speaker": "S1"}, {"word": "Ann."}]);
    let segment =
        json!({"start": 0, "end": 2, "text": " Hi, Ann.", "speaker": "S2", "words": listed});
    assert_eq!(words(json!({"segments": [segment]})), "Hi, 0-0.5 S1 | Ann. _-_ S2");
}

#[test]
fn whisper_cpp_cuts_words_into_tokens_and_letters_into_bytes() {
    let piece =
        |text: &str, from: u32, to: u32| json!({"text": text, "offsets": {"from": from, "to": to}});
    let mut segment = piece(" Hi, Ann.", 0, 2000);
    assert_eq!(words(json!({"transcription": [segment]})), "[Hi, Ann. 0-2 _]");
    segment["tokens"] = json!([
        piece("[_BEG_]", 0, 0),
        piece(" Hi,", 0, 500),
        piece(" An", 1000, 1500),
        piece("n.", 1500, 2000)
    ]);
    assert_eq!(words(json!({"transcription": [segment]})), "Hi, 0-0.5 _ | Ann. 1-2 _");

    let folder = Folder::with(&[("ref.txt", "я")]);
    let start = r#"{"systeminfo": "", "transcription": [{"text": " я", "tokens": [{"text": " "#;
    folder.write("a.json", [start.as_bytes(), b"\xd1\"}, {\"text\": \"\x8f\"}]}]}"].concat());
    assert_eq!(shown(folder.join("ref.txt", "a.json")), ["я => я"]);
}

#[test]
fn deepgram_and_assemblyai_have_speakers() {
    let listed = json!([
        {"word": "hi", "punctuated_word": "Hi,", "start": 0, "end": 0.5, "speaker": 1},
        {"word": "ann", "punctuated_word": "Ann.", "start": 1, "end": 2, "speaker": 2}]);
    let channel = json!({"alternatives": [{"transcript": "Hi, Ann.", "words": listed}]});
    assert_eq!(words(json!({"results": {"channels": [channel]}})), TWO_SPEAKERS);
    assert_eq!(words(json!({"results": {"channels": [channel, channel]}})), TWO_SPEAKERS);
    let listed = json!([
        {"text": "Hi,", "start": 0, "end": 500, "speaker": "1"},
        {"text": "Ann.", "start": 1000, "end": 2000, "speaker": "2"}]);
    assert_eq!(
        words(json!({"id": "j", "status": "completed", "text": "Hi, Ann.", "words": listed})),
        TWO_SPEAKERS
    );
}

#[test]
fn the_sides_of_a_call_are_merged_in_order_of_time() {
    let side = |text: &str, start: f64| {
        let listed = json!([{"word": text, "start": start, "end": start + 1.0}]);
        json!({"alternatives": [{"transcript": text, "words": listed}]})
    };
    let answer = json!({"results": {"channels": [side("Ann.", 1.0), side("Hi,", 0.0)]}});
    assert_eq!(words(answer), "Hi, 0-1 channel 1 | Ann. 1-2 channel 0");
}

#[test]
fn amazon_lists_punctuation_apart() {
    let word = |text: &str, start: &str, end: &str| json!({"type": "pronunciation", "start_time": start, "end_time": end, "alternatives": [{"content": text}]});
    let mark = |text: &str| json!({"type": "punctuation", "alternatives": [{"content": text}]});
    let label = |start: &str, speaker: &str| json!({"start_time": start, "speaker_label": speaker});
    let results = json!({
        "transcripts": [{"transcript": "Hi, Ann."}],
        "speaker_labels": {"segments": [{"items": [label("0.0", "1"), label("1.0", "2")]}]},
        "items": [word("Hi", "0.0", "0.5"), mark(","), word("Ann", "1.0", "2.0"), mark(".")]});
    assert_eq!(
        words(json!({"jobName": "j", "status": "COMPLETED", "results": results})),
        TWO_SPEAKERS
    );
}

#[test]
fn googles_last_result_repeats_the_words_with_speakers() {
    let mut listed = json!([{"word": "Hi,", "endTime": "0.500s"}, {"word": "Ann.", "startTime": "1s", "endTime": "2s"}]);
    let first = json!({"alternatives": [{"transcript": "Hi, Ann.", "words": listed}]});
    (listed[0]["speakerTag"], listed[1]["speakerTag"]) = (1.into(), 2.into());
    let response = json!({"results": [first, {"alternatives": [{"words": listed}]}]});
    assert_eq!(words(json!({"name": "7", "done": true, "response": response})), TWO_SPEAKERS);
    assert_eq!(words(response), TWO_SPEAKERS);
    assert_eq!(heard("a.json", r#"{"results": [], "requestId": "0"}"#).0, "");
}

#[test]
fn azure_has_three_layouts() {
    let phrase = |text: &str, start: u32, length: u32, speaker: u32| json!({"text": text, "offsetMilliseconds": start, "durationMilliseconds": length, "speaker": speaker});
    let fast = json!({"combinedPhrases": [{"text": "Hi, Ann."}], "phrases": [phrase("Hi,", 0, 500, 1), phrase("Ann.", 1000, 1000, 2)]});
    assert_eq!(words(fast), "[Hi, 0-0.5 1] | [Ann. 1-2 2]");
    let spoken = json!([{"word": "hi", "offsetInTicks": 0, "durationInTicks": 5e6}, {"word": "ann", "offsetInTicks": 1e7, "durationInTicks": 1e7}]);
    let batch = json!({
        "combinedRecognizedPhrases": [{"channel": 0, "lexical": "hi ann", "display": "Hi, Ann."}],
        "recognizedPhrases": [{"channel": 0, "speaker": 1, "nBest": [{"display": "Hi, Ann.", "words": spoken}]}]});
    assert_eq!(words(batch), "Hi, 0-0.5 1 | Ann. 1-2 1");
    let result = json!({"RecognitionStatus": 0, "Offset": 0, "Duration": 2e7, "DisplayText": "Hi, Ann.", "SpeakerId": "G1"});
    assert_eq!(words(json!([result, {"RecognitionStatus": "NoMatch"}])), "[Hi, Ann. 0-2 G1]");
}

#[test]
fn elevenlabs_sounds_are_no_speech() {
    let listed = json!([
        {"type": "word", "text": "Hi,", "start": 0, "end": 0.5, "speaker_id": "1"},
        {"type": "spacing", "text": " "}, {"type": "audio_event", "text": "(door slams)"},
        {"type": "word", "text": "Ann.", "start": 1, "end": 2, "speaker_id": "2"}]);
    assert_eq!(words(json!({"text": "Hi, (door slams) Ann.", "words": listed})), TWO_SPEAKERS);
}

#[test]
fn a_failed_call_is_missing_and_never_an_empty_text() {
    let failed = r#"{"status": "error", "error": "no credit", "text": null}"#;
    refused(join(("whole:r.txt", "a"), ("a.json", failed)), 1, "no credit");
    let folder = Folder::with(&[
        ("ref/a.txt", "one"),
        ("ref/b.txt", "two"),
        ("ref/c.txt", "three"),
        ("ref/d.txt", "four"),
        ("hyp/a.wav.json", r#"{"text": "won"}"#),
        ("hyp/b.json", failed),
        ("hyp/c.json", r#"{"text": "thr"#),
        ("hyp/d.json", r#"{"text": ""}"#),
    ]);
    let joined = folder.join("ref", "hyp");
    assert!(joined.as_ref().unwrap().notes.concat().contains("no transcript is in 2 of its files"));
    assert_eq!(shown(joined), ["one => won", "two => MISSING", "three => MISSING", "four => "]);
}

#[test]
fn markup_is_read_or_refused_even_as_whole() {
    assert_eq!(heard("whole:a.txt", r#"{"text": "yes"}"#).0, "yes");
    for markup in
        ["<?xml version=\"1.0\"?>\n<tt>yes</tt>", "{\\rtf1 yes}", "{'text': 'yes'}", r#"{"a": 1}"#]
    {
        assert_eq!(
            join(("whole:r.txt", "yes"), ("whole:a.txt", markup)).unwrap_err().line,
            Some(1)
        );
    }
    for speech in ["<unk> yes", "<s> yes </s>", "[noise] yes", "{laugh} yes"] {
        assert_eq!(heard("whole:a.txt", speech).0, speech);
    }
}

#[test]
fn elevenlabs_may_be_saved_as_its_webhook_sent_it() {
    let sent = r#"{"type": "speech_to_text_transcription", "data": {"transcription":
        {"text": "Go", "words": [{"text": "Go", "type": "word", "start": 0, "end": 1}]}}}"#;
    assert_eq!(crate::support::heard("a.json", sent).1, ["Go 0-1 _"]);
}

#[test]
fn the_numbered_results_of_an_azure_batch_are_joined_by_their_audio() {
    let result = |name: &str| {
        let phrases = format!(r#"[{{"channel": 0, "display": "{name}"}}]"#);
        let source = format!("https://example.com/calls/{name}.wav?sig=key");
        format!(r#"{{"source": "{source}", "combinedRecognizedPhrases": {phrases}}}"#)
    };
    let folder = crate::support::Folder::with(&[
        ("ref/a.txt", "1"),
        ("ref/b.txt", "2"),
        ("hyp/contenturl_0.json", &result("b")),
        ("hyp/contenturl_1.json", &result("a")),
    ]);
    assert_eq!(crate::support::shown(folder.join("ref", "hyp")), ["1 => a", "2 => b"]);
}
