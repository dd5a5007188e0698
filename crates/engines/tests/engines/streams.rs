use std::sync::{Arc, Mutex};

use asrmark_audio::Pcm;
use asrmark_engines::{Answer, Audio, Ends, Event, Failure, Format};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use crate::mock::{audio, call, engine, events_in, listen, live_turn, raw_text, reply, transcribe};

/// In a script, closes the socket with the code that follows.
const CLOSE: &str = "close ";

#[derive(Default)]
pub struct Seen {
    pub route: String,
    pub texts: Vec<String>,
    pub audio: Vec<u8>,
}

/// A server that reads all the audio, and then plays `script`.
pub async fn server(script: &[&str]) -> (String, Arc<Mutex<Seen>>) {
    let script: Vec<String> = script.iter().map(ToString::to_string).collect();
    let seen = Arc::<Mutex<Seen>>::default();
    let log = seen.clone();
    let address = listen(move |stream| {
        let (script, log) = (script.clone(), log.clone());
        async move {
            let note = |request: &Request, response: Response| {
                log.lock().unwrap().route = request.uri().to_string();
                Ok(response)
            };
            let mut socket = tokio_tungstenite::accept_hdr_async(stream, note).await.unwrap();
            while let Some(Ok(frame)) = socket.next().await {
                let text = log.lock().unwrap().note(frame);
                if text.contains("session.update") {
                    socket.send(r#"{"type":"session.updated"}"#.into()).await.unwrap();
                } else if ["eof", "CloseStream", "commit"].iter().any(|end| text.contains(end)) {
                    for line in &script {
                        let _ = socket.send(frame_of(line)).await;
                    }
                }
            }
        }
    });
    (format!("ws://{}", address.await), seen)
}

impl Seen {
    /// Returns the frame's text, unless it is audio.
    pub fn note(&mut self, frame: Frame) -> String {
        let Frame::Text(text) = frame else {
            if let Frame::Binary(samples) = frame {
                self.audio.extend(samples);
            }
            return String::new();
        };
        if let Some(audio) = serde_json::from_str::<Value>(&text).unwrap()["audio"].as_str() {
            self.audio.extend(BASE64_STANDARD.decode(audio).unwrap());
            return String::new();
        }
        self.texts.push(text.to_string());
        text.to_string()
    }
}

fn frame_of(line: &str) -> Frame {
    let Some(code) = line.strip_prefix(CLOSE) else { return line.into() };
    Frame::Close(Some(CloseFrame {
        code: code.parse::<u16>().unwrap().into(),
        reason: "bye".into(),
    }))
}

async fn run(kind: &str, script: &[&str]) -> Result<Answer, Failure> {
    call(&format!("a={kind}:{}", server(script).await.0)).await
}

async fn events(spec: &str) -> Vec<Event> {
    let (messages, failure) = live_turn(spec).await;
    assert_eq!(failure, None);
    events_in(messages)
}

fn result(text: &str, is_final: bool) -> String {
    let channel = json!({"alternatives": [{"transcript": text}]});
    json!({"type": "Results", "start": 1, "duration": 0.5, "is_final": is_final, "channel": channel}).to_string()
}

fn item(kind: &str, id: &str, text: &str) -> String {
    let family = if ["delta", "completed", "failed"].contains(&kind) {
        "conversation.item.input_audio_transcription"
    } else {
        "input_audio_buffer"
    };
    json!({"type": format!("{family}.{kind}"), "item_id": id, "delta": text, "transcript": text})
        .to_string()
}

const METADATA: &str = r#"{"type":"Metadata"}"#;

#[tokio::test]
async fn vosk_is_done_at_the_reply_after_the_last_chunks() {
    let script = [r#"{"partial":"a"}"#, r#"{"text":"a b"}"#, r#"{"alternatives":[{"text":"c"}]}"#];
    let (url, seen) = server(&script).await;
    assert_eq!(
        events(&format!("v=vosk:{url},max_alternatives=1")).await,
        [
            Event::text(0, "a", false, Some(1601.0 / 16000.0)),
            Event::text(0, "a b", true, Some(0.5)),
            Event::text(1, "c", true, None),
            Event::Done,
        ]
    );
    let seen = seen.lock().unwrap();
    assert_eq!(
        seen.texts,
        [r#"{"config":{"max_alternatives":1,"sample_rate":16000}}"#, r#"{"eof" : 1}"#]
    );
    assert_eq!(seen.audio, audio().pcm().le_bytes());
}

#[tokio::test]
async fn linto_is_done_when_it_closes_after_a_final_text() {
    let twice_encoded = json!(r#"{"text": "c"}"#).to_string();
    let script =
        [r#"{"text":"a"}"#, r#"{"text":""}"#, r#"{"partial":"b"}"#, &twice_encoded, "close 1000"];
    let (url, seen) = server(&script).await;
    let answer = call(&format!("l=linto:{url},language=fr")).await.unwrap();
    assert_eq!(answer.transcript.text, "a c");
    assert_eq!(answer.raw.unwrap().body, script[..4].join("\n") + "\n");
    assert_eq!(
        seen.lock().unwrap().texts[0],
        r#"{"config":{"sample_rate":16000,"language":"fr"}}"#
    );
    assert_eq!(events(&format!("l=linto:{url}")).await.last(), Some(&Event::Closed));
}

#[tokio::test]
async fn deepgram_joins_finals_and_reads_past_an_opening_metadata() {
    let speech = r#"{"type":"SpeechStarted","channel":[0,1]}"#;
    let script =
        [METADATA, speech, &result("a", false), &result("a b", true), &result("c", true), METADATA];
    let (url, seen) = server(&script).await;
    assert_eq!(
        events(&format!(r#"d=deepgram:{url},keyterm=["x","y z"]"#)).await,
        [
            Event::text(0, "a", false, Some(1.5)),
            Event::text(0, "a b", true, Some(1.5)),
            Event::text(1, "c", true, Some(1.5)),
            Event::Done,
        ]
    );
    let audio = "encoding=linear16&sample_rate=16000&channels=1";
    let route =
        format!("/v1/listen?keyterm=x&keyterm=y+z&{audio}&interim_results=true&language=ru");
    assert_eq!(seen.lock().unwrap().route, route);
    assert_eq!(
        run("deepgram", &[&result("", true), "close 1000"]).await.unwrap().transcript.text,
        ""
    );
}

#[tokio::test]
async fn realtime_gets_24_khz_and_its_deltas_add_up() {
    let script = [
        item("committed", "x", ""),
        item("delta", "x", "a"),
        item("delta", "x", " b"),
        item("completed", "x", "A b."),
    ];
    let (url, seen) = server(&script.each_ref().map(String::as_str)).await;
    assert_eq!(
        events(&format!("r=realtime:{url},model=m,noise_reduction.type=far_field")).await,
        [
            Event::text(0, "a", false, None),
            Event::text(0, "a b", false, None),
            Event::text(0, "A b.", true, None),
            Event::Done,
        ]
    );
    let seen = seen.lock().unwrap();
    assert_eq!(seen.route, "/v1/realtime?intent=transcription");
    assert_eq!(
        (seen.audio.len(), &seen.audio[..]),
        (24_000, &audio().payload(Format::Pcm24k).bytes[..])
    );
    let input = json!({
        "format": {"type": "audio/pcm", "rate": 24000},
        "transcription": {"model": "m", "language": "ru"},
        "turn_detection": null,
        "noise_reduction": {"type": "far_field"},
    });
    let session = json!({"type": "transcription", "audio": {"input": input}});
    assert_eq!(serde_json::from_str::<Value>(&seen.texts[0]).unwrap()["session"], session);
}

#[tokio::test]
async fn realtime_waits_for_every_item_and_keeps_the_order_of_the_speech() {
    let detected = |id| [item("speech_stopped", id, ""), item("committed", id, "")];
    let empty = r#"{"type":"error","error":{"code":"input_audio_buffer_commit_empty"}}"#;
    let script = [
        &detected("x")[..],
        &[item("completed", "x", "a")],
        &detected("y"),
        &detected("z"),
        &[empty.to_owned(), item("completed", "z", "c"), item("completed", "y", "b")],
    ];
    let script = script.concat();
    let script: Vec<&str> = script.iter().map(String::as_str).collect();
    assert_eq!(run("realtime", &script).await.unwrap().transcript.text, "a b c");
    assert!(run("realtime", &[empty]).await.is_err());
}

#[tokio::test]
async fn a_bad_stream_is_a_failure_and_its_messages_are_kept() {
    let (partial, text) = (r#"{"partial":"a"}"#, r#"{"text":"a"}"#);
    let cases: [(&str, &[&str], &str); 14] = [
        ("vosk", &["close 1000"], "before its final text (code 1000 bye)"),
        ("vosk", &[text, partial, "close 1000"], "before its final text"),
        ("linto", &[partial, "close 1000"], "before its final text"),
        ("linto", &[text, "close 1011"], "1011"),
        ("vosk", &[r#"{"text":null}"#], "no text"),
        ("vosk", &[r#"{"words":[]}"#], "no text"),
        ("vosk", &[r#"{"error":"no model"}"#], "no model"),
        ("linto", &["<html>"], "not JSON"),
        ("deepgram", &[METADATA, "close 1000"], "before its final text"),
        (
            "deepgram",
            &[&result("a", true), &result("b", false), "close 1000"],
            "before its final text",
        ),
        ("deepgram", &[r#"{"type":"Results","is_final":true}"#], "no text"),
        ("deepgram", &[r#"{"type":"Error","description":"no VAC"}"#], "no VAC"),
        ("realtime", &[&item("committed", "x", ""), "close 1000"], "before its final text"),
        ("realtime", &[&item("committed", "x", ""), &item("failed", "x", "")], "reports an error"),
    ];
    for (kind, script, cause) in cases {
        let failure = run(kind, script).await.unwrap_err();
        assert!(failure.message.contains(cause), "{kind} {script:?}: {failure}");
        for line in script {
            assert!(raw_text(&failure).contains(line.trim_start_matches(CLOSE)), "{failure:?}");
        }
    }
}

#[tokio::test]
async fn messages_are_bounded_in_size_and_in_sum() {
    let partial = |bytes| json!({"partial": "a".repeat(bytes)}).to_string();
    let failure = run("vosk", &[&partial(5 << 20)]).await.unwrap_err();
    assert!(failure.message.contains("too long"), "{failure}");
    let failure = run("vosk", &[partial(1 << 20).as_str(); 40]).await.unwrap_err();
    assert!(failure.message.contains("over 32 MB"), "{failure}");
}

#[tokio::test]
async fn a_refused_handshake_says_what_it_ends() {
    for (head, ends) in
        [("401", Ends::Engine), ("400", Ends::Engine), ("429\r\nRetry-After: 2", Ends::Try)]
    {
        let address = listen(move |mut stream| async move {
            stream.read_buf(&mut Vec::with_capacity(4096)).await.unwrap();
            stream.write_all(&reply(head, "not now")).await.unwrap();
        });
        let failure = call(&format!("d=deepgram:ws://{}", address.await)).await.unwrap_err();
        assert_eq!((failure.ends, raw_text(&failure).as_str()), (ends, "not now"));
        assert_eq!(failure.retry_after.is_some(), ends == Ends::Try);
    }
}

#[tokio::test]
async fn a_key_that_a_stream_echoes_is_hidden() {
    let (url, _) = server(&[r#"{"partial":"Zq7secret"}"#, r#"{"error":"Zq7secret"}"#]).await;
    let shown = format!("{:?}", live_turn(&format!("v=vosk:{url}/?token=Zq7secret")).await);
    assert_eq!((shown.matches("[hidden]").count(), shown.contains("Zq7")), (4, false), "{shown}");
}

fn silence(seconds: usize) -> Audio {
    Audio::new(Pcm::from_samples(vec![0; 16_000 * seconds]))
}

#[tokio::test]
async fn a_whole_file_fails_if_the_engine_ends_after_half_of_it() {
    let half = result("a", true).replace(r#""start":1,"#, r#""start":0.5,"#);
    let partial = r#"{"partial":""}"#;
    let vosk = [partial, partial, partial, partial, r#"{"text":"a"}"#, "close 1000"];
    // These come once all is sent, as they do where the audio fits in the sockets' buffers.
    for (kind, script) in [("vosk", &vosk[..]), ("deepgram", &[&half, "close 1000"])] {
        let engine = engine(&format!("a={kind}:{}", server(script).await.0));
        let failure = transcribe(&engine, &silence(2)).await.unwrap_err();
        assert!(failure.message.contains("before its final text"), "{kind}: {failure}");
    }
    for (heard_s, is_whole) in [(1, false), (2, true)] {
        let metadata = json!({"type": "Metadata", "duration": heard_s}).to_string();
        let engine = engine(&format!("a=deepgram:{}", server(&[&half, &metadata]).await.0));
        assert_eq!(transcribe(&engine, &silence(2)).await.is_ok(), is_whole);
    }
}

#[tokio::test]
async fn a_ping_is_answered_during_a_long_send() {
    for kind in ["vosk", "linto"] {
        // Pings at the hundredth chunk, and gives as its text the chunks that came before the pong.
        let address = listen(move |stream| async move {
            let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
            let (mut chunks, mut before_pong) = (0, None);
            while let Some(Ok(frame)) = socket.next().await {
                match frame {
                    Frame::Binary(_) => {
                        chunks += 1;
                        if chunks == 100 {
                            socket.send(Frame::Ping("".into())).await.unwrap();
                        }
                        if kind == "vosk" {
                            // Slower than the client, as a real model is.
                            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
                            socket.send(r#"{"partial":""}"#.into()).await.unwrap();
                        }
                    }
                    Frame::Pong(_) => before_pong = Some(chunks - 100),
                    Frame::Text(text) if text.contains("eof") => break,
                    _ => {}
                }
            }
            let text = json!({"text": before_pong.unwrap_or(chunks).to_string()});
            socket.send(text.to_string().into()).await.unwrap();
            let _ = socket.close(None).await;
        });
        let engine = engine(&format!("a={kind}:ws://{}", address.await));
        let text = transcribe(&engine, &silence(100)).await.unwrap().transcript.text;
        assert!(text.parse::<u32>().unwrap() <= 40, "{kind}: {text} chunks came before the pong");
    }
}

#[tokio::test]
async fn linto_fails_if_it_closes_with_audio_unread() {
    for server_name in ["other", "Python/3.12 websockets/15.0"] {
        for (chunks, is_whole) in [(5, false), (usize::MAX, true)] {
            let address = listen(move |stream| async move {
                let name = |_: &Request, mut response: Response| {
                    response.headers_mut().insert("server", server_name.parse().unwrap());
                    Ok(response)
                };
                let mut socket = tokio_tungstenite::accept_hdr_async(stream, name).await.unwrap();
                // All the audio gets into the buffers first.
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
                let mut heard = 0;
                while heard < chunks {
                    match socket.next().await.unwrap().unwrap() {
                        Frame::Text(text) if text == r#"{"eof" : 1}"# => break,
                        frame => heard += usize::from(frame.is_binary()),
                    }
                }
                socket.send(r#"{"text":"a"}"#.into()).await.unwrap();
                socket.close(None).await.unwrap();
                while let Some(Ok(_)) = socket.next().await {}
            });
            let engine = engine(&format!("a=linto:ws://{}", address.await));
            let result = transcribe(&engine, &silence(20)).await;
            assert_eq!(result.is_ok(), is_whole, "{server_name}: {result:?}");
        }
    }
}

#[tokio::test]
async fn a_streams_final_words_are_kept() {
    let word = json!({"word": "a", "punctuated_word": "A.", "start": 0.1, "end": 0.4, "conf": 0.9, "confidence": 0.8, "speaker": 0});
    let best = json!({"alternatives": [{"transcript": "A.", "words": [word]}]});
    let heard =
        |is_final| json!({"type": "Results", "is_final": is_final, "channel": best}).to_string();
    let script = [&heard(false), &heard(true), &result("b", true), METADATA];
    assert_eq!(
        json!(run("deepgram", &script).await.unwrap().transcript.words),
        json!([{"text": "A.", "start_s": 0.1, "end_s": 0.4, "speaker": "0", "confidence": 0.8}, {"text": "b"}])
    );
    let (partial, text) = (r#"{"partial":""}"#, json!({"text": "a", "result": [word]}).to_string());
    let answer = run("vosk", &[partial, partial, partial, &text]).await.unwrap();
    assert_eq!(
        json!(answer.transcript.words),
        json!([{"text": "a", "start_s": 0.1, "end_s": 0.4, "speaker": "0", "confidence": 0.9}])
    );
}
