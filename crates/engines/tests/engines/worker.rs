use std::time::Duration;

use asrmark_audio::{Pcm, decode_bytes, opus};
use asrmark_engines::{Audio, Ends, Limits, Worker};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::mock::{Http, audio, call, engine, transcribe};

const LIMITS: Limits = Limits { concurrency: 1, queue: 1, body_bytes: 100_000 };

/// Serves the engine `spec`, and returns the worker's address.
fn serve(spec: &str, key: Option<&str>) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(Worker::new(engine(spec), None, key.map(str::to_owned), LIMITS).serve(listener));
    address
}

async fn exchange(address: &str, head: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    let request = format!("{head}\r\nHost: worker\r\nConnection: close\r\n\r\n{body}");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    answer
}

#[tokio::test]
async fn a_worker_hashes_the_pcm_that_its_engine_is_given() {
    let worker = engine(&format!("w=worker:http://{}", serve("c=command:echo {language}", None)));
    let ogg = opus::encode_ogg(audio().pcm(), 24_000).unwrap();
    for audio in [audio(), Audio::opus(ogg.clone(), decode_bytes(ogg).unwrap())] {
        let answer = transcribe(&worker, &audio).await.unwrap();
        assert_eq!(answer.input_sha256.as_deref(), Some(audio.pcm().sha256()));
        assert_eq!((answer.transcript.text.as_str(), answer.model_calls), ("ru", Some(1)));
        assert!(
            answer.reported.decode_ms.is_some()
                && answer.reported.queue_ms.is_some()
                && answer.reported.prepare_ms.is_some()
        );
        assert_eq!(answer.model.unwrap().name.unwrap(), "command:echo {language}");
    }
}

#[tokio::test]
async fn the_engines_own_figures_are_passed_on() {
    let body = r#"{"text":"hi","input_sha256":"ab","model_calls":3,"words":[{"text":"hi","end_s":0.5}],"timings":{"asr":{"worker_decode_ms":7}}}"#;
    let inner = Http::answering("200", body).await;
    let address = serve(&format!("inner=worker:{}", inner.url), None);
    let answer = call(&format!("w=worker:http://{address}")).await.unwrap();
    assert_eq!((answer.input_sha256.as_deref(), answer.model_calls), (Some("ab"), Some(3)));
    assert_eq!(answer.reported.decode_ms, Some(7.0));
    assert_eq!(answer.transcript.words[0].end_s, Some(0.5));
}

#[tokio::test]
async fn one_request_is_served_one_waits_and_the_next_is_turned_away() {
    let spec = format!("w=worker:http://{}", serve("c=command:sleep 2", None));
    let (a, b, c) = tokio::join!(call(&spec), call(&spec), call(&spec));
    let (served, refused): (Vec<_>, Vec<_>) = [a, b, c].into_iter().partition(Result::is_ok);
    let [Err(refusal)] = &refused[..] else { panic!("{refused:?}") };
    assert_eq!((refusal.ends, refusal.retry_after), (Ends::Try, Some(Duration::from_secs(1))));
    let waits = served.iter().flatten().map(|answer| answer.reported.queue_ms.unwrap());
    assert_eq!(waits.filter(|&wait| wait > 1000.0).count(), 1, "{served:?}");
}

#[tokio::test]
async fn only_the_right_key_is_let_in() {
    let address = serve("c=command:true", Some("right-1"));
    let with = async |header: &str| call(&format!("w=worker:http://{address}{header}")).await;
    assert!(with(",header.Authorization=Bearer right-1").await.is_ok());
    for header in ["", ",header.Authorization=Bearer right-2", ",header.Authorization=right-1"] {
        assert_eq!(with(header).await.unwrap_err().raw.unwrap().status, Some(401));
    }
    assert!(exchange(&address, "GET /health HTTP/1.1", "").await.starts_with("HTTP/1.1 200"));
}

#[tokio::test]
async fn a_bad_request_is_refused_with_its_cause() {
    let address = serve("c=command:false", None);
    let too_long = format!("20000\r\n{}\r\n0\r\n\r\n", "a".repeat(0x20000));
    for (head, body, status, cause) in [
        ("/v1/decode HTTP/1.1\r\nContent-Length: 5", "hello", 400, "not WAV"),
        ("/v1/decode HTTP/1.1\r\nContent-Length: 0", "", 400, "not WAV"),
        ("/v1/decode?language=--help HTTP/1.1", "", 400, "language"),
        (
            "/v1/decode HTTP/1.1\r\nContent-Length: 999999999999\r\nExpect: 100-continue",
            "",
            413,
            "max-mb",
        ),
        ("/v1/decode HTTP/1.1\r\nTransfer-Encoding: chunked", &too_long, 413, "max-mb"),
        ("/v1/decode HTTP/1.1\r\nOrigin: null", "", 403, "web page"),
        ("/decode HTTP/1.1", "", 404, "/v1/decode"),
    ] {
        let answer = exchange(&address, &format!("POST {head}"), body).await;
        assert!(
            answer.starts_with(&format!("HTTP/1.1 {status}")) && answer.contains(cause),
            "{answer}"
        );
    }
    let worker = engine(&format!("w=worker:http://{address}"));
    let long = Audio::new(Pcm::from_samples(vec![0; 1 << 20]));
    assert!(transcribe(&worker, &long).await.unwrap_err().message.contains("413"));
    let failure = transcribe(&worker, &audio()).await.unwrap_err();
    assert!(
        failure.ends == Ends::Recording && failure.message.contains("exit status"),
        "{failure}"
    );
}

#[tokio::test]
async fn a_client_that_hangs_up_frees_the_worker() {
    let address = serve("c=command:sh -c '[ $0 = ru ] || sleep 600' {language}", None);
    let worker = engine(&format!("w=worker:http://{address}"));
    let mut stuck = worker.prepare(&audio(), "de".parse().ok()).await.unwrap();
    assert!(tokio::time::timeout(Duration::from_millis(300), stuck.call()).await.is_err());
    drop(stuck);
    assert!(transcribe(&worker, &audio()).await.is_ok());
}
