use std::io::Read;
use std::time::{Duration, SystemTime};

use asrmark_engines::{Audio, Ends, Engine, Format};
use asrmark_types::Model;
use bytes::Bytes;
use serde_json::{Value, json};

use crate::mock::{Http, Received, audio, call, engine, raw_text, reply, transcribe};

const HTTP_KINDS: [&str; 5] = ["openai", "worker", "linto", "http", "deepgram"];

/// Each part's name and content.
fn form(request: &Received) -> Vec<(String, Vec<u8>)> {
    let boundary = request.header("Content-Type").unwrap().split_once("boundary=").unwrap().1;
    let part = format!(
        r#"(?s-u)Content-Disposition: form-data; name="([^"]+)".*?\r\n\r\n(.*?)\r\n--{boundary}"#
    );
    assert!(request.body.starts_with(format!("--{boundary}\r\n").as_bytes()));
    assert!(request.body.ends_with(format!("--{boundary}--\r\n").as_bytes()));
    let part = regex::bytes::Regex::new(&part).unwrap();
    let parts = part.captures_iter(&request.body);
    parts.map(|part| (String::from_utf8(part[1].to_vec()).unwrap(), part[2].to_vec())).collect()
}

/// The text fields of a form whose last part is the test audio, named `file`.
pub fn fields(request: &Received, file: &str) -> Vec<String> {
    let mut parts = form(request);
    assert_eq!(parts.pop(), Some((file.to_owned(), audio().pcm().to_wav().to_vec())));
    parts.iter().map(|(name, value)| format!("{name}={}", String::from_utf8_lossy(value))).collect()
}

