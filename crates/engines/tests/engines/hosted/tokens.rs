//! Tokens that expire.

use super::*;

fn issue(request: &Received, number: usize, life_s: u32) -> Option<Vec<u8>> {
    let token = json!({"access_token": format!("token-{number}"), "expires_in": life_s});
    (request.line() == "POST /api/v2/oauth").then(|| reply("200", token.to_string()))
}

#[tokio::test]
async fn a_token_is_got_before_the_clock_starts_and_kept_until_it_is_due() {
    for (life_s, renewed) in [(1800, false), (0, true)] {
        let service = Service::with("salute", move |it, number| issue(it, number, life_s)).await;
        let (engine, language) = (service.engine(""), "ru".parse().ok());
        let mut request = engine.prepare(&audio(), language).await.unwrap();
        let asked = service.http.last();
        assert_eq!(asked.header("Authorization"), Some(&*format!("Basic {KEY}")));
        assert_eq!(asked.header("Rquid").unwrap().len(), 36);
        assert_eq!(asked.body, b"scope=SALUTE_SPEECH_PERS");
        request.call().await.unwrap();
        assert_eq!(service.http.requests()[1].header("Authorization"), Some("Bearer token-0"));
        transcribe(&engine, &audio()).await.unwrap();
        assert_eq!(service.http.last().header("Authorization") != Some("Bearer token-0"), renewed);
    }
}

#[tokio::test]
async fn a_refused_token_is_replaced_once_and_hidden() {
    let service = Service::with("salute", |request, number| {
        let echo = || reply("401", request.header("Authorization").unwrap());
        let is_first_call = request.line().contains("data:upload") && number == 0;
        issue(request, number, 1800).or_else(|| (!is_first_call).then(echo))
    });
    let engine = service.await.engine("");
    for ends in [Ends::Try, Ends::Engine] {
        let failure = transcribe(&engine, &audio()).await.unwrap_err();
        assert_eq!((failure.ends, &*raw_text(&failure)), (ends, "Bearer [hidden]"));
        assert!(!failure.message.contains("token-"), "{failure}");
    }
}

#[tokio::test]
async fn no_audio_is_sent_without_a_token_and_its_answer_is_not_kept() {
    for (status, body) in [("400", "bad scope"), ("200", r#"{"tok": "secret-1"}"#)] {
        let service = Service::with("salute", move |_, _| Some(reply(status, body))).await;
        let failure = service.call("").await.0.unwrap_err();
        assert_eq!((failure.ends, service.lines().len()), (Ends::Engine, 1));
        assert!(!format!("{failure:?}").contains("secret-1"));
    }
}
