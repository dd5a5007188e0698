//! Hosted services. `services.json` has each one's requests in order, with their answers; the
//! vendors' own SDKs are run against the same file.

mod answers;
mod faults;
mod requests;
mod tokens;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use asrmark_audio::Pcm;
use asrmark_engines::{Answer, Audio, Ends, Engine, Failure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use crate::mock::*;

const TEXT: &str = "Привет, мир. سلام";
/// Cargo sets this variable for tests, and they may not set their own.
const KEY_OPTION: &str = "key_env=CARGO_PKG_NAME";
const KEY: &str = env!("CARGO_PKG_NAME");
const KINDS: [&str; 9] = [
    "assemblyai",
    "elevenlabs",
    "speechmatics",
    "soniox",
    "azure",
    "google",
    "yandex",
    "salute",
    "chat",
];

/// Each request's line, and the body of its answer.
fn script(kind: &str) -> Vec<(String, String)> {
    let all: HashMap<String, Vec<Vec<Value>>> =
        serde_json::from_str(include_str!("services.json")).unwrap();
    let step = |step: &Vec<Value>| {
        let messages = Vec::from_iter(step[1..].iter().map(Value::to_string));
        (step[0].as_str().unwrap().to_owned(), messages.join("\n"))
    };
    all[kind].iter().map(step).collect()
}

struct Service {
    kind: &'static str,
    http: Http,
}

impl Service {
    async fn sound(kind: &'static str) -> Self {
        Self::with(kind, |_, _| None).await
    }

    /// `fault` gets a request, and how many with its line came before. It may answer instead.
    async fn with(
        kind: &'static str,
        fault: impl Fn(&Received, usize) -> Option<Vec<u8>> + Clone + Send + 'static,
    ) -> Self {
        let (script, counts) =
            (script(kind), Arc::new(Mutex::new(HashMap::<String, usize>::new())));
        let answer = move |request: &Received| {
            let mut counts = counts.lock().unwrap();
            let count = counts.entry(request.line().to_owned()).or_default();
            *count += 1;
            let steps = script.iter().filter(|(line, _)| line == request.line()).take(*count);
            let scripted = steps.last().map_or(reply("404", ""), |(_, body)| reply("200", body));
            fault(request, *count - 1).unwrap_or(scripted)
        };
        Self { kind, http: Http::with(answer).await }
    }

    /// `options` begin with a comma.
    fn engine(&self, options: &str) -> Engine {
        let own = match self.kind {
            "google" => ",project=p1",
            "elevenlabs" | "azure" | "chat" => "",
            _ => ",poll_s=0.001",
        };
        engine(&format!("e={}:{},{KEY_OPTION}{own}{options}", self.kind, self.http.url))
    }

    /// One call, and what is said once its uploads have been deleted.
    async fn call(&self, options: &str) -> (Result<Answer, Failure>, Option<String>) {
        let engine = self.engine(options);
        (transcribe(&engine, &audio()).await, finish(&engine).await)
    }

    fn lines(&self) -> Vec<String> {
        self.http.requests().iter().map(|request| request.line().to_owned()).collect()
    }

    fn count(&self, start: &str) -> usize {
        self.lines().iter().filter(|line| line.starts_with(start)).count()
    }
}

async fn finish(engine: &Engine) -> Option<String> {
    engine.jobs()?.finish().await
}

#[tokio::test]
async fn each_service_gets_its_requests_in_order_and_its_words_are_kept() {
    for kind in KINDS {
        let service = Service::sound(kind).await;
        let (answer, warning) = service.call("").await;
        let Answer { transcript, raw, reported, .. } = answer.expect(kind);
        let expected = script(kind).into_iter().map(|(line, _)| line);
        let expected = expected.filter(|line| line != "POST /token");
        assert_eq!(service.lines(), Vec::from_iter(expected));
        assert_eq!(warning.is_some(), kind == "salute", "{warning:?}");
        assert_eq!(reported.poll_wait_ms.is_some(), service.count("GET") > 0, "{kind}");
        assert_eq!(transcript.text, TEXT, "{kind}");

        let protocol = service.engine("").spec().kind;
        assert_eq!(protocol.read_answer(&raw.unwrap().bytes()), Some(Ok(transcript.clone())));
        if kind == "chat" {
            continue;
        }
        let words = transcript.words;
        let timed = words.iter().map(|it| (&*it.text, it.start_s.unwrap(), it.end_s.unwrap()));
        let expected = [("Привет,", 0.0, 0.5), ("мир.", 0.5, 1.0), ("سلام", 1.5, 2.0)];
        assert_eq!(Vec::from_iter(timed), expected, "{kind}");
        let speakers = Vec::from_iter(words.iter().map(|word| word.speaker.clone().expect(kind)));
        assert!(speakers[0] == speakers[1] && speakers[1] != speakers[2], "{kind}");
        let has_confidence = !matches!(kind, "yandex" | "salute");
        assert_eq!(words[1].confidence, has_confidence.then_some(0.5), "{kind}");
    }
}

#[tokio::test]
async fn each_service_gets_telephone_audio_unchanged() {
    let call = Audio::new(Pcm::new((0..4000).collect(), 8000));
    let wav = call.pcm().to_wav();
    for kind in KINDS {
        let service = Service::sound(kind).await;
        transcribe(&service.engine(""), &call).await.expect(kind);
        let requests = service.http.requests();
        let sent =
            |part: &[u8]| requests.iter().any(|it| memchr::memmem::find(&it.body, part).is_some());
        assert!(sent(&wav) || sent(BASE64_STANDARD.encode(&wav).as_bytes()), "{kind}");
        assert_eq!(sent(br#""sample_rate":8000"#), kind == "salute", "{kind}");
    }
}
