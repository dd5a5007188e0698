//! The Realtime protocol's sessions and dialects.

use std::sync::{Arc, Mutex};

use asrmark_engines::Ends;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};

use crate::mock::{audio, call, listen};
use crate::streams::{Seen, server};

/// Greets with `greeting`, and answers each message but audio with what `answer` makes of it.
async fn dialect(greeting: Value, answer: fn(&Value) -> Vec<Value>) -> (String, Arc<Mutex<Seen>>) {
    let seen = Arc::<Mutex<Seen>>::default();
    let log = seen.clone();
    let address = listen(move |stream| {
        let (log, mut answers) = (log.clone(), vec![greeting.clone()]);
        async move {
            let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
            loop {
                for message in answers {
                    let _ = socket.send(message.to_string().into()).await;
                }
                let Some(Ok(frame)) = socket.next().await else { return };
                let text = log.lock().unwrap().note(frame);
                answers = serde_json::from_str(&text).map(|it| answer(&it)).unwrap_or_default();
            }
        }
    });
    (format!("ws://{}", address.await), seen)
}

#[tokio::test]
async fn intent_joins_a_query_and_new_models_get_a_list_of_languages() {
    let (url, seen) = server(&["close 1000"]).await;
    call(&format!("a=realtime:{url}?api-version=1,model=gpt-live-transcribe")).await.unwrap_err();
    let seen = seen.lock().unwrap();
    assert_eq!(seen.route, "/v1/realtime?api-version=1&intent=transcription");
    assert!(seen.texts[0].contains(r#"{"model":"gpt-live-transcribe","languages":["ru"]}"#));
}

#[tokio::test]
async fn a_session_with_another_model_stops_the_engine() {
    let (url, seen) = dialect(json!({"type": "session.created", "session": {}}), |_| {
        let input = json!({"transcription": {"model": "small"}});
        vec![json!({"type": "session.updated", "session": {"audio": {"input": input}}})]
    })
    .await;
    let failure = call(&format!("a=realtime:{url},model=large")).await.unwrap_err();
    assert!(failure.message.contains(r#"model "small", not "large""#), "{failure}");
    assert!(failure.ends == Ends::Engine && seen.lock().unwrap().audio.is_empty());
}

#[tokio::test]
async fn a_beta_session_is_set_up_in_its_own_shape() {
    let (url, seen) = dialect(json!({"type": "session.created", "session": {}}), |message| {
        if message["type"] != "session.update" {
            let kind = "conversation.item.input_audio_transcription.completed";
            return vec![json!({"type": kind, "item_id": "x", "transcript": "a"})];
        }
        let settings = message["session"].get("input_audio_transcription").cloned();
        let settings = settings.unwrap_or(json!({"model": "small", "language": null}));
        vec![json!({"type": "session.updated", "session": {"input_audio_transcription": settings}})]
    })
    .await;
    assert_eq!(call(&format!("a=realtime:{url},model=large")).await.unwrap().transcript.text, "a");
    assert!(seen.lock().unwrap().texts[1].contains(r#"{"model":"large","language":"ru"}"#));
}

#[tokio::test]
async fn vllm_is_known_by_its_greeting_and_gets_16_khz() {
    let greeting = json!({"type": "session.created", "id": "sess-1", "created": 1});
    let (url, seen) = dialect(greeting, |message| match message["type"].as_str().unwrap() {
        "session.update" if message["model"] != "m" => {
            vec![json!({"type": "error", "error": "no such model", "code": "model_not_found"})]
        }
        _ if message["final"] == true => vec![
            json!({"type": "transcription.delta", "delta": " a"}),
            json!({"type": "transcription.done", "text": " a b"}),
        ],
        _ => Vec::new(),
    })
    .await;
    assert_eq!(call(&format!("a=realtime:{url},model=m")).await.unwrap().transcript.text, "a b");
    assert_eq!(seen.lock().unwrap().audio, audio().pcm().le_bytes());
    let start = r#"{"type":"input_audio_buffer.commit"}"#.to_owned();
    assert!(seen.lock().unwrap().texts.contains(&start));
    assert_eq!(call(&format!("a=realtime:{url},model=x")).await.unwrap_err().ends, Ends::Engine);
}
