//! Audio at 8 kHz reaches an engine with its true rate, or resampled to the engine's own.

use asrmark_audio::Pcm;
use asrmark_engines::{
    Answer, Audio, BlockingEngine, Cancel, Ends, Engine, EngineSpec, Failure, Limits, Worker,
};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::mock::{Http, engine, listen, transcribe};
use crate::streams::server;

fn call() -> Audio {
    Audio::new(Pcm::new((0..4000).collect(), 8000))
}

#[tokio::test]
async fn a_stream_states_the_rate_of_the_samples_that_it_gets() {
    for (kind, rate, label) in [
        ("vosk", 8000, r#""sample_rate":8000"#),
        ("deepgram", 8000, "sample_rate=8000"),
        ("linto", 16_000, r#""sample_rate":16000"#),
        ("realtime", 24_000, r#""rate":24000"#),
    ] {
        let (url, seen) = server(&["close 1000"]).await;
        transcribe(&engine(&format!("a={kind}:{url}")), &call()).await.unwrap_err();
        let seen = seen.lock().unwrap();
        assert!(format!("{} {}", seen.route, seen.texts[0]).contains(label), "{kind}");
        assert_eq!(seen.audio, call().pcm().at_rate(rate).le_bytes(), "{kind}");
    }
}

#[tokio::test]
async fn wyoming_is_told_the_rate() {
    let (sender, mut told) = tokio::sync::mpsc::unbounded_channel();
    let address = listen(move |stream| {
        let (sender, mut lines) = (sender.clone(), BufReader::new(stream).lines());
        async move {
            for _ in 0..4 {
                sender.send(lines.next_line().await.unwrap().unwrap()).unwrap();
            }
        }
    });
    transcribe(&engine(&format!("a=wyoming:tcp://{}", address.await)), &call()).await.unwrap_err();
    for kind in ["transcribe", "audio-start", "describe", "audio-chunk"] {
        let line = told.recv().await.unwrap();
        assert!(line.contains(kind), "{line}");
        assert_eq!(line.contains(r#""rate":8000"#), kind.starts_with("audio"), "{line}");
    }
}

#[tokio::test]
async fn an_option_that_calls_the_audio_16_khz_is_refused() {
    let server = Http::answering("200", r#"{"text":""}"#).await;
    for tail in [
        "?sampleRateHertz=16000",
        ",sample_rate=16000",
        ",header.Content-Type=audio/l16;rate=16000",
    ] {
        let engine = engine(&format!("a=http:{}{tail}", server.url));
        assert_eq!(transcribe(&engine, &call()).await.unwrap_err().ends, Ends::Engine);
    }
    assert!(server.requests().is_empty());
    transcribe(&engine(&format!("a=http:{},sample_rate=8000", server.url)), &call()).await.unwrap();
    assert_eq!(server.last().body, call().pcm().to_wav());
}

/// Says the hash of what it was given, and reports that or another as its input.
struct Hasher {
    is_faithful: bool,
}

impl BlockingEngine for Hasher {
    fn transcribe(&mut self, pcm: &Pcm, _: Option<&str>, _: &Cancel) -> Result<Answer, Failure> {
        let reported = if self.is_faithful { pcm.sha256() } else { "00" };
        Ok(Answer { input_sha256: Some(reported.into()), ..Answer::text(pcm.sha256()) })
    }
}

#[tokio::test]
async fn a_model_gets_16_khz_and_its_hash_is_checked_also_through_a_worker() {
    for is_faithful in [true, false] {
        let model = Engine::blocking(&EngineSpec::function("f", "f"), Hasher { is_faithful });
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let worker = engine(&format!("w=worker:http://{}", listener.local_addr().unwrap()));
        let limits = Limits { concurrency: 1, queue: 1, body_bytes: 1 << 20 };
        tokio::spawn(Worker::new(model.clone(), None, None, limits).serve(listener));
        for engine in [model, worker] {
            let answer = transcribe(&engine, &call()).await.unwrap();
            assert_eq!(answer.transcript.text, call().pcm().at_rate(16_000).sha256());
            assert_eq!(answer.input_sha256.unwrap() == call().pcm().sha256(), is_faithful);
        }
    }
}
