//! Reading answers, with no service.

use asrmark_engines::protocols;

use super::*;

fn read(kind: &str, body: &str) -> Result<String, String> {
    let protocol = protocols::ALL.iter().find(|protocol| protocol.name == kind).unwrap();
    let transcript = protocol.read_answer(body.as_bytes()).unwrap();
    transcript.map(|it| it.text).map_err(|failure| failure.message)
}

#[test]
fn an_answer_with_no_text_is_a_failure() {
    for kind in KINDS {
        for body in [
            "",
            "{}",
            "null",
            "7",
            "<html>",
            r#"{"text": null}"#,
            r#"{"error": "no", "text": ""}"#,
            "[{}]",
        ] {
            assert!(read(kind, body).is_err(), "{kind} {body}");
        }
        let (_, whole) = script(kind).into_iter().rfind(|(_, body)| body.contains("سلام")).unwrap();
        assert!(read(kind, &whole[..whole.len() - 1]).is_err(), "{kind}");
    }
}

#[test]
fn speech_that_the_text_leaves_out_is_a_failure() {
    for (kind, body) in [
        ("assemblyai", r#"{"text": "", "words": [{"text": "a"}]}"#),
        ("soniox", r#"{"text": " ", "tokens": [{"text": "a"}]}"#),
        ("google", r#"{"results": [{"alternatives": [{"words": [{"word": "a"}]}]}]}"#),
        ("azure", r#"{"combinedPhrases": [], "phrases": [{"text": "a"}]}"#),
        (
            "azure",
            r#"{"combinedPhrases": [{"text": "a"}], "phrases": [{"channel": 1, "text": "b"}]}"#,
        ),
        (
            "yandex",
            r#"{"final": {}} {"partial": {"alternatives": [{"text": "a"}]}} {"statusCode": {}}"#,
        ),
    ] {
        assert!(read(kind, body).is_err(), "{kind} {body}");
    }
    let said = r#"{"alternatives": [{"text": "a"}]}"#;
    assert_eq!(
        read("yandex", &format!(r#"{{"partial": {said}}} {{"final": {said}}}"#)).unwrap(),
        "a"
    );
}

#[test]
fn silence_is_an_empty_success() {
    for (kind, body) in [
        ("assemblyai", r#"{"text": "", "words": null}"#),
        ("elevenlabs", r#"{"text": "", "words": []}"#),
        ("speechmatics", r#"{"results": []}"#),
        ("soniox", r#"{"text": "", "tokens": []}"#),
        ("azure", r#"{"combinedPhrases": [{"text": ""}], "phrases": []}"#),
        ("google", r#"{"metadata": {"totalBilledDuration": "1s"}}"#),
        ("yandex", r#"{"result": {"final": {"alternatives": [{"text": ""}]}}}"#),
        ("salute", r#"[{"eou": true, "results": [{"text": "", "normalized_text": ""}]}]"#),
        ("chat", r#"{"choices": [{"finish_reason": "stop", "message": {"content": ""}}]}"#),
    ] {
        assert_eq!(read(kind, body), Ok(String::new()), "{kind}");
    }
}

#[test]
fn channels_and_pieces_are_joined_as_each_service_means_them() {
    let channels = r#"{"transcripts": [{"text": "a"}, {"text": "b"}]}"#;
    assert_eq!(read("elevenlabs", channels).unwrap(), "a b");

    let piece = |text, side| json!({"attaches_to": side, "alternatives": [{"content": text}]});
    let results =
        [piece("a", "none"), piece("¿", "next"), piece("b", "none"), piece("?", "previous")];
    assert_eq!(read("speechmatics", &json!({ "results": results }).to_string()).unwrap(), "a ¿b?");
    let unspaced =
        json!({"metadata": {"language_pack_info": {"word_delimiter": ""}}, "results": results});
    assert_eq!(read("speechmatics", &unspaced.to_string()).unwrap(), "a¿b?");

    let said = |text| json!({"alternatives": [{ "text": text }]});
    let first = |index, text| json!({"audioCursors": {"finalIndex": index}, "final": said(text)});
    let refined = json!({"finalRefinement": {"finalIndex": "0", "normalizedText": said("1")}});
    let late = format!("{}{}{refined}", first("0", "один"), first("1", "два"));
    assert_eq!(read("yandex", &late).unwrap(), "1 два");
    assert!(read("yandex", &format!(r#"{late}{{"error": {{"code": 13}}}}"#)).is_err());
}

#[test]
fn a_chat_answer_counts_only_if_the_model_ended_it() {
    let whole = |reason: &str, refusal: Value| {
        let message = json!({"content": "a b", "refusal": refusal});
        read(
            "chat",
            &json!({"choices": [{"finish_reason": reason, "message": message}]}).to_string(),
        )
    };
    assert!(whole("length", Value::Null).unwrap_err().contains("max_tokens="));
    assert!(whole("content_filter", Value::Null).is_err());
    assert!(whole("stop", "I cannot".into()).unwrap_err().contains("refused"));

    let event = |text: &str, reason: Value| {
        let choice = json!({"delta": {"content": text}, "finish_reason": reason});
        format!("data: {}\r\n\r\n", json!({ "choices": [choice] }))
    };
    let begun = event("a", Value::Null);
    let ended = |reason: &str| format!("{begun}{}data: [DONE]\n\n", event(" b", reason.into()));
    assert_eq!(read("chat", &ended("stop")).unwrap(), "a b");
    assert!(read("chat", &ended("length")).is_err() && read("chat", &begun).is_err());
}
