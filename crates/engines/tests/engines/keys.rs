use asrmark_engines::{Ends, EngineSpec};

use crate::mock::{Http, call, reply};

#[tokio::test]
async fn a_key_in_a_url_or_header_is_sent_and_then_seen_nowhere() {
    for status in ["200", "500"] {
        let server = Http::with(move |request| {
            let echo = serde_json::json!({"text": request.head}).to_string().replace('/', r"\/");
            reply(&format!("{status}\r\nX-Echo: {}", request.line()), echo)
        });
        let server = server.await;
        let host = server.url.trim_start_matches("http://");
        for (target, on_wire) in [
            (format!("{host}/?api_key=Zq7%2Fsecret"), "api_key=Zq7%2Fsecret"),
            (format!("{host}/?k=0123456789Zq7abcdef"), "k=0123456789Zq7abcdef"),
            (format!("{host}/0123456789Zq7abcdef/asr"), "/0123456789Zq7abcdef/asr"),
            (format!("{host},access_token=Zq7/secret"), "access_token=Zq7%2Fsecret"),
            (
                format!("{host},header.Authorization=Key Zq7/secret"),
                "Authorization: Key Zq7/secret",
            ),
            (format!("me:Zq7%2Fsecret@{host}"), "Authorization: Basic bWU6WnE3L3NlY3JldA=="),
        ] {
            let spec = format!("h=http:http://{target}");
            let outcome = call(&spec).await;
            assert!(server.last().head.contains(on_wire), "{}", server.last().head);
            let shown = format!("{:?} {outcome:?}", spec.parse::<EngineSpec>().unwrap());
            assert!(shown.contains("POST") && shown.contains("[hidden]"), "{shown}");
            assert!(!shown.contains("Zq7") && !shown.contains("bWU6WnE3"), "{shown}");
        }
    }
}

#[tokio::test]
async fn a_session_cookie_is_not_kept() {
    let server = Http::answering("200\r\nSet-Cookie: session=Zq7", r#"{"text":""}"#).await;
    let answer = call(&format!("w=worker:{}", server.url)).await.unwrap();
    assert!(!format!("{answer:?}").contains("Zq7"));
}

#[tokio::test]
async fn no_redirect_to_another_server_is_followed() {
    let other = Http::answering("200", r#"{"text":"hi"}"#).await;
    let first = Http::answering(&format!("307\r\nLocation: {}/x?sig=abc", other.url), "").await;
    let failure =
        call(&format!("a=openai:{},header.X-Key=Zq7secret", first.url)).await.unwrap_err();
    assert_eq!(failure.ends, Ends::Engine);
    assert!(failure.message.contains(&format!("{}/x,", other.url)), "{failure}");
    assert!(other.requests().is_empty());
}

#[tokio::test]
async fn a_key_in_a_command_is_hidden_in_what_it_prints() {
    let spec = r#"c=command:sh -c 'echo "$@" >&2; exit 3' sh --api-key Zq7secret TOKEN=Zq7other"#;
    let shown = format!("{:?} {:?}", spec.parse::<EngineSpec>().unwrap(), call(spec).await);
    assert_eq!(shown.matches("--api-key [hidden] TOKEN=[hidden]").count(), 3, "{shown}");
    assert!(!shown.contains("Zq7"), "{shown}");
}
