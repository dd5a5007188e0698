use std::time::Duration;

use asrmark_audio::Pcm;
use asrmark_engines::{Audio, Ends};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::mock::{Http, audio, call, engine, listen, raw_text, read_request, reply, transcribe};

const GOOD: &str = r#"{"text":"hi"}"#;

#[tokio::test]
async fn the_connection_is_open_before_the_call_and_nothing_is_sent_yet() {
    let (accepted, mut streams) = mpsc::unbounded_channel();
    let address = listen(move |stream| {
        accepted.send(stream).unwrap();
        std::future::ready(())
    })
    .await;
    let _request =
        engine(&format!("w=worker:http://{address}")).prepare(&audio(), None).await.unwrap();
    let mut stream = streams.recv().await.unwrap();
    assert!(timeout(Duration::from_millis(50), stream.read_u8()).await.is_err());
}

#[tokio::test]
async fn connections_are_kept_alive() {
    let server = Http::answering("200", GOOD).await;
    let engine = engine(&format!("w=worker:{}", server.url));
    for _ in 0..10 {
        transcribe(&engine, &audio()).await.unwrap();
    }
    let mut ports: Vec<u16> = server.requests().iter().map(|request| request.client_port).collect();
    ports.dedup();
    // A loaded machine may leave one idle for too long.
    assert!(ports.len() <= 3, "{ports:?}");
}

#[tokio::test]
async fn a_server_that_hangs_up_unannounced_after_each_answer_never_fails() {
    let address = listen(async |mut stream| {
        if read_request(&mut stream).await.is_some() {
            stream.write_all(&reply("200", GOOD)).await.unwrap();
            tokio::task::yield_now().await;
        }
    });
    let engine = engine(&format!("w=worker:http://{}", address.await));
    for _ in 0..50 {
        transcribe(&engine, &audio()).await.unwrap();
    }
}

#[tokio::test]
async fn a_connection_that_went_stale_while_idle_is_replaced() {
    let address = listen(async |mut stream| {
        for _ in 0..2 {
            if read_request(&mut stream).await.is_some() {
                stream.write_all(&reply("200", GOOD)).await.unwrap();
            }
        }
    });
    let engine = engine(&format!("w=worker:http://{}", address.await));
    for _ in 0..6 {
        transcribe(&engine, &audio()).await.unwrap();
        tokio::time::sleep(Duration::from_millis(30)).await;
    }
}

#[tokio::test]
async fn a_dead_server_is_unreachable() {
    // Bound but not listening, so the port stays ours and refuses.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap().to_string();
    for kind in ["openai:http", "vosk:ws", "wyoming:tcp"] {
        let failure = call(&format!("a={kind}://{address}")).await.unwrap_err();
        assert_eq!(failure.ends, Ends::Unreachable);
        assert!(failure.message.contains(&address), "{failure}");
    }
}

#[tokio::test]
async fn a_reset_or_a_cut_body_is_a_failed_try() {
    let reset = listen(async |mut stream| {
        read_request(&mut stream).await;
        stream.set_zero_linger().unwrap();
    });
    assert_eq!(
        call(&format!("w=worker:http://{}", reset.await)).await.unwrap_err().ends,
        Ends::Try
    );

    let cut = listen(async |mut stream| {
        read_request(&mut stream).await;
        let head = "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n";
        stream.write_all(format!("{head}{GOOD}").as_bytes()).await.unwrap();
    });
    let failure = call(&format!("w=worker:http://{}", cut.await)).await.unwrap_err();
    assert_eq!((failure.ends, raw_text(&failure).as_str()), (Ends::Try, GOOD));
}

#[tokio::test]
async fn an_endless_body_is_cut_off() {
    let address = listen(async |mut stream| {
        read_request(&mut stream).await;
        let mut sent = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n{\"text\":\"").await;
        while sent.is_ok() {
            sent = stream.write_all(&[b'a'; 1 << 16]).await;
        }
    });
    let failure = call(&format!("w=worker:http://{}", address.await)).await.unwrap_err();
    assert!(failure.message.contains("over 32 MB"), "{failure}");
    assert!(failure.raw.unwrap().body.len() < 33 << 20);
}

#[tokio::test]
async fn what_came_before_a_hang_is_kept() {
    let (written, mut waiting) = mpsc::unbounded_channel();
    let address = listen(move |mut stream| {
        let written = written.clone();
        async move {
            read_request(&mut stream).await;
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n{\"te").await.unwrap();
            written.send(stream).unwrap();
        }
    });
    let engine = engine(&format!("w=worker:http://{}", address.await));
    let mut request = engine.prepare(&audio(), None).await.unwrap();
    let give_up = async {
        let stream = waiting.recv().await;
        tokio::time::sleep(Duration::from_millis(200)).await;
        stream
    };
    let mut stream = tokio::select! {
        biased;
        outcome = request.call() => panic!("{outcome:?}"),
        stream = give_up => stream.unwrap(),
    };
    assert_eq!(request.abandon().unwrap().body, "{\"te");
    assert!(stream.read_u8().await.is_err(), "the server sees the hang-up");
}

#[tokio::test]
async fn a_refusal_in_the_middle_of_an_upload_is_heard() {
    let address = listen(async |mut stream| {
        stream.read_u8().await.unwrap();
        stream.write_all(&reply("401", "who?")).await.unwrap();
    });
    let long = Audio::new(Pcm::from_samples(vec![0; 8 << 20]));
    let engine = engine(&format!("w=worker:http://{}", address.await));
    assert_eq!(transcribe(&engine, &long).await.unwrap_err().ends, Ends::Engine);
}

#[tokio::test]
async fn tls_to_a_plain_port_stops_the_engine() {
    let address = listen(async |mut stream| {
        stream.write_all(&reply("400", "plain")).await.unwrap();
        let _ = stream.read_to_end(&mut Vec::new()).await;
    });
    let failure = call(&format!("w=worker:https://{}", address.await)).await.unwrap_err();
    assert_eq!(failure.ends, Ends::Engine, "{failure}");
}
