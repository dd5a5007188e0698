use asrmark_engines::{Answer, Event, Failure};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::mock::{audio, call, events_in, listen, live_turn, raw_text};

/// A server that checks a whole stream, answers a byte at a time, and hangs up.
async fn spec(answer: String) -> String {
    let address = listen(move |stream| {
        let answer = answer.clone();
        async move {
            let (mut stream, mut events, mut samples) = (BufReader::new(stream), vec![], vec![]);
            while events.last().is_none_or(|event: &Value| event["type"] != "audio-stop") {
                let mut line = String::new();
                stream.read_line(&mut line).await.unwrap();
                let event: Value = serde_json::from_str(&line).unwrap();
                let length = event["payload_length"].as_u64().unwrap_or(0);
                (&mut stream).take(length).read_to_end(&mut samples).await.unwrap();
                events.extend(Some(event).filter(|event| event["type"] != "describe"));
            }
            assert_eq!(
                events[0],
                json!({"type": "transcribe", "data": {"name": "m", "language": "ru"}})
            );
            assert_eq!(events[1]["type"], "audio-start");
            let format = json!({"rate": 16000, "width": 2, "channels": 1});
            assert!(events[1..events.len() - 1].iter().all(|event| event["data"] == format));
            assert_eq!(samples, audio().pcm().le_bytes());
            for byte in answer.bytes() {
                let _ = stream.write_u8(byte).await;
                tokio::task::yield_now().await;
            }
        }
    });
    format!("w=wyoming:tcp://{},model=m", address.await)
}

async fn run(answer: &str) -> Result<Answer, Failure> {
    call(&spec(answer.to_owned()).await).await
}

fn event(kind: &str, version: &str, text: &str) -> String {
    let data = json!({"text": text}).to_string();
    format!("{}\n{data}", json!({"type": kind, "version": version, "data_length": data.len()}))
}

#[tokio::test]
async fn data_may_be_inline_or_follow_the_line() {
    let other = "{\"type\":\"other\",\"payload_length\":3}\n\n\n\n";
    let answer = run(&format!("{other}{}", event("transcript", "1.5.0", " سلام"))).await.unwrap();
    assert_eq!(answer.transcript.text, "سلام");
    assert_eq!(
        run("{\"type\":\"transcript\",\"data\":{\"text\":\"\"}}\n").await.unwrap().transcript.text,
        ""
    );
}

#[tokio::test]
async fn chunks_append_or_replace_as_the_servers_library_has_it() {
    for (version, chunks) in
        [("1.7.0", ["a", " b"]), ("1.7.0", ["a", "a b"]), ("1.11.0", ["the", "a b"])]
    {
        let answer = chunks.map(|text| event("transcript-chunk", version, text)).concat();
        let events = events_in(live_turn(&spec(answer).await).await.0);
        assert_eq!(events[1..], [Event::text(0, "a b", false, None)]);
    }
}

#[tokio::test]
async fn a_bad_answer_is_a_failure_and_is_kept() {
    for (answer, cause) in [
        (&*event("transcript-chunk", "1.11.0", "a"), "without a transcript"),
        (&event("error", "1.11.0", "no such model"), "no such model"),
        ("{\"type\":\"transcript\",\"data\":{\"text\":null}}\n", "no text"),
        ("{\"type\":\"transcript\",\"data_length\":40}\n{\"text\":", "without a transcript"),
        ("{\"type\":\"transcript\",\"data_length\":99999999999}\n", "over 4 MB"),
        ("HTTP/1.1 400 Bad Request\r\n", "not JSON"),
        ("[]\n", "no Wyoming event"),
    ] {
        let failure = run(answer).await.unwrap_err();
        assert!(failure.message.contains(cause), "{answer}: {failure}");
        assert!(raw_text(&failure).contains(answer.trim()), "{failure:?}");
    }
}

/// A server that answers `describe`, and gives its transcript after `heard` chunks or at the end.
async fn giving_up_after(heard: usize) -> String {
    let address = listen(move |stream| async move {
        // All is read first, as where the audio fits in the sockets' buffers.
        let (mut stream, mut kinds) = (BufReader::new(stream), Vec::<Value>::new());
        while kinds.last().is_none_or(|kind| kind != "audio-stop") {
            let mut line = String::new();
            stream.read_line(&mut line).await.unwrap();
            let event: Value = serde_json::from_str(&line).unwrap();
            let mut samples = vec![0; event["payload_length"].as_u64().unwrap_or(0) as usize];
            stream.read_exact(&mut samples).await.unwrap();
            kinds.push(event["type"].clone());
        }
        let mut chunks = 0;
        for kind in kinds {
            chunks += usize::from(kind == "audio-chunk");
            if kind == "describe" && chunks < heard {
                stream.write_all(b"{\"type\":\"info\"}\n").await.unwrap();
            }
        }
        stream.write_all(event("transcript", "1.11.0", "a").as_bytes()).await.unwrap();
    });
    format!("w=wyoming:tcp://{}", address.await)
}

#[tokio::test]
async fn a_transcript_of_part_of_a_file_is_a_failure() {
    let failure = call(&giving_up_after(1).await).await.unwrap_err();
    assert!(failure.message.contains("before the audio did"), "{failure}");
    assert!(raw_text(&failure).contains(r#"{"text":"a"}"#));

    let whole = call(&giving_up_after(usize::MAX).await).await.unwrap();
    assert_eq!(whole.transcript.text, "a");
    assert_eq!(
        whole.raw.unwrap().bytes().trim_ascii(),
        event("transcript", "1.11.0", "a").as_bytes()
    );
}
