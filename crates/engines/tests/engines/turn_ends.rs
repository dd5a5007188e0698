//! Each protocol's own signal that the speaker's turn is over.

use asrmark_engines::Event;
use serde_json::{Value, json};

use crate::mock::{engine, live_turn};
use crate::streams::server;

async fn ends(kind: &str, script: &[Value]) -> Vec<(u32, Option<f64>)> {
    let lines = Vec::from_iter(script.iter().map(Value::to_string));
    let lines = Vec::from_iter(lines.iter().map(String::as_str).chain(["close 1000"]));
    let (messages, _) = live_turn(&format!("a={kind}:{}", server(&lines).await.0)).await;
    let end = |event| match event {
        Event::TurnEnded { segment, audio_s } => Some((segment, audio_s)),
        _ => None,
    };
    messages.into_iter().flat_map(|message| message.events).filter_map(end).collect()
}

#[tokio::test]
async fn deepgram_ends_a_turn_once_by_either_of_its_signals() {
    let result = |text: &str, speech_final: bool| {
        json!({"type": "Results", "start": 1, "duration": 0.5, "is_final": true,
            "speech_final": speech_final, "channel": {"alternatives": [{"transcript": text}]}})
    };
    let gap = json!({"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": 1.25});
    let script = [
        result("", true),
        result("a", false),
        result("", true),
        gap.clone(),
        result("b", false),
        gap,
    ];
    assert_eq!(ends("deepgram", &script).await, [(2, Some(1.5)), (3, Some(1.25))]);
}

#[tokio::test]
async fn vosk_ends_a_turn_with_each_final_text_that_has_words() {
    let script = [json!({"text": ""}), json!({"partial": "a"}), json!({"text": "a"})];
    assert_eq!(ends("linto", &script).await, [(1, None)]);
}

#[tokio::test]
async fn realtime_ends_a_turn_when_its_voice_detection_stops() {
    let script = [
        json!({"type": "input_audio_buffer.speech_stopped", "item_id": "x", "audio_end_ms": 400}),
        json!({"type": "input_audio_buffer.committed", "item_id": "x"}),
    ];
    assert_eq!(ends("realtime", &script).await, [(0, Some(0.4))]);
}

#[tokio::test]
async fn realtime_detects_turns_only_where_it_is_to_and_as_the_user_says() {
    for (options, finds_end, expected) in [
        ("", false, "null"),
        ("", true, r#"{"type":"server_vad"}"#),
        (r#",turn_detection={"type":"semantic_vad"}"#, true, r#"{"type":"semantic_vad"}"#),
    ] {
        let (url, seen) = server(&[]).await;
        let engine = engine(&format!("a=realtime:{url}{options}"));
        engine.open_stream(None, 24_000, finds_end).await.unwrap();
        let update = seen.lock().unwrap().texts.remove(0);
        assert!(update.contains(&format!(r#""turn_detection":{expected}"#)), "{update}");
    }
}
