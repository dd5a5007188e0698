//! Servers and models that take OpenAI's form in a way of their own.

use asrmark_engines::Ends;
use serde_json::json;

use crate::mock::{Http, audio, call, engine, transcribe};
use crate::uploads::fields;

const WHISPER_CPP: &str = "200\r\nServer: whisper.cpp";

#[tokio::test]
async fn whisper_cpps_wrapping_splits_no_word() {
    let wrapped = json!({"text": " он отк\nлючил\n свет\n"}).to_string();
    for (head, kind, tail) in [
        (WHISPER_CPP, "openai", ""),
        (WHISPER_CPP, "http", ",body=multipart"),
        ("200", "openai", ""),
    ] {
        let server = Http::answering(head, &wrapped).await;
        let answer = call(&format!("a={kind}:{}{tail}", server.url)).await.unwrap();
        assert_eq!(answer.transcript.text, "он отключил свет");
    }
    let other = Http::answering("200", r#"{"text":"one\ntwo\n"}"#).await;
    assert_eq!(call(&format!("a=openai:{}", other.url)).await.unwrap().transcript.text, "one\ntwo");
}

#[tokio::test]
async fn whisper_cpp_is_told_only_codes_that_it_knows() {
    let server = Http::answering(WHISPER_CPP, r#"{"text":"."}"#).await;
    let url = &server.url;
    for (given, sent) in
        [("ru-RU", "ru"), ("nb", "no"), ("jv", "jw"), ("jw", "jw"), ("auto", "auto")]
    {
        call(&format!("a=openai:{url}/inference,language={given}")).await.unwrap();
        assert_eq!(
            fields(&server.last(), "file")[1..],
            [&format!("language={sent}"), "max_len=100000"]
        );
    }
    let unknown = call(&format!("a=openai:{url}/inference,language=zu")).await.unwrap_err();
    assert!(unknown.message.contains("no language \"zu\""), "{unknown}");

    // On another route, the answer to a code that it does not know is never taken for a text.
    let hidden = engine(&format!("a=http:{url},body=multipart,language=ru-RU,max_len=9"));
    assert_eq!(transcribe(&hidden, &audio()).await.unwrap_err().ends, Ends::Try);
    transcribe(&hidden, &audio()).await.unwrap();
    assert_eq!(fields(&server.last(), "file"), ["max_len=9", "language=ru"]);
}

#[tokio::test]
async fn languages_and_lists_are_named_as_the_model_takes_them() {
    let server = Http::answering("200", r#"{"text":""}"#).await;
    let format = "response_format=json";
    for (options, sent) in [
        ("model=gpt-transcribe", &[format, "languages[]=ru"][..]),
        (
            r#"model=gpt-transcribe,languages=["fa","en"]"#,
            &["languages[]=fa", "languages[]=en", format],
        ),
        (
            r#"model=voxtral-mini-latest,context_bias=["a","b"]"#,
            &["context_bias=a", "context_bias=b", "language=ru"],
        ),
    ] {
        call(&format!("a=openai:{},{options}", server.url)).await.unwrap();
        assert_eq!(&fields(&server.last(), "file")[1..], sent);
    }
}