#[tokio::test]
async fn openai_gets_a_form_with_the_extra_options() {
    let server = Http::answering("200", r#"{"text":" привет\n"}"#).await;
    let options = r#"model=m,prompt=JSON, YAML,timestamp_granularities=["word","segment"],chunking_strategy.type=x,price_per_hour=1"#;
    let answer = call(&format!("a=openai:{}/v1/,{options}", server.url)).await.unwrap();
    assert_eq!(answer.transcript.text, "привет");
    assert_eq!(answer.raw.unwrap().body, r#"{"text":" привет\n"}"#);
    assert_eq!(server.last().line(), "POST /v1/audio/transcriptions");
    let granularity = "timestamp_granularities[]";
    let (word, segment) = (format!("{granularity}=word"), format!("{granularity}=segment"));
    assert_eq!(
        fields(&server.last(), "file"),
        [
            "model=m",
            "prompt=JSON, YAML",
            &word,
            &segment,
            "chunking_strategy[type]=x",
            "response_format=json",
            "language=ru"
        ]
    );
}

#[tokio::test]
async fn a_host_a_base_and_a_full_url_lead_to_the_same_route() {
    let server = Http::answering("200", "{}").await;
    for (kind, tail, route) in [
        ("openai", "", "/v1/audio/transcriptions"),
        ("openai", "/openai/v1", "/openai/v1/audio/transcriptions"),
        ("openai", "/v1/audio/transcriptions?v=1", "/v1/audio/transcriptions?v=1"),
        ("openai", ",path=/inference", "/inference"),
        ("openai", "/inference", "/inference"),
        ("openai", "/v1,path=/v1/audio/translations", "/v1/audio/translations"),
        ("worker", "/gpu0/", "/gpu0/v1/decode?language=ru"),
        ("worker", ",extra.language=rus", "/v1/decode?language=rus"),
        ("worker", "/v1,language=none", "/v1/decode"),
        ("linto", "/transcribe", "/transcribe"),
        ("deepgram", ",model=nova-3", "/v1/listen?model=nova-3&language=ru"),
        ("deepgram", ",model=nova-3,language=ru-RU", "/v1/listen?model=nova-3&language=ru-RU"),
        ("deepgram", "/v1/listen?language=fa", "/v1/listen?language=fa"),
        ("http", "/asr", "/asr"),
        ("http", "/asr,language=fa,hint=a&b c", "/asr?hint=a%26b+c&language=fa"),
        ("http", "/asr,extra.text=1,extra.uid=2", "/asr?text=1&uid=2"),
        ("http", "/{language}/asr?l={language}", "/ru/asr?l=ru"),
    ] {
        call(&format!("a={kind}:{}{tail}", server.url)).await.unwrap_err();
        assert_eq!(server.last().line(), format!("POST {route}"), "{kind}:{tail}");
    }
}

#[tokio::test]
async fn the_next_try_follows_a_redirect_on_the_same_server() {
    let server = Http::with(|request| match request.line() {
        "POST /asr?a=1" => reply("307\r\nLocation: /asr/?a=1", ""),
        _ => reply("200", r#"{"text":"hi"}"#),
    })
    .await;
    let engine = engine(&format!("h=http:{}/asr,a=1", server.url));
    assert_eq!(transcribe(&engine, &audio()).await.unwrap_err().ends, Ends::Try);
    assert_eq!(transcribe(&engine, &audio()).await.unwrap().transcript.text, "hi");
    assert_eq!(server.last().line(), "POST /asr/?a=1");
}

#[tokio::test]
async fn a_server_that_would_assume_english_is_asked_to_detect_the_language() {
    let ask = async |engine: &Engine| engine.prepare(&audio(), None).await?.call().await;
    let server = Http::answering("200\r\nServer: whisper.cpp", "{}").await;
    let cpp = engine(&format!("c=openai:{}/v1", server.url));
    assert_eq!(ask(&cpp).await.unwrap_err().ends, Ends::Try);
    ask(&cpp).await.unwrap();
    assert_eq!(
        fields(&server.last(), "file"),
        ["response_format=json", "language=auto", "max_len=100000"]
    );
    ask(&engine(&format!("c=openai:{}/v1,language=none", server.url))).await.unwrap();

    ask(&engine(&format!("d=deepgram:{}", server.url))).await.unwrap();
    assert_eq!(server.last().line(), "POST /v1/listen?detect_language=true");
}

#[tokio::test]
async fn a_worker_reports_its_timings_hash_and_model() {
    let body = r#"{"text":"hi","input_sha256":"AB12","model_calls":2,
        "timings":{"asr":{"worker_decode_ms":412.5,"queue_ms":0,"prepare_ms":"1.9"}},
        "model":{"name":"m","version":3,"device":null,"load_ms":830}}"#;
    let server = Http::answering("200", body).await;
    let answer = call(&format!("w=worker:{}", server.url)).await.unwrap();
    assert_eq!(
        [answer.reported.decode_ms, answer.reported.queue_ms, answer.reported.prepare_ms],
        [412.5, 0.0, 1.9].map(Some)
    );
    assert_eq!((answer.input_sha256.as_deref(), answer.model_calls), (Some("ab12"), Some(2)));
    let (name, version) = (Some("m".into()), Some("3".into()));
    assert_eq!(
        answer.model,
        Some(Model { name, version, load_ms: Some(830.0), ..Model::default() })
    );
    assert_eq!(server.last().body, audio().pcm().to_wav());
}

#[tokio::test]
async fn an_impossible_decode_time_is_not_a_time() {
    for time in ["0", "-3", "\"NaN\"", "null", "\"fast\""] {
        let server =
            Http::answering("200", format!(r#"{{"text":"","recognition_ms":{time}}}"#)).await;
        assert_eq!(
            call(&format!("l=linto:{}", server.url)).await.unwrap().reported.decode_ms,
            None
        );
    }
}

#[tokio::test]
async fn linto_is_told_a_language_only_on_request() {
    let server = Http::answering("200", r#"{"text":"да","recognition_ms":12}"#).await;
    let answer = call(&format!("l=linto:{}", server.url)).await.unwrap();
    assert_eq!((answer.transcript.text.as_str(), answer.reported.decode_ms), ("да", Some(12.0)));
    assert_eq!(server.last().header("Accept"), Some("application/json"));
    assert!(fields(&server.last(), "file").is_empty());
    call(&format!("l=linto:{},language=fr", server.url)).await.unwrap();
    assert_eq!(fields(&server.last(), "file"), ["language=fr"]);
}

#[tokio::test]
async fn deepgram_gives_its_best_alternative() {
    let body =
        r#"{"results":{"channels":[{"alternatives":[{"transcript":"a"},{"transcript":"b"}]}]}}"#;
    let server = Http::answering("200", body).await;
    assert_eq!(call(&format!("d=deepgram:{}", server.url)).await.unwrap().transcript.text, "a");
    assert_eq!(server.last().header("Content-Type"), Some("audio/wav"));
}

#[tokio::test]
async fn any_http_service_is_described_by_options() {
    let body = r#"{"parts":[{"t":" a"},{"t":"b "}],"none":[],"took":7,"hash":"cd"}"#;
    let server = Http::answering("200", body).await;
    let paths = "text=$.parts[*].t,decode_ms=$.took,input_sha256=$.hash";
    let request = "field=sound,method=put,header.X-Team=red,lang={language}";
    let answer = call(&format!("h=http:{},{paths},{request}", server.url)).await.unwrap();
    assert_eq!((answer.transcript.text.as_str(), answer.reported.decode_ms), ("a b", Some(7.0)));
    assert_eq!(answer.input_sha256.as_deref(), Some("cd"));
    assert_eq!((server.last().line(), server.last().header("X-Team")), ("PUT /", Some("red")));
    assert_eq!(fields(&server.last(), "sound"), ["lang=ru"]);

    let text_at = async |path: &str| call(&format!("h=http:{},text={path}", server.url)).await;
    assert_eq!(text_at("$.none[*].t").await.unwrap().transcript.text, "");
    assert!(text_at("$.parts[*].text").await.unwrap_err().message.contains("$.parts[*].text"));
    assert!(text_at("plain").await.unwrap_err().message.contains("is JSON"));
}

#[tokio::test]
async fn opus_goes_as_it_is_unless_wav_is_asked_for() {
    let server = Http::answering("200", r#"{"text":""}"#).await;
    let opus = Audio::opus(Bytes::from_static(b"OggS packets"), audio().pcm().clone());
    let wav = opus.payload(Format::Wav).bytes.clone();
    for (option, content_type, body) in
        [("", "audio/ogg", &b"OggS packets"[..]), (",send=wav", "audio/wav", &wav)]
    {
        let engine = engine(&format!("w=worker:{}{option}", server.url));
        transcribe(&engine, &opus).await.unwrap();
        assert_eq!(server.last().header("Content-Type"), Some(content_type));
        assert_eq!(server.last().body, body);
        let sent = opus.payload(engine.spec().file_format()).sha256.clone();
        assert_eq!(sent, asrmark_audio::sha256_hex(body));
    }
}

#[tokio::test]
async fn an_empty_text_is_a_success() {
    for body in [r#"{"text":""}"#, "\u{feff}{\"text\":\"\",\"error\":null,\"errors\":[]}"] {
        let server = Http::answering("200", body).await;
        assert_eq!(call(&format!("a=openai:{}", server.url)).await.unwrap().transcript.text, "");
    }
}

#[tokio::test]
async fn a_bad_answer_with_status_200_is_a_failure_and_is_kept() {
    let answers: [(&[u8], &str); 10] = [
        (br#"{"error":"failed to read audio data"}"#, "failed to read audio data"),
        (br#"{"text":"","error":{"message":"out of memory"}}"#, "out of memory"),
        (br#"{"text":"","status":"error"}"#, "reports an error"),
        (b"<html><body>Sign in</body></html>", "not JSON"),
        (b"{\"text\":\"\xcf\xf0\xe8\"}", "not UTF-8"),
        (br#"{"result":"hi"}"#, "no text"),
        (br#"{"text":null}"#, "no text"),
        (br#"{"text":["hi"]}"#, "no text"),
        (br#"{"text":"hi"#, "not JSON"),
        (b"", "empty"),
    ];
    for (body, cause) in answers {
        let server = Http::answering("200\r\nX-Request-Id: 7", body).await;
        for kind in HTTP_KINDS {
            let failure = call(&format!("a={kind}:{}", server.url)).await.unwrap_err();
            assert!(failure.message.contains(cause), "{kind}: {failure}");
            let raw = failure.raw.unwrap();
            assert_eq!((raw.status, &*raw.bytes()), (Some(200), body));
            assert_eq!(raw.headers["x-request-id"], "7");
        }
    }
}

#[tokio::test]
async fn a_status_says_what_it_ends() {
    for (head, body, ends) in [
        ("400", "bad audio", Ends::Recording),
        ("413", "too large", Ends::Recording),
        ("401", "who?", Ends::Engine),
        ("403", "no", Ends::Engine),
        ("404", "no such model", Ends::Engine),
        ("429", r#"{"error":{"code":"insufficient_quota"}}"#, Ends::Engine),
        ("429", "slow down", Ends::Try),
        ("408", "late", Ends::Try),
        ("503", r#"{"text":"hi"}"#, Ends::Try),
        ("500\r\nx-should-retry: false", "never", Ends::Recording),
    ] {
        let server = Http::answering(head, body).await;
        let failure = call(&format!("a=openai:{}", server.url)).await.unwrap_err();
        assert_eq!((failure.ends, raw_text(&failure).as_str()), (ends, body), "{head}");
        assert!(failure.message.contains(&head[..3]) && failure.message.contains(body));
    }
}

#[tokio::test]
async fn retry_after_is_read_in_every_form() {
    let wait = async |headers: &str| {
        let server = Http::answering(&format!("429\r\n{headers}"), "").await;
        call(&format!("a=openai:{}", server.url)).await.unwrap_err().retry_after
    };
    assert_eq!(wait("Retry-After: 3").await, Some(Duration::from_secs(3)));
    assert_eq!(wait("Retry-After: 0.25").await, Some(Duration::from_millis(250)));
    assert_eq!(
        wait("Retry-After: 9\r\nretry-after-ms: 500").await,
        Some(Duration::from_millis(500))
    );
    assert_eq!(wait("Retry-After: Sun, 06 Nov 1994 08:49:37 GMT").await, Some(Duration::ZERO));
    let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
    let seconds = wait(&format!("Retry-After: {in_an_hour}")).await.unwrap().as_secs();
    assert!((3500..=3600).contains(&seconds), "{seconds}");
    for nonsense in ["soon", "-1", "NaN", "1e300"] {
        assert_eq!(wait(&format!("Retry-After: {nonsense}")).await, None);
    }
}

#[tokio::test]
async fn a_workers_words_of_another_shape_are_left_out() {
    for words in [r#"[{"text":"a"},{"word":"b"}]"#, r#"["a","b"]"#, "2", "null"] {
        let server = Http::answering("200", format!(r#"{{"text":"a b","words":{words}}}"#)).await;
        assert_eq!(
            call(&format!("w=worker:{}", server.url)).await.unwrap().transcript,
            "a b".into()
        );
    }
}

#[tokio::test]
async fn words_are_kept_in_each_protocols_form() {
    let a = json!({"text": "a", "start_s": 1.0, "end_s": 2.0});
    let with = |key: &str, value: Value| {
        let mut word = a.clone();
        word[key] = value;
        json!([word])
    };
    let word = json!({"word": " a", "start": 1, "end": 2});
    let turn = json!({"text": " a", "start": 1, "end": 2, "speaker": "A"});
    let token = |text, start, sure| json!({"word": text, "start": start, "end": start + 1, "t_dtw": -1, "probability": sure});
    let tokens = [token(" \u{fffd}", 0, 0.9), token("\u{fffd}", 1, 0.5), token(" b", 2, 0.7)];
    let linto = json!([{"word": "a", "start": 1, "end": 2, "conf": 0.5}]);
    let deepgram = json!({"channels": [{"alternatives": [{"transcript": "a", "words": [word]}]}]});
    for (kind, mut body, words) in [
        ("openai", json!({"words": [word]}), json!([a])),
        (
            "openai",
            json!({"segments": [turn]}),
            json!([{"text": "a", "start_s": 1.0, "end_s": 2.0, "speaker": "A", "is_segment": true}]),
        ),
        ("openai", json!({"words": [word], "segments": [turn]}), with("speaker", json!("A"))),
        ("openai", json!({"segments": [{"text": "A.", "words": [word]}]}), json!([a])),
        (
            "openai",
            json!({"segments": [{"text": " ё b", "words": tokens}]}),
            json!([{"text": "ё", "start_s": 0.0, "end_s": 2.0, "confidence": 0.5},
                {"text": "b", "start_s": 2.0, "end_s": 3.0, "confidence": 0.7}]),
        ),
        ("linto", json!({"words": linto}), with("confidence", json!(0.5))),
        ("linto", json!({"result": linto}), with("confidence", json!(0.5))),
        ("deepgram", json!({"results": deepgram}), json!([a])),
        ("http", json!({"words": [a]}), json!([a])),
    ] {
        body["text"] = json!("a");
        let server = Http::answering("200", body.to_string()).await;
        let answer = call(&format!("a={kind}:{}", server.url)).await.unwrap();
        assert_eq!(json!(answer.transcript.words), words, "{kind}: {body}");
    }
}

#[tokio::test]
async fn an_answer_may_be_compressed_or_hold_what_json_lacks() {
    let gzip = |text: &[u8]| {
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(text, flate2::Compression::fast())
            .read_to_end(&mut packed)
            .unwrap();
        packed
    };
    let ask = async |head: &str, body: &[u8]| {
        call(&format!("a=openai:{}", Http::answering(head, body).await.url)).await
    };
    let (packed, body) =
        ("200\r\nContent-Encoding: gzip", br#"{"text":"NaN","logprob":-Infinity}"#);
    assert_eq!(ask("200", body).await.unwrap().transcript.text, "NaN");
    assert_eq!(ask(packed, &gzip(body)).await.unwrap().transcript.text, "NaN");
    assert!(ask(packed, &gzip(body)[..20]).await.unwrap_err().message.contains("damaged"));
    let endless = gzip(&vec![b' '; 1 << 20]).repeat(40);
    assert!(ask(packed, &endless).await.unwrap_err().message.contains("over 32 MB"));
}

#[tokio::test]
async fn a_server_that_has_never_read_opus_gets_a_hint() {
    let server = Http::with(|request| match request.body.starts_with(b"OggS good") {
        true => reply("200", r#"{"text":""}"#),
        false => reply("500", "file does not start with RIFF id"),
    })
    .await;
    let opus = |bytes| Audio::opus(Bytes::from_static(bytes), audio().pcm().clone());
    let engine = engine(&format!("a=worker:{}", server.url));
    let has_hint =
        async |audio| transcribe(&engine, &audio).await.unwrap_err().message.contains("send=wav");
    assert!(has_hint(opus(b"OggS")).await && !has_hint(audio()).await);
    transcribe(&engine, &opus(b"OggS good")).await.unwrap();
    assert!(!has_hint(opus(b"OggS")).await);
}

#[tokio::test]
async fn a_text_that_no_audio_could_hold_is_a_failure() {
    let server = Http::answering("200", json!({"text": "a ".repeat(600_000)}).to_string()).await;
    let failure = call(&format!("a=openai:{}", server.url)).await.unwrap_err();
    assert!(failure.message.contains("more than the audio can hold"), "{failure}");
}
